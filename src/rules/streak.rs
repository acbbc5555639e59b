//! The Frisian limit on king moves: a side that has a man may not make more than three quiet moves
//! in a row with the same king.

use super::{Move, Position};
use crate::board::{Bitboard, Square};

const LONGEST: u8 = 3;

/// The square of the king that a side moved last, and above it how often in a row; or zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
        self.king().bit().only_if(self.length() == LONGEST)
    }

    /// The streaks of `after`, to which `played` leads from `before`.
    #[inline(always)]
    pub(super) fn both_after(before: &Position, played: Move, after: &Position) -> [Self; 2] {
        let [mover, waiter] = before.streaks;
        let has_men = |side: Bitboard| (side & !after.kings).any();
        let length = if mover.king() == played.from { mover.length() + 1 } else { 1 };
        let extends =
            !played.is_capture() && before.kings.contains(played.from) && has_men(after.enemy);
        let lasts = after.own.contains(waiter.king()) && has_men(after.own);
        [
            if lasts { waiter } else { Self::NONE },
            if extends { Self(length << 6 | played.to.index() as u8) } else { Self::NONE },
        ]
    }
}
