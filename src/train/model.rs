//! The net in floating point: its output, its gradient and its rounding to stored weights.

use std::ops::Range;

use arrayvec::ArrayVec;
use rand::RngExt;

use super::samples::{Sample, sigmoid};
use crate::board::Board;
use crate::cpu::{Cpu, Isa, with_isa};
use crate::eval::Score;
use crate::eval::net::{HIDDEN_ONE, OUTPUT_ONE, SCORE_PER_LOGIT, WIDTHS, Weights, piece_kind};
use crate::rules::Variant;
use crate::work::Random;

/// Keeps an output weight times a hidden value within 16 bits.
const WEIGHT_LIMIT: f32 = 1.98;
/// The stored value of 1.0 in each part of [`Weights`].
const SCALES: [i32; 4] = [HIDDEN_ONE, HIDDEN_ONE, OUTPUT_ONE, SCORE_PER_LOGIT];

/// Says where each part of [`Weights`] lies in one flat list of numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) variant: Variant,
    pub(super) width: usize,
}

impl Shape {
    fn parts(self) -> [Range<usize>; 4] {
        let mut end = 0;
        Weights::lengths(self.variant, self.width).map(|length| {
            end += length;
            end - length..end
        })
    }

    pub(super) fn len(self) -> usize {
        self.parts()[3].end
    }

    /// The weights before this place decay and are clipped. The material values do neither.
    pub(super) fn limited(self) -> (usize, f32) {
        (self.parts()[3].start, WEIGHT_LIMIT)
    }

    /// Small random weights, on top of a plain count of material.
    pub(super) fn initial(self, random: &mut Random) -> Vec<f32> {
        let [inputs, bias, outputs, linear] = self.parts();
        let man = Score::MAN as f32 / SCORE_PER_LOGIT as f32;
        let mut values: Vec<f32> = inputs.map(|_| random.random_range(-0.1..0.1)).collect();
        values.extend(bias.map(|_| 0.25));
        values.extend(outputs.map(|_| random.random_range(-0.05..0.05)));
        values.extend([0.0, man, 2.0 * man].iter().cycle().take(linear.len()));
        values
    }

    pub(super) fn quantise(self, values: &[f32]) -> Weights {
        let parts = self.parts();
        let [inputs, hidden_bias, outputs, linear] = std::array::from_fn(|part| {
            let round = |value: &f32| (value * SCALES[part] as f32).round() as i16;
            values[parts[part].clone()].iter().map(round).collect()
        });
        Weights { variant: self.variant, width: self.width, inputs, hidden_bias, outputs, linear }
    }

    pub(super) fn dequantise(weights: &Weights) -> Vec<f32> {
        let parts = [&weights.inputs, &weights.hidden_bias, &weights.outputs, &weights.linear];
        let scaled = |(part, one): (&Vec<i16>, i32)| -> Vec<f32> {
            part.iter().map(|&weight| f32::from(weight) / one as f32).collect()
        };
        parts.into_iter().zip(SCALES).flat_map(scaled).collect()
    }

    /// The summed squared error on `samples`. Its gradient is added to `gradient`, if given.
    pub(super) fn error(
        self,
        values: &[f32],
        samples: &[Sample],
        gradient: Option<&mut [f32]>,
    ) -> f64 {
        with_isa!(Cpu::fastest(), |isa| isa.run(
            #[inline(always)]
            || match self.width {
                width if width == WIDTHS[0] =>
                    self.pass::<{ WIDTHS[0] }>(values, samples, gradient),
                width if width == WIDTHS[1] =>
                    self.pass::<{ WIDTHS[1] }>(values, samples, gradient),
                _ => self.pass::<{ WIDTHS[2] }>(values, samples, gradient),
            }
        ))
    }

    #[inline(always)]
    fn pass<const WIDTH: usize>(
        self,
        values: &[f32],
        samples: &[Sample],
        mut gradient: Option<&mut [f32]>,
    ) -> f64 {
        let [_, bias, outputs, linear] = self.parts().map(|part| part.start);
        let (board, rows) = (self.variant.board(), values.as_chunks::<WIDTH>().0);
        let mut total = 0.0;
        for sample in samples {
            let views = active_rows(board, sample, bias / WIDTH);
            let output_row = outputs / WIDTH + 2 * usize::from(sample.phase);
            let material_at = linear + 3 * usize::from(sample.phase);
            let material = material(sample);

            let mut logit: f32 =
                (0..3).map(|term| material[term] * values[material_at + term]).sum();
            let mut hidden = [[0.0; WIDTH]; 2];
            for side in 0..2 {
                hidden[side] = clipped_sum(rows, &views[side]);
                logit += weighted_squares(&hidden[side], &rows[output_row + side]);
            }
            let predicted = sigmoid(logit);
            let miss = predicted - sample.target;
            total += f64::from(miss * miss);

            let Some(gradient) = gradient.as_deref_mut() else { continue };
            let slope = 2.0 * miss * predicted * (1.0 - predicted);
            for term in 0..3 {
                gradient[material_at + term] += slope * material[term];
            }
            let gradient = gradient.as_chunks_mut::<WIDTH>().0;
            for side in 0..2 {
                let mut back = [0.0; WIDTH];
                let (weights, own_slopes) =
                    (&rows[output_row + side], &mut gradient[output_row + side]);
                for unit in 0..WIDTH {
                    let value = hidden[side][unit];
                    own_slopes[unit] += slope * value * value;
                    back[unit] =
                        if value < 1.0 { 2.0 * slope * value * weights[unit] } else { 0.0 };
                }
                for &row in &views[side] {
                    add(&mut gradient[row], &back);
                }
            }
        }
        total
    }
}

/// The rows that make up each side's view: the bias, and one for each piece.
#[inline(always)]
fn active_rows(board: Board, sample: &Sample, bias_row: usize) -> [ArrayVec<usize, 64>; 2] {
    let squares = board.square_count() as usize;
    let mut views = [ArrayVec::new(), ArrayVec::new()];
    for square in (sample.own | sample.enemy).squares() {
        let kind = piece_kind(sample.enemy.contains(square), sample.kings.contains(square));
        let place = board.place(square) as usize;
        views[0].push(kind * squares + place);
        views[1].push((kind ^ 1) * squares + squares - 1 - place);
    }
    views[0].push(bias_row);
    views[1].push(bias_row);
    views
}

#[inline(always)]
fn material(sample: &Sample) -> [f32; 3] {
    let lead = |set| (sample.own & set).len() as f32 - (sample.enemy & set).len() as f32;
    [1.0, lead(!sample.kings), lead(sample.kings)]
}

#[inline(always)]
fn add<const WIDTH: usize>(sum: &mut [f32; WIDTH], row: &[f32; WIDTH]) {
    for unit in 0..WIDTH {
        sum[unit] += row[unit];
    }
}

#[inline(always)]
fn clipped_sum<const WIDTH: usize>(rows: &[[f32; WIDTH]], active: &[usize]) -> [f32; WIDTH] {
    let mut sum = [0.0; WIDTH];
    for &row in active {
        add(&mut sum, &rows[row]);
    }
    for value in &mut sum {
        *value = value.clamp(0.0, 1.0);
    }
    sum
}

/// Summed in lanes, since the compiler may not reorder floating-point additions itself.
#[inline(always)]
fn weighted_squares<const WIDTH: usize>(values: &[f32; WIDTH], weights: &[f32; WIDTH]) -> f32 {
    const LANES: usize = 16;
    let mut sums = [0.0; LANES];
    for (values, weights) in
        values.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0)
    {
        for lane in 0..LANES {
            sums[lane] += values[lane] * values[lane] * weights[lane];
        }
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proptest::prelude::*;

    use super::*;
    use crate::eval::Evaluation;
    use crate::eval::net::Net;
    use crate::testing::{played_game, seeded};
    use crate::train::samples::sample;
    use crate::work::random_stream;

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn the_trainer_and_the_engine_compute_the_same_net(game in played_game()) {
            let weights = Net::built_in(game.variant()).weights().clone();
            let (shape, values) = (Shape { variant: game.variant(), width: weights.width }, Shape::dequantise(&weights));
            prop_assert_eq!(shape.quantise(&values), Weights { variant: game.variant(), ..weights.clone() });
            let score = Evaluation::Net(Arc::new(Net::new(weights))).of(&game, Cpu::fastest());
            let target = sigmoid(score.0 as f32 / SCORE_PER_LOGIT as f32);
            prop_assert!(shape.error(&values, &[sample(&game, target)], None).sqrt() < 0.002);
        }

        #[test]
        fn the_gradient_is_the_slope_of_the_error(game in played_game(), seed: u64) {
            let shape = Shape { variant: game.variant(), width: WIDTHS[0] };
            let (values, samples) = (shape.initial(&mut random_stream(seed, 0)), [sample(&game, 0.3)]);
            let mut gradient = vec![0.0; values.len()];
            shape.error(&values, &samples, Some(&mut gradient));
            let length = gradient.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            prop_assume!(length > 0.01);
            let error_at = |step: f32| {
                let moved: Vec<_> = values.iter().zip(&gradient).map(|(v, g)| v + step * g / length).collect();
                shape.error(&moved, &samples, None) as f32
            };
            let slope = (error_at(0.002) - error_at(-0.002)) / 0.004;
            prop_assert!((slope / length - 1.0).abs() < 0.03, "{} against {}", slope, length);
        }
    }
}
