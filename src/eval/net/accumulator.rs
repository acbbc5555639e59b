//! The hidden layer, kept up to date from one evaluation to the next.
//!
//! There is no stack of accumulators. This one remembers the board that it last saw, and applies
//! only the difference, so interior nodes and capture sequences cost the net nothing.

use std::sync::Arc;

use super::{
    HIDDEN_ONE, Kernel, Net, OUTPUT_ONE, PIECE_KINDS, SCORE_PER_LOGIT, WIDEST, WIDTHS, as_rows,
    piece_kind,
};
use crate::board::{Bitboard, Color, Square};
use crate::rules::Position;

/// A ghost bit, whose row of weights is zero in both views.
const NO_PIECE: Bitboard = Bitboard(1 << 63);

#[derive(Clone, Copy, Default)]
struct Pieces {
    occupied: Bitboard,
    black: Bitboard,
    kings: Bitboard,
}

#[repr(C, align(64))]
pub(crate) struct Accumulator {
    /// White's view, then Black's. A narrow net uses the start of each.
    views: [[i16; WIDEST]; 2],
    seen: Pieces,
    net: Arc<Net>,
}

impl Accumulator {
    pub(crate) fn new(net: Arc<Net>) -> Self {
        let mut view = [0; WIDEST];
        view[..net.weights.width].copy_from_slice(&net.weights.hidden_bias);
        Self { views: [view; 2], seen: Pieces::default(), net }
    }

    /// The net's output for the side to move, in score units.
    #[inline(always)]
    pub(crate) fn evaluate<I: Kernel>(&mut self, isa: I, position: &Position) -> i32 {
        isa.run(
            #[inline(always)]
            || match self.net.weights.width {
                width if width == WIDTHS[0] => self.run::<I, { WIDTHS[0] }>(isa, position),
                width if width == WIDTHS[1] => self.run::<I, { WIDTHS[1] }>(isa, position),
                _ => self.run::<I, { WIDTHS[2] }>(isa, position),
            },
        )
    }

    #[inline(always)]
    fn run<I: Kernel, const WIDTH: usize>(&mut self, isa: I, position: &Position) -> i32 {
        let [white, black] = self.update::<WIDTH>(position);
        let net = &*self.net;
        let phase = usize::from(net.phase_by_pieces[position.occupied().len() as usize]);
        let outputs = &as_rows::<WIDTH>(&net.outputs)[2 * phase..][..2];
        let turn = position.turn as usize;
        let sum = isa.weighted_squares([&white, &black], [&outputs[turn], &outputs[1 - turn]]);
        let hidden = i64::from(sum) * i64::from(SCORE_PER_LOGIT)
            / i64::from(HIDDEN_ONE * HIDDEN_ONE * OUTPUT_ONE);

        let lead = |squares: Bitboard| {
            (position.own & squares).len() as i32 - (position.enemy & squares).len() as i32
        };
        let linear = &net.weights.linear[3 * phase..][..3];
        hidden as i32
            + i32::from(linear[0])
            + i32::from(linear[1]) * lead(!position.kings)
            + i32::from(linear[2]) * lead(position.kings)
    }

    /// Brings both views up to `position`. The loops are plain, and the compiler vectorises them.
    #[inline(always)]
    fn update<const WIDTH: usize>(&mut self, position: &Position) -> [[i16; WIDTH]; 2] {
        let net = &*self.net;
        let rows = &as_rows::<WIDTH>(&net.rows)[..PIECE_KINDS * 64];
        let rows_of = |pieces: &Pieces, square: Square| {
            let kind = piece_kind(pieces.black.contains(square), pieces.kings.contains(square));
            let turned = net.board.turned(square);
            [&rows[kind * 64 + square.index()], &rows[(kind ^ 1) * 64 + turned.index()]]
        };

        let old = self.seen;
        let black = position.pieces(Color::Black);
        let new = Pieces { occupied: position.occupied(), black, kings: position.kings };
        let changed =
            (old.occupied ^ new.occupied) | (old.black ^ new.black) | (old.kings ^ new.kings);
        let (mut arrived, mut left) = (changed & new.occupied, changed & old.occupied);

        let stored = |view: &[i16; WIDEST]| *view.first_chunk::<WIDTH>().expect("fits the widest");
        let mut views = [stored(&self.views[0]), stored(&self.views[1])];
        // One loop serves arrivals and departures, since each loop costs a mispredicted branch.
        while (arrived | left).any() {
            let added = rows_of(&new, (arrived | NO_PIECE).first());
            let removed = rows_of(&old, (left | NO_PIECE).first());
            for side in 0..2 {
                for index in 0..WIDTH {
                    let change = added[side][index].wrapping_sub(removed[side][index]);
                    views[side][index] = views[side][index].wrapping_add(change);
                }
            }
            (arrived, left) = (arrived.without_first(), left.without_first());
        }
        self.views[0][..WIDTH].copy_from_slice(&views[0]);
        self.views[1][..WIDTH].copy_from_slice(&views[1]);
        self.seen = new;
        views
    }
}
