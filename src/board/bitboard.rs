//! Squares and bitboards, with the steps and slides that the move generator is made of.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not};

use super::{Direction, Word};

/// A playable square. Its place depends on the board, so ask
/// [`Variant::coordinates`](crate::Variant::coordinates) for that. Games also number their squares
/// differently, so it takes a [`Notation`](crate::Notation) to name one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// Every square's [`Self::index`] is below this.
    pub(crate) const INDICES: usize = 128;

    #[inline(always)]
    pub(crate) const fn new(bit: u32) -> Self {
        Self(bit as u8 % Self::INDICES as u8)
    }

    /// The number of its bit. The remainder lets the compiler drop the bounds checks of arrays with
    /// [`Self::INDICES`] elements.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % Self::INDICES
    }

    #[inline(always)]
    pub(crate) fn bit<W: Word>(self) -> Bitboard<W> {
        Bitboard(W::ONE.wrapping_shl(self.0.into()))
    }

    /// All bits below its own.
    #[inline(always)]
    pub(crate) fn earlier<W: Word>(self) -> Bitboard<W> {
        Bitboard(self.bit::<W>().0.wrapping_sub(W::ONE))
    }

    /// The square that a short jump from here to `landing` passes over.
    #[inline(always)]
    pub(crate) const fn midway_to(self, landing: Self) -> Self {
        Self((self.0 + landing.0) / 2)
    }

    /// The neighbour from which a step in `direction` arrives here.
    #[inline(always)]
    pub(crate) const fn behind(self, direction: Direction) -> Self {
        Self(self.0.wrapping_sub(direction.stride as u8))
    }

    /// The run of `empty` squares that starts next to this one.
    #[inline(always)]
    pub(crate) fn slide<W: Word>(self, direction: Direction, empty: Bitboard<W>) -> Bitboard<W> {
        let (line, blocked) = (direction.line::<W>(), !(empty.0 & direction.arrivals()));
        let index = u32::from(self.0) % W::BITS;
        if direction.stride > 0 {
            let ray = line << index;
            let blockers = ray & blocked;
            Bitboard(ray & !blockers & blockers.wrapping_sub(W::ONE))
        } else {
            let ray = line.reverse_bits() >> (W::BITS - 1 - index);
            let blockers = ray & blocked;
            Bitboard(ray & !(!W::ZERO).unbounded_shr(blockers.leading_zeros()))
        }
    }
}

/// A set of bits of the padded board. Some operations leave ghost bits in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// The usual alignment of a `u128` would add padding to every move and position.
#[repr(C, packed(8))]
pub(crate) struct Bitboard<W: Word = u128>(pub(crate) W);

impl<W: Word> Bitboard<W> {
    pub(crate) const EMPTY: Self = Self(W::ZERO);

    /// The same set in another word, which has to be wide enough.
    #[inline(always)]
    pub(crate) fn cast<To: Word>(self) -> Bitboard<To> {
        Bitboard(To::truncated(self.0.widened()))
    }

    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        !self.is_empty()
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    pub(crate) fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub(crate) fn contains(self, square: Square) -> bool {
        self.0.wrapping_shr(square.0.into()) & W::ONE != W::ZERO
    }

    /// The lowest square. The set must not be empty.
    #[inline(always)]
    pub(crate) fn first(self) -> Square {
        Square(self.0.trailing_zeros() as u8)
    }

    #[inline(always)]
    pub(crate) fn without_first(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(W::ONE))
    }

    /// This set if `condition` holds, and otherwise the empty one.
    #[inline(always)]
    pub(crate) fn only_if(self, condition: bool) -> Self {
        Self(self.0 & W::from(condition).wrapping_neg())
    }

    /// Every square moved one step. Some may land on ghost bits, so mask the result.
    #[inline(always)]
    pub(crate) fn step(self, direction: Direction) -> Self {
        let bits = u32::from(direction.stride.unsigned_abs());
        let shifted = if direction.stride > 0 { self.0 << bits } else { self.0 >> bits };
        Self(shifted & direction.arrivals())
    }

    /// [`Self::step`] for men that move forward. A rotation serves both colours without a branch,
    /// and it cannot wrap onto the board because no man stands on its last row.
    #[inline(always)]
    pub(crate) fn advance(self, direction: Direction) -> Self {
        Self(self.0.rotate_left(direction.stride as u32))
    }

    #[inline(always)]
    pub(crate) fn squares(self) -> SquareIter<W> {
        SquareIter(self)
    }
}

/// The squares of a [`SquareSet`](super::SquareSet).
#[derive(Clone, Debug)]
pub struct SquareIter<W: Word = u128>(Bitboard<W>);

impl<W: Word> Iterator for SquareIter<W> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let rest = self.0;
        self.0 = rest.without_first();
        rest.any().then_some(rest.first())
    }
}

impl<W: Word> FromIterator<Square> for Bitboard<W> {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bit())
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident) => {
        impl<W: Word> $operator for Bitboard<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    };
}

set_operator!(BitAnd, bitand);
set_operator!(BitOr, bitor);
set_operator!(BitXor, bitxor);

impl<W: Word> BitOrAssign for Bitboard<W> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<W: Word> Not for Bitboard<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
