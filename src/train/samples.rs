//! Turns files of self-play games into training samples, and keeps those within a limit of memory.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::branches::Branches;
use super::games::{GamesFile, ScoredGame};
use super::sample::{Sample, expected_result, is_worth_learning, sample};
use crate::board::Color;
use crate::error::{Result, refuse};
use crate::rules::Variant;
use crate::work::Random;

/// One game in this many is kept out of training, to show how well the net generalises.
const HELD_OUT_EVERY: usize = 50;
/// The memory for one position: its sample, its index in the shuffled order, and its share of the
/// held-out samples.
const BYTES_PER_POSITION: u64 = size_of::<Sample>() as u64 + 5;

fn is_held_out(game_number: usize) -> bool {
    game_number.is_multiple_of(HELD_OUT_EVERY)
}

/// How games become samples.
#[derive(Clone)]
pub(super) struct Sampling {
    /// The lambda of TD(lambda).
    pub(super) hindsight: f32,
    pub(super) branches: Option<Branches>,
}

/// The training positions of some games, each with its target. If they do not fit in memory, they
/// are read again for each epoch.
pub struct Samples {
    /// Each file with its number of training positions.
    files: Vec<(PathBuf, usize)>,
    sampling: Sampling,
    max_kept: usize,
    /// All the training positions, or none if they do not fit in memory.
    kept: Vec<Sample>,
    /// A checksum of the targets, which identifies the data in a checkpoint.
    pub(super) checksum: u32,
    pub(super) held_out: Vec<Sample>,
    /// The variant of the games.
    pub variant: Variant,
    /// How many games they come from.
    pub games: usize,
}

impl Samples {
    /// Reads `files`, and keeps their positions in memory if they fit in `memory_bytes`.
    pub(super) fn read(
        files: &[PathBuf],
        variant: Variant,
        sampling: &Sampling,
        memory_bytes: u64,
        advance: &(dyn Fn(u64) + Sync),
    ) -> Result<Self> {
        let max_kept = (memory_bytes / BYTES_PER_POSITION).clamp(1, u32::MAX.into()) as usize;
        let mut all = Self {
            files: Vec::new(),
            sampling: sampling.clone(),
            max_kept,
            kept: Vec::new(),
            checksum: 0,
            held_out: Vec::new(),
            variant,
            games: 0,
        };
        let (mut targets, mut positions) = (crc32fast::Hasher::new(), 0);
        for_each_file(files, variant, sampling, |file, mut part| {
            part.training.iter().for_each(|sample| targets.update(&sample.target.to_le_bytes()));
            all.files.push((file.into(), part.training.len()));
            all.games += part.games;
            positions += part.training.len();
            if positions <= max_kept {
                all.kept.append(&mut part.training);
                all.held_out.append(&mut part.held_out);
            } else {
                all.kept = Vec::new();
            }
            advance(1);
        })?;
        if positions == 0 {
            refuse!(Value, "the games hold no quiet position to learn from");
        }
        Ok(Self { checksum: targets.finalize(), ..all })
    }

    /// The number of training positions, which excludes the held-out ones.
    pub fn positions(&self) -> usize {
        self.files.iter().map(|(_, positions)| positions).sum()
    }

    /// Passes all training positions to `visit`, in parts that fit in memory. Each part comes with
    /// a random order of its indices.
    pub(super) fn shuffled(
        &self,
        random: &mut Random,
        mut visit: impl FnMut(&[Sample], &[u32]),
    ) -> Result<()> {
        let mut visit_part = |part: &[Sample], random: &mut Random| {
            let mut order: Vec<u32> = (0..part.len() as u32).collect();
            order.shuffle(random);
            visit(part, &order);
        };
        if !self.kept.is_empty() {
            visit_part(&self.kept, random);
            return Ok(());
        }
        let mut files: Vec<_> = self.files.iter().map(|(file, _)| file.clone()).collect();
        files.shuffle(random);
        let mut part = Vec::new();
        for group in files.chunks(files.len().div_ceil(self.positions().div_ceil(self.max_kept))) {
            part.clear();
            for_each_file(group, self.variant, &self.sampling, |_, mut read| {
                part.append(&mut read.training);
            })?;
            visit_part(&part, random);
        }
        Ok(())
    }
}

/// Reads a few files at a time in parallel, and visits them in order.
fn for_each_file(
    files: &[PathBuf],
    variant: Variant,
    sampling: &Sampling,
    mut visit: impl FnMut(&Path, FileSamples),
) -> Result<()> {
    for group in files.chunks(4 * rayon::current_num_threads()) {
        let parts = group.par_iter().map(|file| FileSamples::read(file, variant, sampling));
        for (file, part) in group.iter().zip(parts.collect::<Vec<_>>()) {
            visit(file, part?);
        }
    }
    Ok(())
}

#[derive(Default)]
struct FileSamples {
    training: Vec<Sample>,
    held_out: Vec<Sample>,
    games: usize,
}

impl FileSamples {
    /// Reads a file and computes its targets by TD(lambda). A position's target is the next ply's
    /// target with the weight `hindsight`, plus the search's score with the remaining weight. The
    /// target after the last ply is the game's result.
    fn read(file: &Path, variant: Variant, sampling: &Sampling) -> Result<Self> {
        let (games_file, hindsight) = (GamesFile::load(file)?, sampling.hindsight);
        if !games_file.variant.shares_nets_with(variant) {
            refuse!(
                Mismatch,
                "{} holds {} games, and the net is for {}",
                file.display(),
                games_file.variant.label(),
                variant.label()
            );
        }
        let mut samples = Self { games: games_file.games.len(), ..Self::default() };
        if let Some(branches) = &sampling.branches {
            let numbered = games_file.games.iter().zip(1..);
            let trunks = numbered.filter(|(_, number)| !is_held_out(*number));
            let trunks: Vec<_> = trunks.map(|(scored, _)| &scored.game).collect();
            samples.training = branches.grow(variant, &trunks)?;
        }
        for (ScoredGame { mut game, scores, winner }, number) in
            games_file.games.into_iter().zip(1..)
        {
            let list =
                if is_held_out(number) { &mut samples.held_out } else { &mut samples.training };
            let (mut side, mut later) = winner.map_or((Color::White, 0.5), |side| (side, 1.0));
            for score in scores.iter().rev() {
                game.undo();
                let expected = expected_result(*score);
                let seen_by_mover = if game.turn() == side { later } else { 1.0 - later };
                (side, later) = (game.turn(), expected + hindsight * (seen_by_mover - expected));
                list.extend(is_worth_learning(&game).then(|| sample(&game, later)));
            }
        }
        Ok(samples)
    }
}
