//! The quiescence search, which plays on from the last ply until the position is quiet enough to
//! evaluate.
//!
//! Captures are compulsory, so a side that has one cannot stand pat. If the opponent threatens a
//! capture and the evaluation is near the window, the side to move gets one more ply to parry the
//! threat. That happens at most once in each line.

use super::node::{MAX_PLY, flip_view};
use super::ordering::{MoveCode, MovePicker};
use super::tree::{SearchResult, Tree};
use super::tt::TtEntry;
use super::window::Window;
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::capture::{self, Captures};
use crate::rules::{Position, Ruleset, quiet};

/// The node limit of one quiescence search. A composed position with many kings can have so many
/// sequences of captures that the search would otherwise never end.
pub(super) const MAX_NODES: u64 = 2000;

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// Most lines are a run of forced captures that ends in a quiet position. A loop follows those,
    /// and only a choice of moves needs recursion.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn quiesce(
        &mut self,
        mut position: Position<R::Word>,
        mut window: Window,
        mut ply: usize,
        may_parry: bool,
    ) -> SearchResult {
        let (rules, mut sign) = (self.rules, 1);
        let score = loop {
            self.worker.visit()?;
            if R::RULES.draws_one_against_one && position.is_one_against_one() {
                self.worker.counts.count_leaf(ply);
                break Score::DRAW;
            }
            if let Some(score) = self.worker.probe_tablebase(&position, None, ply, window, 0) {
                break score;
            }
            match capture::find(rules, &position) {
                // A PV node has to record its moves, so it takes the recursive path below.
                Captures::Single(forced) if !window.is_pv() => {
                    position = position.after(rules, forced);
                    (window, sign) =
                        (flip_view(rules, &position, window), flip_view(rules, &position, sign));
                    ply += 1;
                }
                Captures::None if !quiet::exists(rules, &position) => break self.game_over(ply),
                Captures::None => {
                    let score = self.evaluate(&position);
                    let is_close = (score + self.family().parry_gain() > window.alpha)
                        & (score - self.family().parry_loss() < window.beta);
                    if may_parry && is_close && capture::exists(rules, &position.passed()) {
                        break self.quiesce_moves(&position, window, ply, may_parry)?;
                    }
                    self.worker.counts.count_leaf(ply);
                    break score;
                }
                _ => break self.quiesce_moves(&position, window, ply, may_parry)?,
            }
        };
        Ok(Score(sign * score.0))
    }

    /// Searches every capture or, if there is none, every quiet move as a parry.
    #[inline(always)]
    fn quiesce_moves(
        &mut self,
        position: &Position<R::Word>,
        window: Window,
        ply: usize,
        may_parry: bool,
    ) -> SearchResult {
        self.isa.run(
            #[inline(always)]
            || self.quiesce_moves_inlined(position, window, ply, may_parry),
        )
    }

    #[inline(always)]
    fn quiesce_moves_inlined(
        &mut self,
        position: &Position<R::Word>,
        mut window: Window,
        ply: usize,
        may_parry: bool,
    ) -> SearchResult {
        if ply >= MAX_PLY || self.worker.counts.nodes > self.worker.quiescence_limit {
            return Ok(self.evaluate_leaf(position, ply));
        }
        let first_capture = self.captures.len();
        let captures = self.generate_captures(position)?;
        let may_parry = may_parry && captures > 0;
        let mut picker = MovePicker::new(MoveCode::NONE, MoveCode::NONE, first_capture, captures);
        let (mut best, asked) = (-Score::INFINITE, window);
        while let Some(next) = self.pick(&mut picker, position) {
            if window.is_pv() {
                self.worker.clear_pv(ply + 1);
            }
            let child = position.after(self.rules, next);
            let score =
                self.quiesce(child, flip_view(self.rules, &child, window), ply + 1, may_parry)?;
            let score = flip_view(self.rules, &child, score);
            if score > best {
                (best, picker.best) = (score, picker.latest());
            }
            if score >= window.beta {
                self.worker.counts.count_cutoff(picker.tried_before(), picker.untried());
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                self.worker.update_pv(ply, next);
            }
        }
        self.captures.truncate(first_capture);
        // Store forced wins, because the search for a later move of the game may need this part of
        // the win and have no time to find it again.
        if best > asked.alpha.max(Score::DRAW) && best.is_forced() {
            self.worker.tt.store(position.key(), ply, TtEntry::new(best, asked, 0, picker.best));
        }
        Ok(best)
    }
}
