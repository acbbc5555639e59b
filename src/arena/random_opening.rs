//! Openings made of random moves.

use std::ops::RangeInclusive;

use anyhow::Result;
use damengine::{Game, Limits, Options, Searcher, Variant};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::board::after;
use crate::random::Generator;

/// By how many men either side leads.
pub(crate) type Lead = RangeInclusive<f64>;

pub(crate) const LEVEL: Lead = 0.0..=1.0 / 3.0;

const RANDOM_PLIES: RangeInclusive<usize> = 8..=11;
const CHECK_NODES: u64 = 1000;
const MOST_ATTEMPTS: usize = 200;

/// A move stands only if a short search then finds no more than the lead. They go on until it is
/// reached and no capture is due, or until too many have been tried.
pub(crate) fn random_opening(
    variant: Variant,
    lead: &Lead,
    random: &mut Generator,
) -> Result<Game> {
    let mut options = Options::default();
    options.tt_size = 12;
    let mut searcher = Searcher::new(options)?;
    let plies = random.random_range(RANDOM_PLIES);
    let mut game = Game::new(variant);
    for _ in 0..MOST_ATTEMPTS {
        let next = after(&game, *game.legal_moves().choose(random).expect("not over"));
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
