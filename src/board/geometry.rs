//! The two board sizes: which bits they use, and the coordinates of those bits.

use super::{Bitboard, Color, Square};

const BITS_PER_ROW_PAIR: u32 = 13;
const ODD_ROW_OFFSET: u32 = 6;

/// A square board. Rows count from the top and columns from the left, as White sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    /// The number of rows, and of columns.
    pub(crate) size: u32,
    /// The playable squares.
    pub(crate) squares: Bitboard,
}

impl Board {
    pub(crate) const EIGHT: Self = Self::new(8);
    pub(crate) const TEN: Self = Self::new(10);

    const fn new(size: u32) -> Self {
        let blank = Self { size, squares: Bitboard::EMPTY };
        Self { size, squares: blank.home_rows(Color::Black, size) }
    }

    pub(crate) const fn square_count(self) -> u32 {
        self.size * self.size / 2
    }

    /// The `count` rows nearest to `color`.
    pub(crate) const fn home_rows(self, color: Color, count: u32) -> Bitboard {
        let (mut bits, mut done) = (0, 0);
        while done < count {
            let row = match color {
                Color::White => self.size - 1 - done,
                Color::Black => done,
            };
            bits |= ((1 << (self.size / 2)) - 1) << first_bit(row);
            done += 1;
        }
        Bitboard(bits)
    }

    /// The square at `index` in reading order, counted from 0.
    pub(crate) const fn square(self, index: u32) -> Square {
        let per_row = self.size / 2;
        Square::new(first_bit(index / per_row) + index % per_row)
    }

    /// The inverse of [`Self::square`].
    #[inline(always)]
    pub(crate) const fn index_of(self, square: Square) -> u32 {
        (self.squares.0 & (square.bit().0 - 1)).count_ones()
    }

    /// The square at these coordinates, if it is on the board and played on.
    pub(crate) const fn square_at(self, row: u32, column: u32) -> Option<Square> {
        if row < self.size && column < self.size && (row + column) % 2 == 1 {
            Some(Square::new(first_bit(row) + column / 2))
        } else {
            None
        }
    }

    /// The inverse of [`Self::square_at`].
    pub(crate) const fn coordinates(self, square: Square) -> (u32, u32) {
        let (row, along) =
            (self.index_of(square) / (self.size / 2), self.index_of(square) % (self.size / 2));
        (row, 2 * along + 1 - row % 2)
    }

    /// The diagonal that runs from corner to corner.
    pub(crate) const fn long_diagonal(self) -> Bitboard {
        let (mut bits, mut row) = (0, 0);
        while row < self.size {
            bits |= self.square_at(row, self.size - 1 - row).expect("it is played on").bit().0;
            row += 1;
        }
        Bitboard(bits)
    }

    /// Where `square` lies when the board is turned half round. Ghost bits map to ghost bits.
    #[inline(always)]
    pub(crate) const fn turned(self, square: Square) -> Square {
        let last = 63 - self.squares.0.leading_zeros();
        Square::new(last.wrapping_sub(square.index() as u32))
    }

    /// [`Self::turned`] for a whole set.
    pub(crate) const fn turned_set(self, set: Bitboard) -> Bitboard {
        Bitboard(set.0.reverse_bits() >> self.squares.0.leading_zeros())
    }
}

// The 8x8 board is the top left corner of the 10x10 board, so coordinates need no board size.
impl Square {
    /// The square at these coordinates, if it is playable on the largest board.
    pub const fn at(row: u32, column: u32) -> Option<Self> {
        Board::TEN.square_at(row, column)
    }

    /// Its row, from 0 on Black's side.
    pub const fn row(self) -> u32 {
        Board::TEN.coordinates(self).0
    }

    /// Its column, from 0 on White's left.
    pub const fn column(self) -> u32 {
        Board::TEN.coordinates(self).1
    }
}

const fn first_bit(row: u32) -> u32 {
    row / 2 * BITS_PER_ROW_PAIR + row % 2 * ODD_ROW_OFFSET
}
