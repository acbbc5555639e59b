//! The Frisian limit on king moves: a side that has a man may not make more than three quiet moves
//! in a row with the same king.

use crate::board::{Bitboard, Square};

const MAX_LENGTH: u8 = 3;

/// The king that a side moved last. The low six bits are its square, and the top two count its
/// moves in a row. Zero means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Streak(pub(super) u8);

impl Streak {
    pub(super) const NONE: Self = Self(0);

    #[inline(always)]
    pub(super) fn king(self) -> Square {
        Square::new(self.0.into())
    }

    #[inline(always)]
    pub(super) fn length(self) -> u8 {
        self.0 >> 6
    }

    /// The king that may now only capture, or the empty set.
    #[inline(always)]
    pub(crate) fn resting_king(self) -> Bitboard {
        self.king().bit().only_if(self.length() == MAX_LENGTH)
    }
}
