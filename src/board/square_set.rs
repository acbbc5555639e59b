//! The public set of squares. Unlike a [`Bitboard`], it can never hold a ghost bit.

use std::ops::{BitAnd, BitOr, BitXor, Sub};

use super::{Bitboard, Square, SquareIter};

/// A set of squares. `&`, `|`, `^` and `-` are intersection, union, symmetric
/// difference and difference.
///
/// ```
/// use damengine::{Color, SquareSet, Variant};
///
/// let start = Variant::NORMAL.start_position();
/// let empty = Variant::NORMAL.squares() - start.all_pieces();
/// assert!(empty.len() == 10 && empty.iter().all(|it| matches!(Variant::NORMAL.coordinates(it), (4 | 5, _))));
///
/// let left_edge: SquareSet = (0..10).filter_map(|row| Variant::NORMAL.square_at(row, 0)).collect();
/// assert_eq!((start.men(Color::White) & left_edge).len(), 2);
/// assert!(start.kings(Color::White).is_empty());
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct SquareSet(pub(crate) Bitboard);

impl SquareSet {
    /// The set without any square.
    pub const EMPTY: Self = Self(Bitboard::EMPTY);

    /// The number of squares.
    pub fn len(self) -> usize {
        self.0.len() as usize
    }

    /// Whether it has no square.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether it has this square.
    pub fn contains(self, square: Square) -> bool {
        self.0.contains(square)
    }

    /// Its squares, row by row from the top left as White sees the board.
    pub fn iter(self) -> SquareIter {
        self.0.squares()
    }
}

impl IntoIterator for SquareSet {
    type Item = Square;
    type IntoIter = SquareIter;

    fn into_iter(self) -> SquareIter {
        self.iter()
    }
}

impl FromIterator<Square> for SquareSet {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        Self(squares.into_iter().collect())
    }
}

impl From<Square> for SquareSet {
    fn from(square: Square) -> Self {
        Self(square.bit())
    }
}

impl std::fmt::Debug for SquareSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, |$left:ident, $right:ident| $result:expr) => {
        impl $operator for SquareSet {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                let ($left, $right) = (self.0, other.0);
                Self($result)
            }
        }
    };
}

set_operator!(BitAnd, bitand, |left, right| left & right);
set_operator!(BitOr, bitor, |left, right| left | right);
set_operator!(BitXor, bitxor, |left, right| left ^ right);
set_operator!(Sub, sub, |left, right| left & !right);
