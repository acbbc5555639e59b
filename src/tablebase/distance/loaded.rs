//! Finished slices, unpacked in memory because building and verifying look up billions of
//! positions.

use std::path::Path;

use rayon::prelude::*;

use super::file::{BLOCK, TableFile};
use crate::error::{Result, refuse};
use crate::rules::{Position, Ruleset, Variant};
use crate::tablebase::Distance;
use crate::tablebase::index::SliceIndex;
use crate::tablebase::slice::{IDS, Slice};

pub(in crate::tablebase) struct LoadedSlices<'a> {
    folder: &'a Path,
    variant: Variant,
    slices: Vec<Option<(SliceIndex, Vec<Distance>)>>,
}

impl<'a> LoadedSlices<'a> {
    pub(in crate::tablebase) fn new(folder: &'a Path, variant: Variant) -> Self {
        Self { folder, variant, slices: vec![None; IDS] }
    }

    /// Loads the `wanted` slices, and frees all others.
    pub(in crate::tablebase) fn hold(&mut self, wanted: &[Slice]) -> Result<()> {
        for held in &mut self.slices {
            held.take_if(|(index, _)| !wanted.contains(&index.slice));
        }
        for &slice in wanted {
            if self.slices[slice.id()].is_none() {
                let table = TableFile::open(self.folder, self.variant, slice)?;
                let mut entries = try_filled_vec(table.blocks() * BLOCK, || Distance::DRAW)?;
                entries.par_chunks_mut(BLOCK).enumerate().try_for_each(|(block, entries)| {
                    table.distances(block).map(|stored| {
                        entries.iter_mut().zip(stored).for_each(|(to, from)| *to = from)
                    })
                })?;
                self.slices[slice.id()] = Some((table.index, entries));
            }
        }
        Ok(())
    }

    /// Adds a slice that has no file.
    pub(in crate::tablebase) fn insert(&mut self, index: SliceIndex, entries: Vec<Distance>) {
        self.slices[index.slice.id()] = Some((index, entries));
    }

    /// Looks up a position, whose slice must be loaded.
    #[inline(always)]
    pub(in crate::tablebase) fn distance<R: Ruleset>(
        &self,
        rules: R,
        position: &Position<R::Word>,
    ) -> Distance {
        if let Some(finished) = Distance::outside_tables(rules.table(), position) {
            return finished;
        }
        let (index, entries) =
            self.slices[Slice::of(position).id()].as_ref().expect("the slice is held");
        entries[index.number(position) as usize]
    }
}

/// Allocates a large vector, and returns an error instead of aborting if there is not enough
/// memory.
pub(in crate::tablebase) fn try_filled_vec<T>(
    length: usize,
    entry: impl FnMut() -> T,
) -> Result<Vec<T>> {
    let mut list = Vec::new();
    if list.try_reserve_exact(length).is_err() {
        refuse!(Resources, "cannot allocate {} MB", (length * size_of::<T>()) >> 20);
    }
    list.resize_with(length, entry);
    Ok(list)
}
