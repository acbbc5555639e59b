//! Allocates the memory of the transposition table.
//!
//! The table asks for huge pages. On a virtual machine the first touch of a huge page can take
//! milliseconds, which could lose a fast game on time. So the pages are touched ("warmed") one at a
//! time, and a timed search uses only those that are already warm.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::memory::{HUGE_PAGE, ask_for_huge_pages};

const SMALL_PAGE: usize = 4 << 10;

pub(super) type CacheLine = [AtomicU64; 8];

/// Zeroed memory for a number of cache lines that is a power of two.
pub(super) struct TableMemory {
    words: Box<[AtomicU64]>,
    /// The aligned part of `words`.
    used: std::ops::Range<usize>,
    /// How many lines from the start have been touched.
    warm: AtomicUsize,
}

impl TableMemory {
    pub(super) fn new(bytes: usize) -> Option<Self> {
        let alignment = if bytes < HUGE_PAGE { size_of::<CacheLine>() } else { HUGE_PAGE };
        let words = bytemuck::try_zeroed_slice_box::<AtomicU64>((bytes + alignment) / 8).ok()?;
        let first = words.as_ptr().addr().wrapping_neg() % alignment / 8;
        let storage = Self { words, used: first..first + bytes / 8, warm: AtomicUsize::new(0) };
        if alignment == HUGE_PAGE {
            ask_for_huge_pages(storage.lines());
        }
        storage.warm_next();
        Some(storage)
    }

    pub(super) fn lines(&self) -> &[CacheLine] {
        self.words[self.used.clone()].as_chunks().0
    }

    /// The lines that can be used without a page fault, rounded down to a power of two.
    pub(super) fn warm_lines(&self) -> &[CacheLine] {
        &self.lines()[..1 << self.warm.load(Relaxed).ilog2()]
    }

    /// Touches one more huge page, and returns whether any page is still untouched.
    pub(super) fn warm_next(&self) -> bool {
        let (lines, start) = (self.lines(), self.warm.load(Relaxed));
        let end = lines.len().min(start + HUGE_PAGE / size_of::<CacheLine>());
        for line in lines[start..end].iter().step_by(SMALL_PAGE / size_of::<CacheLine>()) {
            // This write changes no value, because a search may be using the line.
            let _ = line[0].compare_exchange(0, 0, Relaxed, Relaxed);
        }
        self.warm.store(end, Relaxed);
        end < lines.len()
    }
}
