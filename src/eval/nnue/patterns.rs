//! The pattern features of the net. Draughts is mostly about the formations of men, so the net
//! learns a row of weights for each arrangement of men in each region of the board.
//!
//! A region is four rows by four columns, and so has eight playable squares. Regions start on every
//! second row and column. A pattern's number has one digit in base 3 for each square: 0 for no man,
//! 1 for a white man and 2 for a black one. The first square in reading order is the lowest digit.

use crate::board::{Bitboard, Board};

pub(crate) const PATTERNS: usize = 3_usize.pow(8);
pub(crate) const MAX_REGIONS: usize = 16;

pub(crate) const fn regions(board: Board) -> usize {
    (board.size as usize / 2 - 1).pow(2)
}

/// Calls `visit` with each region, counted in reading order, and the number of its pattern.
///
/// A pair of rows takes 13 bits of a bitboard, and a pattern's number fits in 13 bits too. So the
/// numbers of a whole column of regions are computed together in one word.
#[inline(always)]
pub(crate) fn for_each(
    board: Board,
    white: Bitboard,
    black: Bitboard,
    mut visit: impl FnMut(usize, usize),
) {
    const FIELD: usize = 13;
    const ONES: u64 = 1 | 1 << FIELD | 1 << (2 * FIELD) | 1 << (3 * FIELD) | 1 << (4 * FIELD);
    let regions_per_row = board.size as usize / 2 - 1;
    let digits = |bit: usize| (white.0 >> bit & ONES) + 2 * (black.0 >> bit & ONES);
    for column in 0..regions_per_row {
        let [left, right] = [column, column + 1].map(|bit| digits(bit) + 9 * digits(bit + 6));
        let halves = left + 3 * right;
        let numbers = halves + 81 * (halves >> FIELD);
        for row in 0..regions_per_row {
            visit(
                row * regions_per_row + column,
                (numbers >> (FIELD * row)) as usize % (1 << FIELD),
            );
        }
    }
}

/// The same pattern as the other side sees it: rotated by half a turn, with the colours swapped.
pub(super) fn turned(pattern: usize) -> usize {
    let digits = std::iter::successors(Some(pattern), |rest| Some(rest / 3)).take(8);
    digits.fold(0, |number, rest| 3 * number + [0, 2, 1][rest % 3])
}
