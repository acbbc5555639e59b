//! The parts of the root search that coordinate a [team](super::team) of threads.

use super::control::Stopped;
use super::root::Root;
use super::team::{Claim, Iteration};
use crate::rules::Move;

impl<'a> Root<'a> {
    /// Runs [`Self::iterate`] until any thread has finished this depth, and then adopts the result
    /// of the deepest finished iteration.
    pub(super) fn iterate_together(&mut self, depth: u32) -> Result<(), Stopped> {
        let Some(team) = self.tree.worker().team else { return self.iterate(depth) };
        self.tree.worker().iteration = Some(depth);
        self.tree.worker().poll_soon();
        let finished = self.iterate(depth);
        self.tree.worker().iteration = None;

        if finished.is_ok() {
            team.offer(depth, &self.moves, &self.answer);
        } else if !team.has_finished(depth) {
            return finished;
        }
        Iteration { moves: self.moves, answer: self.answer } = team.deepest();
        Ok(())
    }

    /// Removes and claims the first of the `waiting` moves that no other thread is searching. If
    /// all are claimed, it takes the first. Each move is paired with its index in the move order.
    pub(super) fn take_next(
        &mut self,
        waiting: &mut Vec<(usize, Move)>,
    ) -> Option<((usize, Move), Option<Claim<'a>>)> {
        // Every thread searches the first move, because the other moves need its score as alpha.
        let is_first = waiting.first()?.0 == 0;
        let team = self.tree.worker().team.filter(|_| !is_first);
        let (variant, position) = (self.request.game.variant(), &self.node.position);
        let claim =
            |(turn, &(_, next))| Some((turn, team?.claim(variant.after(position, next).key())?));
        let (turn, claim) = waiting.iter().enumerate().find_map(claim).unzip();
        Some((waiting.remove(turn.unwrap_or(0)), claim))
    }
}
