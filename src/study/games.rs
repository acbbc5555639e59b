//! Games between searches in this process.

use crate::{Adjudicator, Color, Game, Info, Limits, Move, Options, Searcher};
use anyhow::Result;
use rayon::prelude::*;

use super::Advance;

/// A search with its limits, as one side of a game.
pub(super) struct Competitor {
    pub(super) searcher: Searcher,
    pub(super) limits: Limits,
}

impl Competitor {
    pub(super) fn new(options: &Options, limits: Limits) -> Result<Self> {
        let mut searcher = Searcher::new(options.clone())?;
        (searcher.options.threads, searcher.options.multi_pv) = (1, 1);
        Ok(Self { searcher, limits })
    }

    pub(super) fn best_line(&mut self, game: &Game) -> Result<Info> {
        Ok(self.searcher.search(game, self.limits)?.info)
    }

    /// A whole game, in which this one has the side that is to move in `start`.
    pub(super) fn against(mut self, mut other: Self, start: &Game) -> Result<Game> {
        play_out(start.restarted(), |game| {
            Ok(if game.turn() == start.turn() { &mut self } else { &mut other }.best_line(game)?.pv
                [0])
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

/// Of a game that has been played out.
pub(super) fn winner(game: &Game) -> Option<Color> {
    game.outcome()?.winner
}

pub(super) fn half_points(game: &Game, side: Color) -> usize {
    winner(game).map_or(1, |winner| 2 * usize::from(winner == side))
}

/// Does `count` numbered pieces of work on every thread, and hands their results to `collect` in
/// order, a few at a time.
pub(super) fn in_parallel<T: Send>(
    count: u64,
    advance: Advance,
    work: impl Fn(u64) -> Result<T> + Sync,
    mut collect: impl FnMut(T),
) -> Result<()> {
    const AT_A_TIME: u64 = 1024;
    for first in (0..count).step_by(AT_A_TIME as usize) {
        let numbers = (first..count.min(first + AT_A_TIME)).into_par_iter();
        let results: Vec<_> =
            numbers.map(|number| work(number).inspect(|_| advance())).collect::<Result<_>>()?;
        results.into_iter().for_each(&mut collect);
    }
    Ok(())
}
