//! Playing on past the last ply until the position is calm enough to evaluate.
//!
//! Captures are compulsory, so there is no standing pat while one is due. If the opponent threatens
//! one and the evaluation is too close to call, the side to move gets one more ply to parry it, once
//! in each line.

use super::ordering::{MoveCode, Picker};
use super::tree::{MAX_PLY, Searched, Tree, across};
use super::tuning::{parry_gain, parry_loss};
use super::window::Window;
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::capture::{self, Captures};
use crate::rules::{Position, Ruleset, quiet};

/// A composed crowd of kings can go on choosing between captures for years.
pub(super) const MOST_NODES: u64 = 2000;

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
            self.walker.visit()?;
            if let Some(score) = self.walker.look_up(&position, None, ply, window, 0) {
                break score;
            }
            match capture::find(rules, &position) {
                // A line that is wanted has to be recorded, which takes the long way.
                Captures::Single(forced) if !window.is_open() => {
                    position = position.after(rules, forced);
                    (window, sign) =
                        (across(rules, &position, window), across(rules, &position, sign));
                    ply += 1;
                }
                Captures::None if !quiet::exists(rules, &position) => break self.game_over(ply),
                Captures::None => {
                    let score = self.evaluate(&position);
                    let is_close = (score + parry_gain() > window.alpha)
                        & (score - parry_loss() < window.beta);
                    if may_parry && is_close && capture::exists(rules, &position.passed()) {
                        break self.choose_calmly(&position, window, ply, may_parry)?;
                    }
                    self.walker.counts.count_leaf(ply);
                    break score;
                }
                _ => break self.choose_calmly(&position, window, ply, may_parry)?,
            }
        };
        Ok(Score(sign * score.0))
    }

    /// Tries each capture or, if there is none, each parry.
    #[inline(always)]
    fn choose_calmly(
        &mut self,
        position: &Position,
        window: Window,
        ply: usize,
        may_parry: bool,
    ) -> Searched {
        self.isa.run(
            #[inline(always)]
            || self.try_each(position, window, ply, may_parry),
        )
    }

    #[inline(always)]
    fn try_each(
        &mut self,
        position: &Position,
        mut window: Window,
        ply: usize,
        may_parry: bool,
    ) -> Searched {
        if ply >= MAX_PLY || self.walker.counts.nodes > self.walker.quiescence_limit {
            return Ok(self.evaluate_leaf(position, ply));
        }
        let first_capture = self.walker.captures.len();
        let captures = self.generate_captures(position)?;
        let may_parry = may_parry && captures > 0;
        let mut picker = Picker::new(MoveCode::NONE, MoveCode::NONE, first_capture, captures);
        let mut best = -Score::INFINITE;
        while let Some(next) = self.pick(&mut picker, position) {
            if window.is_open() {
                self.walker.clear_line(ply + 1);
            }
            let child = position.after(self.rules, next);
            let score =
                self.quiesce(child, across(self.rules, &child, window), ply + 1, may_parry)?;
            let score = across(self.rules, &child, score);
            best = best.max(score);
            if score >= window.beta {
                self.walker.counts.count_cutoff(picker.tried_before(), picker.untried());
                break;
            }
            if score > window.alpha {
                window.alpha = score;
                self.walker.extend_line(ply, next);
            }
        }
        self.walker.captures.truncate(first_capture);
        Ok(best)
    }
}
