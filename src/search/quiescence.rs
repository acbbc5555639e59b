//! Playing on past the last ply until the position is calm enough to evaluate.
//!
//! Captures are compulsory, so there is no standing pat while one is due. If the opponent threatens
//! one and the evaluation is too close to call, the side to move gets one more ply to parry it, once
//! in each line.

use super::node::{MAX_PLY, across};
use super::ordering::{MoveCode, MovePicker};
use super::tree::{Searched, Tree};
use super::tt::TtEntry;
use super::window::Window;
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::capture::{self, Captures};
use crate::rules::{Position, Ruleset, quiet};

/// A composed crowd of kings can go on choosing between captures for years.
pub(super) const MAX_NODES: u64 = 2000;

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// Most lines are a run of forced captures and then calm, which takes a loop and no call.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn quiesce(
        &mut self,
        mut position: Position,
        mut window: Window,
        mut ply: usize,
        may_parry: bool,
    ) -> Searched {
        let (rules, mut sign) = (self.rules, 1);
        let score = loop {
            self.worker.visit()?;
            if let Some(score) = self.worker.probe_tablebase(&position, None, ply, window, 0) {
                break score;
            }
            match capture::find(rules, &position) {
                // A line that is wanted has to be recorded, which takes the long way.
                Captures::Single(forced) if !window.is_pv() => {
                    position = position.after(rules, forced);
                    (window, sign) =
                        (across(rules, &position, window), across(rules, &position, sign));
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

    /// Tries each capture or, if there is none, each parry.
    #[inline(always)]
    fn quiesce_moves(
        &mut self,
        position: &Position,
        window: Window,
        ply: usize,
        may_parry: bool,
    ) -> Searched {
        self.isa.run(
            #[inline(always)]
            || self.quiesce_moves_inlined(position, window, ply, may_parry),
        )
    }

    #[inline(always)]
    fn quiesce_moves_inlined(
        &mut self,
        position: &Position,
        mut window: Window,
        ply: usize,
        may_parry: bool,
    ) -> Searched {
        if ply >= MAX_PLY || self.worker.counts.nodes > self.worker.quiescence_limit {
            return Ok(self.evaluate_leaf(position, ply));
        }
        let first_capture = self.worker.captures.len();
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
                self.quiesce(child, across(self.rules, &child, window), ply + 1, may_parry)?;
            let score = across(self.rules, &child, score);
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
        self.worker.captures.truncate(first_capture);
        // The next search may need this step of a proof, and have no time to find it.
        if best > asked.alpha.max(Score::DRAW) && best.is_forced() {
            self.worker.tt.store(position.key(), ply, TtEntry::new(best, asked, 0, picker.best));
        }
        Ok(best)
    }
}
