//! Searches for analysis, on any of rayon's threads. Each starts from a cleared table, so the results do
//! not depend on the threads or on the order.

use std::sync::Mutex;

use anyhow::Result;
use damengine::{Game, Info, Limits, Mode, Move, Options, Score, Searcher};

/// Moves, and their score for the side that plays the first.
#[derive(Clone)]
pub(crate) struct Line {
    pub(crate) score: Score,
    pub(crate) moves: Vec<Move>,
}

impl From<Info> for Line {
    fn from(info: Info) -> Self {
        Self { score: info.score, moves: info.pv }
    }
}

impl Line {
    /// The moves up to `plies`, and on to the end of a combination.
    pub(crate) fn calm_part(&self, plies: usize) -> &[Move] {
        let is_calm =
            |&place: &usize| self.moves[place..].iter().take(2).all(|next| !next.is_capture());
        &self.moves[..(plies..self.moves.len()).find(is_calm).unwrap_or(self.moves.len())]
    }
}

pub(crate) struct Analyst<'a> {
    pub(crate) options: &'a Options,
    limits: Limits,
    idle: Mutex<Vec<Searcher>>,
}

impl<'a> Analyst<'a> {
    pub(crate) fn new(options: &'a Options, limits: Limits) -> Self {
        Self { options, limits: limits.mode(Mode::Analyze), idle: Mutex::default() }
    }

    /// Lends a searcher that remembers nothing, and the limits for it.
    pub(crate) fn with<T>(
        &self,
        work: impl FnOnce(&mut Searcher, Limits) -> Result<T>,
    ) -> Result<T> {
        let idle = self.idle.lock().expect("no thread panics").pop();
        let mut searcher = idle.map_or_else(|| Searcher::new(self.options.clone()), Ok)?;
        searcher.clear();
        (searcher.options.threads, searcher.options.multi_pv) = (1, 1);
        let result = work(&mut searcher, self.limits);
        self.idle.lock().expect("no thread panics").push(searcher);
        result
    }

    /// It has no moves if the game is over.
    pub(crate) fn best_line(&self, game: &Game) -> Result<Line> {
        let Some(outcome) = game.outcome() else {
            return self.with(|searcher, limits| Ok(searcher.search(game, limits)?.info.into()));
        };
        let score = |winner| if winner == game.turn() { Score::WON } else { -Score::WON };
        Ok(Line { score: outcome.winner.map_or(Score::DRAW, score), moves: Vec::new() })
    }

    /// The best line that does not start with `known`. `None` if there is no other move.
    pub(crate) fn best_other(&self, game: &Game, known: Move) -> Result<Option<Line>> {
        let others = Vec::from_iter(game.legal_moves().into_iter().filter(|&other| other != known));
        let search = |searcher: &mut Searcher, limits| {
            Ok(searcher.search_among(game, &others, limits, &mut |_: &Info| {})?.info.into())
        };
        (!others.is_empty()).then(|| self.with(search)).transpose()
    }
}
