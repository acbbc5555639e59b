//! Saves the state of a training run after each epoch, so that an interrupted run can resume.

use std::path::Path;

use super::model::{Model, flat_mut};
use super::optimiser::Optimiser;
use crate::error::{Result, refuse};
use crate::store::{self, Format};

const FORMAT: Format =
    Format { name: "checkpoint", magic: *b"DAMECKPT", version: 1, max_bytes: 256 << 20 };

pub(super) struct Checkpoint {
    pub(super) epochs_done: u32,
    pub(super) model: Model,
    pub(super) optimiser: Optimiser,
}

impl Checkpoint {
    pub(super) fn start(model: Model) -> Self {
        Self { epochs_done: 0, optimiser: Optimiser::new(&model), model }
    }

    /// Loads the state from `path`. It fails unless `recipe`, which describes this run's settings,
    /// is the one in the file.
    pub(super) fn restore(&mut self, path: &Path, recipe: &str) -> Result<()> {
        FORMAT.load(path, |bytes| {
            let (variant, mut reader) = FORMAT.open(bytes)?;
            if reader.version != 1 {
                return Err(FORMAT.too_new(reader.version));
            }
            let written = reader.text()?;
            if variant != self.model.variant || written != recipe {
                refuse!(
                    Mismatch,
                    "it belongs to another run ({written}); repeat that run, or delete the file"
                );
            }
            self.epochs_done = u32::from_le_bytes(reader.array()?);
            for list in self.lists() {
                list.copy_from_slice(&reader.numbers(list.len(), f32::from_le_bytes)?);
            }
            reader.finish()
        })
    }

    pub(super) fn save(&mut self, path: &Path, recipe: &str) -> Result<()> {
        let bytes = FORMAT.seal(self.model.variant, |bytes| {
            store::put_text(bytes, recipe);
            bytes.extend(self.epochs_done.to_le_bytes());
            for list in self.lists() {
                bytes.extend(list.iter().flat_map(|number| number.to_le_bytes()));
            }
        });
        store::save(path, &bytes)
    }

    fn lists(&mut self) -> [&mut [f32]; 5] {
        let Optimiser { momentum, variance, pattern_variance } = &mut self.optimiser;
        let Model { dense, patterns, .. } = &mut self.model;
        [flat_mut(dense), flat_mut(patterns), momentum, variance, pattern_variance]
    }
}
