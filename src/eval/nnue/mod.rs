//! The default evaluation: a small, quantised, efficiently updatable neural net (NNUE).
//!
//! Each piece, and the [pattern](patterns) of men in each region, adds one row of weights to the
//! first layer. The first layer has two views: the board as White sees it, and as Black does. Both
//! views are clipped and squared, and feed the second layer, with the view of the side to move
//! first. Both layers feed the output, through weights that depend on the number of pieces (the
//! phase).
//!
//! A learnt value for each man and king is added to the output. It keeps the score growing with
//! material in lopsided positions, where every game is won and so the results teach nothing.

mod accumulator;
mod file;
mod kernel;
mod layers;
pub(crate) mod patterns;

#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock, OnceLock};

use crate::board::Square;
use crate::rules::Variant;
pub(crate) use accumulator::Accumulator;
pub(crate) use file::{FORMAT, PARTS, Part, Weights, part_lengths, pattern_rows};
use kernel::{Kernel, LANES, Lanes};
use patterns::PATTERNS;

/// Lists the labels of the variants that have a net, and their files in `nets/`. The files are a
/// separate constant, so that a build that never uses them leaves them out.
macro_rules! built_in {
    ($($game:literal),*; $($label:literal in $file:literal),*) => {
        const LABELS: &[&str] = &[$($game,)* $($label,)*];
        const FILES: &[&[u8]] = &[
            $(include_bytes!(concat!("../../../nets/", $game, ".net")),)*
            $(include_bytes!(concat!("../../../nets/", $file, ".net")),)*
        ];
    };
}

built_in!(
    "normal", "english", "continental", "killer", "bt", "losing", "frisian", "frysk",
    "russian", "brazilian", "pool", "italian", "spanish", "czech",
    "turkish", "canadian", "thai", "spantsiretti", "poddavki";
    "continental hill=28" in "continental-hill-28",
    "continental hill=23,28" in "continental-hill-23-28"
);

static WITH_NETS: LazyLock<Vec<Variant>> = LazyLock::new(|| {
    LABELS.iter().map(|label| Variant::from_label(label).expect("it is ours")).collect()
});

impl Variant {
    /// This variant if it has a built-in net, or else the one with a net that plays most like it.
    /// There is none for `goal=no-move` on the boards of `canadian` and `spantsiretti`.
    pub fn nearest_with_net(self) -> Option<Self> {
        if WITH_NETS.contains(&self) {
            return Some(self);
        }
        let others = WITH_NETS.iter().filter(|other| other.base() == **other);
        others
            .filter_map(|&other| Some((self.distance_to(other)?, other)))
            .min_by_key(|pair| pair.0)
            .map(|pair| pair.1)
    }
}

/// The number of game phases. The number of pieces selects the phase, and each has its own output
/// weights.
pub(crate) const PHASES: usize = 8;
/// The kinds of piece are own man, enemy man, own king and enemy king, in that order.
pub(crate) const PIECE_KINDS: usize = 4;
/// The number of first-layer units in each view. A pattern's rows for both views fill one cache
/// line.
pub(crate) const FIRST_UNITS: usize = LANES;
/// The number of second-layer units.
pub(crate) const SECOND_UNITS: usize = 32;

/// The quantised value of 1.0. The first layer is clipped just below it.
pub(crate) const ONE: i32 = 256;
/// The quantised value of 1.0 in a pattern's row.
pub(crate) const PATTERN_ONE: i32 = 128;
/// Score units for an output of 1.0, which is one unit of log-odds of winning.
pub(crate) const SCORE_PER_LOGIT: i32 = 150;

/// The index of a kind of piece. Flipping its lowest bit gives the kind as the other side sees it.
#[inline(always)]
pub(crate) const fn piece_kind(is_enemy: bool, is_king: bool) -> usize {
    is_enemy as usize | (is_king as usize) << 1
}

/// The phase of a position with this number of pieces.
pub(crate) fn phase(variant: Variant, pieces: u32) -> usize {
    let start_pieces = variant.base().rules().start_pieces() as usize;
    ((pieces as usize).saturating_sub(1) * PHASES / start_pieces).min(PHASES - 1)
}

fn lines(values: &[i16]) -> Vec<Lanes> {
    values.as_chunks().0.iter().map(|&line| Lanes(line)).collect()
}

/// The first layer as White sees the board, and as Black does.
type Views = [Lanes; 2];

/// A net whose [`Weights`] are rearranged for fast evaluation.
pub(crate) struct Nnue {
    weights: Weights,
    /// The rows for both views, indexed by the piece's bit and then by its kind as White sees it.
    /// The rows of bits that are not squares are zero.
    pieces: Box<[[Views; PIECE_KINDS]; Square::INDICES + 1]>,
    /// Indexed by region and then by pattern. Each value packs both views: White's weight plus 128
    /// in the lower byte, and Black's in the upper byte. A spare region at the end lets the
    /// compiler drop the bounds checks.
    patterns: Vec<Lanes>,
    first_outputs: Vec<Lanes>,
    /// The second layer's weights, interleaved for [`Kernel::add_products`]: by pair of first-layer
    /// units, then by second-layer unit, then by unit within the pair.
    second: Vec<Lanes>,
    phase_by_pieces: [u8; Square::INDICES + 1],
}

impl Nnue {
    pub(crate) fn new(weights: Weights) -> Self {
        let (variant, board) = (weights.variant, weights.variant.board());
        let mut pieces = bytemuck::zeroed_box::<[[Views; PIECE_KINDS]; Square::INDICES + 1]>();
        let mut stored = lines(weights.part(Part::Pieces)).into_iter();
        for kind in 0..PIECE_KINDS {
            for (square, row) in board.squares.squares().zip(&mut stored) {
                for (view, square) in [square, board.turned(square)].into_iter().enumerate() {
                    pieces[square.index()][kind ^ view][view] = row;
                }
            }
        }
        let units = || weights.part(Part::Second).chunks(2 * FIRST_UNITS);
        let second =
            (0..FIRST_UNITS).flat_map(|pair| units().flat_map(move |row| &row[2 * pair..][..2]));
        Self {
            pieces,
            patterns: pattern_lines(&weights),
            first_outputs: lines(weights.part(Part::FirstOutputs)),
            second: lines(&second.copied().collect::<Vec<_>>()),
            phase_by_pieces: std::array::from_fn(|pieces| phase(variant, pieces as u32) as u8),
            weights,
        }
    }

    /// The net that is compiled into the program for `variant`, which must [have
    /// one](Variant::nearest_with_net).
    pub(crate) fn built_in(variant: Variant) -> Arc<Self> {
        static NETS: [OnceLock<Arc<Nnue>>; LABELS.len()] = [const { OnceLock::new() }; _];
        let index = WITH_NETS.iter().position(|&own| own == variant).expect("the game has a net");
        let unpack = || Weights::from_bytes(FILES[index]).expect("the built-in nets are tested");
        Arc::clone(NETS[index].get_or_init(|| Arc::new(Self::new(unpack()))))
    }

    pub(crate) fn weights(&self) -> &Weights {
        &self.weights
    }
}

fn pattern_lines(weights: &Weights) -> Vec<Lanes> {
    let regions = patterns::regions(weights.variant.board());
    // The search reads these rows all over, which small pages would slow down.
    let mut lines = Vec::with_capacity((regions + 1) * PATTERNS);
    crate::memory::ask_for_huge_pages(lines.spare_capacity_mut());
    lines.resize((regions + 1) * PATTERNS, Lanes([128; LANES]));
    for &(index, row) in &weights.patterns {
        let (region, pattern) = (index as usize / PATTERNS, index as usize % PATTERNS);
        let turned = (regions - 1 - region) * PATTERNS + patterns::turned(pattern);
        for (index, shift) in [(index as usize, 0), (turned, 8)] {
            for (packed, value) in lines[index].0.iter_mut().zip(row) {
                *packed += i16::from(value) << shift;
            }
        }
    }
    lines
}
