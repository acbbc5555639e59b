//! The positions that a net learns from, and what it should say about each.

use std::path::{Path, PathBuf};

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::Trainer;
use super::games::{Batch, ScoredGame};
use crate::board::{Bitboard, Color};
use crate::error::{Result, refuse};
use crate::eval::nnue::{SCORE_PER_LOGIT, phase};
use crate::rules::{Game, Variant, capture, with_rules};
use crate::work::Random;

/// One game in this many is kept out of training, to show how well the net generalises.
const HELD_OUT_EVERY: usize = 50;
/// A sample, its place in the order, and its share of those that are held out.
const BYTES_PER_POSITION: u64 = size_of::<Sample>() as u64 + 5;

/// From the log-odds of winning to the expected share of the points.
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// A position, turned so that the side to move plays up the board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sample {
    pub(super) own: Bitboard,
    pub(super) enemy: Bitboard,
    pub(super) kings: Bitboard,
    pub(super) phase: u8,
    /// The expected share of the points.
    pub(super) target: f32,
}

/// The positions of some games, each with what a net should say about it. If they are too many to
/// keep, they are read again for each epoch.
pub struct Samples {
    /// Each with the number of its positions that are learnt from.
    files: Vec<(PathBuf, usize)>,
    hindsight: f32,
    most_kept: usize,
    /// All those positions, or none.
    kept: Vec<Sample>,
    /// Of their targets.
    pub(super) checksum: u32,
    pub(super) held_out: Vec<Sample>,
    /// The game that they are of.
    pub variant: Variant,
    /// How many games they come from.
    pub games: usize,
}

impl Trainer {
    /// Reads files of self-play games, and counts them to `advance`.
    pub fn read(&self, files: &[PathBuf], advance: &(dyn Fn(u64) + Sync)) -> Result<Samples> {
        let Some(first) = files.first() else { refuse!(Value, "there are no games to learn from") };
        let played = Batch::load(first)?.variant;
        let variant = self.variant.filter(|named| named.kind != played.kind).unwrap_or(played);
        self.check(variant)?;
        let most_kept = (self.memory_bytes / BYTES_PER_POSITION).clamp(1, u32::MAX.into()) as usize;
        let mut all = Samples {
            files: Vec::new(),
            hindsight: self.hindsight,
            most_kept,
            kept: Vec::new(),
            checksum: 0,
            held_out: Vec::new(),
            variant,
            games: 0,
        };
        let (mut targets, mut positions) = (crc32fast::Hasher::new(), 0);
        for_each_file(files, variant, self.hindsight, |file, mut part| {
            part.training.iter().for_each(|sample| targets.update(&sample.target.to_le_bytes()));
            all.files.push((file.into(), part.training.len()));
            all.games += part.games;
            positions += part.training.len();
            if positions <= most_kept {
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
        Ok(Samples { checksum: targets.finalize(), ..all })
    }
}

/// Reads a few files at a time in parallel, and visits them in order.
fn for_each_file(
    files: &[PathBuf],
    variant: Variant,
    hindsight: f32,
    mut visit: impl FnMut(&Path, FileSamples),
) -> Result<()> {
    for group in files.chunks(4 * rayon::current_num_threads()) {
        let parts = group.par_iter().map(|file| FileSamples::read(file, variant, hindsight));
        for (file, part) in group.iter().zip(parts.collect::<Vec<_>>()) {
            visit(file, part?);
        }
    }
    Ok(())
}

impl Samples {
    /// How many are learnt from.
    pub fn positions(&self) -> usize {
        self.files.iter().map(|(_, positions)| positions).sum()
    }

    /// Passes them all to `visit`, in parts that fit the memory, each with a random order.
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
        for group in files.chunks(files.len().div_ceil(self.positions().div_ceil(self.most_kept))) {
            part.clear();
            for_each_file(group, self.variant, self.hindsight, |_, mut read| {
                part.append(&mut read.training);
            })?;
            visit_part(&part, random);
        }
        Ok(())
    }
}

#[derive(Default)]
struct FileSamples {
    training: Vec<Sample>,
    held_out: Vec<Sample>,
    games: usize,
}

impl FileSamples {
    /// A target is `hindsight` parts the next ply's target, and for the rest the search's score.
    /// After the last ply comes the game's result. This is TD(lambda).
    fn read(file: &Path, variant: Variant, hindsight: f32) -> Result<Self> {
        let batch = Batch::load(file)?;
        if !batch.variant.shares_nets_with(variant) {
            refuse!(
                Mismatch,
                "{} holds {} games, and the net is for {}",
                file.display(),
                batch.variant.label(),
                variant.label()
            );
        }
        let mut samples = Self { games: batch.games.len(), ..Self::default() };
        for (ScoredGame { mut game, scores, winner }, number) in batch.games.into_iter().zip(1..) {
            let is_held_out = number % HELD_OUT_EVERY == 0;
            let list = if is_held_out { &mut samples.held_out } else { &mut samples.training };
            let (mut side, mut later) = winner.map_or((Color::White, 0.5), |side| (side, 1.0));
            for score in scores.iter().rev() {
                game.undo();
                let expected = sigmoid(score.0 as f32 / SCORE_PER_LOGIT as f32);
                let seen_by_mover = if game.turn() == side { later } else { 1.0 - later };
                (side, later) = (game.turn(), expected + hindsight * (seen_by_mover - expected));
                list.extend(is_worth_learning(&game).then(|| sample(&game, later)));
            }
        }
        Ok(samples)
    }
}

/// The search evaluates no position with a capture due. And the net cannot see a move count running
/// out, so the scores near that draw would mislead it.
fn is_worth_learning(game: &Game) -> bool {
    game.variant().rules().reversible_moves.is_none_or(|moves| game.clocks().reversible <= moves)
        && with_rules!(game.variant(), |rules| !capture::exists(rules, game.position()))
}

pub(super) fn sample(game: &Game, target: f32) -> Sample {
    let (board, position) = (game.variant().board(), game.position());
    let view = |set| if position.turn == Color::White { set } else { board.turned_set(set) };
    Sample {
        own: view(position.own),
        enemy: view(position.enemy),
        kings: view(position.kings),
        phase: phase(game.variant(), position.occupied().len()) as u8,
        target,
    }
}
