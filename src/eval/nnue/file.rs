//! Reads and writes the file of a net. `docs/training.md` describes the format.

use super::patterns::{PATTERNS, regions};
use super::{FIRST_UNITS, PHASES, PIECE_KINDS, SECOND_UNITS};
use crate::error::{Result, refuse};
use crate::rules::Variant;
use crate::store::{ByteReader, Format};

pub(crate) const FORMAT: Format =
    Format { name: "net", magic: *b"DAMENET\0", version: 1, max_bytes: 16 << 20 };
/// The sizes in a file's header: the first layer, the phases, a pattern's row and the second layer.
const SHAPE: [u16; 4] =
    [FIRST_UNITS as u16, PHASES as u16, FIRST_UNITS as u16, SECOND_UNITS as u16];

/// The dense weights, which are all but the patterns', in the order of the file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Part {
    /// A row for each piece kind and, within that, each square in reading order.
    Pieces,
    FirstBias,
    /// The weights from the first layer to the output. Each phase has a row for the view of the
    /// side to move, and one for the other view.
    FirstOutputs,
    /// The weights from the first layer to the second. Each unit of the second has a row for each
    /// view.
    Second,
    /// The second layer's biases for each phase.
    SecondBias,
    /// The weights from the second layer to the output, for each phase.
    SecondOutputs,
    /// For each phase: a constant, the value of a man and that of a king.
    Material,
}
pub(crate) const PARTS: usize = Part::Material as usize + 1;

pub(crate) type PatternRow = [i8; FIRST_UNITS];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Weights {
    pub(crate) variant: Variant,
    pub(crate) parts: [Vec<i16>; PARTS],
    /// The patterns' rows that are not zero, in ascending order of their index, which is `region *
    /// PATTERNS + pattern`.
    pub(crate) patterns: Vec<(u32, PatternRow)>,
}

pub(crate) fn part_lengths(variant: Variant) -> [usize; PARTS] {
    let pieces = PIECE_KINDS * variant.board().square_count() as usize * FIRST_UNITS;
    let by_phase = PHASES * SECOND_UNITS;
    [
        pieces,
        FIRST_UNITS,
        PHASES * 2 * FIRST_UNITS,
        SECOND_UNITS * 2 * FIRST_UNITS,
        by_phase,
        by_phase,
        PHASES * 3,
    ]
}

pub(crate) fn pattern_rows(variant: Variant) -> usize {
    regions(variant.board()) * PATTERNS
}

impl Weights {
    #[inline(always)]
    pub(crate) fn part(&self, part: Part) -> &[i16] {
        &self.parts[part as usize]
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (variant, reader) = FORMAT.open(bytes)?;
        match reader.version {
            1 => Self::read_version_1(variant, reader),
            version => Err(FORMAT.too_new(version)),
        }
    }

    fn read_version_1(variant: Variant, mut reader: ByteReader) -> Result<Self> {
        let header = reader.numbers(4, u16::from_le_bytes)?;
        if header != SHAPE {
            refuse!(Format, "a net of the shape {header:?} needs a newer damengine");
        }
        let mut parts = [const { Vec::new() }; PARTS];
        for (part, length) in parts.iter_mut().zip(part_lengths(variant)) {
            *part = reader.numbers(length, i16::from_le_bytes)?;
        }
        let patterns = read_patterns(&mut reader, pattern_rows(variant))?;
        reader.finish()?;
        Ok(Self { variant, parts, patterns })
    }

    /// Identifies a net by the checksum of its file.
    pub(crate) fn fingerprint(&self) -> u32 {
        u32::from_le_bytes(*self.to_bytes().last_chunk().expect("a file ends with its checksum"))
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut is_stored = vec![0_u8; pattern_rows(self.variant).div_ceil(8)];
        for &(index, _) in &self.patterns {
            is_stored[index as usize / 8] |= 1 << (index % 8);
        }
        FORMAT.seal(self.variant, |bytes| {
            bytes.extend(SHAPE.into_iter().flat_map(u16::to_le_bytes));
            bytes.extend(self.parts.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
            bytes.extend(is_stored);
            bytes.extend(self.patterns.iter().flat_map(|(_, row)| row.map(i8::cast_unsigned)));
        })
    }
}

fn read_patterns(reader: &mut ByteReader, rows: usize) -> Result<Vec<(u32, PatternRow)>> {
    let is_stored = reader.numbers(rows.div_ceil(8), u8::from_le_bytes)?;
    let indices = (0..rows).filter(|index| is_stored[index / 8] >> (index % 8) & 1 != 0);
    indices.map(|index| Ok((index as u32, reader.array()?.map(u8::cast_signed)))).collect()
}
