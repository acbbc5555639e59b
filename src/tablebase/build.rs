//! Building the tables of a game, one pair of slices after another.

use std::path::Path;

use rayon::prelude::*;

use super::file::{self, BLOCK, TableFile};
use super::index::SliceIndex;
use super::loaded::LoadedSlices;
use super::retrograde::{Retrograde, SliceSolution, solve};
use super::slice::Slice;
use crate::cpu::{Cpu, with_bit_isa};
use crate::error::{Error, Result};
use crate::rules::{Variant, with_rules};
use crate::store;

/// Builds the tables that a folder lacks, on the threads of rayon's pool.
///
/// ```
/// use damengine::Variant;
/// use damengine::tablebase::{Builder, MOST_PIECES, Verifier};
///
/// let folder = tempfile::tempdir()?;
/// let builder = Builder::new(folder.path(), Variant::ENGLISH, 2);
/// assert_eq!((builder.missing(), builder.kept, builder.inexact, builder.problems.len()), (4, 0, 0, 0));
/// assert!(builder.cost().disk_bytes < 1 << 20);
/// builder.run(&|_entries| {})?;
///
/// let mut verifier = Verifier::new(folder.path(), Variant::ENGLISH, MOST_PIECES);
/// assert_eq!(verifier.entries(), builder.cost().entries);
/// let first = verifier.next().unwrap()?;
/// assert_eq!((first.slice.as_str(), first.wins, first.longest_win), ("0101", 230, 11));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Builder<'a> {
    pub(super) folder: &'a Path,
    pub(super) variant: Variant,
    /// In the order of building, each a slice with its mirror if that is another.
    pub(super) pairs: Vec<Vec<Slice>>,
    /// How many tables are there already.
    pub kept: usize,
    /// How many are refused, because the limit on king moves could change their values.
    pub inexact: usize,
    /// The files that are there but not sound. They are built again.
    pub problems: Vec<Error>,
}

impl<'a> Builder<'a> {
    /// Looks for the tables of up to so many pieces.
    pub fn new(folder: &'a Path, variant: Variant, pieces: u32) -> Self {
        let slices = Slice::of_game(variant, pieces);
        let inexact = if variant.rules().limits_streaks {
            Slice::up_to(pieces).len() - slices.len()
        } else {
            0
        };
        let mut plan =
            Self { folder, variant, pairs: Vec::new(), kept: 0, inexact, problems: Vec::new() };
        for slice in slices.into_iter().filter(|&slice| slice <= slice.mirror()) {
            let mut pair = vec![slice, slice.mirror()];
            pair.dedup();
            let sound = pair.iter().filter(|&&slice| plan.is_sound(slice)).count();
            if sound == pair.len() { plan.kept += sound } else { plan.pairs.push(pair) }
        }
        plan
    }

    fn is_sound(&mut self, slice: Slice) -> bool {
        let check = || TableFile::open(self.folder, self.variant, slice)?.check_all();
        file::path(self.folder, self.variant, slice).exists()
            && check().map_err(|error| self.problems.push(error)).is_ok()
    }

    /// How many tables there are to build.
    pub fn missing(&self) -> usize {
        self.pairs.iter().map(Vec::len).sum()
    }

    pub(super) fn entries_of(&self, slices: &[Slice]) -> u64 {
        slices.iter().map(|&slice| SliceIndex::new(self.variant, slice).len()).sum()
    }

    /// The finished slices that the moves of a pair lead to.
    pub(super) fn needs(&self, pair: &[Slice]) -> Vec<Slice> {
        let mut needed: Vec<_> =
            pair.iter().flat_map(|slice| slice.successors(self.variant)).collect();
        needed.retain(|slice| !pair.contains(slice));
        needed.sort();
        needed.dedup();
        needed
    }

    /// Builds them, tells `advance` of the entries as they are done, and returns the bytes written.
    /// It refuses at once what cannot fit in the memory or on the disk.
    pub fn run(&self, advance: &dyn Fn(u64)) -> Result<u64> {
        let Self { folder, variant, .. } = *self;
        self.cost().check_room(folder)?;
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::io("create the folder", folder, error))?;
        let (mut finished, mut written) = (LoadedSlices::new(folder, variant), 0);
        for pair in &self.pairs {
            finished.hold(&self.needs(pair))?;
            let works: Vec<_> = pair
                .iter()
                .map(|&slice| SliceSolution::new(SliceIndex::new(variant, slice)))
                .collect::<Result<_>>()?;
            with_rules!(variant, |rules| with_bit_isa!(Cpu::fastest(), |isa| {
                solve(&Retrograde { rules, isa, finished: &finished }, &works);
            }));
            for work in works {
                let blocks: Vec<_> =
                    work.distances(BLOCK).map(|entries| file::pack(&entries)).collect();
                let SliceIndex { slice, .. } = work.index;
                advance(work.index.len());
                drop(work);
                let bytes = file::to_bytes(variant, slice, &blocks);
                store::save(&file::path(folder, variant, slice), &bytes)?;
                written += bytes.len() as u64;
            }
        }
        Ok(written)
    }
}
