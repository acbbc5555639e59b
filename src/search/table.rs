//! The transposition table, which threads share without locks.

#![allow(unsafe_code)]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::{MmapMut, MmapOptions};

use super::ordering::MoveCode;
use super::tree::Window;
use crate::cpu;
use crate::error::{Error, Result};
use crate::eval::Score;

const AGES: u8 = 64;

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) score: Score,
    /// The true score is at least `score`.
    pub(super) is_lower_bound: bool,
    /// The true score is at most `score`.
    pub(super) is_upper_bound: bool,
    pub(super) depth: i32,
    pub(super) best: MoveCode,
}

impl Entry {
    /// The result of a search within `window`.
    #[inline(always)]
    pub(super) fn new(score: Score, window: Window, depth: i32, best: MoveCode) -> Self {
        let (is_lower_bound, is_upper_bound) = (score > window.alpha, score < window.beta);
        Self { score, is_lower_bound, is_upper_bound, depth, best }
    }

    /// Whether the score is known to lie outside `window`.
    #[inline(always)]
    pub(super) fn settles(&self, window: Window) -> bool {
        (self.is_lower_bound & (self.score >= window.beta))
            | (self.is_upper_bound & (self.score <= window.alpha))
    }

    #[inline(always)]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.score.0 as u16)
            | u64::from(self.best.0) << 16
            | u64::from(self.depth as u8) << 32
            | u64::from(age) << 40
            | u64::from(self.is_lower_bound) << 48
            | u64::from(self.is_upper_bound) << 49
    }

    #[inline(always)]
    fn unpack(data: u64) -> (Self, u8) {
        let entry = Self {
            score: Score((data as i16).into()),
            best: MoveCode((data >> 16) as u16),
            depth: ((data >> 32) as u8).into(),
            is_lower_bound: data >> 48 & 1 != 0,
            is_upper_bound: data >> 49 & 1 != 0,
        };
        (entry, (data >> 40) as u8)
    }
}

/// `check` is the key XOR the data, so a slot torn between two writers matches no key.
#[repr(C)]
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

#[repr(C, align(64))]
struct Bucket([Slot; 4]);

pub(crate) struct Table {
    /// Mapped and not allocated, so that it is ready at once and can have huge pages.
    memory: MmapMut,
    age: u8,
    is_used: bool,
}

impl Table {
    pub(crate) const ENTRY_BYTES: u64 = size_of::<Slot>() as u64;

    /// A table of 2 to the power `bits` entries.
    pub(crate) fn new(bits: u32) -> Result<Self> {
        let bytes = (Self::ENTRY_BYTES << bits).max(size_of::<Bucket>() as u64);
        let memory = usize::try_from(bytes)
            .map_err(std::io::Error::other)
            .and_then(|bytes| MmapOptions::new().len(bytes).map_anon())
            .map_err(|error| {
                Error::new(format!("cannot allocate a table of {} MB: {error}", bytes >> 20))
            })?;
        #[cfg(target_os = "linux")]
        if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
            log::debug!("the table has no huge pages: {error}");
        }
        Ok(Self { memory, age: 0, is_used: false })
    }

    pub(super) fn clear(&mut self) {
        if std::mem::take(&mut self.is_used) {
            self.memory.fill(0);
        }
        self.age = 0;
    }

    /// Starts a new search, whose entries displace those of earlier ones.
    pub(super) fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
        self.is_used = true;
    }

    pub(super) fn view(&mut self) -> TableView<'_> {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the mapping is page-aligned and holds `count` buckets, any bytes are valid
        // atomics, and the view borrows the mapping exclusively.
        let buckets = unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) };
        TableView { buckets, age: self.age }
    }
}

/// A thread's handle on the table.
#[derive(Clone, Copy)]
pub(super) struct TableView<'a> {
    buckets: &'a [Bucket],
    age: u8,
}

impl TableView<'_> {
    #[inline(always)]
    fn bucket(&self, key: u64) -> &[Slot; 4] {
        &self.buckets[key as usize & (self.buckets.len() - 1)].0
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        cpu::prefetch(self.bucket(key));
    }

    /// The table counts forced wins from the position itself, and the search from its root.
    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut found = 0;
        for slot in self.bucket(key) {
            let data = slot.data.load(Relaxed);
            found = std::hint::select_unpredictable(
                slot.check.load(Relaxed) ^ data == key,
                data,
                found,
            );
        }
        (found != 0).then(|| {
            let (entry, _) = Entry::unpack(found);
            Entry { score: entry.score.delayed(ply as i32), ..entry }
        })
    }

    /// Overwrites the position's own slot, or else the oldest and shallowest one.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, entry: Entry) {
        const PLIES_PER_AGE: i32 = 8;
        let bucket = self.bucket(key);
        let mut cheapest = i32::MAX;
        for (slot, index) in bucket.iter().zip(0..) {
            let data = slot.data.load(Relaxed);
            let (old, age) = Entry::unpack(data);
            let worth = old.depth - PLIES_PER_AGE * i32::from(self.age.wrapping_sub(age) % AGES);
            let is_own = slot.check.load(Relaxed) ^ data == key;
            let worth = std::hint::select_unpredictable(is_own, i32::MIN, worth << 2);
            cheapest = cheapest.min(worth | index);
        }
        let slot = &bucket[cheapest as usize & 3];
        let data = Entry { score: entry.score.delayed(-(ply as i32)), ..entry }.pack(self.age);
        slot.check.store(key ^ data, Relaxed);
        slot.data.store(data, Relaxed);
    }
}
