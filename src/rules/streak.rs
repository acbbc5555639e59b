//! The Frisian limit on king moves: a side that has a man may not make more than three quiet moves
//! in a row with the same king.

use super::{Move, Position, Rules};
use crate::board::{Bitboard, Board, Color, Square, Word};

const MAX_LENGTH: u8 = 3;

/// The king that a side moved last. The low six bits are its square, and the top two count its
/// moves in a row. Zero means none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Streak(pub(super) u8);

impl Streak {
    pub(crate) const NONE: Self = Self(0);

    #[inline(always)]
    fn new(king: Square, length: u8) -> Self {
        Self(length << 6 | king.index() as u8)
    }

    #[inline(always)]
    pub(crate) fn king(self) -> Square {
        Square::new((self.0 & 63).into())
    }

    #[inline(always)]
    pub(super) fn length(self) -> u8 {
        self.0 >> 6
    }

    /// The king that may now only capture, or the empty set.
    #[inline(always)]
    pub(crate) fn resting_king<W: Word>(self) -> Bitboard<W> {
        self.king().bit().only_if(self.length() == MAX_LENGTH)
    }

    /// The streak after a quiet move of a king whose side has a man.
    #[inline(always)]
    pub(crate) fn after<W: Word>(self, played: Move<W>) -> Self {
        Self::new(played.to, if self.king() == played.from { self.length() + 1 } else { 1 })
    }

    /// The same streak on a board that is turned half round.
    #[inline(always)]
    pub(crate) fn turned(self, board: Board) -> Self {
        if self == Self::NONE { self } else { Self::new(board.turned(self.king()), self.length()) }
    }

    /// How many different streaks a side with this many men and kings can have. Having none counts
    /// as one.
    #[inline(always)]
    pub(crate) fn count(rules: &Rules, men: u8, kings: u8) -> usize {
        if rules.limits_streaks && men > 0 { usize::from(1 + MAX_LENGTH * kings) } else { 1 }
    }

    /// Every streak that a side with these pieces can have, in the order of [`Self::number`].
    #[inline(always)]
    pub(crate) fn all<W: Word>(
        rules: &Rules,
        men: Bitboard<W>,
        kings: Bitboard<W>,
    ) -> impl Iterator<Item = Self> {
        let of_king = |king| (1..=MAX_LENGTH).map(move |length| Self::new(king, length));
        let limited = kings.only_if(rules.limits_streaks && men.any());
        std::iter::once(Self::NONE).chain(limited.squares().flat_map(of_king))
    }

    /// Its index among the streaks of a side with these kings.
    #[inline(always)]
    pub(crate) fn number<W: Word>(self, kings: Bitboard<W>) -> usize {
        let earlier_kings = (kings & self.king().earlier()).len() as usize;
        earlier_kings * usize::from(MAX_LENGTH) + usize::from(self.length())
    }
}

impl Position {
    /// The position in which the king of `side` on `king` has just made `length` moves in a row.
    /// Nothing is counted for a side that has no man, or no king on that square.
    pub(crate) fn with_streak(mut self, side: Color, king: Square, length: u8) -> Self {
        let (men, kings) = (self.pieces(side) & !self.kings, self.pieces(side) & self.kings);
        let counts = length > 0 && men.any() && kings.contains(king);
        self.streaks[usize::from(side != self.turn)] =
            if counts { Streak::new(king, length.min(MAX_LENGTH)) } else { Streak::NONE };
        self
    }
}
