//! Updates a [`Model`] from its gradient, with AdamW for the dense weights and a sparse RMSprop for
//! the patterns.

use rayon::prelude::*;

use super::gradient::{Gradient, add, dot};
use super::model::{Model, Row, flat, flat_mut};
use crate::cpu::{Cpu, Isa, with_isa};
use crate::eval::nnue::patterns::PATTERNS;
use crate::eval::nnue::{FIRST_UNITS, PATTERN_ONE, Part};

const WEIGHT_DECAY: f32 = 0.05;
const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;
/// The weights are clamped to this, which keeps the second layer's quantised sums within 32 bits.
const WEIGHT_LIMIT: f32 = 4.0;

/// The patterns' learning rate, as a share of that of the dense weights.
const PATTERN_RATE: f32 = 0.4;
const PATTERN_DECAY: f32 = 0.15;
const PATTERN_VARIANCE_DECAY: f32 = 0.99;
/// RMSprop's epsilon. It is large, so that small gradients are not scaled up and a rare pattern
/// stays near zero.
const PATTERN_DAMPING: f32 = 0.1;
const PATTERN_LIMIT: f32 = i8::MAX as f32 / PATTERN_ONE as f32;

pub(super) struct Optimiser {
    /// The running means of the gradient and of its square, for each dense weight.
    pub(super) momentum: Vec<f32>,
    pub(super) variance: Vec<f32>,
    /// The running mean of the squared gradient, with one value for each pattern's whole row.
    pub(super) pattern_variance: Vec<f32>,
}

impl Optimiser {
    pub(super) fn new(model: &Model) -> Self {
        let zeros = vec![0.0; flat(&model.dense).len()];
        let pattern_variance = vec![0.0; model.patterns.len()];
        Self { momentum: zeros.clone(), variance: zeros, pattern_variance }
    }

    /// Takes one step along the sum of the gradients in `slices`, which are added in order. `step`
    /// counts from 0.
    pub(super) fn apply(&mut self, model: &mut Model, slices: &[Gradient], rate: f32, step: usize) {
        let regions = model.patterns.par_chunks_mut(PATTERNS);
        regions.zip(self.pattern_variance.par_chunks_mut(PATTERNS)).enumerate().for_each(
            |(region, (rows, variances))| {
                with_isa!(Cpu::fastest(), |isa| isa.run(
                    #[inline(always)]
                    || step_region(region, rows, variances, slices, PATTERN_RATE * rate)
                ))
            },
        );
        let mut total = slices[0].dense.clone();
        for slice in &slices[1..] {
            total.iter_mut().zip(&slice.dense).for_each(|(sum, row)| add(&mut sum.0, 1.0, &row.0));
        }
        self.step_dense(model, flat(&total), rate, step);
    }

    fn step_dense(&mut self, model: &mut Model, gradient: &[f32], rate: f32, step: usize) {
        /// Added to each gradient, so that the running means of unused weights do not become
        /// denormal numbers, which are slow.
        const TINY: f32 = 1e-12;
        let bias_correction = |decay: f32| 1.0 - decay.powf(step as f32 + 1.0);
        let step_size =
            rate * bias_correction(VARIANCE_DECAY).sqrt() / bias_correction(MOMENTUM_DECAY);
        let material = model.parts()[Part::Material as usize].start;
        let (values, moments) =
            (flat_mut(&mut model.dense), self.momentum.iter_mut().zip(&mut self.variance));
        for ((value, slope), (momentum, variance)) in values.iter_mut().zip(gradient).zip(moments) {
            let slope = slope + TINY;
            *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope;
            *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope;
            *value -= step_size * *momentum / (variance.sqrt() + 1e-5);
        }
        for value in &mut values[..material] {
            *value = (*value * (1.0 - rate * WEIGHT_DECAY)).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
        }
    }
}

/// Updates one region's patterns. Only the rows of those that occur in the batch change.
#[inline(always)]
fn step_region(
    region: usize,
    rows: &mut [Row],
    variances: &mut [f32],
    slices: &[Gradient],
    rate: f32,
) {
    const UNSEEN: u16 = u16::MAX;
    let (mut indices, mut seen, mut sums) =
        ([UNSEEN; PATTERNS], Vec::new(), Vec::with_capacity(2048));
    for slice in slices {
        for (patterns, slopes) in slice.patterns.iter().zip(&slice.pattern_gradients) {
            let pattern = usize::from(patterns[region]);
            if indices[pattern] == UNSEEN {
                indices[pattern] = seen.len() as u16;
                seen.push(pattern);
                sums.push(Row::default());
            }
            add(&mut sums[usize::from(indices[pattern])].0, 1.0, &slopes.0);
        }
    }
    for (pattern, Row(slopes)) in seen.into_iter().zip(&sums) {
        let (square, variance) =
            (dot(slopes, slopes) / FIRST_UNITS as f32, &mut variances[pattern]);
        *variance = PATTERN_VARIANCE_DECAY * *variance + (1.0 - PATTERN_VARIANCE_DECAY) * square;
        let step_size = rate / (variance.sqrt() + PATTERN_DAMPING);
        for (value, slope) in rows[pattern].0.iter_mut().zip(slopes) {
            let moved = *value * (1.0 - rate * PATTERN_DECAY) - step_size * slope;
            *value = moved.clamp(-PATTERN_LIMIT, PATTERN_LIMIT);
        }
    }
}
