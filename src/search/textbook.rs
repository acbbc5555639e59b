//! The reference searches for teaching and experiments: minimax, plain alpha-beta and the exact
//! search. All three return the same value at the same depth. They have no quiescence search and no
//! extensions, and they ignore the draw rules inside the tree.

use super::node::flip_view;
use super::ordering::{MoveCode, MovePicker};
use super::tree::{SearchResult, Tree};
use super::tt::TtEntry;
use super::window::Window;
use super::{Algorithm, Technique};
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Position, Ruleset, quiet};

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// The score of `child` for the side that has just moved.
    pub(super) fn textbook_child_score(
        &mut self,
        child: &Position<R::Word>,
        window: Window,
        depth: i32,
        ply: usize,
    ) -> SearchResult {
        self.worker.visit()?;
        self.worker.clear_pv(ply);
        let first_move = self.captures.len();
        let window = flip_view(self.rules, child, window);
        let score = if !child.has_move(self.rules) {
            self.game_over(ply)
        } else if depth == 0 {
            self.evaluate_leaf(child, ply)
        } else if self.worker.algorithm == Algorithm::Exact {
            self.exact(child, window, depth, ply)?
        } else {
            self.alpha_beta(child, window, depth, ply)?
        };
        self.captures.truncate(first_move);
        Ok(flip_view(self.rules, child, score))
    }

    /// Plain alpha-beta. It also serves as minimax, by never taking the cutoff.
    fn alpha_beta(
        &mut self,
        position: &Position<R::Word>,
        mut window: Window,
        depth: i32,
        ply: usize,
    ) -> SearchResult {
        let first = self.captures.len();
        if self.generate_captures(position)? == 0 {
            quiet::generate(self.rules, position, |step| self.captures.push(step));
        }
        let end = self.captures.len();
        let mut best = -Score::INFINITE;
        for index in first..end {
            let next = self.captures[index];
            let child = position.after(self.rules, next);
            let score = self.textbook_child_score(&child, window, depth - 1, ply + 1)?;
            best = best.max(score);
            if self.worker.algorithm == Algorithm::AlphaBeta && score >= window.beta {
                self.worker.counts.count_cutoff(index - first, end - index - 1);
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                self.worker.update_pv(ply, next);
            }
        }
        Ok(best)
    }

    /// Alpha-beta with the enhancements that cannot change the value: a transposition table, move
    /// ordering and null windows.
    fn exact(
        &mut self,
        position: &Position<R::Word>,
        window: Window,
        depth: i32,
        ply: usize,
    ) -> SearchResult {
        let key = position.key();
        let mut tt_move = MoveCode::NONE;
        if let Some(entry) = self.worker.tt.probe(key, ply) {
            self.worker.counts.tt_hits += 1;
            // A deeper entry would be more accurate, but it would differ from the minimax value.
            if entry.depth == depth
                && entry.allows_cutoff(window)
                && self.worker.uses(Technique::TtCutoffs)
            {
                self.worker.counts.tt_cutoffs += 1;
                return Ok(entry.score);
            }
            if self.worker.uses(Technique::TtMove) {
                tt_move = entry.best;
            }
        }

        let first_capture = self.captures.len();
        let captures = self.generate_captures(position)?;
        let mut picker = MovePicker::new(tt_move, MoveCode::NONE, first_capture, captures);
        let (mut best, mut rest) = (-Score::INFINITE, window);
        while let Some(next) = self.pick(&mut picker, position) {
            let child = position.after(self.rules, next);
            let uses_null_window =
                picker.tried_before() > 0 && depth > 1 && self.worker.uses(Technique::NullWindows);
            let mut score_within =
                |asked| self.textbook_child_score(&child, asked, depth - 1, ply + 1);
            let asked = if uses_null_window { Window::above(rest.alpha) } else { rest };
            let mut score = score_within(asked)?;
            if score >= asked.beta && score < rest.beta {
                score = score_within(rest)?;
            }
            best = best.max(score);
            if score > rest.alpha {
                picker.best = picker.latest();
                if score >= rest.beta {
                    self.note_cutoff(&picker, position, depth);
                    break;
                }
                rest.alpha = score;
                self.worker.update_pv(ply, next);
            }
        }
        self.worker.tt.store(key, ply, TtEntry::new(best, window, depth, picker.best));
        Ok(best)
    }
}
