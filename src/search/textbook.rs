//! Minimax, textbook alpha-beta and the exact search, which all give the same value at the same
//! depth. They have no quiescence, no extensions and no draws inside the tree.

use super::ordering::{MoveCode, Picker};
use super::tree::{Searched, Tree, across};
use super::tt::Entry;
use super::window::Window;
use super::{Algorithm, Technique};
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Position, Ruleset, quiet};

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// The score of `child` for the side that has just moved.
    pub(super) fn plain_child_score(
        &mut self,
        algorithm: Algorithm,
        child: &Position,
        window: Window,
        depth: i32,
        ply: usize,
    ) -> Searched {
        self.walker.visit()?;
        self.walker.clear_line(ply);
        let first_move = self.walker.captures.len();
        let window = across(self.rules, child, window);
        let score = if !child.has_move(self.rules) {
            self.game_over(ply)
        } else if depth == 0 {
            self.evaluate_leaf(child, ply)
        } else if algorithm == Algorithm::Exact {
            self.exact(child, window, depth, ply)?
        } else {
            self.textbook(algorithm, child, window, depth, ply)?
        };
        self.walker.captures.truncate(first_move);
        Ok(across(self.rules, child, score))
    }

    /// Minimax is alpha-beta that never takes its cutoff.
    fn textbook(
        &mut self,
        algorithm: Algorithm,
        position: &Position,
        mut window: Window,
        depth: i32,
        ply: usize,
    ) -> Searched {
        let first = self.walker.captures.len();
        if self.generate_captures(position)? == 0 {
            quiet::generate(self.rules, position, |step| self.walker.captures.push(step));
        }
        let end = self.walker.captures.len();
        let mut best = -Score::INFINITE;
        for place in first..end {
            let next = self.walker.captures[place];
            let child = position.after(self.rules, next);
            let score = self.plain_child_score(algorithm, &child, window, depth - 1, ply + 1)?;
            best = best.max(score);
            if algorithm == Algorithm::AlphaBeta && score >= window.beta {
                self.walker.counts.count_cutoff(place - first, end - place - 1);
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                self.walker.extend_line(ply, next);
            }
        }
        Ok(best)
    }

    /// Alpha-beta with every saving that cannot change the value.
    fn exact(&mut self, position: &Position, window: Window, depth: i32, ply: usize) -> Searched {
        let key = position.key();
        let mut hint = MoveCode::NONE;
        if let Some(entry) = self.walker.table.probe(key, ply) {
            self.walker.counts.tt_hits += 1;
            // A deeper value would be a better one, but not minimax's.
            if entry.depth == depth
                && entry.settles(window)
                && self.walker.uses(Technique::TableCutoffs)
            {
                self.walker.counts.tt_cutoffs += 1;
                return Ok(entry.score);
            }
            if self.walker.uses(Technique::TableMove) {
                hint = entry.best;
            }
        }

        let first_capture = self.walker.captures.len();
        let captures = self.generate_captures(position)?;
        let mut picker = Picker::new(hint, MoveCode::NONE, first_capture, captures);
        let (mut best, mut rest) = (-Score::INFINITE, window);
        while let Some(next) = self.pick(&mut picker, position) {
            let child = position.after(self.rules, next);
            let is_doubted =
                picker.tried_before() > 0 && depth > 1 && self.walker.uses(Technique::NullWindows);
            let mut score_within =
                |asked| self.plain_child_score(Algorithm::Exact, &child, asked, depth - 1, ply + 1);
            let asked = if is_doubted { Window::above(rest.alpha) } else { rest };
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
                self.walker.extend_line(ply, next);
            }
        }
        self.walker.table.store(key, ply, Entry::new(best, window, depth, picker.best));
        Ok(best)
    }
}
