//! The alpha-beta window.

use std::ops::Neg;

use crate::eval::Score;

/// The range of scores that the search has to know exactly. For a score outside it, a bound is
/// enough.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The null window that tests whether a score exceeds `alpha`.
    #[inline(always)]
    pub(super) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The window for searching a position whose score will be halved. A score lies above or below
    /// the result exactly when [`Score::halved`] lies above or below `self`.
    #[inline(always)]
    pub(super) fn doubled(self) -> Self {
        Self { alpha: (self.alpha + 1).doubled() - 1, beta: self.beta.doubled() }
    }

    /// Whether this is wider than a null window, which makes its node a PV node.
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
