//! Fitting a net to samples with AdamW. The result does not depend on the number of threads.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::model::Shape;
use super::samples::{Sample, Samples};
use crate::error::{Result, refuse};
use crate::eval::net::Weights;
use crate::rules::Variant;
use crate::store;
use crate::work::random_stream;

/// A batch is cut into this many slices, whose gradients are added in a fixed order.
const SLICES: usize = 8;
const WEIGHT_DECAY: f32 = 0.01;
const MOMENTUM_DECAY: f32 = 0.9;
const VARIANCE_DECAY: f32 = 0.999;

pub(crate) struct Plan<'a> {
    pub(crate) variant: Variant,
    pub(crate) width: usize,
    /// A net of that width to start from, in place of random weights.
    pub(crate) start: Option<Weights>,
    pub(crate) epochs: u32,
    pub(crate) batch: usize,
    /// The learning rate at the start. It falls to zero along a cosine.
    pub(crate) rate: f32,
    pub(crate) seed: u64,
    pub(crate) out: &'a Path,
}

/// Mean squared errors after an epoch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Epoch {
    pub(crate) number: u32,
    pub(crate) training_error: f64,
    /// `None` if there were too few games to keep any out.
    pub(crate) held_out_error: Option<f64>,
}

impl Plan<'_> {
    /// Trains and writes the net. `advance` counts samples, and `report` hears of each epoch.
    pub(crate) fn run(
        &self,
        samples: &Samples,
        advance: &dyn Fn(u64),
        report: &mut dyn FnMut(Epoch),
    ) -> Result<()> {
        let Ok(count) = u32::try_from(samples.len()) else {
            refuse!("{} positions are too many; the most is {}", samples.len(), u32::MAX);
        };
        let shape = Shape { variant: self.variant, width: self.width };
        let (path, recipe) = (self.checkpoint_path(), self.recipe(samples));
        let mut state = match (path.exists(), &self.start) {
            (true, _) => Checkpoint::load(&path, shape, &recipe)?,
            (_, Some(start)) => Checkpoint::start(Shape::dequantise(start)),
            _ => Checkpoint::start(shape.initial(&mut random_stream(self.seed, u64::MAX))),
        };
        // Finds out now, and not after an epoch, if the folder cannot be written.
        state.save(&path, shape, &recipe)?;
        advance(u64::from(state.epochs_done) * u64::from(count));

        while state.epochs_done < self.epochs {
            let mut order: Vec<u32> = (0..count).collect();
            order.shuffle(&mut random_stream(self.seed, state.epochs_done.into()));
            let error = self.epoch(&mut state, shape, &samples.training, &order, advance);
            state.epochs_done += 1;
            state.save(&path, shape, &recipe)?;
            let held_out = &samples.held_out;
            report(Epoch {
                number: state.epochs_done,
                training_error: error / f64::from(count),
                held_out_error: (!held_out.is_empty())
                    .then(|| shape.error(&state.values, held_out, None) / held_out.len() as f64),
            });
        }
        store::save(self.out, &shape.quantise(&state.values).to_bytes())?;
        if let Err(error) = std::fs::remove_file(&path) {
            log::warn!("cannot remove {}: {error}", path.display());
        }
        Ok(())
    }

    fn checkpoint_path(&self) -> PathBuf {
        let mut path = self.out.as_os_str().to_owned();
        path.push(".checkpoint");
        path.into()
    }

    fn recipe(&self, samples: &Samples) -> String {
        let mut targets = crc32fast::Hasher::new();
        samples.training.iter().for_each(|sample| targets.update(&sample.target.to_le_bytes()));
        let Self { width, epochs, batch, rate, seed, .. } = self;
        format!(
            "width={width} epochs={epochs} batch={batch} rate={rate} seed={seed} from={:08x} data={:08x}",
            self.start.as_ref().map_or(0, Weights::fingerprint),
            targets.finalize()
        )
    }

    /// One pass over the samples in `order`. Returns the summed error.
    fn epoch(
        &self,
        state: &mut Checkpoint,
        shape: Shape,
        samples: &[Sample],
        order: &[u32],
        advance: &dyn Fn(u64),
    ) -> f64 {
        let steps_per_epoch = order.len().div_ceil(self.batch);
        let mut gradients: [Aligned; SLICES] = std::array::from_fn(|_| Aligned::zeros(shape.len()));
        let mut values = Aligned::zeros(shape.len());
        let mut error = 0.0;
        for (batch, step) in
            order.chunks(self.batch).zip(state.epochs_done as usize * steps_per_epoch..)
        {
            values.as_mut().copy_from_slice(&state.values);
            let slices = batch.par_chunks(batch.len().div_ceil(SLICES)).zip(&mut gradients);
            let errors = slices.map(|(slice, gradient)| {
                let chosen: Vec<_> = slice.iter().map(|&index| samples[index as usize]).collect();
                shape.error(values.as_ref(), &chosen, Some(gradient.as_mut()))
            });
            error += errors.collect::<Vec<_>>().iter().sum::<f64>();

            let (total, others) = gradients.split_first_mut().expect("there are slices");
            for other in others {
                for (sum, part) in total.as_mut().iter_mut().zip(other.as_mut()) {
                    *sum += std::mem::take(part);
                }
            }
            let progress = step as f32 / (steps_per_epoch as f32 * self.epochs as f32);
            let rate = self.rate * (1.0 + (progress * std::f32::consts::PI).cos()) / 2.0;
            adam_step(state, shape, total.as_mut(), rate, step);
            advance(batch.len() as u64);
        }
        error
    }
}

/// Applies `gradient` and leaves it zero.
fn adam_step(state: &mut Checkpoint, shape: Shape, gradient: &mut [f32], rate: f32, step: usize) {
    /// Also keeps the running means of unused weights from becoming denormal, which is slow.
    const TINY: f32 = 1e-12;
    let warmed = |decay: f32| 1.0 - decay.powf(step as f32 + 1.0);
    let pace = rate * warmed(VARIANCE_DECAY).sqrt() / warmed(MOMENTUM_DECAY);
    let moments = state.momentum.iter_mut().zip(&mut state.variance);
    for ((value, slope), (momentum, variance)) in state.values.iter_mut().zip(gradient).zip(moments)
    {
        let slope = std::mem::take(slope) + TINY;
        *momentum = MOMENTUM_DECAY * *momentum + (1.0 - MOMENTUM_DECAY) * slope;
        *variance = VARIANCE_DECAY * *variance + (1.0 - VARIANCE_DECAY) * slope * slope;
        *value -= pace * *momentum / (variance.sqrt() + 1e-5);
    }
    let (limited, limit) = shape.limited();
    for value in &mut state.values[..limited] {
        *value = (*value * (1.0 - rate * WEIGHT_DECAY)).clamp(-limit, limit);
    }
}

/// Numbers that start on a cache line, so that no vector access straddles two.
struct Aligned {
    padded: Vec<f32>,
    used: std::ops::Range<usize>,
}

impl Aligned {
    fn zeros(count: usize) -> Self {
        const LINE: usize = 64 / size_of::<f32>();
        let padded = vec![0.0_f32; count + LINE];
        let start = padded.as_ptr().align_offset(64).min(LINE);
        Self { padded, used: start..start + count }
    }

    fn as_ref(&self) -> &[f32] {
        &self.padded[self.used.clone()]
    }

    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.padded[self.used.clone()]
    }
}
