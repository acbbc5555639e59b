//! One slice on disk. `docs/endgames.md` describes the format.
//!
//! The search needs values at once, so those are packed five to a byte and read in place. It seldom
//! needs distances, so those are deflated. Each block of either has its own checksum, so a large
//! file is checked as it is used, and never read as a whole.

#![allow(unsafe_code)]

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;

use super::cache::BlockCache;
use super::index::SliceIndex;
use super::slice::Slice;
use super::{Distance, Wdl};
use crate::error::{Error, Result, error, refuse};
use crate::rules::Variant;
use crate::store::Format;

const FORMAT: Format =
    Format { name: "endgame table", magic: *b"DAMETABL", version: 1, most_bytes: u64::MAX };
pub(super) const EXTENSION: &str = "table";
/// The header is padded to this length, so that it can be found before it has been read.
const HEADER_BYTES: usize = 128;
const VALUES_PER_BYTE: usize = 5;
const VALUE_BYTES: usize = 1024;
pub(super) const BLOCK: usize = VALUES_PER_BYTE * VALUE_BYTES;
/// For each block: where its distances end, and the checksums of its values and of its distances.
const DIRECTORY_BYTES: usize = 16;

pub(super) fn path(folder: &Path, variant: Variant, slice: Slice) -> PathBuf {
    folder.join(format!("{variant}-{slice}.{EXTENSION}"))
}

enum Content {
    Mapped(Mmap),
    Owned(Vec<u8>),
}

impl std::ops::Deref for Content {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(bytes) => bytes,
            Self::Owned(bytes) => bytes,
        }
    }
}

pub(super) struct TableFile {
    path: PathBuf,
    pub(super) variant: Variant,
    pub(super) index: SliceIndex,
    map: Content,
    /// Whether each block's values have been checked.
    checked: Vec<AtomicBool>,
}

impl TableFile {
    /// Checks the header and the length, and that the file holds what its name says.
    pub(super) fn open(folder: &Path, variant: Variant, slice: Slice) -> Result<Self> {
        let path = path(folder, variant, slice);
        let opened = map(&path).and_then(|map| Self::new(Content::Mapped(map)));
        let table = opened.map_err(|error| error.within(path.display()))?;
        if (table.variant, table.index.slice) != (variant, slice) {
            let (name, held, game) = (path.display(), table.index.slice, table.variant.label());
            refuse!(
                Mismatch,
                "{name}: it holds the table {held} of {game}, and not what its name says"
            );
        }
        Ok(Self { path, ..table })
    }

    pub(super) fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        Self::new(Content::Owned(bytes))
    }

    fn new(map: Content) -> Result<Self> {
        let (variant, mut header) = FORMAT.open(&map[..map.len().min(HEADER_BYTES)])?;
        let (slice, length) = match header.version {
            1 => (Slice(header.array()?), u64::from_le_bytes(header.array()?)),
            version => return Err(FORMAT.too_new(version)),
        };
        if !slice.has_table(variant) {
            refuse!(Format, "there is no table {slice} of {}", variant.label());
        }
        let (index, size) = (SliceIndex::new(variant, slice), map.len());
        if length != size as u64
            || size < HEADER_BYTES + blocks(&index) * (DIRECTORY_BYTES + VALUE_BYTES)
        {
            refuse!(
                Format,
                "the endgame table is damaged or truncated: it has {size} bytes of {length}"
            );
        }
        let checked = (0..blocks(&index)).map(|_| AtomicBool::new(false)).collect();
        Ok(Self { path: path(Path::new(""), variant, slice), variant, index, map, checked })
    }

    pub(super) fn bytes(&self) -> usize {
        self.map.len()
    }

    pub(super) fn blocks(&self) -> usize {
        self.checked.len()
    }

    pub(super) fn check_all(&self) -> Result<()> {
        (0..self.blocks())
            .try_for_each(|block| self.values(block).and(self.deflated(block)).map(drop))
    }

    #[inline(always)]
    pub(super) fn value(&self, number: u64) -> Result<Wdl> {
        Ok(unpack(self.values(number as usize / BLOCK)?, number as usize % BLOCK))
    }

    pub(super) fn distance(&self, number: u64, cache: &BlockCache) -> Result<Distance> {
        let (block, place) = (number as usize / BLOCK, number as usize % BLOCK);
        let value = self.value(number)?;
        if value == Wdl::Draw {
            return Ok(Distance::DRAW);
        }
        let id = (self.index.slice.id(), block);
        cache.with(id, || self.inflated(block), |moves| distance(value, moves, place))
    }

    /// All [`BLOCK`] entries of a block.
    pub(super) fn distances(&self, block: usize) -> Result<impl Iterator<Item = Distance>> {
        let (values, moves) = (self.values(block)?, self.inflated(block)?);
        Ok((0..BLOCK).map(move |place| distance(unpack(values, place), &moves, place)))
    }

    fn inflated(&self, block: usize) -> Result<Vec<u8>> {
        let inflated =
            miniz_oxide::inflate::decompress_to_vec_with_limit(self.deflated(block)?, 2 * BLOCK);
        let moves = inflated.ok().filter(|moves| [BLOCK, 2 * BLOCK].contains(&moves.len()));
        moves.ok_or_else(|| self.damaged())
    }

    #[inline(always)]
    fn values(&self, block: usize) -> Result<&[u8]> {
        let values = &self.map
            [HEADER_BYTES + self.blocks() * DIRECTORY_BYTES + block * VALUE_BYTES..][..VALUE_BYTES];
        if !self.checked[block].load(Relaxed) {
            self.check(values, self.directory(block).1)?;
            self.checked[block].store(true, Relaxed);
        }
        Ok(values)
    }

    fn deflated(&self, block: usize) -> Result<&[u8]> {
        let first = HEADER_BYTES + self.blocks() * (DIRECTORY_BYTES + VALUE_BYTES);
        let start = block.checked_sub(1).map_or(first, |earlier| self.directory(earlier).0);
        let (end, _, checksum) = self.directory(block);
        let deflated = self.map.get(start..end).ok_or_else(|| self.damaged())?;
        self.check(deflated, checksum).map(|()| deflated)
    }

    fn directory(&self, block: usize) -> (usize, u32, u32) {
        let entry = self.map[HEADER_BYTES + block * DIRECTORY_BYTES..]
            .first_chunk()
            .expect("the length was checked");
        let entry = u128::from_le_bytes(*entry);
        (entry as u64 as usize, (entry >> 64) as u32, (entry >> 96) as u32)
    }

    #[inline(never)]
    fn check(&self, bytes: &[u8], checksum: u32) -> Result<()> {
        if crc32fast::hash(bytes) == checksum { Ok(()) } else { Err(self.damaged()) }
    }

    fn damaged(&self) -> Error {
        error!(Format, "{}: the endgame table is damaged: a checksum is wrong", self.path.display())
    }
}

fn blocks(index: &SliceIndex) -> usize {
    index.len().div_ceil(BLOCK as u64) as usize
}

#[inline(always)]
fn unpack(values: &[u8], place: usize) -> Wdl {
    let digit = values[place / VALUES_PER_BYTE] / [1, 3, 9, 27, 81][place % VALUES_PER_BYTE] % 3;
    [Wdl::Draw, Wdl::Win, Wdl::Loss][usize::from(digit)]
}

/// `moves` is an inflated block.
#[inline(always)]
fn distance(value: Wdl, moves: &[u8], place: usize) -> Distance {
    let high = moves.get(BLOCK + place).map_or(0, |high| high & 0x3f);
    match value {
        Wdl::Draw => Distance::DRAW,
        _ => Distance(2 * u16::from_le_bytes([moves[place], high]) + u16::from(value == Wdl::Win)),
    }
}

fn map(path: &Path) -> Result<Mmap> {
    // Asked before opening, since opening a named pipe would block.
    if path.exists() && !path.is_file() {
        refuse!(Format, "not an endgame table: it is not a regular file");
    }
    // SAFETY: a table is never changed in place. The builder writes a new file and renames it.
    let mapped = File::open(path).and_then(|file| unsafe { Mmap::map(&file) });
    mapped.map_err(|error| error!(Io, "cannot read the endgame table: {error}"))
}

/// One block, ready to be written.
pub(super) struct PackedBlock {
    values: Vec<u8>,
    deflated: Vec<u8>,
}

/// Packs up to [`BLOCK`] entries.
pub(super) fn pack(entries: &[Distance]) -> PackedBlock {
    const EFFORT: u8 = 3;
    let digits =
        |five: &[Distance]| five.iter().rev().fold(0, |byte, entry| 3 * byte + entry.value() as u8);
    let mut values: Vec<u8> = entries.chunks(VALUES_PER_BYTE).map(digits).collect();
    values.resize(VALUE_BYTES, 0);

    // The value gives the odd ply, so only whole moves are stored. A draw repeats its neighbour.
    let (mut moves, mut latest) = (vec![0; 2 * BLOCK], 0);
    for (place, entry) in entries.iter().enumerate() {
        latest = entry.steps().map_or(latest, |steps| steps / 2);
        [moves[place], moves[BLOCK + place]] = latest.to_le_bytes();
    }
    if moves[BLOCK..].iter().all(|&high| high == 0) {
        moves.truncate(BLOCK);
    }
    PackedBlock { values, deflated: miniz_oxide::deflate::compress_to_vec(&moves, EFFORT) }
}

pub(super) fn to_bytes(variant: Variant, slice: Slice, blocks: &[PackedBlock]) -> Vec<u8> {
    let mut end = HEADER_BYTES + blocks.len() * (DIRECTORY_BYTES + VALUE_BYTES);
    let length = end + blocks.iter().map(|block| block.deflated.len()).sum::<usize>();
    let mut bytes = FORMAT.seal(variant, |header| {
        header.extend(slice.0);
        header.extend((length as u64).to_le_bytes());
        header.resize(HEADER_BYTES - size_of::<u32>(), 0);
    });
    bytes.reserve_exact(length - HEADER_BYTES);
    for block in blocks {
        end += block.deflated.len();
        bytes.extend((end as u64).to_le_bytes());
        bytes.extend(
            [&block.values, &block.deflated]
                .iter()
                .flat_map(|part| crc32fast::hash(part).to_le_bytes()),
        );
    }
    blocks.iter().for_each(|block| bytes.extend(&block.values));
    blocks.iter().for_each(|block| bytes.extend(&block.deflated));
    bytes
}
