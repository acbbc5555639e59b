//! The forward and backward passes of training, which give a [`Model`]'s error and its gradient.
//!
//! The loops use no intrinsics and sum in a fixed order, so every instruction set gives the same
//! numbers.

use arrayvec::ArrayVec;

use super::model::{Model, Row, flat, flat_mut};
use super::sample::{Sample, sigmoid};
use crate::board::Board;
use crate::cpu::{self, Cpu, Isa, with_isa};
use crate::eval::nnue::patterns::{self, MAX_REGIONS, PATTERNS};
use crate::eval::nnue::{FIRST_UNITS, ONE, PARTS, SECOND_UNITS, piece_kind};

const CLIP: f32 = (ONE - 1) as f32 / ONE as f32;

/// The gradient over one slice of a batch.
pub(super) struct Gradient {
    /// The gradient of the dense weights, in the layout of [`Model::dense`].
    pub(super) dense: Vec<Row>,
    /// For each view of each sample, the pattern in each region.
    pub(super) patterns: Vec<[u16; MAX_REGIONS]>,
    /// For each view of each sample, the gradient of its patterns' rows. It is the same for all of
    /// them, because the rows are simply added.
    pub(super) pattern_gradients: Vec<Row>,
}

impl Gradient {
    pub(super) fn zeros(model: &Model) -> Self {
        Self {
            dense: vec![Row::default(); model.dense.len()],
            patterns: Vec::new(),
            pattern_gradients: Vec::new(),
        }
    }
}

impl Model {
    /// Returns the summed squared error on `samples`, and overwrites `gradient` with its gradient.
    pub(super) fn error(&self, samples: &[Sample], gradient: &mut Gradient) -> f64 {
        gradient.dense.fill(Row::default());
        gradient.patterns.clear();
        gradient.pattern_gradients.clear();
        with_isa!(Cpu::fastest(), |isa| isa.run(
            #[inline(always)]
            || Pass::new(self).run(samples, gradient)
        ))
    }
}

struct Pass<'a> {
    board: Board,
    regions: usize,
    patterns: &'a [Row],
    values: &'a [f32],
    /// `values` in rows, which line up with the parts as far as the end of
    /// [`Part::Second`](crate::eval::nnue::Part::Second).
    rows: &'a [[f32; FIRST_UNITS]],
    starts: [usize; PARTS],
    /// The second layer's weights, indexed by view and input.
    transposed: [[[f32; SECOND_UNITS]; FIRST_UNITS]; 2],
}

/// The activations for one sample, which the backward pass needs.
struct Activations {
    /// The rows that make up each view, apart from the patterns'.
    rows: [ArrayVec<u16, 64>; 2],
    /// The first layer after clipping and before squaring.
    first: [[f32; FIRST_UNITS]; 2],
    second: [f32; SECOND_UNITS],
    material: [f32; 3],
    phase: usize,
    logit: f32,
}

impl<'a> Pass<'a> {
    #[inline(always)]
    fn new(model: &'a Model) -> Self {
        let (values, starts) = (flat(&model.dense), model.parts().map(|part| part.start));
        let ([_, _, _, second, ..], rows) = (starts, values.as_chunks::<FIRST_UNITS>().0);
        let weight = |side: usize, input: usize, unit: usize| {
            rows[second / FIRST_UNITS + 2 * unit + side][input]
        };
        let transposed = std::array::from_fn(|side: usize| {
            std::array::from_fn(|input| {
                std::array::from_fn(|unit: usize| weight(side, input, unit))
            })
        });
        let (board, patterns) = (model.variant.board(), &model.patterns[..]);
        Self {
            board,
            regions: patterns.len() / PATTERNS,
            patterns,
            values,
            rows,
            starts,
            transposed,
        }
    }

    #[inline(always)]
    fn run(&self, samples: &[Sample], gradient: &mut Gradient) -> f64 {
        let Gradient { dense, patterns, pattern_gradients } = gradient;
        for sample in samples {
            patterns.extend(patterns_of(self.board, sample));
        }
        let (patterns, mut total) = (patterns.as_chunks::<2>().0, 0.0);
        for (index, sample) in samples.iter().enumerate() {
            for coming in patterns.get(index + 1).into_iter().flatten() {
                for row in self.pattern_rows(coming) {
                    row.0.iter().step_by(16).for_each(cpu::prefetch);
                }
            }
            let activations = self.forward(sample, &patterns[index]);
            let predicted = sigmoid(activations.logit);
            let residual = predicted - sample.target;
            total += f64::from(residual * residual);
            let slope = 2.0 * residual * predicted * (1.0 - predicted);
            pattern_gradients.extend(self.backward(&activations, slope, flat_mut(dense)));
        }
        total
    }

    #[inline(always)]
    fn pattern_rows(&self, patterns: &[u16; MAX_REGIONS]) -> impl Iterator<Item = &Row> {
        let regions = self.patterns.as_chunks::<PATTERNS>().0[..self.regions].iter();
        regions.zip(patterns).map(|(rows, &pattern)| &rows[usize::from(pattern)])
    }

    #[inline(always)]
    fn forward(&self, sample: &Sample, patterns: &[[u16; MAX_REGIONS]; 2]) -> Activations {
        let [_, bias, first_outputs, _, second_bias, second_outputs, by_material] = self.starts;
        let (phase, rows) =
            (usize::from(sample.phase), piece_rows(self.board, sample, bias / FIRST_UNITS));
        let lead = |set| (sample.own & set).len() as f32 - (sample.enemy & set).len() as f32;
        let material = [1.0, lead(!sample.kings), lead(sample.kings)];
        let mut logit: f32 =
            (0..3).map(|term| material[term] * self.values[by_material + 3 * phase + term]).sum();

        let mut first = [[0.0; FIRST_UNITS]; 2];
        let mut second: [f32; SECOND_UNITS] =
            *array(&self.values[second_bias + phase * SECOND_UNITS..]);
        for side in 0..2 {
            let mut sum = [0.0; FIRST_UNITS];
            for &row in &rows[side] {
                add(&mut sum, 1.0, &self.rows[usize::from(row)]);
            }
            for row in self.pattern_rows(&patterns[side]) {
                add(&mut sum, 1.0, &row.0);
            }
            let mut squares = [0.0; FIRST_UNITS];
            for unit in 0..FIRST_UNITS {
                first[side][unit] = sum[unit].clamp(0.0, CLIP);
                squares[unit] = first[side][unit] * first[side][unit];
            }
            logit += dot(&squares, &self.rows[first_outputs / FIRST_UNITS + 2 * phase + side]);
            for (&square, weights) in squares.iter().zip(&self.transposed[side]) {
                add(&mut second, square, weights);
            }
        }
        for value in &mut second {
            *value = value.max(0.0);
        }
        logit += dot(&second, array(&self.values[second_outputs + phase * SECOND_UNITS..]));
        Activations { rows, first, second, material, phase, logit }
    }

    /// Adds to the dense `gradient`, and returns the gradient for the patterns of each view.
    #[inline(always)]
    fn backward(&self, activations: &Activations, slope: f32, gradient: &mut [f32]) -> [Row; 2] {
        let [_, _, first_outputs, second, second_bias, second_outputs, by_material] = self.starts;
        let phase = activations.phase;
        add(array_mut(&mut gradient[by_material + 3 * phase..]), slope, &activations.material);
        add(
            array_mut(&mut gradient[second_outputs + phase * SECOND_UNITS..]),
            slope,
            &activations.second,
        );
        let outputs: &[f32; SECOND_UNITS] =
            array(&self.values[second_outputs + phase * SECOND_UNITS..]);
        let (mut second_slopes, mut active, mut count) =
            ([0.0; SECOND_UNITS], [0; SECOND_UNITS], 0);
        for unit in 0..SECOND_UNITS {
            second_slopes[unit] =
                if activations.second[unit] > 0.0 { slope * outputs[unit] } else { 0.0 };
        }
        for unit in 0..SECOND_UNITS {
            active[count] = unit;
            count += usize::from(activations.second[unit] > 0.0);
        }
        add(array_mut(&mut gradient[second_bias + phase * SECOND_UNITS..]), 1.0, &second_slopes);

        let (gradient, mut for_patterns) =
            (gradient.as_chunks_mut::<FIRST_UNITS>().0, [Row::default(); 2]);
        for (side, for_patterns) in for_patterns.iter_mut().enumerate() {
            let (first, mut squares, mut back) =
                (&activations.first[side], [0.0; FIRST_UNITS], [0.0; FIRST_UNITS]);
            for unit in 0..FIRST_UNITS {
                squares[unit] = first[unit] * first[unit];
            }
            let output_row = first_outputs / FIRST_UNITS + 2 * phase + side;
            add(&mut gradient[output_row], slope, &squares);
            add(&mut back, slope, &self.rows[output_row]);
            for &unit in &active[..count] {
                let row = second / FIRST_UNITS + 2 * unit + side;
                add(&mut gradient[row], second_slopes[unit], &squares);
                add(&mut back, second_slopes[unit], &self.rows[row]);
            }
            for unit in 0..FIRST_UNITS {
                back[unit] *= if first[unit] < CLIP { 2.0 * first[unit] } else { 0.0 };
            }
            for &row in &activations.rows[side] {
                add(&mut gradient[usize::from(row)], 1.0, &back);
            }
            for_patterns.0 = back;
        }
        for_patterns
    }
}

/// The rows in each side's view: one for each piece, and the bias.
#[inline(always)]
fn piece_rows(board: Board, sample: &Sample, bias_row: usize) -> [ArrayVec<u16, 64>; 2] {
    let squares = board.square_count() as usize;
    let mut views = [ArrayVec::new(), ArrayVec::new()];
    for square in (sample.own | sample.enemy).squares() {
        let kind = piece_kind(sample.enemy.contains(square), sample.kings.contains(square));
        let index = board.index_of(square) as usize;
        views[0].push((kind * squares + index) as u16);
        views[1].push(((kind ^ 1) * squares + squares - 1 - index) as u16);
    }
    views[0].push(bias_row as u16);
    views[1].push(bias_row as u16);
    views
}

#[inline(always)]
fn patterns_of(board: Board, sample: &Sample) -> [[u16; MAX_REGIONS]; 2] {
    let (own, enemy) = (sample.own & !sample.kings, sample.enemy & !sample.kings);
    let mut views = [[0; MAX_REGIONS]; 2];
    patterns::for_each(board, own, enemy, |region, pattern| views[0][region] = pattern as u16);
    let (own, enemy) = (board.turned_set(enemy), board.turned_set(own));
    patterns::for_each(board, own, enemy, |region, pattern| views[1][region] = pattern as u16);
    views
}

#[inline(always)]
fn array<const N: usize>(values: &[f32]) -> &[f32; N] {
    values.first_chunk().expect("the layout has room")
}

#[inline(always)]
fn array_mut<const N: usize>(values: &mut [f32]) -> &mut [f32; N] {
    values.first_chunk_mut().expect("the layout has room")
}

#[inline(always)]
pub(super) fn add<const N: usize>(sum: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for unit in 0..N {
        sum[unit] += factor * row[unit];
    }
}

/// A dot product that sums in eight lanes. The compiler could not vectorise a single sum, because
/// it may not reorder floating-point additions.
#[inline(always)]
pub(super) fn dot<const N: usize>(values: &[f32; N], weights: &[f32; N]) -> f32 {
    const LANES: usize = 8;
    let mut sums = [0.0; LANES];
    for (values, weights) in
        values.as_chunks::<LANES>().0.iter().zip(weights.as_chunks::<LANES>().0)
    {
        for lane in 0..LANES {
            sums[lane] += values[lane] * weights[lane];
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
    use crate::eval::nnue::{Nnue, SCORE_PER_LOGIT};
    use crate::testing::{played_game, seeded};
    use crate::train::sample::sample;
    use crate::work::random_stream;

    proptest! {
        #![proptest_config(seeded(50))]

        #[test]
        fn the_trainer_and_the_engine_compute_the_same_net(game in played_game()) {
            let net = Nnue::built_in(game.variant().base());
            let model = Model::dequantise(net.weights());
            prop_assert!(model.quantise() == *net.weights());
            let score = Evaluation::Nnue(Arc::clone(&net)).of(&game, Cpu::fastest());
            let samples = [sample(&game, sigmoid(score.0 as f32 / SCORE_PER_LOGIT as f32))];
            prop_assert!(model.error(&samples, &mut Gradient::zeros(&model)).sqrt() < 0.005);
        }

        #[test]
        fn the_gradient_is_the_slope_of_the_error(game in played_game(), seed: u64) {
            let mut model = Model::initial(game.variant(), &mut random_stream(seed, 0));
            let (samples, mut gradient) = ([sample(&game, 0.3)], Gradient::zeros(&model));
            model.error(&samples, &mut gradient);
            let mut walk = |step: f32| {
                for (row, pattern_gradients) in model.dense.iter_mut().zip(&gradient.dense) {
                    add(&mut row.0, step, &pattern_gradients.0);
                }
                for (patterns, pattern_gradients) in gradient.patterns.iter().zip(&gradient.pattern_gradients) {
                    for (rows, &pattern) in model.patterns.chunks_mut(PATTERNS).zip(patterns) {
                        add(&mut rows[usize::from(pattern)].0, step, &pattern_gradients.0);
                    }
                }
                model.error(&samples, &mut Gradient::zeros(&model)) as f32
            };
            let [own, other] = [0, 1].map(|side| &gradient.pattern_gradients[side].0);
            let mut squared_length: f32 = gradient.dense.iter().map(|row| dot(&row.0, &row.0)).sum();
            for region in 0..patterns::regions(game.variant().board()) {
                let is_shared = gradient.patterns[0][region] == gradient.patterns[1][region];
                squared_length += dot(own, own) + dot(other, other) + 2.0 * f32::from(is_shared) * dot(own, other);
            }
            prop_assume!(squared_length > 1e-4);
            let step = 0.0005 / squared_length.sqrt();
            let slope = (walk(step) - walk(-2.0 * step)) / (2.0 * step);
            prop_assert!((slope / squared_length - 1.0).abs() < 0.03, "{} against {}", slope, squared_length);
        }
    }
}
