//! How threads divide a search (ABDADA; Weill, 1996).
//!
//! All of them walk the same iteration, and share the transposition table. A thread puts off a move
//! that another is searching, and when it comes back to it, the table usually has the answer. The
//! first to finish the iteration ends it for all, so that they start the next with the same window.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::control::Stopped;
use super::root::{Root, RootMove};
use crate::rules::Move;

/// A thread holds one claim for each ply of its path at most.
const CLAIMS: usize = 1 << 12;
/// A shallower search is over before another thread could make use of it.
pub(super) const CLAIM_DEPTH: i32 = 3;

/// What a finished iteration leaves at the root.
#[derive(Default)]
struct Iteration {
    moves: Vec<RootMove>,
    answer: Vec<RootMove>,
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
}

/// It lasts until it is dropped.
pub(super) struct Claim<'a>(&'a AtomicU32);

impl Drop for Claim<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}

impl<'a> Root<'a> {
    /// [`Self::iterate`], until any thread has finished this depth or a greater one.
    pub(super) fn iterate_together(&mut self, depth: u32) -> Result<(), Stopped> {
        let Some(team) = self.tree.worker().team else { return self.iterate(depth) };
        self.tree.worker().iteration = Some(depth);
        self.tree.worker().poll_soon();
        let finished = self.iterate(depth);
        self.tree.worker().iteration = None;

        let mut deepest = team.deepest.lock().expect("no thread panics");
        if team.has_finished(depth) {
            (self.moves, self.answer) = (deepest.moves.clone(), deepest.answer.clone());
        } else {
            finished?;
            *deepest = Iteration { moves: self.moves.clone(), answer: self.answer.clone() };
            team.depth.store(depth, Relaxed);
        }
        Ok(())
    }

    /// Takes the first of the `waiting` moves that no other thread is searching, or else the first.
    /// Each comes with its place in the order.
    pub(super) fn take_next(
        &mut self,
        waiting: &mut Vec<(usize, Move)>,
    ) -> Option<((usize, Move), Option<Claim<'a>>)> {
        // Nothing can be split off until the first move has set alpha.
        let is_first = waiting.first()?.0 == 0;
        let team = self.tree.worker().team.filter(|_| !is_first);
        let (variant, position) = (self.request.game.variant(), &self.node.position);
        let claim =
            |(turn, &(_, next))| Some((turn, team?.claim(variant.after(position, next).key())?));
        let (turn, claim) = waiting.iter().enumerate().find_map(claim).unzip();
        Some((waiting.remove(turn.unwrap_or(0)), claim))
    }
}
