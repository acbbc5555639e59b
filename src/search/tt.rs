//! The transposition table, which threads share without locks.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::ordering::MoveCode;
use super::tt_memory::{CacheLine, TableMemory};
use super::window::Window;
use crate::error::{Result, refuse};
use crate::eval::Score;
use crate::{cpu, memory};

/// Searches are numbered, and an entry stores the number of its search, its age, in this many bits.
const AGE_BITS: u32 = 18;
/// The largest `plies_left` that an entry can store. It exceeds every search depth.
pub(super) const FAR_FROM_A_DRAW: u16 = 127;

/// The result of searching a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TtEntry {
    pub(super) score: Score,
    /// The true score is at least `score`.
    pub(super) is_lower_bound: bool,
    /// The true score is at most `score`.
    pub(super) is_upper_bound: bool,
    pub(super) depth: i32,
    pub(super) best: MoveCode,
    /// The plies that were left before a draw by a move count when the position was searched.
    pub(super) plies_left: i32,
}

impl TtEntry {
    /// The entry for a search within `window`, far from any draw by a move count.
    #[inline(always)]
    pub(super) fn new(score: Score, window: Window, depth: i32, best: MoveCode) -> Self {
        let (is_lower_bound, is_upper_bound) = (score > window.alpha, score < window.beta);
        Self {
            score,
            is_lower_bound,
            is_upper_bound,
            depth,
            best,
            plies_left: FAR_FROM_A_DRAW.into(),
        }
    }

    /// Whether the entry's bound puts the score outside `window`, which allows a cutoff.
    #[inline(always)]
    pub(super) fn allows_cutoff(&self, window: Window) -> bool {
        (self.is_lower_bound & (self.score >= window.beta))
            | (self.is_upper_bound & (self.score <= window.alpha))
    }

    /// Whether the entry proves a forced win or loss. Such a proof holds at any depth.
    #[inline(always)]
    pub(super) fn is_proof(&self) -> bool {
        self.score.is_forced()
            && if self.score > Score::DRAW { self.is_lower_bound } else { self.is_upper_bound }
    }

    /// Whether the bound that gives the cutoff in `window` shows that one side is ahead: a lower
    /// bound above a draw, or an upper bound below it.
    #[inline(always)]
    pub(super) fn shows_lead(&self, window: Window) -> bool {
        if self.score >= window.beta { self.score > Score::DRAW } else { self.score < Score::DRAW }
    }

    /// Whether the bound that gives the cutoff in `window` is also valid for a search of `depth`
    /// with `plies_left` before a draw. Having more plies left can only increase a lead, and having
    /// fewer can only shrink it.
    #[inline(always)]
    pub(super) fn holds_with(&self, plies_left: i32, depth: i32, window: Window) -> bool {
        if self.shows_lead(window) {
            plies_left > depth || plies_left >= self.plies_left
        } else {
            // A score that a move count has affected may be used only where a count is within reach
            // too. Otherwise it would spread to entries that appear to be unaffected.
            self.plies_left > self.depth || plies_left <= depth.min(self.plies_left)
        }
    }

    #[inline(always)]
    fn pack(self, age: u32) -> u64 {
        u64::from(self.score.0 as u16)
            | u64::from(self.best.0) << 16
            | (self.depth as u64) << 30
            | (self.plies_left as u64) << 37
            | u64::from(self.is_lower_bound) << 44
            | u64::from(self.is_upper_bound) << 45
            | u64::from(age) << (64 - AGE_BITS)
    }

    #[inline(always)]
    fn unpack(data: u64) -> (Self, u32) {
        let entry = Self {
            score: Score((data as i16).into()),
            best: MoveCode((data >> 16) as u16 & 0x3fff),
            depth: (data >> 30) as i32 & 0x7f,
            plies_left: (data >> 37) as i32 & 0x7f,
            is_lower_bound: data >> 44 & 1 != 0,
            is_upper_bound: data >> 45 & 1 != 0,
        };
        (entry, (data >> (64 - AGE_BITS)) as u32)
    }
}

/// Two words: the key XOR the data, and the data. If two threads write at once and their words get
/// mixed, the slot matches no key (Hyatt's lockless hashing).
type Slot = [AtomicU64; 2];

pub(super) struct TranspositionTable {
    storage: TableMemory,
    /// The binary logarithm of the number of entries.
    pub(super) size: u32,
    /// The number of the current search.
    age: u32,
    /// Entries of this age or older count as empty.
    cleared_age: u32,
}

impl TranspositionTable {
    pub(super) fn new(size: u32) -> Result<Self> {
        /// A table up to this size is not checked against the machine's memory, because the check
        /// would take longer than the allocation.
        const UNCHECKED_BYTES: u64 = 64 << 20;
        let bytes = (size_of::<Slot>() as u64) << size;
        let total = (bytes > UNCHECKED_BYTES).then(memory::total_bytes).flatten();
        if let Some(total) = total.filter(|total| bytes > total / 4 * 3) {
            let (wanted, present) = (bytes >> 20, total >> 20);
            refuse!(
                Resources,
                "a table of {wanted} MB is over three quarters of the {present} MB of memory"
            );
        }
        match usize::try_from(bytes).ok().and_then(TableMemory::new) {
            Some(storage) => Ok(Self { storage, size, age: 0, cleared_age: 0 }),
            None => refuse!(Resources, "cannot allocate a table of {} MB", bytes >> 20),
        }
    }

    pub(super) fn warm_next(&self) -> bool {
        self.storage.warm_next()
    }

    /// Clears the table in constant time. The old entries stay in memory, but from now on they
    /// behave exactly like empty slots.
    pub(super) fn clear(&mut self) {
        self.cleared_age = self.age;
        // Starting the ages again here keeps that from happening in the middle of a game, whose
        // moves would then depend on how many games this table has seen.
        if self.age >= 1 << (AGE_BITS - 1) {
            self.wipe();
        }
    }

    fn wipe(&mut self) {
        self.storage.lines().iter().flatten().for_each(|word| word.store(0, Relaxed));
        (self.age, self.cleared_age) = (0, 0);
    }

    /// Starts a new search, whose entries replace those of earlier searches first.
    pub(super) fn start_search(&mut self) {
        if self.age + 1 == 1 << AGE_BITS {
            self.wipe();
        }
        self.age += 1;
    }

    /// A repeatable search uses the whole table from its first node. Any other search starts with
    /// the pages that have been touched already, as [`super::tt_memory`] explains.
    pub(super) fn view(&self, is_repeatable: bool) -> TtView<'_> {
        let Self { ref storage, age, cleared_age, .. } = *self;
        let lines = if is_repeatable { storage.lines() } else { storage.warm_lines() };
        TtView { storage, lines, age, cleared_age, salt: 0 }
    }
}

/// A thread's handle on the table.
#[derive(Clone, Copy)]
pub(super) struct TtView<'a> {
    storage: &'a TableMemory,
    lines: &'a [CacheLine],
    age: u32,
    cleared_age: u32,
    /// Mixed into every key, to separate the scores of searches whose draw rules or histories
    /// differ.
    pub(super) salt: u64,
}

impl TtView<'_> {
    /// Extends this view to the pages that have been touched since the last call. With `warms`,
    /// which only the main thread passes, it first touches one more page.
    pub(super) fn widen(&mut self, warms: bool) {
        if warms && self.lines.len() < self.storage.lines().len() {
            self.storage.warm_next();
        }
        self.lines =
            std::cmp::max_by_key(self.lines, self.storage.warm_lines(), |lines| lines.len());
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[Slot] {
        self.lines[key as usize & (self.lines.len() - 1)].as_chunks().0
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn prefetch(&self, key: u64) {
        cpu::prefetch(&self.bucket(key ^ self.salt)[0]);
    }

    /// Looks up a position. The table counts the length of a forced win from the position itself
    /// and the search counts it from the root, so the score is adjusted by `ply`.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let (key, mut found) = (key ^ self.salt, 0);
        // Scan backwards, so that the first match in the bucket wins. A cleared entry for the same
        // position can only come after the live one.
        for [check, data] in self.bucket(key).iter().rev() {
            let data = data.load(Relaxed);
            found = select_unpredictable(check.load(Relaxed) ^ data == key, data, found);
        }
        let (entry, age) = TtEntry::unpack(found);
        (age > self.cleared_age)
            .then(|| TtEntry { score: entry.score.delayed(ply as i32), ..entry })
    }

    /// Stores an entry in the position's own slot if it has one, or else in an empty slot, or else
    /// in place of the oldest and shallowest entry of the bucket.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn store(&self, key: u64, ply: usize, entry: TtEntry) {
        const PLIES_PER_AGE: i32 = 8;
        const OWN: i32 = i32::MIN;
        const EMPTY: i32 = OWN + 4;
        let key = key ^ self.salt;
        let bucket = self.bucket(key);
        // The two lowest bits hold the slot's index, so one branchless minimum finds the slot.
        let mut cheapest = i32::MAX;
        for ([check, data], index) in bucket.iter().zip(0..) {
            let data = data.load(Relaxed);
            let (old, age) = TtEntry::unpack(data);
            let worth = (old.depth - PLIES_PER_AGE * (self.age - age) as i32) << 2;
            let worth = select_unpredictable(check.load(Relaxed) ^ data == key, OWN, worth);
            cheapest =
                cheapest.min(select_unpredictable(age > self.cleared_age, worth, EMPTY) | index);
        }
        let [check, slot] = &bucket[cheapest as usize & 3];
        let data = TtEntry { score: entry.score.delayed(-(ply as i32)), ..entry }.pack(self.age);
        check.store(key ^ data, Relaxed);
        slot.store(data, Relaxed);
    }
}
