//! The net in floating point, as the trainer holds it, and its conversion to and from quantised
//! weights.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rand::RngExt;

use crate::eval::Score;
use crate::eval::nnue::{
    FIRST_UNITS, ONE, PARTS, PATTERN_ONE, Part, SCORE_PER_LOGIT, SECOND_UNITS, Weights,
    part_lengths, pattern_rows,
};
use crate::rules::Variant;
use crate::work::Random;

/// A row of weights. It is aligned to a cache line, so that no vector access straddles two lines.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Row(pub(super) [f32; FIRST_UNITS]);

pub(super) fn flat(rows: &[Row]) -> &[f32] {
    bytemuck::cast_slice(rows)
}

pub(super) fn flat_mut(rows: &mut [Row]) -> &mut [f32] {
    bytemuck::cast_slice_mut(rows)
}

pub(super) struct Model {
    pub(super) variant: Variant,
    /// The weights of each [`Part`], one after another.
    pub(super) dense: Vec<Row>,
    /// The patterns' rows, indexed by region and then by pattern.
    pub(super) patterns: Vec<Row>,
}

impl Model {
    pub(super) fn zeros(variant: Variant) -> Self {
        let count: usize = part_lengths(variant).iter().sum();
        Self {
            variant,
            dense: vec![Row::default(); count.div_ceil(FIRST_UNITS)],
            patterns: vec![Row::default(); pattern_rows(variant)],
        }
    }

    /// Where each part lies in `dense`.
    pub(super) fn parts(&self) -> [Range<usize>; PARTS] {
        let mut end = 0;
        part_lengths(self.variant).map(|length| {
            end += length;
            end - length..end
        })
    }

    /// A model that counts material, with small random weights on top.
    pub(super) fn initial(variant: Variant, random: &mut Random) -> Self {
        let mut model = Self::zeros(variant);
        let mut noise = |count, size: f32| -> Vec<f32> {
            (0..count).map(|_| random.random_range(-size..size)).collect()
        };
        let (parts, man) = (model.parts(), Score::MAN as f32 / SCORE_PER_LOGIT as f32);
        let length = |part: Part| parts[part as usize].len();
        let repeated = [
            noise(length(Part::Pieces), 0.1),
            vec![0.25],
            noise(length(Part::FirstOutputs), 0.05),
            noise(length(Part::Second), 1.5 / (FIRST_UNITS as f32).sqrt()),
            vec![0.1],
            noise(SECOND_UNITS, 0.3),
            vec![0.0, man, 2.0 * man],
        ];
        for (part, values) in parts.into_iter().zip(repeated) {
            let weights = flat_mut(&mut model.dense)[part].iter_mut();
            weights.zip(values.iter().cycle()).for_each(|(weight, value)| *weight = *value);
        }
        model
    }

    pub(super) fn quantise(&self) -> Weights {
        let round = |value: &f32| (value * ONE as f32).round() as i16;
        let parts = self.parts().map(|part| flat(&self.dense)[part].iter().map(round).collect());
        let rounded = |row: &Row| row.0.map(|value| (value * PATTERN_ONE as f32).round() as i8);
        // Rare patterns have weights near zero and would make up most of the file, so they are
        // dropped.
        let matters = |(_, row): &(u32, [i8; _])| row.iter().any(|value| value.unsigned_abs() > 1);
        let patterns = (0..).zip(self.patterns.iter().map(rounded)).filter(matters).collect();
        Weights { variant: self.variant, parts, patterns }
    }

    pub(super) fn dequantise(weights: &Weights) -> Self {
        let mut model = Self::zeros(weights.variant);
        for (value, &weight) in
            flat_mut(&mut model.dense).iter_mut().zip(weights.parts.iter().flatten())
        {
            *value = f32::from(weight) / ONE as f32;
        }
        for (index, row) in &weights.patterns {
            model.patterns[*index as usize].0 =
                row.map(|value| f32::from(value) / PATTERN_ONE as f32);
        }
        model
    }
}
