//! Estimates the time, memory and disk space that building will take. The rates come from the
//! builds that `docs/endgames.md` reports.

use std::path::Path;
use std::time::Duration;

use super::Distance;
use super::build::Builder;
use super::compact::Workspace;
use super::slice::Slice;
use crate::error::{Result, refuse};
use crate::memory;
use crate::rules::Range;

/// The time for one entry on one core: in a table with distances, and in a compact one.
const CORE_NANOSECONDS_PER_ENTRY: [f64; 2] = [250.0, 16.0];
const BITS_WITH_DISTANCE: f64 = 4.8;
/// The bits per entry of a compact table, indexed by how many more pieces one side has. A table
/// compresses well once nearly every position is a win. With flying kings that takes a larger lead.
const COMPACT_BITS: [f64; 5] = [0.44, 0.19, 0.01, 0.01, 0.01];
const COMPACT_BITS_WITH_FLYING_KINGS: [f64; 5] = [0.17, 0.21, 0.22, 0.09, 0.02];
/// The extra memory needed while a file is written, per byte of the file: for a table with
/// distances, and for a compact one.
const MEMORY_PER_FILE_BYTE: [u64; 2] = [1, 4];
const BASE_MEMORY: u64 = 64 << 20;

/// An estimate for a [`Builder`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The positions to solve.
    pub entries: u64,
    /// The time on the threads of rayon's pool.
    pub time: Duration,
    /// The peak use of memory.
    pub memory_bytes: u64,
    /// The size of the new files.
    pub disk_bytes: u64,
}

impl Cost {
    pub(super) fn check_room(self, folder: &Path) -> Result<()> {
        let rooms = [
            ("memory", self.memory_bytes, memory::total_bytes()),
            ("disk", self.disk_bytes, free_disk_bytes(folder)),
        ];
        for (what, needed, present) in rooms {
            if let Some(present) = present.filter(|&present| present < needed) {
                let [needed, present] = [needed, present].map(|bytes| bytes as f64 / 1e9);
                refuse!(
                    Resources,
                    "these tables need {needed:.2} GB of {what}, and there is {present:.2} GB"
                );
            }
        }
        Ok(())
    }
}

/// The folder may not exist yet, so this asks about its nearest ancestor that does.
fn free_disk_bytes(folder: &Path) -> Option<u64> {
    std::path::absolute(folder).ok()?.ancestors().find_map(|path| fs4::available_space(path).ok())
}

impl Builder<'_> {
    /// Estimates what [`Self::run`] will take.
    pub fn cost(&self) -> Cost {
        let entries = |slice: &Slice| self.entries_of(slice.pair());
        let nanoseconds = |slice: &Slice| {
            entries(slice) as f64 * CORE_NANOSECONDS_PER_ENTRY[usize::from(self.is_compact(*slice))]
        };
        let disk_bytes =
            |slice: &Slice| (entries(slice) as f64 * self.bits_per_entry(*slice) / 8.0) as u64;
        let memory_for = |slice: &Slice| {
            let held = match self.is_compact(*slice) {
                true => Workspace::bytes_for(self.variant, *slice),
                false => {
                    (entries(slice) + self.entries_of(self.needs(*slice)))
                        * size_of::<Distance>() as u64
                }
            };
            held + MEMORY_PER_FILE_BYTE[usize::from(self.is_compact(*slice))] * disk_bytes(slice)
        };
        Cost {
            entries: self.pairs.iter().map(entries).sum(),
            time: Duration::from_nanos(
                self.pairs.iter().map(nanoseconds).sum::<f64>() as u64
                    / rayon::current_num_threads() as u64,
            ),
            memory_bytes: BASE_MEMORY + self.pairs.iter().map(memory_for).max().unwrap_or(0),
            disk_bytes: self.pairs.iter().map(disk_bytes).sum(),
        }
    }

    fn bits_per_entry(&self, slice: Slice) -> f64 {
        let lead = (2 * slice.larger_side() - slice.pieces()).min(4) as usize;
        match self.variant.rules().king_moves {
            _ if !self.is_compact(slice) => BITS_WITH_DISTANCE,
            Range::Short => COMPACT_BITS[lead],
            Range::Flying => COMPACT_BITS_WITH_FLYING_KINGS[lead],
        }
    }
}
