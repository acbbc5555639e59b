//! The searches that every kind of analysis is made of.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::line::Line;
use crate::engine::{Options, Searcher, SearcherPool};
use crate::error::{Result, refuse};
use crate::eval::Score;
use crate::rules::{Game, Move};
use crate::search::{Info, Limits, Mode, Monitor};

/// Reviews games and solves positions.
///
/// It spreads its searches over the current `rayon` thread pool. Each search has one thread and starts
/// from an empty hash table, so with a depth or node limit the results do not depend on that pool.
pub struct Analyst {
    pub(super) options: Options,
    pub(super) limits: Limits,
    pub(super) judges_variations: bool,
    searchers: SearcherPool,
    stop: Arc<AtomicBool>,
}

impl Analyst {
    /// The node limit of `damengine analyze` for each position of a game.
    pub const REVIEW_NODES: u64 = 500_000;
    /// Its [`Options::tt_size`]. A larger table only takes longer to clear.
    pub const REVIEW_TT_SIZE: u32 = 20;
    /// The node limit of `damengine solve` for each search.
    pub const SOLVE_NODES: u64 = 8_000_000;
    /// Its [`Options::tt_size`].
    pub const SOLVE_TT_SIZE: u32 = 21;

    /// `limits` hold for each single search.
    pub fn new(options: &Options, limits: Limits) -> Self {
        Self {
            options: options.clone(),
            limits: limits.mode(Mode::Analyze),
            judges_variations: false,
            searchers: SearcherPool::new(options),
            stop: Arc::default(),
        }
    }

    /// Once another thread sets `stop`, every analysis soon ends with an error.
    #[must_use]
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Whether a review judges the moves of variations too. By default it does not.
    #[must_use]
    pub fn with_variations(self, judges_variations: bool) -> Self {
        Self { judges_variations, ..self }
    }

    /// The score of a legal move, for the side that plays it.
    pub fn score_move(&self, game: &Game, played: Move) -> Result<Score> {
        self.with_searcher(|searcher, monitor| {
            Ok(searcher.search_among(game, &[played], self.limits, monitor)?.info.score)
        })
    }

    /// Lends `work` a searcher that remembers nothing, and the monitor to search with.
    pub(super) fn with_searcher<T>(
        &self,
        work: impl FnOnce(&mut Searcher, &mut dyn Monitor) -> Result<T>,
    ) -> Result<T> {
        let result = self.searchers.with(|searcher| work(searcher, &mut StopFlag(&self.stop)));
        if self.stop.load(Relaxed) {
            refuse!(Resources, "the analysis was stopped");
        }
        result
    }

    /// The line has no moves if the game is over.
    pub(super) fn best_line(&self, game: &Game) -> Result<Line> {
        let Some(outcome) = game.outcome() else {
            return self.with_searcher(|searcher, monitor| {
                Ok(searcher.search_with(game, self.limits, monitor)?.info.into())
            });
        };
        let score = |winner| if winner == game.turn() { Score::WON } else { -Score::WON };
        let (score, is_proven_draw) =
            outcome.winner.map_or((Score::DRAW, true), |it| (score(it), false));
        Ok(Line { score, moves: Vec::new(), is_proven_draw })
    }

    /// The best line that starts with none of the `known` moves. `None` if there is no other move.
    pub(super) fn best_other(&self, game: &Game, known: &[Move]) -> Result<Option<Line>> {
        let mut others = game.legal_moves();
        others.retain(|other| !known.contains(other));
        if others.is_empty() {
            return Ok(None);
        }
        self.with_searcher(|searcher, monitor| {
            Ok(Some(searcher.search_among(game, &others, self.limits, monitor)?.info.into()))
        })
    }
}

struct StopFlag<'a>(&'a AtomicBool);

impl Monitor for StopFlag<'_> {
    fn report(&mut self, _: &Info) {}

    fn should_stop(&mut self) -> bool {
        self.0.load(Relaxed)
    }
}
