//! The training loop, which fits a net to samples. The result does not depend on the number of
//! threads.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::branches::Branches;
use super::checkpoint::Checkpoint;
use super::games::GamesFile;
use super::gradient::Gradient;
use super::model::Model;
use super::samples::{Samples, Sampling};
use crate::error::{Result, refuse};
use crate::eval::Net;
use crate::rules::Variant;
use crate::store;
use crate::work::random_stream;

/// A batch is cut into this many slices. Their gradients are computed in parallel and added in a
/// fixed order, so the rounding is the same on any number of threads.
const SLICES: usize = 8;
/// The learning rate rises over this many steps, while the optimiser's estimate of the gradient's
/// variance is still poor.
const WARM_UP_STEPS: f32 = 50.0;

/// The settings for fitting a net. `docs/training.md` explains them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Trainer {
    /// The variant that the games must be of. The house rules are taken from the first file.
    pub variant: Option<Variant>,
    /// A net to start from, in place of random weights.
    pub start: Option<Net>,
    /// The number of passes over the positions.
    pub epochs: u32,
    /// The number of positions in each step.
    pub batch: usize,
    /// The initial learning rate. It falls linearly to zero.
    pub rate: f32,
    /// The lambda of TD(lambda): from 0 to learn each position's own score, to 1 to learn the result.
    pub hindsight: f32,
    /// How many positions off each game to add, labelled by searches with the net `start`.
    pub branches: u32,
    /// The seed for the initial weights, the branches and the order of the positions.
    pub seed: u64,
    /// The approximate memory limit for the positions. If they need more, they are read and
    /// shuffled one part at a time.
    pub memory_bytes: u64,
}

impl Default for Trainer {
    fn default() -> Self {
        Self {
            variant: None,
            start: None,
            epochs: 4,
            batch: 4096,
            rate: 0.01,
            hindsight: 0.85,
            branches: 0,
            seed: 0,
            memory_bytes: 2 << 30,
        }
    }
}

/// Mean squared errors after an epoch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Epoch {
    /// The epoch's number, counted from 1.
    pub number: u32,
    /// The error on the training positions.
    pub training_error: f64,
    /// The error on the held-out positions, or `None` if there were too few games to hold any out.
    pub held_out_error: Option<f64>,
}

impl Trainer {
    fn check(&self, variant: Variant) -> Result<()> {
        if !(self.rate > 0.0 && self.rate <= 1.0) {
            refuse!(Value, "the rate must be above 0 and at most 1");
        }
        if !(0.0..=1.0).contains(&self.hindsight) || self.batch == 0 {
            refuse!(Value, "hindsight must be from 0 to 1, and a batch cannot be empty");
        }
        match self.start.as_ref().map(Net::variant) {
            None if self.branches > 0 => {
                refuse!(Value, "branches need a net to start from, whose searches label them")
            }
            Some(own) if own.board() != variant.board() => {
                refuse!(Mismatch, "the start is a net for {own}, not {variant}")
            }
            _ => Ok(()),
        }
    }

    /// Reads files of self-play games. It calls `advance` with 1 after each file.
    pub fn read(&self, files: &[PathBuf], advance: &(dyn Fn(u64) + Sync)) -> Result<Samples> {
        let Some(first) = files.first() else { refuse!(Value, "there are no games to learn from") };
        let played = GamesFile::load(first)?.variant;
        let variant = self.variant.filter(|named| named.kind != played.kind).unwrap_or(played);
        self.check(variant)?;
        let teacher = self.start.clone().filter(|_| self.branches > 0);
        let branches =
            teacher.map(|teacher| Branches { teacher, per_game: self.branches, seed: self.seed });
        let sampling = Sampling { hindsight: self.hindsight, branches };
        Samples::read(files, variant, &sampling, self.memory_bytes, advance)
    }

    /// Trains a net and writes it to `out`. It calls `advance` with the number of samples in each
    /// step, and `report` after each epoch.
    pub fn fit(
        &self,
        samples: &Samples,
        out: &Path,
        advance: &dyn Fn(u64),
        report: &mut dyn FnMut(Epoch),
    ) -> Result<()> {
        let (variant, positions) = (samples.variant, samples.positions());
        self.check(variant)?;
        let model = match &self.start {
            Some(start) => Model { variant, ..Model::dequantise(start.nnue.weights()) },
            None => Model::initial(variant, &mut random_stream(self.seed, u64::MAX)),
        };
        let mut path = out.as_os_str().to_owned();
        path.push(".checkpoint");
        let (path, recipe) = (PathBuf::from(path), self.recipe(samples));
        let mut state = Checkpoint::start(model);
        if path.exists() {
            state.restore(&path, &recipe)?;
        }
        // Saving now finds an unwritable folder at once, and not after the first epoch.
        state.save(&path, &recipe)?;
        advance(u64::from(state.epochs_done) * positions as u64);

        while state.epochs_done < self.epochs {
            let error = self.epoch(&mut state, samples, advance)?;
            state.epochs_done += 1;
            state.save(&path, &recipe)?;
            let (held_out, model) = (&samples.held_out, &state.model);
            let error_on = |part| model.error(part, &mut Gradient::zeros(model));
            let errors: Vec<_> = held_out.par_chunks(self.batch).map(error_on).collect();
            report(Epoch {
                number: state.epochs_done,
                training_error: error / positions as f64,
                held_out_error: (!held_out.is_empty())
                    .then(|| errors.iter().sum::<f64>() / held_out.len() as f64),
            });
        }
        store::save(out, &state.model.quantise().to_bytes())?;
        if let Err(error) = std::fs::remove_file(&path) {
            log::warn!("cannot remove {}: {error}", path.display());
        }
        Ok(())
    }

    fn recipe(&self, samples: &Samples) -> String {
        let Self { epochs, batch, rate, seed, .. } = self;
        format!(
            "epochs={epochs} batch={batch} rate={rate} seed={seed} from={:08x} data={:08x}",
            self.start.as_ref().map_or(0, |net| net.nnue.weights().fingerprint()),
            samples.checksum
        )
    }

    /// One pass over the samples. Returns the summed error.
    fn epoch(
        &self,
        state: &mut Checkpoint,
        samples: &Samples,
        advance: &dyn Fn(u64),
    ) -> Result<f64> {
        let steps_per_epoch = samples.positions().div_ceil(self.batch);
        let mut gradients: [Gradient; SLICES] =
            std::array::from_fn(|_| Gradient::zeros(&state.model));
        let (mut error, mut step) = (0.0, state.epochs_done as usize * steps_per_epoch);
        samples.shuffled(
            &mut random_stream(self.seed, state.epochs_done.into()),
            |part, order| {
                for batch in order.chunks(self.batch) {
                    let slices = batch.par_chunks(batch.len().div_ceil(SLICES)).zip(&mut gradients);
                    let errors = slices.map(|(slice, gradient)| {
                        let chosen: Vec<_> =
                            slice.iter().map(|&index| part[index as usize]).collect();
                        state.model.error(&chosen, gradient)
                    });
                    let errors: Vec<_> = errors.collect();
                    error += errors.iter().sum::<f64>();

                    let rate = self.rate_at(step, steps_per_epoch);
                    state.optimiser.apply(&mut state.model, &gradients[..errors.len()], rate, step);
                    step += 1;
                    advance(batch.len() as u64);
                }
            },
        )?;
        Ok(error)
    }

    fn rate_at(&self, step: usize, steps_per_epoch: usize) -> f32 {
        // The last batch of each part is short, so there can be a few more steps than planned.
        let progress = (step as f32 / (steps_per_epoch as f32 * self.epochs as f32)).min(1.0);
        self.rate * (1.0 - progress) * ((step + 1) as f32 / WARM_UP_STEPS).min(1.0)
    }
}
