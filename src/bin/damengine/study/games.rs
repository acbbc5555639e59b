//! Games between searches in this process.

use rayon::prelude::*;

use super::Advance;
use crate::board::Color;
use crate::engine::Params;
use crate::error::Result;
use crate::rules::{Game, Move, Position};
use crate::search::{Limits, Searcher, Settings};

/// One side of a game.
pub(super) struct Player {
    pub(super) searcher: Searcher,
    pub(super) settings: Settings,
    pub(super) limits: Limits,
}

impl Player {
    pub(super) fn new(params: &Params, limits: Limits) -> Result<Self> {
        let settings = Settings { threads: 1, lines: 1, ..params.settings(params.variant) };
        Ok(Self { searcher: params.searcher()?, settings, limits })
    }

    pub(super) fn best_move(&mut self, game: &Game) -> Move {
        self.searcher.best_line(game, &self.settings, self.limits).pv[0]
    }
}

/// A whole game.
pub(crate) struct Transcript {
    /// Each move, with the position in which it was played.
    pub(super) moves: Vec<(Position, Move)>,
    pub(super) end: Game,
    pub(super) winner: Option<Color>,
}

impl Transcript {
    /// Plays until the game is over or aimless. `choose` is also told the ply.
    pub(super) fn play(mut game: Game, mut choose: impl FnMut(&Game, usize) -> Move) -> Self {
        let mut moves = Vec::new();
        loop {
            let outcome = game.outcome();
            if outcome.is_some() || game.is_aimless() {
                return Self { moves, end: game, winner: outcome.and_then(|over| over.winner) };
            }
            let played = choose(&game, moves.len());
            moves.push((*game.position(), played));
            game.play_legal(played);
        }
    }

    /// `first` has the side that is to move in `start`.
    pub(super) fn between(start: Game, first: &mut Player, second: &mut Player) -> Self {
        let side = start.turn();
        Self::play(start, |game, _| {
            if game.turn() == side { first.best_move(game) } else { second.best_move(game) }
        })
    }

    /// Each move, with the positions before and after it.
    pub(super) fn steps(&self) -> impl Iterator<Item = (&Position, Move, &Position)> {
        let later =
            self.moves.iter().skip(1).map(|(position, _)| position).chain([self.end.position()]);
        self.moves.iter().zip(later).map(|((before, played), after)| (before, *played, after))
    }

    pub(super) fn half_points(&self, side: Color) -> usize {
        self.winner.map_or(1, |winner| 2 * usize::from(winner == side))
    }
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
