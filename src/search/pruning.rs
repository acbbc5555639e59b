//! ProbCut, futility pruning and late move reductions (LMR).
//!
//! There is no null move, because having to move is so often what loses a game of draughts. The
//! rules rest on the node's `static_eval`, which it lacks while a capture is due.

use super::Technique;
use super::control::Stopped;
use super::node::Node;
use super::tree::Tree;
use super::tuning::*;
use super::window::Window;
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Goal, Ruleset};

/// The unit of a reduction is this part of a ply.
const PLY: i32 = 1024;

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// Nothing is pruned where an exact score is wanted, or the length of a win.
    #[inline(always)]
    pub(super) fn may_prune(&self, window: Window) -> bool {
        !window.is_pv() && !window.beta.is_decided() && self.worker.uses(Technique::ForwardPruning)
    }

    /// ProbCut: a score at or above beta, if a shallow search beats beta by a margin.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        key: u64,
        window: Window,
        depth: i32,
        static_eval: Option<Score>,
    ) -> Result<Option<Score>, Stopped> {
        // In `losing` this rule costs strength, and a wider margin only breaks even.
        if self.rules.table().goal == Goal::NoMove {
            return Ok(None);
        }
        let is_too_close = |static_eval| static_eval < window.beta + probcut_lead();
        if depth < probcut_depth() || static_eval.is_some_and(is_too_close) {
            return Ok(None);
        }
        let margin = probcut_margin() + probcut_margin_per_ply() * (depth - probcut_depth());
        let raised = Window::above(window.alpha + margin);
        let score =
            self.search(node, key, raised, (depth * probcut_depth_percent() / 100).max(1))?;
        Ok((score >= raised.beta).then(|| if score.is_decided() { score } else { score - margin }))
    }
}

/// Futility pruning: the most that a quiet move is expected to score, if that is of no use.
#[inline(always)]
pub(super) fn futility_ceiling(static_eval: Score, window: Window, depth: i32) -> Option<Score> {
    let ceiling = static_eval + futility_margin() + futility_margin_per_ply() * depth;
    (depth <= futility_depth() && ceiling <= window.alpha).then_some(ceiling)
}

/// LMR: how many plies less a late move gets at first.
#[cfg_attr(optimised, inline(always))]
pub(super) fn lmr(
    static_eval: Score,
    window: Window,
    depth: i32,
    tried_before: usize,
    is_sacrifice: bool,
) -> i32 {
    let deficit = (window.alpha.0 - static_eval.0).clamp(-Score::MAN / 3, 2 * Score::MAN / 3);
    let reduction = base_lmr(depth, tried_before) + lmr_per_deficit() * deficit / (Score::MAN / 10)
        - lmr_pv_relief() * i32::from(window.is_pv())
        - lmr_sacrifice_relief() * i32::from(is_sacrifice);
    (reduction / PLY).clamp(0, depth - 1)
}

pub(super) fn root_lmr(depth: i32, tried_before: usize) -> i32 {
    ((base_lmr(depth, tried_before) - lmr_root_relief()) / PLY).clamp(0, depth - 1)
}

#[inline(always)]
fn base_lmr(depth: i32, tried_before: usize) -> i32 {
    let product = log2_sixteenths(depth as u32) * log2_sixteenths(tried_before as u32);
    lmr_base() + lmr_scale() * product / 256
}

/// Sixteen times the logarithm, straight between powers of two. Floats could differ between CPUs.
#[inline(always)]
fn log2_sixteenths(value: u32) -> i32 {
    let whole = (value | 1).ilog2();
    (16 * whole + (value << 4 >> whole)) as i32 - 16
}
