//! The accumulator: the pieces' contribution to the first layer, which is updated incrementally.
//!
//! Unlike most NNUE engines, this one has no stack of accumulators. The single accumulator
//! remembers the last position that it evaluated, and applies only the difference. So nodes that
//! are not evaluated, such as those within a sequence of captures, cost the net nothing.

use std::sync::Arc;

use super::{Kernel, Nnue, Part, Views, lines, piece_kind};
use crate::board::{Bitboard, Color, Shape, Word};
use crate::rules::Position;

#[derive(Clone, Copy, Default)]
struct Pieces<W: Word> {
    occupied: Bitboard<W>,
    black: Bitboard<W>,
    kings: Bitboard<W>,
}

impl<W: Word> Pieces<W> {
    #[inline(always)]
    fn cast<To: Word>(self) -> Pieces<To> {
        Pieces {
            occupied: self.occupied.cast(),
            black: self.black.cast(),
            kings: self.kings.cast(),
        }
    }
}

pub(crate) struct Accumulator {
    views: Views,
    last_pieces: Pieces<u128>,
    net: Arc<Nnue>,
}

impl Accumulator {
    pub(crate) fn new(net: Arc<Nnue>) -> Self {
        let bias = lines(net.weights.part(Part::FirstBias))[0];
        Self { views: [bias; 2], last_pieces: Pieces::default(), net }
    }

    /// The net's output for the side to move, in score units.
    #[inline(always)]
    pub(crate) fn evaluate<I: Kernel, S: Shape>(
        &mut self,
        isa: I,
        position: &Position<S::Word>,
    ) -> i32 {
        isa.run(
            #[inline(always)]
            || {
                // The patterns come first, so that their cache misses overlap with the update.
                let patterns = self.net.pattern_sums(isa, S::BOARD, position);
                let pieces = self.update(isa, position);
                let views = [isa.add(pieces[0], patterns[0]), isa.add(pieces[1], patterns[1])];
                self.net.output(isa, position, &views)
            },
        )
    }

    /// Updates both views to `position`.
    #[inline(always)]
    fn update<I: Kernel, W: Word>(&mut self, isa: I, position: &Position<W>) -> Views {
        // The first piece of an empty set lies just past the word, where the rows are zero.
        let first_row = |pieces: &Pieces<W>, set: Bitboard<W>| {
            let square = set.first();
            let kind = piece_kind(pieces.black.contains(square), pieces.kings.contains(square));
            &self.net.pieces[set.0.trailing_zeros() as usize][kind]
        };

        let old = self.last_pieces.cast();
        let black = position.pieces(Color::Black);
        let new = Pieces { occupied: position.occupied(), black, kings: position.kings };
        let changed =
            (old.occupied ^ new.occupied) | (old.black ^ new.black) | (old.kings ^ new.kings);
        let (mut arrived, mut left) = (changed & new.occupied, changed & old.occupied);

        let mut views = self.views;
        // One loop both adds and removes pieces, because the end of each loop costs a mispredicted
        // branch.
        while (arrived | left).any() {
            let added = first_row(&new, arrived);
            let removed = first_row(&old, left);
            for (view, line) in views.iter_mut().enumerate() {
                *line = isa.add(*line, isa.subtract(added[view], removed[view]));
            }
            (arrived, left) = (arrived.without_first(), left.without_first());
        }
        (self.views, self.last_pieces) = (views, new.cast());
        views
    }
}
