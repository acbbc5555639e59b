//! Squares and bitboards, with the steps and slides that the move generator is made of.

use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, Not};

use super::{Color, SquareIter};

/// A playable square. Games number their squares differently, so it takes a
/// [`Notation`](crate::Notation) to name one.
///
/// Rows count from 0 at the top and columns from 0 at the left, with White at the bottom and a
/// playable square in White's left corner. That is the same in every game. Some games are drawn
/// turned or mirrored, for which see [`Notation::drawn_at`](crate::Notation::drawn_at).
///
/// ```
/// use damengine::{Notation, Square, Variant};
///
/// let corner = Notation::standard(Variant::NORMAL).square("46")?;
/// assert_eq!((corner.row(), corner.column()), (9, 0));
/// assert_eq!((Square::at(9, 0), Square::at(9, 1)), (Some(corner), None));
/// assert!(!Variant::ENGLISH.squares().contains(corner));
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    #[inline(always)]
    pub(crate) const fn new(bit: u32) -> Self {
        Self(bit as u8 & 63)
    }

    /// The number of its bit. Masking it lets the compiler drop the bounds checks of arrays with 64
    /// elements.
    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    /// The square that a short jump from here to `landing` passes over.
    #[inline(always)]
    pub(crate) const fn midway_to(self, landing: Self) -> Self {
        Self((self.0 + landing.0) / 2)
    }

    /// The neighbour from which a step in `direction` arrives here.
    #[inline(always)]
    pub(crate) const fn behind(self, direction: Direction) -> Self {
        Self(self.0.wrapping_sub(direction.0 as u8))
    }

    /// The run of `empty` squares that starts next to this one.
    #[inline(always)]
    pub(crate) fn slide(self, direction: Direction, empty: Bitboard) -> Bitboard {
        let line = direction.line();
        if direction.0 > 0 {
            let ray = line << self.index();
            let blockers = ray & !empty.0;
            Bitboard(ray & !blockers & blockers.wrapping_sub(1))
        } else {
            let ray = line.reverse_bits() >> (63 - self.index());
            let blockers = ray & !empty.0;
            Bitboard(ray & !u64::MAX.unbounded_shr(blockers.leading_zeros()))
        }
    }
}

/// A direction on the board, stored as the distance between the bits of two neighbouring squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Direction(i8);

impl Direction {
    pub(crate) const DIAGONAL: [Self; 4] = [Self(-7), Self(-6), Self(6), Self(7)];
    /// Along a row or a column, a neighbour is the next square that is played on.
    pub(crate) const DIAGONAL_AND_STRAIGHT: [Self; 8] =
        [Self(-13), Self(-7), Self(-6), Self(-1), Self(1), Self(6), Self(7), Self(13)];

    /// The two directions towards the row on which `color` is crowned.
    #[inline(always)]
    pub(crate) const fn forward(color: Color) -> [Self; 2] {
        match color {
            Color::White => [Self(-7), Self(-6)],
            Color::Black => [Self(7), Self(6)],
        }
    }

    #[inline(always)]
    pub(crate) const fn is_forward_for(self, color: Color) -> bool {
        (self.0 < 0) == matches!(color, Color::White)
    }

    #[inline(always)]
    pub(crate) const fn reversed(self) -> Self {
        Self(-self.0)
    }

    /// The bits that lie one to nine steps from bit 0 in this direction.
    #[inline(always)]
    const fn line(self) -> u64 {
        let stride = self.0.unsigned_abs() as u32;
        let three_steps: u64 = 1 << stride | 1 << (2 * stride) | 1 << (3 * stride);
        three_steps | three_steps << (3 * stride) | three_steps.unbounded_shl(6 * stride)
    }
}

/// A set of bits of the padded board. Some operations leave ghost bits in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bitboard(pub(crate) u64);

impl Bitboard {
    pub(crate) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(crate) const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub(crate) const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub(crate) const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The lowest square. The set must not be empty.
    #[inline(always)]
    pub(crate) const fn first(self) -> Square {
        Square(self.0.trailing_zeros() as u8)
    }

    #[inline(always)]
    pub(crate) const fn without_first(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// This set if `condition` holds, and otherwise the empty one.
    #[inline(always)]
    pub(crate) const fn only_if(self, condition: bool) -> Self {
        Self(self.0 & (condition as u64).wrapping_neg())
    }

    /// Every square moved one step. Some may land on ghost bits, so mask the result.
    #[inline(always)]
    pub(crate) const fn step(self, direction: Direction) -> Self {
        Self(if direction.0 > 0 { self.0 << direction.0 } else { self.0 >> -direction.0 })
    }

    /// Every square that is one diagonal step away. The result may include ghost bits.
    #[inline(always)]
    pub(crate) fn neighbours(self) -> Self {
        let [a, b, c, d] = Direction::DIAGONAL;
        self.step(a) | self.step(b) | self.step(c) | self.step(d)
    }

    /// [`Self::step`] for men that move forward. A rotation serves both colours without a branch,
    /// and it cannot wrap onto the board because no man stands on its last row.
    #[inline(always)]
    pub(crate) const fn advance(self, direction: Direction) -> Self {
        Self(self.0.rotate_left(direction.0 as u32))
    }

    #[inline(always)]
    pub(crate) fn squares(self) -> SquareIter {
        SquareIter(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bit())
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident) => {
        impl $operator for Bitboard {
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

impl BitOrAssign for Bitboard {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}
