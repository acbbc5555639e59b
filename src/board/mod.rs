//! Squares, sets of squares and the geometry of the board.
//!
//! The diagonal boards share one padded layout. The dots below are ghost bits: they count as neither
//! empty nor occupied. So a step in any direction is one shift, and the edges need no masks.
//!
//! ```text
//!      0   1   2   3   4   5
//!    6   7   8   9  10  11   .
//!     13  14  15  16  17  18
//!   19  20  21  22  23  24   .
//!     ...
//!   71  72  73  74  75  76
//! ```
//!
//! That is 12x12. Each smaller board is its top left corner, and fits in a `u64`. The orthogonal
//! board of Turkish draughts fills a `u64` row by row, so its sideways steps do need masks. White
//! starts at the bottom.

mod bitboard;
mod direction;
mod geometry;
pub(crate) mod shape;
mod square_set;
mod word;

pub(crate) use bitboard::Bitboard;
pub use bitboard::{Square, SquareIter};
pub(crate) use direction::Direction;
pub(crate) use geometry::Board;
pub(crate) use shape::Shape;
pub use square_set::SquareSet;
pub(crate) use word::Word;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    /// Starts on the high square numbers, except in `spanish` and `thai`.
    White,
    /// Starts on the low square numbers, except in `spanish` and `thai`.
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
