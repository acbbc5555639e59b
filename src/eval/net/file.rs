//! A net as it is stored. `docs/training.md` describes the format.

use std::path::Path;

use super::{PHASES, PIECE_KINDS, WIDTHS};
use crate::error::{Result, refuse};
use crate::rules::Variant;
use crate::store::Format;

const FORMAT: Format =
    Format { name: "net", magic: *b"DAMENET\0", version: 1, most_bytes: 16 << 20 };

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Weights {
    pub(crate) variant: Variant,
    /// The hidden values in each side's view.
    pub(crate) width: usize,
    /// A row of `width` for each piece kind and, within that, each square in reading order.
    pub(crate) inputs: Vec<i16>,
    pub(crate) hidden_bias: Vec<i16>,
    /// For each phase, a row of `width` for the side to move and one for the other side.
    pub(crate) outputs: Vec<i16>,
    /// For each phase, in score units: a constant, the value of a man and that of a king.
    pub(crate) linear: Vec<i16>,
}

impl Weights {
    /// The lengths of `inputs`, `hidden_bias`, `outputs` and `linear`.
    pub(crate) fn lengths(variant: Variant, width: usize) -> [usize; 4] {
        let squares = variant.board().square_count() as usize;
        [PIECE_KINDS * squares * width, width, PHASES * 2 * width, PHASES * 3]
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        FORMAT.load(path, Self::from_bytes)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (variant, mut reader) = FORMAT.open(bytes)?;
        let width = usize::from(u16::from_le_bytes(reader.array()?));
        let phases = usize::from(u16::from_le_bytes(reader.array()?));
        if !WIDTHS.contains(&width) || phases != PHASES {
            refuse!("a net of width {width} with {phases} phases needs a newer damengine");
        }
        let [inputs, hidden_bias, outputs, linear] =
            Self::lengths(variant, width).map(|count| reader.numbers(count, i16::from_le_bytes));
        let (inputs, hidden_bias, outputs, linear) = (inputs?, hidden_bias?, outputs?, linear?);
        reader.finish()?;
        Ok(Self { variant, width, inputs, hidden_bias, outputs, linear })
    }

    /// Tells nets apart: the checksum of their files.
    pub(crate) fn fingerprint(&self) -> u32 {
        u32::from_le_bytes(*self.to_bytes().last_chunk().expect("a file ends with its checksum"))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        FORMAT.seal(self.variant, |bytes| {
            bytes.extend([self.width as u16, PHASES as u16].into_iter().flat_map(u16::to_le_bytes));
            let parts = [&self.inputs, &self.hidden_bias, &self.outputs, &self.linear];
            bytes.extend(parts.into_iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        })
    }
}
