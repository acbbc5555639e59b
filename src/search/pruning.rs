//! ProbCut, futility pruning and late move reductions (LMR).
//!
//! There is no null-move pruning, because zugzwang is so common in draughts. All three techniques
//! need the node's `static_eval`, which a node with a pending capture does not have. Pruning there
//! would hide the combinations in which the opponent has a choice of captures.

use super::Technique;
use super::control::Stopped;
use super::family::Family;
use super::node::{Node, flip_view};
use super::tree::Tree;
use super::window::Window;
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Position, Ruleset, capture};

/// One ply in the fixed-point unit of reductions.
const PLY: i32 = 1024;
const TENTH_OF_A_MAN: i32 = Score::MAN / 10;

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// Nothing is pruned in a PV node, or while the search is comparing the lengths of wins.
    #[inline(always)]
    pub(super) fn may_prune(&self, window: Window) -> bool {
        !window.is_pv() && !window.beta.is_decided() && self.worker.uses(Technique::ForwardPruning)
    }

    #[inline(always)]
    pub(super) fn family(&self) -> Family {
        Family::of(self.rules.table())
    }

    /// Futility pruning: returns the highest score that a quiet move is expected to reach, if even
    /// that fails low.
    #[inline(always)]
    pub(super) fn futility_ceiling(
        &self,
        static_eval: Score,
        window: Window,
        depth: i32,
    ) -> Option<Score> {
        let family = self.family();
        let margin = family.futility_margin() + family.futility_margin_per_ply() * depth;
        let ceiling = static_eval + scaled_margin(family, margin, window);
        (depth <= family.futility_depth() && ceiling <= window.alpha).then_some(ceiling)
    }

    /// Reverse futility pruning: returns a score that fails high, if the static evaluation exceeds
    /// beta by a margin and the opponent threatens no capture.
    #[inline(always)]
    pub(super) fn futility_floor(
        &self,
        position: &Position<R::Word>,
        static_eval: Score,
        window: Window,
        depth: i32,
    ) -> Option<Score> {
        let family = self.family();
        let floor = static_eval - family.reverse_futility_per_ply() * depth;
        let is_safe = || !capture::exists(self.rules, &position.passed());
        (depth <= family.reverse_futility_depth() && floor >= window.beta && is_safe())
            .then_some(floor)
    }

    /// ProbCut: if a shallow search fails high or low by a margin, assumes that the full search
    /// would fail the same way, and returns the score.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node<R::Word>,
        key: u64,
        window: Window,
        depth: i32,
        static_eval: Score,
    ) -> Result<Option<Score>, Stopped> {
        let family = self.family();
        if depth < family.probcut_depth() {
            return Ok(None);
        }
        let lead = scaled_margin(family, family.probcut_lead(), window);
        // In the middle of a combination a side is far behind in material, and needs the full depth
        // to show that it wins it back.
        let is_behind = static_eval + lead <= window.alpha && !node.follows_capture;
        let side = i32::from(static_eval - lead >= window.beta) - i32::from(is_behind);
        if side == 0 {
            return Ok(None);
        }
        let margin = family.probcut_margin()
            + family.probcut_margin_per_ply() * (depth - family.probcut_depth());
        let shift = side * scaled_margin(family, margin, window);
        let moved = Window::above(window.alpha + shift);
        let score =
            self.search(node, key, moved, (depth * family.probcut_depth_percent() / 100).max(1))?;
        let is_confirmed = (score >= moved.beta) == (side > 0);
        Ok(is_confirmed.then(|| if score.is_decided() { score } else { score - shift }))
    }

    /// Whether a sacrifice near the leaves can be pruned, because the evaluation is still far below
    /// alpha after the captures that follow from `child`. Where there is a choice of captures, only
    /// the first is followed.
    #[inline(always)]
    pub(super) fn is_futile_sacrifice(
        &mut self,
        child: &Position<R::Word>,
        window: Window,
        depth: i32,
    ) -> Result<bool, Stopped> {
        let family = self.family();
        if depth > family.futile_sacrifice_depth() {
            return Ok(false);
        }
        let (mut position, mut sign) = (*child, flip_view(self.rules, child, 1));
        let first_capture = self.captures.len();
        while self.generate_captures(&position)? > 0 {
            position = position.after(self.rules, self.captures[first_capture]);
            sign = flip_view(self.rules, &position, sign);
            self.captures.truncate(first_capture);
        }
        Ok(sign * self.evaluate(&position).0 + family.futile_sacrifice_deficit() <= window.alpha.0)
    }

    /// The part of the reduction that depends on the move itself. A sacrifice is reduced less, and
    /// so is a move that threatens a capture. A quiet move is reduced more the further it leaves the
    /// evaluation below alpha.
    #[inline(always)]
    pub(super) fn move_reduction(
        &mut self,
        node: &Node<R::Word>,
        child: &Position<R::Word>,
        is_sacrifice: bool,
        window: Window,
    ) -> i32 {
        let family = self.family();
        match is_sacrifice {
            true if node.follows_capture => -family.lmr_further_sacrifice_relief(),
            true => -family.lmr_sacrifice_relief(),
            // When alpha is a win or a loss, its distance from the evaluation means nothing.
            false if window.alpha.is_decided() => 0,
            false => {
                // The child needs this evaluation anyway, and will find it in the cache.
                let later_eval = flip_view(self.rules, child, self.evaluate(child));
                let deficit = (window.alpha.0 - later_eval.0) * 256 / margin_scale(family, window);
                let deficit = deficit.max(-family.lmr_max_surplus()).min(family.lmr_max_deficit());
                let is_threat = capture::exists(self.rules, &child.passed());
                family.lmr_per_later_deficit() * deficit / TENTH_OF_A_MAN
                    - family.lmr_threat_relief() * i32::from(is_threat)
            }
        }
    }
}

/// The factor on the pruning margins, in 256ths. Scores vary more in a lopsided position, so the
/// factor grows with the distance of `window` from a draw.
#[inline(always)]
fn margin_scale(family: Family, window: Window) -> i32 {
    256 + 256 * family.margin_growth() / 100 * window.alpha.0.abs().min(Score::MAN) / Score::MAN
}

#[inline(always)]
fn scaled_margin(family: Family, margin: i32, window: Window) -> i32 {
    (margin * margin_scale(family, window)) >> 8
}

/// Late move reductions: by how many plies the first search of a late move is reduced.
#[cfg_attr(optimised, inline(always))]
pub(super) fn lmr(
    family: Family,
    static_eval: Score,
    window: Window,
    depth: i32,
    tried_before: usize,
    by_move: i32,
) -> i32 {
    let deficit = (window.alpha.0 - static_eval.0).clamp(-Score::MAN / 3, 2 * Score::MAN / 3);
    let reduction = base_lmr(family, depth, tried_before)
        + by_move
        + family.lmr_per_deficit() * deficit / TENTH_OF_A_MAN
        - family.lmr_pv_relief() * i32::from(window.is_pv());
    (reduction / PLY).clamp(0, depth - 1)
}

/// The root has so few sacrifices that it can afford to search them almost in full.
pub(super) fn root_lmr(family: Family, depth: i32, tried_before: usize, is_sacrifice: bool) -> i32 {
    let relief =
        if is_sacrifice { family.lmr_root_sacrifice_relief() } else { family.lmr_root_relief() };
    ((base_lmr(family, depth, tried_before) - relief) / PLY).clamp(0, depth - 1)
}

#[inline(always)]
fn base_lmr(family: Family, depth: i32, tried_before: usize) -> i32 {
    let product = log2_sixteenths(depth as u32) * log2_sixteenths(tried_before as u32);
    family.lmr_base() + family.lmr_scale() * product / 256
}

/// Sixteen times the binary logarithm, interpolated linearly between powers of two. It uses
/// integers because floating-point logarithms can differ between machines.
#[inline(always)]
fn log2_sixteenths(value: u32) -> i32 {
    let whole = (value | 1).ilog2();
    (16 * whole + (value << 4 >> whole)) as i32 - 16
}
