//! Fitting a net to samples. The result does not depend on the number of threads.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::checkpoint::Checkpoint;
use super::gradient::Gradient;
use super::model::Model;
use super::samples::{Sample, Samples};
use crate::error::{Result, refuse};
use crate::eval::nnue::Weights;
use crate::rules::Variant;
use crate::store;
use crate::work::random_stream;

/// A batch is cut into this many slices, whose gradients are added in a fixed order.
const SLICES: usize = 8;
/// The rate rises over this many steps, while the optimiser knows little of the gradient's size.
const WARM_UP_STEPS: f32 = 50.0;

pub(crate) struct Plan<'a> {
    pub(crate) variant: Variant,
    /// A net to start from, in place of random weights.
    pub(crate) start: Option<Weights>,
    pub(crate) epochs: u32,
    pub(crate) batch: usize,
    /// The learning rate at the start. It falls to zero along a line.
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
        let model = match &self.start {
            Some(start) => Model { variant: self.variant, ..Model::dequantise(start) },
            None => Model::initial(self.variant, &mut random_stream(self.seed, u64::MAX)),
        };
        let (path, recipe) = (self.checkpoint_path(), self.recipe(samples));
        let mut state = Checkpoint::start(model);
        if path.exists() {
            state.restore(&path, &recipe)?;
        }
        // Finds out now, and not after an epoch, if the folder cannot be written.
        state.save(&path, &recipe)?;
        advance(u64::from(state.epochs_done) * u64::from(count));

        while state.epochs_done < self.epochs {
            let mut order: Vec<u32> = (0..count).collect();
            order.shuffle(&mut random_stream(self.seed, state.epochs_done.into()));
            let error = self.epoch(&mut state, &samples.training, &order, advance);
            state.epochs_done += 1;
            state.save(&path, &recipe)?;
            let (held_out, model) = (&samples.held_out, &state.model);
            let error_on = |part| model.error(part, &mut Gradient::zeros(model));
            let errors: Vec<_> = held_out.par_chunks(self.batch).map(error_on).collect();
            report(Epoch {
                number: state.epochs_done,
                training_error: error / f64::from(count),
                held_out_error: (!held_out.is_empty())
                    .then(|| errors.iter().sum::<f64>() / held_out.len() as f64),
            });
        }
        store::save(self.out, &state.model.quantise().to_bytes())?;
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
        let Self { epochs, batch, rate, seed, .. } = self;
        format!(
            "epochs={epochs} batch={batch} rate={rate} seed={seed} from={:08x} data={:08x}",
            self.start.as_ref().map_or(0, Weights::fingerprint),
            targets.finalize()
        )
    }

    /// One pass over the samples in `order`. Returns the summed error.
    fn epoch(
        &self,
        state: &mut Checkpoint,
        samples: &[Sample],
        order: &[u32],
        advance: &dyn Fn(u64),
    ) -> f64 {
        let steps_per_epoch = order.len().div_ceil(self.batch);
        let mut gradients: [Gradient; SLICES] =
            std::array::from_fn(|_| Gradient::zeros(&state.model));
        let mut error = 0.0;
        for (batch, step) in
            order.chunks(self.batch).zip(state.epochs_done as usize * steps_per_epoch..)
        {
            let slices = batch.par_chunks(batch.len().div_ceil(SLICES)).zip(&mut gradients);
            let errors = slices.map(|(slice, gradient)| {
                let chosen: Vec<_> = slice.iter().map(|&index| samples[index as usize]).collect();
                state.model.error(&chosen, gradient)
            });
            let errors: Vec<_> = errors.collect();
            error += errors.iter().sum::<f64>();

            let progress = step as f32 / (steps_per_epoch as f32 * self.epochs as f32);
            let rate = self.rate * (1.0 - progress) * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
            state.optimiser.apply(&mut state.model, &gradients[..errors.len()], rate, step);
            advance(batch.len() as u64);
        }
        error
    }
}
