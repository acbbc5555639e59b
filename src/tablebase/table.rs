//! The table of one slice, which either has distances or is compact.

use std::path::Path;

use super::compact::file::{self as compact, CompactFile};
use super::distance::file::{self, TableFile};
use super::slice::Slice;
use super::source::Source;
use crate::error::Result;
use crate::rules::Variant;

pub(super) enum Table {
    WithDistances(TableFile),
    Compact(CompactFile),
}

impl Table {
    /// Opens the table of `slice`, preferring one with distances. Returns `None` if the folder has
    /// neither kind. The file's length is subtracted from `room`, and if any room is left, the file
    /// is read into memory and checked in full.
    pub(super) fn open(
        folder: &Path,
        variant: Variant,
        slice: Slice,
        room: &mut usize,
    ) -> Option<Result<Self>> {
        let kinds = [
            (file::path(folder, variant, slice), false),
            (compact::path(folder, variant, slice), true),
        ];
        let (path, is_compact) = kinds.into_iter().find(|(path, _)| path.exists())?;
        let source = Source::open(
            if is_compact { &compact::FORMAT } else { &file::FORMAT },
            path,
            variant,
            slice,
        );
        Some(source.and_then(|source| {
            *room = room.saturating_sub(source.length);
            Self::new(if *room > 0 { source.held()? } else { source }, is_compact)
        }))
    }

    pub(super) fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let is_compact = bytes.starts_with(&compact::FORMAT.magic);
        Self::new(
            Source::from_bytes(if is_compact { &compact::FORMAT } else { &file::FORMAT }, bytes)?,
            is_compact,
        )
    }

    fn new(source: Source, is_compact: bool) -> Result<Self> {
        if !is_compact {
            return TableFile::new(source).map(Self::WithDistances);
        }
        let table = CompactFile::new(source)?;
        table.source.held.as_ref().map_or(Ok(()), |_| table.check_all())?;
        Ok(Self::Compact(table))
    }

    #[inline(always)]
    pub(super) fn source(&self) -> &Source {
        match self {
            Self::WithDistances(table) => &table.source,
            Self::Compact(table) => &table.source,
        }
    }
}
