//! Reads and writes the file of a table with distances. `docs/endgames.md` describes the format.
//!
//! The search needs WDL values quickly, so they are simply packed five to a byte. It seldom needs
//! distances, so those are deflated. Each block of either kind has its own checksum. A large file
//! can therefore be checked as it is used, and is never read as a whole.

use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::rules::Variant;
use crate::store::Format;
use crate::tablebase::cache::BlockCache;
use crate::tablebase::index::SliceIndex;
use crate::tablebase::slice::Slice;
use crate::tablebase::source::{HEADER_BYTES, Source, seal_header};
use crate::tablebase::{Distance, Wdl};

pub(in crate::tablebase) const FORMAT: Format =
    Format { name: "endgame table", magic: *b"DAMETABL", version: 1, max_bytes: u64::MAX };
const VALUES_PER_BYTE: usize = 5;
const VALUE_BYTES: usize = 1024;
pub(in crate::tablebase) const BLOCK: usize = VALUES_PER_BYTE * VALUE_BYTES;
/// The size of a block's directory entry: the offset at which its distances end, and the checksums
/// of its values and of its distances.
const DIRECTORY_BYTES: usize = 16;

pub(in crate::tablebase) fn path(folder: &Path, variant: Variant, slice: Slice) -> PathBuf {
    folder.join(format!("{}-{slice}.table", variant.name()))
}

pub(in crate::tablebase) struct TableFile {
    pub(in crate::tablebase) source: Source,
    pub(in crate::tablebase) index: SliceIndex,
}

impl TableFile {
    pub(in crate::tablebase) fn open(
        folder: &Path,
        variant: Variant,
        slice: Slice,
    ) -> Result<Self> {
        Self::new(Source::open(&FORMAT, path(folder, variant, slice), variant, slice)?)
    }

    /// A table that is held in memory is checked in full here, and not again when it is probed.
    pub(in crate::tablebase) fn new(source: Source) -> Result<Self> {
        let table = Self { index: SliceIndex::new(source.variant, source.slice), source };
        if table.source.length < table.values_start(table.blocks()) {
            return Err(table.source.damaged());
        }
        table.source.held.as_ref().map_or(Ok(()), |_| table.check_all())?;
        Ok(table)
    }

    pub(in crate::tablebase) fn blocks(&self) -> usize {
        self.index.len().div_ceil(BLOCK as u64) as usize
    }

    pub(in crate::tablebase) fn check_all(&self) -> Result<()> {
        (0..self.blocks())
            .try_for_each(|block| self.values(block).and(self.deflated(block)).map(drop))
    }

    #[inline(always)]
    pub(in crate::tablebase) fn value(&self, number: u64, cache: &BlockCache) -> Result<Wdl> {
        let (block, offset) = (number as usize / BLOCK, number as usize % BLOCK);
        match &self.source.held {
            Some(bytes) => Ok(unpack(&bytes[self.values_start(block)..], offset)),
            None => cache.with(
                (self.index.slice.id(), block),
                || self.values(block),
                |values| unpack(values, offset),
            ),
        }
    }

    /// The distance of entry `number`, whose WDL value is `value`.
    pub(in crate::tablebase) fn distance(
        &self,
        number: u64,
        value: Wdl,
        cache: &BlockCache<Vec<u8>>,
    ) -> Result<Distance> {
        let (block, offset) = (number as usize / BLOCK, number as usize % BLOCK);
        if value == Wdl::Draw {
            return Ok(Distance::DRAW);
        }
        let id = (self.index.slice.id(), block);
        cache.with(id, || self.inflated(block), |moves| distance(value, moves, offset))
    }

    /// All [`BLOCK`] entries of a block.
    pub(in crate::tablebase) fn distances(
        &self,
        block: usize,
    ) -> Result<impl Iterator<Item = Distance>> {
        let (values, moves) = (self.values(block)?, self.inflated(block)?);
        Ok((0..BLOCK).map(move |offset| distance(unpack(&values, offset), &moves, offset)))
    }

    fn inflated(&self, block: usize) -> Result<Vec<u8>> {
        let inflated =
            miniz_oxide::inflate::decompress_to_vec_with_limit(&self.deflated(block)?, 2 * BLOCK);
        let moves = inflated.ok().filter(|moves| [BLOCK, 2 * BLOCK].contains(&moves.len()));
        moves.ok_or_else(|| self.source.damaged())
    }

    #[inline(always)]
    fn values_start(&self, block: usize) -> usize {
        HEADER_BYTES + self.blocks() * DIRECTORY_BYTES + block * VALUE_BYTES
    }

    fn values(&self, block: usize) -> Result<Vec<u8>> {
        let values = self.source.read(self.values_start(block), VALUE_BYTES)?;
        self.source.check(&values, self.directory(block)?.1).map(|()| values)
    }

    fn deflated(&self, block: usize) -> Result<Vec<u8>> {
        let start = match block.checked_sub(1) {
            Some(earlier) => self.directory(earlier)?.0,
            None => self.values_start(self.blocks()),
        };
        let (end, _, checksum) = self.directory(block)?;
        let deflated = self.source.read(start, end.wrapping_sub(start))?;
        self.source.check(&deflated, checksum).map(|()| deflated)
    }

    fn directory(&self, block: usize) -> Result<(usize, u32, u32)> {
        let entry = self.source.read(HEADER_BYTES + block * DIRECTORY_BYTES, DIRECTORY_BYTES)?;
        let entry = u128::from_le_bytes(entry.as_chunks().0[0]);
        Ok((entry as u64 as usize, (entry >> 64) as u32, (entry >> 96) as u32))
    }
}

#[inline(always)]
fn unpack(values: &[u8], offset: usize) -> Wdl {
    let digit = values[offset / VALUES_PER_BYTE] / [1, 3, 9, 27, 81][offset % VALUES_PER_BYTE] % 3;
    [Wdl::Draw, Wdl::Win, Wdl::Loss][usize::from(digit)]
}

/// Decodes one entry of the inflated block `moves`.
#[inline(always)]
fn distance(value: Wdl, moves: &[u8], offset: usize) -> Distance {
    let high = moves.get(BLOCK + offset).map_or(0, |high| high & 0x3f);
    match value {
        Wdl::Draw => Distance::DRAW,
        _ => Distance(2 * u16::from_le_bytes([moves[offset], high]) + u16::from(value == Wdl::Win)),
    }
}

/// One block, ready to be written.
pub(in crate::tablebase) struct PackedBlock {
    values: Vec<u8>,
    deflated: Vec<u8>,
}

/// Packs up to [`BLOCK`] entries.
pub(in crate::tablebase) fn pack(entries: &[Distance]) -> PackedBlock {
    const EFFORT: u8 = 3;
    let digits =
        |five: &[Distance]| five.iter().rev().fold(0, |byte, entry| 3 * byte + entry.value() as u8);
    let mut values: Vec<u8> = entries.chunks(VALUES_PER_BYTE).map(digits).collect();
    values.resize(VALUE_BYTES, 0);

    // The WDL value gives the parity of the plies, so only whole moves are stored. A draw repeats
    // the previous entry, which compresses best.
    let (mut moves, mut latest) = (vec![0; 2 * BLOCK], 0);
    for (offset, entry) in entries.iter().enumerate() {
        latest = entry.steps().map_or(latest, |steps| steps / 2);
        [moves[offset], moves[BLOCK + offset]] = latest.to_le_bytes();
    }
    if moves[BLOCK..].iter().all(|&high| high == 0) {
        moves.truncate(BLOCK);
    }
    PackedBlock { values, deflated: miniz_oxide::deflate::compress_to_vec(&moves, EFFORT) }
}

pub(in crate::tablebase) fn to_bytes(
    variant: Variant,
    slice: Slice,
    blocks: &[PackedBlock],
) -> Vec<u8> {
    let mut end = HEADER_BYTES + blocks.len() * (DIRECTORY_BYTES + VALUE_BYTES);
    let length = end + blocks.iter().map(|block| block.deflated.len()).sum::<usize>();
    let mut bytes = seal_header(&FORMAT, variant, slice, length);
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
