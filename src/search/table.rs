//! The transposition table, which threads share without locks.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::arena::{Arena, Line};
use super::ordering::MoveCode;
use super::window::Window;
use crate::cpu;
use crate::error::{Result, refuse};
use crate::eval::Score;

/// Searches are numbered, and an entry has this many bits for the number of its own.
const AGE_BITS: u32 = 22;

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
    fn pack(self, age: u32) -> u64 {
        u64::from(self.score.0 as u16)
            | u64::from(self.best.0) << 16
            | u64::from(self.depth as u8) << 32
            | u64::from(self.is_lower_bound) << 40
            | u64::from(self.is_upper_bound) << 41
            | u64::from(age) << (64 - AGE_BITS)
    }

    #[inline(always)]
    fn unpack(data: u64) -> (Self, u32) {
        let entry = Self {
            score: Score((data as i16).into()),
            best: MoveCode((data >> 16) as u16),
            depth: ((data >> 32) as u8).into(),
            is_lower_bound: data >> 40 & 1 != 0,
            is_upper_bound: data >> 41 & 1 != 0,
        };
        (entry, (data >> (64 - AGE_BITS)) as u32)
    }
}

/// The key XOR the data, and the data. A slot that is torn between two writers matches no key.
type Slot = [AtomicU64; 2];

pub(crate) struct Table {
    arena: Arena,
    /// The number of the present search.
    age: u32,
    /// Entries of this search and earlier ones have been forgotten.
    forgotten: u32,
}

impl Table {
    pub(crate) const ENTRY_BYTES: u64 = size_of::<Slot>() as u64;

    /// A table of 2 to the power `bits` entries.
    pub(crate) fn new(bits: u32) -> Result<Self> {
        let bytes = (Self::ENTRY_BYTES << bits).max(size_of::<Line>() as u64);
        match usize::try_from(bytes).map_err(std::io::Error::other).and_then(Arena::new) {
            Ok(arena) => Ok(Self { arena, age: 0, forgotten: 0 }),
            Err(error) => refuse!("cannot allocate a table of {} MB: {error}", bytes >> 20),
        }
    }

    pub(super) fn wait_until_warm(&mut self) {
        self.arena.wait_until_warm();
    }

    /// Takes no time: old entries stay, but from now on behave exactly like empty slots.
    pub(super) fn clear(&mut self) {
        self.forgotten = self.age;
    }

    /// Starts a new search, whose entries displace those of earlier ones.
    pub(super) fn grow_older(&mut self) {
        self.age += 1;
        if self.age == 1 << AGE_BITS {
            self.arena
                .lines()
                .iter()
                .flat_map(|line| &line.0)
                .for_each(|word| word.store(0, Relaxed));
            (self.age, self.forgotten) = (1, 0);
        }
    }

    /// A search that has to be repeatable uses the whole table from its first node.
    pub(super) fn view(&self, is_repeatable: bool) -> TableView<'_> {
        let Self { ref arena, age, forgotten } = *self;
        let lines = if is_repeatable { arena.lines() } else { arena.warm_lines() };
        TableView { arena, lines, age, forgotten }
    }
}

/// A thread's handle on the table.
#[derive(Clone, Copy)]
pub(super) struct TableView<'a> {
    arena: &'a Arena,
    lines: &'a [Line],
    age: u32,
    forgotten: u32,
}

impl TableView<'_> {
    /// Takes more of the table into use, if more has become ready.
    pub(super) fn widen(&mut self) {
        self.lines = std::cmp::max_by_key(self.lines, self.arena.warm_lines(), |lines| lines.len());
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[Slot] {
        self.lines[key as usize & (self.lines.len() - 1)].0.as_chunks().0
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        cpu::prefetch(&self.bucket(key)[0]);
    }

    /// The table counts forced wins from the position itself, and the search from its root.
    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut found = 0;
        // Backwards, because a forgotten entry of the same position can only lie behind a live one.
        for [check, data] in self.bucket(key).iter().rev() {
            let data = data.load(Relaxed);
            found = select_unpredictable(check.load(Relaxed) ^ data == key, data, found);
        }
        let (entry, age) = Entry::unpack(found);
        (age > self.forgotten).then(|| Entry { score: entry.score.delayed(ply as i32), ..entry })
    }

    /// Overwrites the position's own slot, or else an empty one, or the oldest and shallowest.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, entry: Entry) {
        const PLIES_PER_AGE: i32 = 8;
        const OWN: i32 = i32::MIN;
        const EMPTY: i32 = OWN + 4;
        let bucket = self.bucket(key);
        let mut cheapest = i32::MAX;
        for ([check, data], index) in bucket.iter().zip(0..) {
            let data = data.load(Relaxed);
            let (old, age) = Entry::unpack(data);
            let worth = (old.depth - PLIES_PER_AGE * (self.age - age) as i32) << 2;
            let worth = select_unpredictable(check.load(Relaxed) ^ data == key, OWN, worth);
            cheapest =
                cheapest.min(select_unpredictable(age > self.forgotten, worth, EMPTY) | index);
        }
        let [check, slot] = &bucket[cheapest as usize & 3];
        let data = Entry { score: entry.score.delayed(-(ply as i32)), ..entry }.pack(self.age);
        check.store(key ^ data, Relaxed);
        slot.store(data, Relaxed);
    }
}
