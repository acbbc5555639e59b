//! [`Score`], the scale on which the evaluation and the search compare positions.
//!
//! From zero upwards, the scale holds estimates (up to 79 men), wins in the endgame tables that a
//! move count may still draw (80 to 90), and forced wins (just under 100). Losses mirror them.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// How good a position is for the side to move. It prints in men, as Hub writes it.
///
/// ```
/// use damengine::Score;
///
/// assert_eq!(format!("{} {:+}", -Score::WON, Score::DRAW), "-100.00 +0.00");
/// assert_eq!((Score::WON.men(), Score::WON.plies_to_end()), (100.0, Some(0)));
/// assert!(Score::WON.is_decided() && !Score::DRAW.is_decided());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    /// The score units in one man. It is divisible by three, so that a king of 5/3 men is exact.
    pub(crate) const MAN: i32 = 300;
    /// A draw, or a level position.
    pub const DRAW: Self = Self(0);
    /// A game that has been won.
    pub const WON: Self = Self(Self::WIN);
    pub(crate) const INFINITE: Self = Self(Self::WIN + 1);

    const WIN: i32 = 100 * Self::MAN;
    const SLOWEST_WIN: i32 = Self::WIN - 999;
    /// Only a forced win is above this.
    pub(crate) const BELOW_FORCED: Self = Self(Self::SLOWEST_WIN - 1);
    /// A table win that a move count may still draw lies between [`Self::SLOWEST_TABLE_WIN`] and
    /// this.
    const TABLE_WIN: i32 = 89 * Self::MAN;
    pub(crate) const SLOWEST_TABLE_WIN: Self = Self(81 * Self::MAN);
    /// The Hub protocol reserves scores of 80 men and more for decided results.
    const MAX_ESTIMATE: i32 = 79 * Self::MAN;

    #[inline(always)]
    pub(crate) fn estimate(units: i32) -> Self {
        Self(units.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE))
    }

    /// The score of a side that has no move, `ply` plies from the root.
    #[inline(always)]
    pub(crate) const fn loss_at(ply: usize) -> Self {
        Self(ply as i32 - Self::WIN)
    }

    /// Turns a forced win or loss into one that a move count may still draw. Other scores are
    /// unchanged.
    #[must_use]
    pub fn unproved(self) -> Self {
        let win = (self.0.abs() - (Self::WIN - Self::TABLE_WIN)).max(Self::SLOWEST_TABLE_WIN.0);
        if self.is_forced() { Self(self.0.signum() * win) } else { self }
    }

    /// Whether this is a win or a loss that the search or the tables have shown, and not an
    /// estimate. Unless it [is forced](Self::is_forced), a move count may still draw the game.
    #[inline(always)]
    pub const fn is_decided(self) -> bool {
        self.0.abs() >= 80 * Self::MAN
    }

    /// Whether this is a proven win or loss, which no draw rule can prevent.
    #[inline(always)]
    pub const fn is_forced(self) -> bool {
        self.0.abs() >= Self::SLOWEST_WIN
    }

    /// Whether this win is higher than `other`, or this loss lower.
    #[inline(always)]
    pub(crate) const fn is_more_decisive_than(self, other: Self) -> bool {
        self.0.abs() > self.0.signum() * other.0
    }

    /// Half of an estimate, rounded down. A win or a loss is unchanged.
    #[inline(always)]
    pub(crate) const fn halved(self) -> Self {
        if self.is_decided() { self } else { Self(self.0 >> 1) }
    }

    /// The lowest score whose [`Self::halved`] is at least `self`.
    #[inline(always)]
    pub(crate) fn doubled(self) -> Self {
        let (lowest, above_all) = (-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE + 1);
        if self.is_decided() { self } else { Self((2 * self.0).clamp(lowest, above_all)) }
    }

    /// The same win or loss, `plies` further away, or nearer if `plies` is negative. An estimate is
    /// unchanged.
    #[inline(always)]
    #[must_use]
    pub const fn delayed(self, plies: i32) -> Self {
        if self.is_decided() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    /// The score in men. A forced win is 100 minus 0.01 for each ply to the end, and a forced loss
    /// is the negative of that. A table win that a move count may still draw lies between 80 and
    /// 90.
    pub fn men(self) -> f64 {
        match self.plies_to_end() {
            Some(plies) => f64::from(self.0.signum()) * f64::from(10_000 - plies) / 100.0,
            None => f64::from(self.0) / f64::from(Self::MAN),
        }
    }

    /// For a forced win or loss, the plies until the game is over.
    pub fn plies_to_end(self) -> Option<u32> {
        self.is_forced().then(|| Self::WIN.abs_diff(self.0.abs()))
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding zero turns a negative zero into a plain one.
        let men = (self.men() * 100.0).round() / 100.0 + 0.0;
        if f.sign_plus() { write!(f, "{men:+.2}") } else { write!(f, "{men:.2}") }
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, units: i32) -> Self {
        Self(self.0 + units)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, units: i32) -> Self {
        Self(self.0 - units)
    }
}
