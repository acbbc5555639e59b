//! The root of the [textbook searches](super::textbook). It uses no aspiration windows, and
//! discards an unfinished iteration.

use super::control::{Stopped, Timer};
use super::root::Root;
use super::root_move::RootMove;
use super::window::Window;
use super::{Algorithm, Limits, Technique};

impl Root<'_> {
    pub(super) fn deepen_by_the_textbook(&mut self, timer: &Timer) {
        let limits = &self.request.limits;
        let step = match self.request.options.algorithm {
            // A search that may be stopped early has to finish every depth, to have a move ready.
            _ if limits.depth.is_none() || limits.has_budget() => 1,
            // Without a quiescence search, the side that moves last gets a free capture. So only a
            // depth of the same parity predicts the best moves.
            Algorithm::Exact if self.tree.worker().uses(Technique::Deepening) => 2,
            _ => Limits::MAX_DEPTH,
        };
        self.deepen(timer, step, Self::textbook_iteration);
    }

    fn textbook_iteration(&mut self, depth: u32) -> Result<(), Stopped> {
        let mut moves = self.moves.clone();
        let lines = self.request.options.multi_pv.min(moves.len());
        (0..lines).try_for_each(|rank| self.bring_best_to_front(&mut moves[rank..], depth))?;
        self.answer = moves[..lines].to_vec();
        // Minimax and plain alpha-beta keep the same move order in every iteration.
        if self.request.options.algorithm == Algorithm::Exact {
            self.moves = moves;
        }
        Ok(())
    }

    fn bring_best_to_front(&mut self, moves: &mut [RootMove], depth: u32) -> Result<(), Stopped> {
        let worker = self.tree.worker();
        worker.visit()?;
        let uses_null_windows =
            worker.algorithm == Algorithm::Exact && worker.uses(Technique::NullWindows);
        let mut best = Window::FULL.alpha;
        for index in 0..moves.len() {
            let (root_move, nodes_before) = (&mut moves[index], self.tree.worker().counts.nodes);
            let (next, alpha) = (root_move.line[0], root_move.bonus.taken_from(best));
            let mut value =
                |window| self.tree.textbook_value(&self.node, next, window, depth as i32);
            let is_refuted =
                index > 0 && uses_null_windows && value(Window::above(alpha))? <= alpha;
            let score = if is_refuted { alpha } else { value(Window { alpha, ..Window::FULL })? };
            root_move.nodes += self.tree.worker().counts.nodes - nodes_before;
            if score > alpha {
                best = root_move.bonus.added_to(score);
                root_move.line.splice(1.., self.tree.worker().line(1).iter().copied());
                (root_move.score, root_move.depth) = (best, depth);
                moves[..=index].rotate_right(1);
            }
        }
        Ok(())
    }
}
