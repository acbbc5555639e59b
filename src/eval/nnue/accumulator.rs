//! The accumulator: the pieces' contribution to the first layer, which is updated incrementally.
//!
//! Unlike most NNUE engines, this one has no stack of accumulators. The single accumulator
//! remembers the last position that it evaluated, and applies only the difference. So nodes that
//! are not evaluated, such as those within a sequence of captures, cost the net nothing.

use std::sync::Arc;

use super::{Kernel, Nnue, Part, Views, lines, piece_kind};
use crate::board::{Bitboard, Board, Color, Square};
use crate::rules::Position;

/// A bit that is not a square of the board. Its row of weights is zero in both views.
const NO_PIECE: Bitboard = Bitboard(1 << 63);

#[derive(Clone, Copy, Default)]
struct Pieces {
    occupied: Bitboard,
    black: Bitboard,
    kings: Bitboard,
}

pub(crate) struct Accumulator {
    views: Views,
    last_pieces: Pieces,
    net: Arc<Nnue>,
}

impl Accumulator {
    pub(crate) fn new(net: Arc<Nnue>) -> Self {
        let bias = lines(net.weights.part(Part::FirstBias))[0];
        Self { views: [bias; 2], last_pieces: Pieces::default(), net }
    }

    /// The net's output for the side to move, in score units. `SIZE` is the board's size.
    #[inline(always)]
    pub(crate) fn evaluate<I: Kernel, const SIZE: u32>(
        &mut self,
        isa: I,
        position: &Position,
    ) -> i32 {
        isa.run(
            #[inline(always)]
            || {
                let board = if SIZE == Board::TEN.size { Board::TEN } else { Board::EIGHT };
                // The patterns come first, so that their cache misses overlap with the update.
                let patterns = self.net.pattern_sums(isa, board, position);
                let pieces = self.update(isa, position);
                let views = [isa.add(pieces[0], patterns[0]), isa.add(pieces[1], patterns[1])];
                self.net.output(isa, position, &views)
            },
        )
    }

    /// Updates both views to `position`.
    #[inline(always)]
    fn update<I: Kernel>(&mut self, isa: I, position: &Position) -> Views {
        let row = |pieces: &Pieces, square: Square| {
            let kind = piece_kind(pieces.black.contains(square), pieces.kings.contains(square));
            &self.net.pieces[kind * 64 + square.index()]
        };

        let old = self.last_pieces;
        let black = position.pieces(Color::Black);
        let new = Pieces { occupied: position.occupied(), black, kings: position.kings };
        let changed =
            (old.occupied ^ new.occupied) | (old.black ^ new.black) | (old.kings ^ new.kings);
        let (mut arrived, mut left) = (changed & new.occupied, changed & old.occupied);

        let mut views = self.views;
        // One loop both adds and removes pieces, because the end of each loop costs a mispredicted
        // branch.
        while (arrived | left).any() {
            let added = row(&new, (arrived | NO_PIECE).first());
            let removed = row(&old, (left | NO_PIECE).first());
            for (view, line) in views.iter_mut().enumerate() {
                *line = isa.add(*line, isa.subtract(added[view], removed[view]));
            }
            (arrived, left) = (arrived.without_first(), left.without_first());
        }
        (self.views, self.last_pieces) = (views, new);
        views
    }
}
