//! Playing on past the last ply until the position is calm enough to evaluate.

use super::ordering::{MoveCode, Picker};
use super::tree::{MAX_PLY, Searched, Tree, Window};
use crate::eval::Score;
use crate::eval::net::Kernel;
use crate::rules::capture::{self, Captures};
use crate::rules::{Position, Ruleset, quiet};

impl<R: Ruleset, I: Kernel> Tree<'_, R, I> {
    /// Captures are compulsory, so there is no standing pat while one is due. If the opponent
    /// threatens one and `may_parry`, the side to move gets one more ply to answer it.
    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        position: &Position,
        window: Window,
        ply: usize,
        may_parry: bool,
    ) -> Searched {
        self.isa.run(
            #[inline(always)]
            || self.quiesce_node(position, window, ply, may_parry),
        )
    }

    #[inline(always)]
    fn quiesce_node(
        &mut self,
        position: &Position,
        window: Window,
        ply: usize,
        may_parry: bool,
    ) -> Searched {
        let rules = self.rules;
        self.walker.visit(ply)?;
        if ply >= MAX_PLY {
            return Ok(self.evaluate_leaf(position, ply));
        }
        let first_capture = self.walker.captures.len();
        let captures = match capture::find(rules, position) {
            Captures::Single(forced) => {
                let score =
                    -self.quiesce(&position.after(rules, forced), -window, ply + 1, may_parry)?;
                if window.is_open() {
                    self.walker.extend_line(ply, forced);
                }
                return Ok(score);
            }
            Captures::Tangled(capturers) => {
                capturers.walk(rules, position, &mut self.walker.captures)
            }
            Captures::None if !quiet::exists(rules, position) => return Ok(self.lost(ply)),
            Captures::None if may_parry && capture::exists(rules, &position.passed()) => 0,
            Captures::None => return Ok(self.evaluate_leaf(position, ply)),
        };

        let may_parry = may_parry && captures > 0;
        let mut picker = Picker::new(MoveCode::NONE, first_capture, captures);
        let (mut best, mut rest) = (-Score::INFINITE, window);
        while let Some(next) = self.pick(&mut picker, position) {
            let score = -self.quiesce(&position.after(rules, next), -rest, ply + 1, may_parry)?;
            best = best.max(score);
            if score >= rest.beta {
                self.walker.counts.count_cutoff(picker.tried_before(), picker.untried());
                break;
            }
            if score > rest.alpha {
                rest.alpha = score;
                self.walker.extend_line(ply, next);
            }
        }
        self.walker.captures.truncate(first_capture);
        Ok(best)
    }
}
