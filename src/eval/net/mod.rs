//! The default evaluation: a small quantised net.
//!
//! Each piece adds one row of weights to a hidden layer, once as White sees the board and once as
//! Black does. Both views are clipped, squared and weighted by one of [`PHASES`] output rows, the
//! side to move first. A learnt value for each man and king is added, which keeps the score
//! growing with material where every game is won and the training data says little.

mod accumulator;
mod file;
mod kernel;

#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};

use crate::board::Board;
use crate::error::Result;
use crate::rules::Variant;
pub(crate) use accumulator::Accumulator;
pub(crate) use file::Weights;
pub(crate) use kernel::Kernel;

const BUILT_IN: &[(&str, &[u8])] = &[
    ("normal", include_bytes!("../../../nets/normal.net")),
    ("english", include_bytes!("../../../nets/english.net")),
    ("continental", include_bytes!("../../../nets/continental.net")),
    ("continental hill=28", include_bytes!("../../../nets/continental-hill-28.net")),
    ("continental hill=23,28", include_bytes!("../../../nets/continental-hill-23-28.net")),
];

/// The sizes of hidden layer that there is code for.
pub(crate) const WIDTHS: [usize; 3] = [32, 128, 256];
const WIDEST: usize = WIDTHS[WIDTHS.len() - 1];
/// The number of output rows, chosen by piece count.
pub(crate) const PHASES: usize = 8;
/// Own man, enemy man, own king, enemy king.
pub(crate) const PIECE_KINDS: usize = 4;

/// The stored value of 1.0 in the hidden layer, which is also where it is clipped.
pub(crate) const HIDDEN_ONE: i32 = 255;
/// The stored value of 1.0 in an output row.
pub(crate) const OUTPUT_ONE: i32 = 64;
/// Score units for an output of 1.0, which is one unit of log-odds of winning.
pub(crate) const SCORE_PER_LOGIT: i32 = 150;

/// The kind of a piece as its owner's opponent sees it is this with the lowest bit flipped.
#[inline(always)]
pub(crate) const fn piece_kind(is_enemy: bool, is_king: bool) -> usize {
    is_enemy as usize | (is_king as usize) << 1
}

/// The output row for a board with so many pieces.
pub(crate) fn phase(variant: Variant, pieces: u32) -> usize {
    let start_pieces = variant.rules().start_pieces() as usize;
    ((pieces as usize).saturating_sub(1) * PHASES / start_pieces).min(PHASES - 1)
}

/// One cache line of values, so that no vector load straddles two.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([i16; 32]);

fn lines(values: &[i16]) -> Vec<Line> {
    values.as_chunks().0.iter().map(|&line| Line(line)).collect()
}

#[inline(always)]
fn as_rows<const WIDTH: usize>(lines: &[Line]) -> &[[i16; WIDTH]] {
    bytemuck::cast_slice(lines).as_chunks().0
}

/// [`Weights`] laid out for speed.
pub(crate) struct Net {
    weights: Weights,
    /// One row for each piece kind and bit. The rows of ghost bits are zero.
    rows: Vec<Line>,
    outputs: Vec<Line>,
    phase_by_pieces: [u8; 65],
    board: Board,
}

impl Net {
    pub(crate) fn new(weights: Weights) -> Self {
        let (variant, width) = (weights.variant, weights.width);
        let board = variant.board();
        let mut rows = vec![0; PIECE_KINDS * 64 * width];
        let mut stored = weights.inputs.chunks(width);
        for kind in 0..PIECE_KINDS {
            for (square, row) in board.squares.squares().zip(&mut stored) {
                rows[(kind * 64 + square.index()) * width..][..width].copy_from_slice(row);
            }
        }
        Self {
            rows: lines(&rows),
            outputs: lines(&weights.outputs),
            phase_by_pieces: std::array::from_fn(|pieces| phase(variant, pieces as u32) as u8),
            board,
            weights,
        }
    }

    pub(crate) fn load(path: &Path) -> Result<Arc<Self>> {
        Ok(Arc::new(Self::new(Weights::load(path)?)))
    }

    /// The net that is compiled into the program: one for these very house rules, or else the one
    /// for the plain game.
    pub(crate) fn built_in(variant: Variant) -> Arc<Self> {
        static NETS: [OnceLock<Arc<Net>>; BUILT_IN.len()] = [const { OnceLock::new() }; _];
        let place_of = |wanted: String| BUILT_IN.iter().position(|(label, _)| *label == wanted);
        let place = place_of(variant.label()).or_else(|| place_of(variant.to_string()));
        let place = place.expect("every game has a net");
        let unpack =
            || Weights::from_bytes(BUILT_IN[place].1).expect("the built-in nets are tested");
        Arc::clone(NETS[place].get_or_init(|| Arc::new(Self::new(unpack()))))
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }
}
