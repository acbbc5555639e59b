//! Openings made of random moves.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::Serialize;

use crate::analysis::wording::round;
use crate::engine::{Options, Searcher, SearcherPool};
use crate::rules::{Game, Variant};
use crate::search::Limits;
use crate::work::{Random, random_stream};

/// The range of leads, in men, that either side may have.
pub type Lead = RangeInclusive<f64>;

pub(super) const LEVEL: Lead = 0.0..=1.0 / 3.0;

const RANDOM_PLIES: RangeInclusive<usize> = 8..=11;
const CHECK_NODES: u64 = 1000;
const MAX_ATTEMPTS: usize = 200;

/// Plays random moves, and keeps each only if a short search then finds no more than the largest
/// `lead`. It stops when the lead is in the range and no capture is due, or after too many
/// attempts.
pub(super) fn random_opening(variant: Variant, lead: &Lead, random: &mut Random) -> Result<Game> {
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

/// An opening position, with its score in men for the side to move.
#[derive(Serialize)]
pub struct ScoredOpening {
    pub fen: String,
    pub score: f64,
}

/// Finds different opening positions in which a longer search confirms the lead.
pub struct OpeningFinder<'a> {
    pub options: &'a Options,
    /// The wanted lead, or `None` for level positions.
    pub lead: Option<Lead>,
    /// The nodes of the search that confirms the lead.
    pub nodes: u64,
}

impl OpeningFinder<'_> {
    /// Passes `count` openings to `found`. It uses rayon's threads, and gives the same openings in the
    /// same order on any number of them.
    pub fn run(
        &self,
        count: u64,
        mut found: impl FnMut(ScoredOpening) -> Result<()>,
    ) -> Result<()> {
        const BATCH: u64 = 32;
        /// The search for openings fails after this many attempts in a row that give no new one.
        const MAX_MISSES: u64 = 1000;
        let (searchers, mut seen, mut misses) =
            (SearcherPool::new(self.options), HashSet::new(), 0);
        for first in (0..).step_by(BATCH as usize) {
            let attempts = (first..first + BATCH)
                .into_par_iter()
                .map(|number| self.attempt(&searchers, number));
            for attempt in attempts.collect::<Result<Vec<_>>>()? {
                let Some(opening) = attempt.filter(|opening| seen.insert(opening.fen.clone()))
                else {
                    misses += 1;
                    ensure!(
                        misses < MAX_MISSES,
                        "only {} openings were found with that lead; widen --lead or lower --count",
                        seen.len()
                    );
                    continue;
                };
                found(opening)?;
                misses = 0;
                if seen.len() as u64 >= count {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Makes one random opening, and returns it if the longer search agrees with the short ones.
    fn attempt(&self, searchers: &SearcherPool, number: u64) -> Result<Option<ScoredOpening>> {
        let lead = self.lead.as_ref().unwrap_or(&LEVEL);
        let mut random = random_stream(self.options.seed, number);
        let game = random_opening(self.options.variant, lead, &mut random)?.restarted();
        if game.position().is_mid_turn() || game.legal_moves()[0].is_capture() {
            return Ok(None);
        }
        let answer =
            searchers.with(|searcher| searcher.search(&game, Limits::new().nodes(self.nodes)))?;
        let men = answer.info.score.men();
        Ok(lead
            .contains(&men.abs())
            .then(|| ScoredOpening { fen: game.fen(), score: round(men, 2) }))
    }
}
