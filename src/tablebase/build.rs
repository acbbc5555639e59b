//! Builds a variant's tables in a folder. Each slice is solved together with its mirror, after all
//! the slices that its moves lead to.

use std::fs::File;
use std::path::Path;

use super::compact::{self, Workspace};
use super::distance::file;
use super::distance::loaded::LoadedSlices;
use super::distance::retrograde::{SliceSolution, solve};
use super::index::SliceIndex;
use super::slice::{MOST_PIECES, Slice};
use super::table::Table;
use crate::error::{Error, Result};
use crate::rules::Variant;
use crate::store;
use crate::work::Shard;

/// Which tables a [`Builder`] should build.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Extent {
    /// The maximum number of pieces on the board.
    pub pieces: u32,
    /// Tables with up to this many pieces store distances. Larger ones are compact: they store only
    /// win, draw or loss.
    pub distances: u32,
    /// The maximum number of pieces of one side.
    pub per_side: u32,
    /// The share of the tables to build. A shard also builds any table that its share needs and
    /// that no other shard has built or started.
    pub shard: Shard,
}

impl Extent {
    /// Above this many pieces, tables with distances take over ten times the time and disk space of
    /// compact ones.
    pub const USUAL_DISTANCES: u32 = 4;

    /// All tables with up to `pieces` pieces. Those above [`Self::USUAL_DISTANCES`] are compact.
    pub fn new(pieces: u32) -> Self {
        Self {
            pieces,
            distances: Self::USUAL_DISTANCES,
            per_side: MOST_PIECES,
            shard: Shard::default(),
        }
    }
}

/// Builds the tables that a folder lacks, on the threads of rayon's pool.
///
/// ```
/// use damengine::Variant;
/// use damengine::tablebase::{Builder, Extent, MOST_PIECES, Verifier};
///
/// let folder = tempfile::tempdir()?;
/// let builder = Builder::new(folder.path(), Variant::ENGLISH, Extent::new(2));
/// assert_eq!((builder.missing(), builder.kept, builder.problems.len()), (4, 0, 0));
/// assert!(builder.cost().disk_bytes < 1 << 20);
/// builder.run(&|_entries| {})?;
///
/// let mut verifier = Verifier::new(folder.path(), Variant::ENGLISH, MOST_PIECES);
/// assert_eq!(verifier.entries(), builder.cost().entries);
/// let first = verifier.next().unwrap()?;
/// assert_eq!((first.slice.as_str(), first.wins, first.longest_win), ("0101", 230, Some(11)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Builder<'a> {
    pub(super) folder: &'a Path,
    pub(super) variant: Variant,
    pub(super) extent: Extent,
    /// The missing slices, in the order of building. Each also stands for its mirror.
    pub(super) pairs: Vec<Slice>,
    /// How many of the wanted tables the folder has already.
    pub kept: usize,
    /// One error for each file that exists but is damaged. Those tables are built again.
    pub problems: Vec<Error>,
}

impl<'a> Builder<'a> {
    /// Checks which of the tables in `extent` the folder has, and plans the rest.
    pub fn new(folder: &'a Path, variant: Variant, extent: Extent) -> Self {
        let mut slices = Slice::up_to(extent.pieces);
        slices.retain(|slice| slice.larger_side() <= extent.per_side);
        let mut builder =
            Self { folder, variant, extent, pairs: Vec::new(), kept: 0, problems: Vec::new() };
        for slice in
            slices.into_iter().filter(|&slice| slice.has_table(variant) && slice <= slice.mirror())
        {
            let found: Vec<_> = slice.pair().map(|slice| builder.find(slice)).collect();
            match found.iter().all(|found| *found == Some(Ok(()))) {
                true => builder.kept += found.len(),
                false => builder.pairs.push(slice),
            }
            builder.problems.extend(found.into_iter().flatten().filter_map(Result::err));
        }
        builder
    }

    /// Checks the file of `slice`. Returns `None` if there is no file, or only a compact one where
    /// distances are wanted.
    fn find(&self, slice: Slice) -> Option<Result<()>> {
        match Table::open(self.folder, self.variant, slice, &mut { usize::MAX })? {
            Ok(Table::Compact(_)) if !self.is_compact(slice) => None,
            table => Some(table.map(drop)),
        }
    }

    pub(super) fn is_compact(&self, slice: Slice) -> bool {
        slice.pieces() > self.extent.distances
    }

    /// How many tables there are to build, over all shards.
    pub fn missing(&self) -> usize {
        self.pairs.iter().flat_map(|slice| slice.pair()).count()
    }

    pub(super) fn entries_of(&self, slices: impl IntoIterator<Item = Slice>) -> u64 {
        slices.into_iter().map(|slice| SliceIndex::new(self.variant, slice).len()).sum()
    }

    /// The other slices that moves from `slice` and its mirror lead to, which must be built first.
    pub(super) fn needs(&self, slice: Slice) -> Vec<Slice> {
        let mut needed: Vec<_> =
            slice.pair().flat_map(|slice| slice.successors(self.variant)).collect();
        needed.retain(|&next| next != slice && next != slice.mirror());
        needed.sort();
        needed.dedup();
        needed
    }

    /// Builds the missing tables, and returns the number of bytes written. After each pair of
    /// tables it calls `advance` with their number of entries. It fails before it starts if the
    /// tables would not fit in memory or on the disk.
    pub fn run(&self, advance: &dyn Fn(u64)) -> Result<u64> {
        let Self { folder, variant, .. } = *self;
        self.cost().check_room(folder)?;
        std::fs::create_dir_all(folder)
            .map_err(|error| Error::io("create the folder", folder, error))?;
        let (loaded, workspace) =
            (LoadedSlices::new(folder, variant), Workspace::new(folder, variant));
        let mut run = BuildRun {
            builder: self,
            advance,
            missing: self.pairs.clone(),
            loaded,
            workspace,
            written: 0,
        };
        // The shards divide the list of all slices, not just the missing ones, so that they agree
        // on the division whenever they start.
        let all = Slice::pairs_of_game(variant, self.extent.pieces);
        self.extent
            .shard
            .blocks(all.len() as u64, 1)
            .try_for_each(|block| run.ensure(all[block.start as usize]))?;
        Ok(run.written)
    }
}

struct BuildRun<'a> {
    builder: &'a Builder<'a>,
    advance: &'a dyn Fn(u64),
    missing: Vec<Slice>,
    loaded: LoadedSlices<'a>,
    workspace: Workspace<'a>,
    written: u64,
}

impl BuildRun<'_> {
    /// Builds a slice and its mirror, after the slices that they need. If another process is
    /// building them, this waits for it instead.
    fn ensure(&mut self, slice: Slice) -> Result<()> {
        let (builder, slice) = (self.builder, slice.min(slice.mirror()));
        let Some(index) = self.missing.iter().position(|&missing| missing == slice) else {
            return Ok(());
        };
        self.missing.remove(index);
        builder.needs(slice).into_iter().try_for_each(|next| self.ensure(next))?;

        // If the file system cannot lock files, two processes may do the same work, which is
        // harmless.
        let claim = builder.folder.join(format!("{}-{slice}.lock", builder.variant.name()));
        let _lock = File::create(&claim).inspect(|file| drop(file.lock()));
        let outcome = match slice.pair().all(|slice| builder.find(slice) == Some(Ok(()))) {
            true => Ok(0),
            false if builder.is_compact(slice) => self.compact(slice),
            false => self.with_distances(slice),
        };
        let _ = std::fs::remove_file(claim);
        self.written += outcome?;
        (self.advance)(builder.entries_of(slice.pair()));
        Ok(())
    }

    fn compact(&mut self, slice: Slice) -> Result<u64> {
        let Builder { folder, variant, extent, .. } = *self.builder;
        self.loaded.hold(&[])?;
        let mut written = 0;
        self.workspace.build(slice, slice.pieces() < extent.pieces, |slice, bytes| {
            written += bytes.len() as u64;
            store::save(&compact::file::path(folder, variant, slice), &bytes)
        })?;
        // A file with distances is preferred to a compact one, so a damaged one has to be removed.
        for slice in slice.pair().filter(|&slice| self.builder.find(slice) != Some(Ok(()))) {
            let path = file::path(folder, variant, slice);
            std::fs::remove_file(&path).map_err(|error| Error::io("remove", &path, error))?;
        }
        Ok(written)
    }

    fn with_distances(&mut self, slice: Slice) -> Result<u64> {
        let Builder { folder, variant, .. } = *self.builder;
        self.loaded.hold(&self.builder.needs(slice))?;
        let save = |work: SliceSolution| {
            let (slice, bytes) = (work.index.slice, work.into_file(variant));
            store::save(&file::path(folder, variant, slice), &bytes).map(|()| bytes.len() as u64)
        };
        solve(variant, slice, &self.loaded)?.into_iter().map(save).sum()
    }
}
