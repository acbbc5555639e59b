//! How threads divide a search (ABDADA; Weill, 1996).
//!
//! All of them walk the same iteration, and share the transposition table. A thread puts off a move
//! that another is searching, and when it comes back to it, the table usually has the answer. The
//! first to finish the iteration ends it for all, so that they start the next with the same window.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::root_move::RootMove;

/// A thread holds one claim for each ply of its path at most.
const CLAIMS: usize = 1 << 12;
/// A shallower search is over before another thread could make use of it.
pub(super) const CLAIM_DEPTH: i32 = 3;

/// What a finished iteration leaves at the root.
#[derive(Clone, Default)]
pub(super) struct Iteration {
    pub(super) moves: Vec<RootMove>,
    pub(super) answer: Vec<RootMove>,
}

pub(super) struct Team {
    /// The positions that are being searched. A race may lose one, which only costs some time.
    claims: Box<[AtomicU32; CLAIMS]>,
    deepest: Mutex<Iteration>,
    /// That of `deepest`, to be read without the lock.
    depth: AtomicU32,
}

impl Default for Team {
    fn default() -> Self {
        Self { claims: bytemuck::zeroed_box(), deepest: Mutex::default(), depth: AtomicU32::new(0) }
    }
}

impl Team {
    /// `None` if another thread is searching the position.
    #[inline(always)]
    pub(super) fn claim(&self, key: u64) -> Option<Claim<'_>> {
        let (slot, mark) = (&self.claims[key as usize % CLAIMS], (key >> 32) as u32 | 1);
        (slot.load(Relaxed) != mark).then(|| {
            slot.store(mark, Relaxed);
            Claim(slot)
        })
    }

    pub(super) fn has_finished(&self, depth: u32) -> bool {
        self.depth.load(Relaxed) >= depth
    }

    /// Keeps a finished iteration, unless another thread was there first.
    pub(super) fn offer(&self, depth: u32, moves: &[RootMove], answer: &[RootMove]) {
        let mut deepest = self.deepest.lock().expect("no thread panics");
        if !self.has_finished(depth) {
            *deepest = Iteration { moves: moves.to_vec(), answer: answer.to_vec() };
            self.depth.store(depth, Relaxed);
        }
    }

    pub(super) fn deepest(&self) -> Iteration {
        self.deepest.lock().expect("no thread panics").clone()
    }
}

/// It lasts until it is dropped.
pub(super) struct Claim<'a>(&'a AtomicU32);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
