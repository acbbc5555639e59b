//! Reads and writes the file of a compact table. `docs/endgames.md` describes the format.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::code::{CodeLengths, LINE_BYTES, RunDecoder, SYMBOLS};
use super::material::{Material, SideIndex};
use crate::error::Result;
use crate::rules::{Position, Variant};
use crate::store::Format;
use crate::tablebase::Wdl;
use crate::tablebase::cache::BlockCache;
use crate::tablebase::slice::Slice;
use crate::tablebase::source::{HEADER_BYTES, Source, seal_header};

pub(in crate::tablebase) const FORMAT: Format =
    Format { name: "endgame table", magic: *b"DAMETABW", version: 1, max_bytes: u64::MAX };
pub(super) const LINES: usize = 28;
const PAGE_BYTES: usize = 1024;
const FIRST_LINE: usize = PAGE_BYTES - LINES * LINE_BYTES;
const CODE_BYTES: usize = 3 * SYMBOLS;

pub(in crate::tablebase) fn path(folder: &Path, variant: Variant, slice: Slice) -> PathBuf {
    folder.join(format!("{}-{slice}.wdl", variant.name()))
}

/// A page of the file: a checksum, the first entry of each line counted from the page's first
/// entry, and the lines.
pub(super) struct RunPage([u8; PAGE_BYTES]);

impl RunPage {
    pub(super) fn new(lines: impl Iterator<Item = (u32, [u8; LINE_BYTES])>) -> Self {
        let mut bytes = [u8::MAX; PAGE_BYTES];
        for ((start, line), index) in lines.zip(1..) {
            bytes[4 * index..][..4].copy_from_slice(&start.to_le_bytes());
            bytes[FIRST_LINE + LINE_BYTES * (index - 1)..][..LINE_BYTES].copy_from_slice(&line);
        }
        let checksum = crc32fast::hash(&bytes[4..]);
        bytes[..4].copy_from_slice(&checksum.to_le_bytes());
        Self(bytes)
    }
}

#[inline(always)]
fn lines(page: &[u8]) -> impl Iterator<Item = (u64, &[u8; LINE_BYTES])> {
    let starts =
        page[4..][..4 * LINES].as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes).into());
    starts.zip(page[FIRST_LINE..].as_chunks().0)
}

pub(in crate::tablebase) struct CompactFile {
    pub(in crate::tablebase) source: Source,
    /// The indexes of the side to move and of the waiting side.
    sides: [SideIndex; 2],
    pages: usize,
    /// Read when the table is first used.
    directory: OnceLock<Result<Directory>>,
}

struct Directory {
    decoder: RunDecoder,
    /// The first entry of each page.
    starts: Vec<u64>,
    /// The page that holds each multiple of `1 << shift`. It saves a probe most of its binary
    /// search.
    page_index: Vec<u32>,
    shift: u32,
}

impl CompactFile {
    pub(in crate::tablebase) fn new(source: Source) -> Result<Self> {
        let sides = Material::of(source.slice).map(|side| SideIndex::new(source.variant, side));
        match source.length.checked_sub(HEADER_BYTES + CODE_BYTES + 4) {
            Some(rest) if rest > 0 && rest % (PAGE_BYTES + 8) == 0 => Ok(Self {
                sides,
                pages: rest / (PAGE_BYTES + 8),
                source,
                directory: OnceLock::new(),
            }),
            _ => Err(source.damaged()),
        }
    }

    /// Looks up a position, which must have no capture for the side to move.
    #[inline(always)]
    pub(in crate::tablebase) fn value(
        &self,
        position: &Position,
        cache: &BlockCache,
    ) -> Result<Wdl> {
        let ([mover, waiting], Directory { decoder, starts, page_index, shift }) =
            (&self.sides, self.directory()?);
        let number = waiting.of_side(position, !position.turn) as u64 * mover.len as u64
            + mover.of_side(position, position.turn) as u64;
        let [first, last] =
            [0, 1].map(|next| page_index[(number >> shift) as usize + next] as usize);
        let page = first + starts[first + 1..=last].partition_point(|&start| start <= number);
        let in_page = number - starts[page];
        let value = cache.with(
            (self.source.slice.id(), page),
            || self.page(page),
            #[inline(always)]
            |bytes| {
                let index =
                    lines(bytes).filter(|&(start, _)| start <= in_page).count().checked_sub(1)?;
                let (mut reached, line) = lines(bytes).nth(index)?;
                for (value, length) in decoder.runs(line) {
                    reached += length;
                    if reached > in_page {
                        return Some(value);
                    }
                }
                None
            },
        );
        value?.ok_or_else(|| self.source.damaged())
    }

    /// Calls `visit` with the value and the length of each run.
    pub(in crate::tablebase) fn for_each_run(&self, mut visit: impl FnMut(Wdl, u64)) -> Result<()> {
        let (Directory { decoder, starts, .. }, mut reached) = (self.directory()?, 0);
        for (page, &first) in starts.iter().enumerate() {
            let (bytes, last) =
                (self.page(page)?, starts.get(page + 1).copied().unwrap_or(self.entries()));
            let ends =
                lines(&bytes).skip(1).map(|(start, _)| last.min(first + start)).chain([last]);
            for ((_, line), end) in lines(&bytes).zip(ends) {
                let mut runs = decoder.runs(line);
                while reached < end {
                    let run = runs.next().filter(|(_, length)| reached + length <= end);
                    let (value, length) = run.ok_or_else(|| self.source.damaged())?;
                    visit(value, length);
                    reached += length;
                }
            }
        }
        Ok(())
    }

    pub(in crate::tablebase) fn check_all(&self) -> Result<()> {
        self.directory()?;
        (0..self.pages).try_for_each(|page| self.page(page).map(drop))
    }

    fn entries(&self) -> u64 {
        self.sides.iter().map(|side| side.len as u64).product()
    }

    fn page(&self, page: usize) -> Result<Vec<u8>> {
        let bytes =
            self.source.read(self.source.length - (self.pages - page) * PAGE_BYTES, PAGE_BYTES)?;
        self.source.check(&bytes[4..], u32::from_le_bytes(bytes.as_chunks().0[0]))?;
        Ok(bytes)
    }

    #[inline(always)]
    fn directory(&self) -> Result<&Directory> {
        let read = || {
            let bytes = self.source.read(HEADER_BYTES, 4 + CODE_BYTES + 8 * self.pages)?;
            self.source.check(&bytes[4..], u32::from_le_bytes(bytes.as_chunks().0[0]))?;
            let (lengths, starts) = bytes[4..].split_at(CODE_BYTES);
            let starts: Vec<_> =
                starts.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes)).collect();
            let is_in_order =
                starts[0] == 0 && starts.is_sorted() && starts[self.pages - 1] < self.entries();
            let decoder =
                RunDecoder::new(lengths.as_chunks().0.try_into().expect("there are three"))
                    .filter(|_| is_in_order);
            let decoder = decoder.ok_or_else(|| self.source.damaged())?;
            let shift = (4 * self.entries() / self.pages as u64).max(1).ilog2();
            let page_of =
                |mark: u64| starts.partition_point(|&start| start <= mark << shift) as u32 - 1;
            let page_index = (0..=(self.entries() >> shift) + 1).map(page_of).collect();
            Ok(Directory { decoder, starts, page_index, shift })
        };
        self.directory.get_or_init(read).as_ref().map_err(Clone::clone)
    }
}

pub(super) fn to_bytes(
    variant: Variant,
    slice: Slice,
    lengths: &CodeLengths,
    pages: &[(u64, RunPage)],
) -> Vec<u8> {
    let mut directory = lengths.as_flattened().to_vec();
    directory.extend(pages.iter().flat_map(|(start, _)| start.to_le_bytes()));
    let mut bytes = seal_header(
        &FORMAT,
        variant,
        slice,
        HEADER_BYTES + 4 + directory.len() + pages.len() * PAGE_BYTES,
    );
    bytes.extend(crc32fast::hash(&directory).to_le_bytes());
    bytes.extend(directory);
    pages.iter().for_each(|(_, page)| bytes.extend(page.0));
    bytes
}
