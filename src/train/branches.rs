//! Branches: short lines of random moves that leave a game, and whose positions a search labels.
//!
//! Most positions that a search evaluates follow a move that nobody would play, and a net that has
//! seen only games has to guess there. The labels are also free of the luck in a game's result, so
//! they keep a fit to few games from learning that luck.

use rand::seq::IndexedRandom;

use super::sample::{Sample, expected_result, is_worth_learning, sample};
use crate::engine::{Options, Searcher};
use crate::error::Result;
use crate::eval::Net;
use crate::rules::{Game, Variant};
use crate::search::Info;
use crate::work::{Random, random_stream};

/// The most random moves in a branch, not counting the captures that they force.
const LENGTH: u32 = 3;
/// A branch ends at a lead of this many men, since the net needs no more than to know who wins.
const DECISIVE_MEN: f64 = 2.0;
const NODES: u64 = 300;
const TT_SIZE: u32 = 16;

/// The settings for growing branches.
#[derive(Clone)]
pub(super) struct Branches {
    /// The net whose searches give the labels.
    pub(super) teacher: Net,
    /// How many random moves to play for each game. Nearly each gives a sample.
    pub(super) per_game: u32,
    pub(super) seed: u64,
}

impl Branches {
    /// The samples off `games`. They depend only on the settings and on these games.
    pub(super) fn grow(&self, variant: Variant, games: &[&Game]) -> Result<Vec<Sample>> {
        let net = Some(Net { is_supplied: true, ..self.teacher.clone() });
        let options = Options { variant, net, tt_size: TT_SIZE, book: false, ..Options::default() };
        let name = games.iter().fold(0, |name, game| name ^ game.position().key());
        let (mut searcher, mut random) = (Searcher::new(options)?, random_stream(self.seed, name));
        let mut samples = Vec::new();
        for game in games {
            let trunk: Vec<_> = game.history().map(|(position, _)| position).collect();
            let mut moves_left = self.per_game;
            while let Some(&start) = trunk.choose(&mut random).filter(|_| moves_left > 0) {
                let mut branch = Game::starting_from(variant, start);
                for _ in 0..LENGTH.min(moves_left) {
                    moves_left -= 1;
                    stray(&mut branch, &mut random);
                    if branch.outcome().is_some() || !is_worth_learning(&branch) {
                        break;
                    }
                    let limits = super::selfplay::limits(NODES);
                    let score = searcher.run(&branch, limits, &mut |_: &Info| {}).info.score;
                    samples.push(sample(&branch, expected_result(score)));
                    if score.men().abs() > DECISIVE_MEN {
                        break;
                    }
                }
            }
        }
        Ok(samples)
    }
}

/// Plays a random move, and then random captures until none is pending.
fn stray(game: &mut Game, random: &mut Random) {
    while let Some(&next) = game.legal_moves().choose(random) {
        game.play_unchecked(next);
        if !game.variant().must_capture(game.position()) {
            break;
        }
    }
}
