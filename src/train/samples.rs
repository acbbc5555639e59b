//! The positions that a net learns from, and what it should say about each.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Trainer;
use super::games::{Batch, ScoredGame};
use crate::board::{Bitboard, Color};
use crate::error::{Result, refuse};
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

/// The positions of some games, each with what a net should say about it.
pub struct Samples {
    pub(super) training: Vec<Sample>,
    pub(super) held_out: Vec<Sample>,
    /// The game that they are of.
    pub variant: Variant,
    /// How many games they come from.
    pub games: usize,
}

impl Trainer {
    /// Reads files of self-play games, and counts them to `advance`.
    pub fn read(&self, files: &[PathBuf], advance: &(dyn Fn(u64) + Sync)) -> Result<Samples> {
        /// Files are read this many at a time, so that no second copy of all samples is needed.
        const GROUP: usize = 64;
        let Some(first) = files.first() else { refuse!(Value, "there are no games to learn from") };
        let played = Batch::load(first)?.variant;
        let variant = self.variant.filter(|named| named.kind != played.kind).unwrap_or(played);
        self.check(variant)?;
        let mut all = Samples::new(variant);
        for group in files.chunks(GROUP) {
            let parts =
                group.par_iter().map(|file| Samples::of_file(file, variant, self.hindsight));
            for part in parts.collect::<Vec<_>>() {
                let mut part = part?;
                if all.training.try_reserve(part.training.len()).is_err() {
                    refuse!(
                        Resources,
                        "the memory ran out after {} positions; name fewer games",
                        all.positions()
                    );
                }
                all.training.append(&mut part.training);
                all.held_out.append(&mut part.held_out);
                all.games += part.games;
            }
            advance(group.len() as u64);
        }
        if all.training.is_empty() {
            refuse!(Value, "the games hold no quiet position to learn from");
        }
        Ok(all)
    }
}

impl Samples {
    fn new(variant: Variant) -> Self {
        Self { training: Vec::new(), held_out: Vec::new(), variant, games: 0 }
    }

    /// How many are learnt from.
    pub fn positions(&self) -> usize {
        self.training.len()
    }

    /// A target is `hindsight` parts the next ply's target, and for the rest the search's score.
    /// After the last ply comes the game's result. This is TD(lambda).
    fn of_file(file: &Path, variant: Variant, hindsight: f32) -> Result<Self> {
        let batch = Batch::load(file)?;
        if batch.variant.kind != variant.kind {
            refuse!(
                Mismatch,
                "{} holds {} games, and the net is for {variant}",
                file.display(),
                batch.variant
            );
        }
        let mut samples = Self { games: batch.games.len(), ..Self::new(variant) };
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
