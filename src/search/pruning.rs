//! The rules by which the selective search gives up on a node or a move, or looks less deep.
//!
//! There is no null move, because having to move is so often what loses a game of draughts. The
//! rules rest on the node's `standing`: its evaluation, which it lacks while a capture is due.

use super::Technique;
use super::control::Stopped;
use super::tree::{Node, Tree};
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
        !window.is_open()
            && !window.beta.is_decided()
            && self.walker.uses(Technique::ForwardPruning)
    }

    /// A score at or above beta, if the node is so far ahead that it needs no full search.
    #[inline(always)]
    pub(super) fn safe_lead(
        &mut self,
        node: &Node,
        key: u64,
        window: Window,
        depth: i32,
        standing: Option<Score>,
    ) -> Result<Option<Score>, Stopped> {
        // In `losing` this rule costs strength, and a wider margin only breaks even.
        if R::RULES.goal == Goal::NoMove {
            return Ok(None);
        }
        let is_too_close = |standing| standing < window.beta + probe_lead();
        if depth < probe_depth() || standing.is_some_and(is_too_close) {
            return Ok(None);
        }
        let margin = probe_margin() + probe_margin_per_ply() * (depth - probe_depth());
        let raised = Window::above(window.alpha + margin);
        let score = self.search(node, key, raised, (depth * probe_depth_percent() / 100).max(1))?;
        Ok((score >= raised.beta).then(|| if score.is_decided() { score } else { score - margin }))
    }
}

/// The most that a calm move is expected to score, if that is of no use.
#[inline(always)]
pub(super) fn futile_score(standing: Score, window: Window, depth: i32) -> Option<Score> {
    let ceiling = standing + futile_margin() + futile_margin_per_ply() * depth;
    (depth <= futile_depth() && ceiling <= window.alpha).then_some(ceiling)
}

/// How many plies less a late move gets at first.
#[cfg_attr(optimised, inline(always))]
pub(super) fn reduction(
    standing: Score,
    window: Window,
    depth: i32,
    tried_before: usize,
    is_sacrifice: bool,
) -> i32 {
    let deficit = (window.alpha.0 - standing.0).clamp(-Score::MAN / 3, 2 * Score::MAN / 3);
    let reduction = lateness(depth, tried_before)
        + reduction_per_deficit() * deficit / (Score::MAN / 10)
        - line_relief() * i32::from(window.is_open())
        - sacrifice_relief() * i32::from(is_sacrifice);
    (reduction / PLY).clamp(0, depth - 1)
}

pub(super) fn root_reduction(depth: i32, tried_before: usize) -> i32 {
    ((lateness(depth, tried_before) - root_relief()) / PLY).clamp(0, depth - 1)
}

#[inline(always)]
fn lateness(depth: i32, tried_before: usize) -> i32 {
    let product = log2_sixteenths(depth as u32) * log2_sixteenths(tried_before as u32);
    reduction_base() + reduction_scale() * product / 256
}

/// Sixteen times the logarithm, straight between powers of two. Floats could differ between CPUs.
#[inline(always)]
fn log2_sixteenths(value: u32) -> i32 {
    let whole = (value | 1).ilog2();
    (16 * whole + (value << 4 >> whole)) as i32 - 16
}
