//! The boards: which bits they use, the coordinates of those bits, and the directions of play.

use super::{Bitboard, Color, Direction, Square, Word};

/// Which squares are played on, and so how pieces move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lattice {
    /// The dark squares, along the diagonals.
    Diagonal,
    /// All squares, along rows and columns.
    Orthogonal,
}

/// A board. Rows count from the top and columns from the left, as White sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Board {
    /// The playable squares.
    pub(crate) squares: Bitboard,
    pub(crate) rows: u8,
    pub(crate) columns: u8,
    pub(crate) lattice: Lattice,
}

impl Board {
    pub(crate) const EIGHT: Self = Self::new(8, 8, Lattice::Diagonal);
    pub(crate) const TEN: Self = Self::new(10, 10, Lattice::Diagonal);
    pub(crate) const TEN_BY_EIGHT: Self = Self::new(8, 10, Lattice::Diagonal);
    pub(crate) const TWELVE: Self = Self::new(12, 12, Lattice::Diagonal);
    pub(crate) const ORTHOGONAL: Self = Self::new(8, 8, Lattice::Orthogonal);

    pub(crate) const MAX_SQUARES: usize = Self::TWELVE.square_count() as usize;

    const fn new(rows: u8, columns: u8, lattice: Lattice) -> Self {
        let blank = Self { rows, columns, lattice, squares: Bitboard::EMPTY };
        Self { squares: blank.home_rows(Color::Black, rows as u32), ..blank }
    }

    pub(crate) const fn rows(self) -> u32 {
        self.rows as u32
    }

    pub(crate) const fn columns(self) -> u32 {
        self.columns as u32
    }

    #[inline(always)]
    pub(crate) const fn is_diagonal(self) -> bool {
        matches!(self.lattice, Lattice::Diagonal)
    }

    #[inline(always)]
    pub(crate) const fn squares_per_row(self) -> u32 {
        self.columns() >> self.is_diagonal() as u32
    }

    pub(crate) const fn square_count(self) -> u32 {
        self.rows() * self.squares_per_row()
    }

    /// The bit of the first square in `row`.
    #[inline(always)]
    pub(crate) const fn first_bit(self, row: u32) -> u32 {
        if self.is_diagonal() { row / 2 * 13 + row % 2 * 6 } else { row * 8 }
    }

    /// The directions in which a king moves.
    #[inline(always)]
    pub(crate) const fn directions(self) -> [Direction; 4] {
        if self.is_diagonal() { Direction::DIAGONAL } else { Direction::ORTHOGONAL }
    }

    /// The directions in which White's men advance.
    #[inline(always)]
    pub(crate) const fn forward(self) -> &'static [Direction] {
        if self.is_diagonal() { &Direction::DIAGONALLY_UP } else { &[Direction::UP] }
    }

    /// The directions in which men move without leaving their row.
    #[inline(always)]
    pub(crate) const fn sideways(self) -> &'static [Direction] {
        if self.is_diagonal() { &[] } else { &Direction::SIDEWAYS }
    }

    /// Every square that is one step away from `set`. The result may include ghost bits.
    #[inline(always)]
    pub(crate) fn neighbours<W: Word>(self, set: Bitboard<W>) -> Bitboard<W> {
        let [a, b, c, d] = self.directions();
        set.step(a) | set.step(b) | set.step(c) | set.step(d)
    }

    /// The `count` rows nearest to `color`.
    pub(crate) const fn home_rows(self, color: Color, count: u32) -> Bitboard {
        let (mut bits, mut done) = (0, 0);
        while done < count {
            let row = match color {
                Color::White => self.rows() - 1 - done,
                Color::Black => done,
            };
            bits |= ((1 << self.squares_per_row()) - 1) << self.first_bit(row);
            done += 1;
        }
        Bitboard(bits)
    }

    /// The whole rows in which `set` has a square.
    pub(crate) fn rows_of(self, set: Bitboard) -> Bitboard {
        let row_of = |square| self.first_bit(self.coordinates(square).0);
        let first_row = self.home_rows(Color::Black, 1).0;
        Bitboard(set.squares().fold(0, |rows, square| rows | first_row << row_of(square)))
    }

    /// The square at `index` in reading order, counted from 0.
    pub(crate) const fn square(self, index: u32) -> Square {
        let per_row = self.squares_per_row();
        Square::new(self.first_bit(index / per_row) + index % per_row)
    }

    /// The inverse of [`Self::square`].
    #[inline(always)]
    pub(crate) const fn index_of(self, square: Square) -> u32 {
        let bit = square.index() as u32;
        if !self.is_diagonal() {
            return bit;
        }
        let (pair, rest, per_row) = (bit / 13, bit % 13, self.squares_per_row());
        2 * pair * per_row + if rest < 6 { rest } else { rest - 6 + per_row }
    }

    /// The square at these coordinates, if it is on the board and played on.
    pub(crate) const fn square_at(self, row: u32, column: u32) -> Option<Square> {
        if row >= self.rows() || column >= self.columns() {
            None
        } else if !self.is_diagonal() {
            Some(Square::new(self.first_bit(row) + column))
        } else if (row + column) % 2 == 1 {
            Some(Square::new(self.first_bit(row) + column / 2))
        } else {
            None
        }
    }

    /// The inverse of [`Self::square_at`].
    pub(crate) const fn coordinates(self, square: Square) -> (u32, u32) {
        let (index, per_row) = (self.index_of(square), self.squares_per_row());
        let (row, along) = (index / per_row, index % per_row);
        (row, if self.is_diagonal() { 2 * along + 1 - row % 2 } else { along })
    }

    /// The diagonal that starts in White's left corner.
    pub(crate) const fn long_diagonal(self) -> Bitboard {
        let (mut bits, mut row) = (0, 0);
        while row < self.rows() {
            let square = self.square_at(row, self.rows() - 1 - row).expect("it is played on");
            bits |= 1 << square.index();
            row += 1;
        }
        Bitboard(bits)
    }

    #[inline(always)]
    const fn last_bit(self) -> u32 {
        self.first_bit(self.rows() - 1) + self.squares_per_row() - 1
    }

    /// Whether it needs more than a `u64`.
    #[inline(always)]
    pub(crate) const fn is_wide(self) -> bool {
        self.last_bit() >= u64::BITS
    }

    /// Where `square` lies when the board is turned half round. Ghost bits map to ghost bits.
    #[inline(always)]
    pub(crate) const fn turned(self, square: Square) -> Square {
        Square::new(self.last_bit().wrapping_sub(square.index() as u32))
    }

    /// [`Self::turned`] for a whole set.
    #[inline(always)]
    pub(crate) fn turned_set<W: Word>(self, set: Bitboard<W>) -> Bitboard<W> {
        let last = self.last_bit();
        // Most boards lie in the lower half of a wide word, which is quicker to reverse alone.
        match self.is_wide() {
            false => Bitboard(set.cast::<u64>().0.reverse_bits() >> (u64::BITS - 1 - last)).cast(),
            true => Bitboard(set.0.reverse_bits() >> (W::BITS - 1 - last)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_coordinates_and_turning_agree_on_every_board() {
        for board in
            [Board::EIGHT, Board::TEN, Board::TEN_BY_EIGHT, Board::TWELVE, Board::ORTHOGONAL]
        {
            assert_eq!(board.squares.len(), board.square_count());
            for (square, index) in board.squares.squares().zip(0..) {
                let (row, column) = board.coordinates(square);
                assert_eq!((board.square(index), board.index_of(square)), (square, index));
                assert_eq!(board.square_at(row, column), Some(square));
                let opposite =
                    board.square_at(board.rows() - 1 - row, board.columns() - 1 - column);
                assert_eq!(Some(board.turned(square)), opposite);
                assert_eq!(board.turned_set(square.bit::<u128>()), board.turned(square).bit());
            }
        }
    }
}
