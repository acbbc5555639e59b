//! What building will cost, going by the rates that `docs/endgames.md` reports.

use std::path::Path;
use std::time::Duration;

use super::Distance;
use super::build::Builder;
use super::compact::Workspace;
use super::slice::Slice;
use crate::error::{Result, refuse};
use crate::memory;

/// With distances, and compact.
const CORE_NANOSECONDS_PER_ENTRY: [f64; 2] = [250.0, 16.0];
const DISK_BYTES_PER_ENTRY: [f64; 2] = [0.6, 0.021];
const BASE_MEMORY: u64 = 64 << 20;

/// An estimate for a [`Builder`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The positions to solve.
    pub entries: u64,
    /// On the threads of rayon's pool.
    pub time: Duration,
    /// At the peak.
    pub memory_bytes: u64,
    /// For the new files.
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

/// The folder may not exist yet, so the nearest one above it is asked.
fn free_disk_bytes(folder: &Path) -> Option<u64> {
    std::path::absolute(folder).ok()?.ancestors().find_map(|path| fs4::available_space(path).ok())
}

impl Builder<'_> {
    /// What [`Self::run`] will take.
    pub fn cost(&self) -> Cost {
        let entries = |slice: &Slice| self.entries_of(slice.pair());
        let at = |rates: [f64; 2], slice: &Slice| {
            entries(slice) as f64 * rates[usize::from(self.is_compact(*slice))]
        };
        let total = |rates| self.pairs.iter().map(|slice| at(rates, slice)).sum::<f64>();
        let memory_for = |slice: &Slice| {
            let held = match self.is_compact(*slice) {
                true => Workspace::bytes_for(self.variant, *slice),
                false => {
                    (entries(slice) + self.entries_of(self.needs(*slice)))
                        * size_of::<Distance>() as u64
                }
            };
            held + at(DISK_BYTES_PER_ENTRY, slice) as u64
        };
        Cost {
            entries: self.pairs.iter().map(entries).sum(),
            time: Duration::from_nanos(
                total(CORE_NANOSECONDS_PER_ENTRY) as u64 / rayon::current_num_threads() as u64,
            ),
            memory_bytes: BASE_MEMORY + self.pairs.iter().map(memory_for).max().unwrap_or(0),
            disk_bytes: total(DISK_BYTES_PER_ENTRY) as u64,
        }
    }
}
