//! Searches for analysis, on any of rayon's threads. Each starts from a cleared table, so the results do
//! not depend on the threads or on the order.

use crate::engine::SearcherPool;
use crate::error::Result;
use crate::{Chances, Game, Info, Limits, Mode, Move, Options, Score, Searcher};

/// Moves, and their score for the side that plays the first.
#[derive(Clone)]
pub struct Line {
    pub score: Score,
    pub moves: Vec<Move>,
    pub is_proven_draw: bool,
}

impl From<Info> for Line {
    fn from(info: Info) -> Self {
        Self { score: info.score, moves: info.pv, is_proven_draw: info.is_proven_draw }
    }
}

impl Line {
    pub fn is_proven(&self) -> bool {
        self.is_proven_draw || self.score.is_forced()
    }

    /// Those of the side to move in `game`, where it starts.
    pub fn chances(&self, game: &Game) -> Chances {
        if self.is_proven_draw { Chances::DRAWN } else { Chances::of(game, self.score) }
    }

    /// The moves up to `plies`, and on to the end of a combination.
    pub fn calm_part(&self, plies: usize) -> &[Move] {
        let is_calm =
            |&place: &usize| self.moves[place..].iter().take(2).all(|next| !next.is_capture());
        &self.moves[..(plies..self.moves.len()).find(is_calm).unwrap_or(self.moves.len())]
    }
}

pub struct Analyst<'a> {
    pub options: &'a Options,
    limits: Limits,
    pool: SearcherPool,
}

impl<'a> Analyst<'a> {
    pub fn new(options: &'a Options, limits: Limits) -> Self {
        Self { options, limits: limits.mode(Mode::Analyze), pool: SearcherPool::new(options) }
    }

    /// Lends a searcher that remembers nothing, and the limits for it.
    pub fn with<T>(&self, work: impl FnOnce(&mut Searcher, Limits) -> Result<T>) -> Result<T> {
        self.pool.with(|searcher| work(searcher, self.limits))
    }

    /// It has no moves if the game is over.
    pub fn best_line(&self, game: &Game) -> Result<Line> {
        let Some(outcome) = game.outcome() else {
            return self.with(|searcher, limits| Ok(searcher.search(game, limits)?.info.into()));
        };
        let score = |winner| if winner == game.turn() { Score::WON } else { -Score::WON };
        let (score, is_proven_draw) =
            outcome.winner.map_or((Score::DRAW, true), |it| (score(it), false));
        Ok(Line { score, moves: Vec::new(), is_proven_draw })
    }

    /// The best line that starts with none of the `known` moves. `None` if there is no other.
    pub fn best_other(&self, game: &Game, known: &[Move]) -> Result<Option<Line>> {
        let others =
            Vec::from_iter(game.legal_moves().into_iter().filter(|other| !known.contains(other)));
        let search = |searcher: &mut Searcher, limits| {
            Ok(searcher.search_among(game, &others, limits, &mut |_: &Info| {})?.info.into())
        };
        (!others.is_empty()).then(|| self.with(search)).transpose()
    }
}
