//! What building will cost, going by the rates that `docs/endgames.md` reports.

use std::time::Duration;

use super::Distance;
use super::build::Plan;

const CORE_NANOSECONDS_PER_ENTRY: u64 = 250;
const DISK_BYTES_PER_ENTRY: f64 = 0.6;
const BASE_MEMORY: u64 = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) entries: u64,
    pub(crate) time: Duration,
    pub(crate) memory_bytes: u64,
    pub(crate) disk_bytes: u64,
}

impl Plan<'_> {
    pub(crate) fn cost(&self, threads: usize) -> Cost {
        let entries: u64 = self.pairs.iter().map(|pair| self.entries_of(pair)).sum();
        let on_disk = |entries: u64| (entries as f64 * DISK_BYTES_PER_ENTRY) as u64;
        let memory_for = |pair: &Vec<_>| {
            let held = self.entries_of(pair) + self.entries_of(&self.needs(pair));
            held * size_of::<Distance>() as u64 + on_disk(self.entries_of(pair))
        };
        Cost {
            entries,
            time: Duration::from_nanos(
                entries.saturating_mul(CORE_NANOSECONDS_PER_ENTRY) / threads as u64,
            ),
            memory_bytes: BASE_MEMORY + self.pairs.iter().map(memory_for).max().unwrap_or(0),
            disk_bytes: on_disk(entries),
        }
    }
}
