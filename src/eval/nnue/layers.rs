//! The forward pass of the net, from the accumulator to the score.

use bytemuck::{Zeroable, cast, cast_slice};

use super::kernel::{LANES, Lanes, Sums};
use super::patterns::{self, PATTERNS};
use super::{Kernel, Nnue, ONE, PATTERN_ONE, Part, SCORE_PER_LOGIT, SECOND_UNITS, Views};
use crate::board::{Bitboard, Board, Color, Word};
use crate::rules::Position;

/// The value of 1.0 after the squared activation. It is a quarter of the true square, which would
/// not fit in an `i16`.
const SQUARED_ONE: i32 = ONE * ONE / 4;

#[inline(always)]
fn splat(value: i32) -> Lanes {
    Lanes([value as i16; LANES])
}

impl Nnue {
    /// The patterns' contribution to each view. It is not updated incrementally, because two or
    /// three moves change nearly every region.
    #[inline(always)]
    pub(super) fn pattern_sums<I: Kernel, W: Word>(
        &self,
        isa: I,
        board: Board,
        position: &Position<W>,
    ) -> Views {
        let regions = patterns::regions(board);
        let lines = &self.patterns[..(regions + 1) * PATTERNS];
        let men = |color| position.pieces(color) & !position.kings;
        let (mut packed, mut black) = (splat(-128 * regions as i32), splat(0));
        patterns::for_each(
            board,
            men(Color::White),
            men(Color::Black),
            #[inline(always)]
            |region, pattern| {
                let line = lines[region * PATTERNS + pattern];
                (packed, black) = (isa.add(packed, line), isa.add(black, isa.upper_byte(line)));
            },
        );
        // Each packed value is White's weight plus 256 times Black's, so this separates the views.
        let white = isa.subtract(packed, isa.multiply(black, splat(256)));
        let scale = splat(ONE / PATTERN_ONE);
        [isa.multiply(white, scale), isa.multiply(black, scale)]
    }

    /// The score for the side to move.
    #[inline(always)]
    pub(super) fn output<I: Kernel, W: Word>(
        &self,
        isa: I,
        position: &Position<W>,
        views: &Views,
    ) -> i32 {
        let phase = usize::from(self.phase_by_pieces[position.occupied().len() as usize]);
        let outputs = &self.first_outputs[2 * phase..][..2];
        let (mut first, mut direct) = (*views, Lanes::zeroed());
        for (side, &view) in views.iter().enumerate() {
            let side = side ^ position.turn as usize;
            let clipped = isa.min(isa.max(view, splat(0)), splat(ONE - 1));
            let squared = isa.quarter(isa.multiply(clipped, clipped));
            direct = isa.add_products(direct, squared, outputs[side]);
            first[side] = squared;
        }
        let direct = cast::<_, Sums>(direct).into_iter().fold(0, i32::wrapping_add);

        // In each of the three terms, `ONE * ONE` stands for 1.0.
        let total = i64::from(direct >> (SQUARED_ONE / ONE).ilog2())
            + i64::from(self.second_layer(isa, &first, phase))
            + i64::from(self.material(position, phase)) * i64::from(ONE);
        let half = i64::from(ONE * ONE / 2);
        ((total * i64::from(SCORE_PER_LOGIT) + half) >> (ONE * ONE).ilog2()) as i32
    }

    #[inline(always)]
    fn second_layer<I: Kernel>(&self, isa: I, first: &Views, phase: usize) -> i32 {
        let (pairs, lines) = (cast_slice::<_, i32>(first), 2 * SECOND_UNITS / LANES);
        let weights = &self.second[..pairs.len() * lines];
        let mut sums = [Lanes::zeroed(); 2];
        for (index, &pair) in pairs.iter().enumerate() {
            let repeated = cast::<Sums, _>([pair; _]);
            for (line, sums) in sums.iter_mut().enumerate() {
                *sums = isa.add_products(*sums, repeated, weights[index * lines + line]);
            }
        }
        let sums: [i32; SECOND_UNITS] = cast(sums);
        let of_phase = |part| &self.weights.part(part)[phase * SECOND_UNITS..][..SECOND_UNITS];
        let (biases, outputs) = (of_phase(Part::SecondBias), of_phase(Part::SecondOutputs));
        let mut total = 0_i32;
        for unit in 0..SECOND_UNITS {
            let value = (sums[unit] >> SQUARED_ONE.ilog2()).wrapping_add(biases[unit].into());
            total = total.wrapping_add(value.max(0).wrapping_mul(outputs[unit].into()));
        }
        total
    }

    #[inline(always)]
    fn material<W: Word>(&self, position: &Position<W>, phase: usize) -> i32 {
        let lead = |squares: Bitboard<W>| {
            (position.own & squares).len() as i32 - (position.enemy & squares).len() as i32
        };
        let values = &self.weights.part(Part::Material)[3 * phase..][..3];
        i32::from(values[0])
            + i32::from(values[1]) * lead(!position.kings)
            + i32::from(values[2]) * lead(position.kings)
    }
}
