//! Games between searches in this process.

use anyhow::Result;
use rayon::prelude::*;

use super::Advance;
use crate::arena;
use crate::board::Color;
use crate::engine::{Adjudicator, Options, Searcher};
use crate::rules::{Game, Move};
use crate::search::{Info, Limits};

/// A search with its limits, as one side of a game.
pub(super) struct Competitor {
    pub(super) searcher: Searcher,
    pub(super) limits: Limits,
}

impl Competitor {
    pub(super) fn new(options: &Options, limits: Limits) -> Result<Self> {
        let searcher = Searcher::new(Options { threads: 1, multi_pv: 1, ..options.clone() })?;
        Ok(Self { searcher, limits })
    }

    pub(super) fn best_line(&mut self, game: &Game) -> Result<Info> {
        Ok(self.searcher.search(game, self.limits)?.info)
    }

    /// Plays a whole game, in which this competitor has the side that is to move in `start`.
    pub(super) fn against(mut self, mut other: Self, start: &Game) -> Result<Game> {
        play_out(start.restarted(), |game| {
            let mover = if game.turn() == start.turn() { &mut self } else { &mut other };
            Ok(mover.best_line(game)?.pv[0])
        })
    }
}

pub(super) fn play_out(
    mut game: Game,
    mut choose: impl FnMut(&Game) -> Result<Move>,
) -> Result<Game> {
    Adjudicator::default().play(&mut game, |game| anyhow::Ok((choose(game)?, None)))?;
    Ok(game)
}

/// The winner of a game that has been played out. A draw by adjudication has none either.
pub(super) fn winner(game: &Game) -> Option<Color> {
    game.outcome()?.winner
}

pub(super) fn half_points(game: &Game, side: Color) -> usize {
    arena::half_points(winner(game), side)
}

/// Calls `work` for each number below `count`, on all threads, and passes the results to `collect`
/// in order. It works in batches, so that memory does not grow with `count`.
pub(super) fn in_parallel<T: Send>(
    count: u64,
    advance: Advance,
    work: impl Fn(u64) -> Result<T> + Sync,
    mut collect: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    const BATCH: u64 = 1024;
    for first in (0..count).step_by(BATCH as usize) {
        let numbers = (first..count.min(first + BATCH)).into_par_iter();
        let results: Vec<_> =
            numbers.map(|number| work(number).inspect(|_| advance())).collect::<Result<_>>()?;
        results.into_iter().try_for_each(&mut collect)?;
    }
    Ok(())
}
