//! The positions that a net learns from, and what it should say about each.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::games::{Batch, EXTENSION};

use crate::board::{Bitboard, Color};
use crate::error::{Error, Result, refuse};
use crate::eval::Score;
use crate::eval::nnue::{SCORE_PER_LOGIT, phase};
use crate::rules::{Game, Variant, capture, with_rules};

/// One game in this many is kept out of training, to show how well the net generalises.
const HELD_OUT_EVERY: usize = 50;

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

#[derive(Default)]
pub(crate) struct Samples {
    pub(super) training: Vec<Sample>,
    pub(super) held_out: Vec<Sample>,
    pub(crate) games: usize,
}

/// The games files among `paths` and in the folders among them, in a fixed order.
pub(crate) fn games_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let listed: std::io::Result<Vec<_>> =
            path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut listed = listed
            .map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
        listed.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
        if listed.is_empty() {
            refuse!("{} holds no .{EXTENSION} files; selfplay makes them", path.display());
        }
        listed.sort();
        files.append(&mut listed);
    }
    Ok(files)
}

impl Samples {
    /// A target is `hindsight` parts the next ply's target, and for the rest the search's score.
    /// After the last ply comes the game's result. This is TD(lambda).
    pub(crate) fn load(
        files: &[PathBuf],
        variant: Variant,
        hindsight: f32,
        advance: &(dyn Fn(u64) + Sync),
    ) -> Result<Self> {
        /// Files are read this many at a time, so that no second copy of all samples is needed.
        const GROUP: usize = 64;
        let mut all = Self::default();
        for group in files.chunks(GROUP) {
            let parts = group.par_iter().map(|file| Self::of_file(file, variant, hindsight));
            for part in parts.collect::<Vec<_>>() {
                let mut part = part?;
                if all.training.try_reserve(part.training.len()).is_err() {
                    refuse!("the memory ran out after {} positions; name fewer games", all.len());
                }
                all.training.append(&mut part.training);
                all.held_out.append(&mut part.held_out);
                all.games += part.games;
            }
            advance(group.len() as u64);
        }
        if all.training.is_empty() {
            refuse!("the games hold no quiet position to learn from");
        }
        Ok(all)
    }

    pub(crate) fn len(&self) -> usize {
        self.training.len()
    }

    fn of_file(file: &Path, variant: Variant, hindsight: f32) -> Result<Self> {
        let batch = Batch::load(file)?;
        if batch.variant.kind != variant.kind {
            refuse!(
                "{} holds {} games, and the net is for {variant}",
                file.display(),
                batch.variant
            );
        }
        let mut samples = Self { games: batch.records.len(), ..Self::default() };
        let mut plies = Vec::new();
        for (record, number) in batch.records.iter().zip(1..) {
            let is_held_out = number % HELD_OUT_EVERY == 0;
            let list = if is_held_out { &mut samples.held_out } else { &mut samples.training };
            plies.clear();
            let visit = |game: &Game, score: Score| {
                let expected = sigmoid(score.0 as f32 / SCORE_PER_LOGIT as f32);
                plies.push((game.turn(), sample(game, expected), is_worth_learning(game)));
            };
            let replayed = record.replay(batch.variant, visit);
            replayed.map_err(|error| error.within(format!("{}: game {number}", file.display())))?;

            let (mut side, mut later) =
                record.winner.map_or((Color::White, 0.5), |side| (side, 1.0));
            for &(turn, mut sample, is_kept) in plies.iter().rev() {
                let seen_by_mover = if turn == side { later } else { 1.0 - later };
                sample.target += hindsight * (seen_by_mover - sample.target);
                (side, later) = (turn, sample.target);
                list.extend(is_kept.then_some(sample));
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
