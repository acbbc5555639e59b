//! Squares, sets of squares and the geometry of the board.
//!
//! Both boards use the same padded `u64`. The dots below are ghost bits: they count as neither
//! empty nor occupied. So a step in any direction is one shift, and the edges need no masks.
//!
//! ```text
//!      0   1   2   3   4   .
//!    6   7   8   9  10   .   .
//!     13  14  15  16  17   .
//!   19  20  21  22  23   .   .
//!     ...
//!   58  59  60  61  62
//! ```
//!
//! The 8x8 board is the top left corner of the 10x10 one. White starts at the bottom.

mod bitboard;
mod geometry;
mod square_set;

pub use bitboard::Square;
pub(crate) use bitboard::{Bitboard, Direction};
pub(crate) use geometry::Board;
pub use square_set::{SquareIter, SquareSet};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Starts on the high square numbers, except in `spanish`.
    White,
    /// Starts on the low square numbers, except in `spanish`.
    Black,
}

/// What stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// A man of this colour.
    Man(Color),
    /// A king of this colour.
    King(Color),
}

impl Piece {
    /// The side that it belongs to.
    pub const fn color(self) -> Color {
        let (Self::Man(color) | Self::King(color)) = self;
        color
    }
}

impl std::ops::Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::White => "white",
            Self::Black => "black",
        })
    }
}
