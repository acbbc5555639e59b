//! Divides a search among a team of threads, by the ABDADA algorithm (Weill, 1996).
//!
//! All threads search the same iteration and share the transposition table. A thread postpones a
//! move that another thread is searching. By the time it returns to that move, the table usually
//! has the result. The first thread to finish the iteration ends it for all, so that they all start
//! the next one with the same aspiration window.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::root_move::RootMove;

/// The size of the table of claims. It can be small, since a thread holds at most one claim for
/// each ply of its path.
const CLAIMS: usize = 1 << 12;
/// Only searches deeper than this are claimed. A shallower one ends before another thread could
/// benefit from the claim.
pub(super) const CLAIM_DEPTH: i32 = 3;

/// The state of the root after a finished iteration.
#[derive(Clone, Default)]
pub(super) struct Iteration {
    pub(super) moves: Vec<RootMove>,
    pub(super) answer: Vec<RootMove>,
}

pub(super) struct Team {
    /// A hash table of the positions that are being searched. A race may lose a claim, which only
    /// makes two threads do the same work.
    claims: Box<[AtomicU32; CLAIMS]>,
    deepest: Mutex<Iteration>,
    /// The depth of `deepest`, which can be read without taking the lock.
    depth: AtomicU32,
}

impl Default for Team {
    fn default() -> Self {
        Self { claims: bytemuck::zeroed_box(), deepest: Mutex::default(), depth: AtomicU32::new(0) }
    }
}

impl Team {
    /// Marks a position as being searched. Returns `None` if another thread is searching it.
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

    /// Records a finished iteration, unless another thread finished that depth first.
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

/// A thread's claim on a position, which is released when it is dropped.
pub(super) struct Claim<'a>(&'a AtomicU32);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
