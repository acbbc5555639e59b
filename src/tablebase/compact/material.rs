//! The index function of compact tables, which numbers the placements of one side's pieces. Each
//! side sees the board as White does, so the same numbering serves both.

use crate::board::{Bitboard, Board, Color};
use crate::rules::{Position, Streak, Variant};
use crate::tablebase::index::{CHOOSE, rank};
use crate::tablebase::slice::Slice;

/// The numbers of one side's men and kings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Material {
    pub(super) men: u8,
    pub(super) kings: u8,
}

impl Material {
    /// The material of the side to move, and then that of the waiting side.
    pub(super) fn of(Slice([men, kings, enemy_men, enemy_kings]): Slice) -> [Self; 2] {
        [Self { men, kings }, Self { men: enemy_men, kings: enemy_kings }]
    }

    pub(super) fn against(self, waiting: Self) -> Slice {
        Slice([self.men, self.kings, waiting.men, waiting.kings])
    }

    /// The material with one king or one man fewer, or `None` if it has no such piece.
    pub(super) fn without(self, is_king: bool) -> Option<Self> {
        Some(Self {
            men: self.men.checked_sub((!is_king).into())?,
            kings: self.kings.checked_sub(is_king.into())?,
        })
    }

    pub(super) fn crowned(self) -> Option<Self> {
        Some(Self { men: self.men.checked_sub(1)?, kings: self.kings + 1 })
    }
}

/// Numbers the placements of one side. The men are the more significant digit, and a man's step
/// forward always lowers the number. Under Frisian rules the side's king streak is the lowest digit.
#[derive(Clone, Copy, Debug)]
pub(super) struct SideIndex {
    pub(super) board: Board,
    pub(super) men_squares: Bitboard,
    /// The number of placements that have their men on the same squares.
    pub(super) king_ways: usize,
    /// The number of placements that differ only in their streak.
    pub(super) streaks: usize,
    pub(super) len: usize,
}

impl SideIndex {
    pub(super) fn new(variant: Variant, Material { men, kings }: Material) -> Self {
        let board = variant.board();
        let men_squares = board.squares ^ variant.promotion_zone(Color::White);
        let ways =
            |pieces: u8, squares: u32| CHOOSE[usize::from(pieces)][squares as usize] as usize;
        let streaks = Streak::count(variant.rules(), men, kings);
        let king_ways = ways(kings, board.square_count() - u32::from(men)) * streaks;
        Self {
            board,
            men_squares,
            king_ways,
            streaks,
            len: ways(men, men_squares.len()) * king_ways,
        }
    }

    /// The number of the placement that has these pieces and no streak.
    #[inline(always)]
    pub(super) fn number(&self, men: Bitboard, kings: Bitboard) -> usize {
        rank(men, self.men_squares) as usize * self.king_ways
            + rank(kings, self.board.squares ^ men) as usize * self.streaks
    }

    /// The number of the placement that `side` has in `position`.
    #[inline(always)]
    pub(super) fn of_side(&self, position: &Position, side: Color) -> usize {
        let view = |set| if side == Color::White { set } else { self.board.turned_set(set) };
        let pieces = position.pieces(side);
        let (men, kings) = (view(pieces & !position.kings), view(pieces & position.kings));
        let streak = position.streaks[usize::from(side != position.turn)];
        let streak = if side == Color::White { streak } else { streak.turned(self.board) };
        self.number(men, kings) + streak.number(kings)
    }
}
