//! The pattern features of the net. Draughts is mostly about the formations of men, so the net
//! learns a row of weights for each arrangement of men in each region of the board.
//!
//! A region has four rows of two playable squares. Regions start on every second row, and on every
//! playable square of it but the last. A pattern's number has one digit in base 3 for each square: 0 for no man,
//! 1 for a white man and 2 for a black one. The first square in reading order is the lowest digit.

use crate::board::{Bitboard, Board, Word};

pub(crate) const PATTERNS: usize = 3_usize.pow(8);
pub(crate) const MAX_REGIONS: usize = regions(Board::TWELVE);

pub(crate) const fn regions(board: Board) -> usize {
    ((board.rows() / 2 - 1) * (board.squares_per_row() - 1)) as usize
}

/// Calls `visit` with each region, counted in reading order, and the number of its pattern.
///
/// A pair of rows takes at least 13 bits of a bitboard, and a pattern's number fits in 13 bits. So the
/// numbers of a whole column of regions are computed together in one word.
#[inline(always)]
pub(crate) fn for_each<W: Word>(
    board: Board,
    white: Bitboard<W>,
    black: Bitboard<W>,
    mut visit: impl FnMut(usize, usize),
) {
    let (next_row, field) = (board.first_bit(1), board.first_bit(2));
    let (rows, columns) = (board.rows() / 2 - 1, board.squares_per_row() - 1);
    let ones = (0..=rows).fold(W::ZERO, |ones, pair| ones | W::ONE << (field * pair));
    let sum = |low: W, factor, high: W| low.wrapping_add(high.wrapping_mul(W::truncated(factor)));
    let digits = |bit: u32| sum(white.0 >> bit & ones, 2, black.0 >> bit & ones);
    let pair_of_rows = |bit: u32| sum(digits(bit), 9, digits(bit + next_row));
    for column in 0..columns {
        let halves = sum(pair_of_rows(column), 3, pair_of_rows(column + 1));
        let numbers = sum(halves, 81, halves >> field);
        for row in 0..rows {
            let number = (numbers >> (field * row)).widened() as usize % (1 << 13);
            visit((row * columns + column) as usize, number);
        }
    }
}

/// The same pattern as the other side sees it: rotated by half a turn, with the colours swapped.
pub(super) fn turned(pattern: usize) -> usize {
    let digits = std::iter::successors(Some(pattern), |rest| Some(rest / 3)).take(8);
    digits.fold(0, |number, rest| 3 * number + [0, 2, 1][rest % 3])
}
