//! The state of a training run between two epochs, from which it resumes after a kill.

use std::path::Path;

use super::model::Shape;
use crate::error::{Result, refuse};
use crate::store::{self, Format};

const FORMAT: Format =
    Format { name: "checkpoint", magic: *b"DAMECKPT", version: 1, most_bytes: 256 << 20 };

pub(super) struct Checkpoint {
    pub(super) epochs_done: u32,
    pub(super) values: Vec<f32>,
    /// Adam's running means of the gradient and of its square.
    pub(super) momentum: Vec<f32>,
    pub(super) variance: Vec<f32>,
}

impl Checkpoint {
    pub(super) fn start(values: Vec<f32>) -> Self {
        let zeros = vec![0.0; values.len()];
        Self { epochs_done: 0, values, momentum: zeros.clone(), variance: zeros }
    }

    /// `recipe` describes the run, which has to be the one that wrote the file.
    pub(super) fn load(path: &Path, shape: Shape, recipe: &str) -> Result<Self> {
        FORMAT.load(path, |bytes| {
            let (variant, mut reader) = FORMAT.open(bytes)?;
            let written = reader.text()?;
            if variant != shape.variant || written != recipe {
                refuse!(
                    "it belongs to another run ({written}); repeat that run, or delete the file"
                );
            }
            let epochs_done = u32::from_le_bytes(reader.array()?);
            let mut numbers = || reader.numbers(shape.len(), f32::from_le_bytes);
            let (values, momentum, variance) = (numbers()?, numbers()?, numbers()?);
            reader.finish()?;
            Ok(Self { epochs_done, values, momentum, variance })
        })
    }

    pub(super) fn save(&self, path: &Path, shape: Shape, recipe: &str) -> Result<()> {
        let bytes = FORMAT.seal(shape.variant, |bytes| {
            store::put_text(bytes, recipe);
            bytes.extend(self.epochs_done.to_le_bytes());
            let numbers = [&self.values, &self.momentum, &self.variance].into_iter().flatten();
            bytes.extend(numbers.flat_map(|number| number.to_le_bytes()));
        });
        store::save(path, &bytes)
    }
}
