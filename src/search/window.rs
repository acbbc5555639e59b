//! The alpha-beta window.

use std::ops::Neg;

use crate::eval::Score;

/// The scores that matter: anything outside is only proved to be outside.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The window that only asks whether a score beats `alpha`.
    #[inline(always)]
    pub(super) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The window that a score has to meet so that [`Score::halved`] meets this one.
    #[inline(always)]
    pub(super) fn doubled(self) -> Self {
        Self { alpha: (self.alpha + 1).doubled() - 1, beta: self.beta.doubled() }
    }

    /// Whether an exact score is wanted, which makes this a node of the principal variation.
    #[inline(always)]
    pub(super) fn is_pv(self) -> bool {
        self.alpha + 1 < self.beta
    }
}

impl Neg for Window {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
