//! Openings made of random moves.

use std::ops::RangeInclusive;

use crate::{Game, Limits, Options, Searcher, Variant};
use anyhow::Result;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::work::Random;

/// By how many men either side leads.
pub type Lead = RangeInclusive<f64>;

pub const LEVEL: Lead = 0.0..=1.0 / 3.0;

const RANDOM_PLIES: RangeInclusive<usize> = 8..=11;
const CHECK_NODES: u64 = 1000;
const MAX_ATTEMPTS: usize = 200;

/// A move stands only if a short search then finds no more than the lead. They go on until it is
/// reached and no capture is due, or until too many have been tried.
pub fn random_opening(variant: Variant, lead: &Lead, random: &mut Random) -> Result<Game> {
    let mut searcher = Searcher::new(Options { tt_size: 12, ..Options::default() })?;
    let plies = random.random_range(RANDOM_PLIES);
    let mut game = Game::new(variant);
    for _ in 0..MAX_ATTEMPTS {
        let next = game.after(*game.legal_moves().choose(random).expect("not over"));
        let line = searcher.search(&next, Limits::new().nodes(CHECK_NODES))?.info;
        let men = line.score.men().abs();
        if next.outcome().is_none() && men <= *lead.end() {
            game = next;
            if game.history().len() >= plies
                && lead.contains(&men)
                && !line.pv[0].is_capture()
                && !game.position().is_mid_turn()
            {
                break;
            }
        }
    }
    Ok(game)
}
