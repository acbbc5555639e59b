//! Grows a book by drop-out expansion (Lincke, 2000).
//!
//! Each position holds the moves that stay in the book, and the best move that drops out of it. The
//! drop-out move at the end of the cheapest line is expanded next. That takes two searches: one of
//! the new position, and one for the best remaining move of its parent.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::graph::{Graph, Reached};
use super::{Book, HUNDREDTH};
use crate::error::{Result, refuse};
use crate::eval::Score;
use crate::rules::{Game, Move, Position, Variant};
use crate::search::{Answer, Info, Limits, Mode};
use crate::work::Shard;

/// Each round grows the book by its size divided by this, so that few positions are chosen on stale
/// scores.
const ROUND_DIVISOR: usize = 40;
const ROUND_SIZES: std::ops::RangeInclusive<usize> = 4..=1000;
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
const DEFAULT_NODES: u64 = 100_000;

/// Searches some of the legal moves of a game. `Grower::new`, in the engine layer, supplies it.
pub(crate) type SearchAmong = dyn Fn(&Game, &[Move], Limits) -> Result<Answer> + Send + Sync;

/// Grows the book in a file, on the threads of rayon's pool. The result does not depend on the
/// number of threads.
///
/// ```
/// use damengine::book::{Book, Grower};
/// use damengine::Options;
///
/// let (folder, mut options) = (tempfile::tempdir()?, Options::default());
/// options.tt_size = 12;
/// let (mut grower, path) = (Grower::new(&options), folder.path().join("my.book"));
/// grower.nodes = Some(500);
/// assert_eq!(grower.grow(&path, 10, &|_positions| {})?.positions(), 10);
/// assert_eq!(grower.grow(&path, 25, &|_positions| {})?.positions(), 25);
/// assert_eq!(Book::load(&path)?.variant(), options.variant);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Grower {
    variant: Variant,
    /// An error if the options cannot search this game. [`Self::grow`] reports it.
    search: Result<Box<SearchAmong>>,
    /// The node limit of each search. The default is the one that the book was last grown with, or
    /// 100,000.
    pub nodes: Option<u64>,
    /// Only the lines from this position grow. The default is the start of the game.
    pub root: Position,
    /// The share of the lines to grow. Shards may share a file, or be [merged](Book::merge).
    pub shard: Shard,
}

impl Grower {
    pub(crate) fn with_search(variant: Variant, search: Result<Box<SearchAmong>>) -> Self {
        let root = variant.start_position();
        Self { variant, search, nodes: None, root, shard: Shard::default() }
    }

    /// Grows the book until `positions` positions have been searched from the root by all shards
    /// together, or until every line is decided. It calls `report` with the number so far.
    pub fn grow(&self, path: &Path, positions: usize, report: &dyn Fn(usize)) -> Result<Book> {
        let variant = self.variant;
        if Game::from_position(variant, self.root)?.outcome().is_some() || self.root.is_mid_turn() {
            refuse!(Position, "a book cannot start after the game's end, or within a turn");
        }
        let search = self.search.as_deref().map_err(Clone::clone)?;
        let mut book = Book::new(variant);
        // Saving now finds out at once if the file is not a book, or cannot be written.
        book.sync(path)?;
        book.nodes =
            self.nodes.or(Some(book.nodes).filter(|&nodes| nodes > 0)).unwrap_or(DEFAULT_NODES);
        book.start_at(&self.root);

        let mut due = Vec::from_iter((!book.is_searched(&self.root)).then_some(self.root));
        let mut last_save = Instant::now();
        loop {
            let graph = self.expand(&mut book, due, search)?;
            let (done, ends) = self.survey(&graph);
            report(done.min(positions));
            let round = (done / ROUND_DIVISOR).clamp(*ROUND_SIZES.start(), *ROUND_SIZES.end());
            let wanted = positions.saturating_sub(done).div_ceil(self.shard.count() as usize);
            let mut seen = HashSet::new();
            let goes_on = |end: &Position| Game::starting_from(variant, *end).outcome().is_none();
            let ends = ends.into_iter().filter(|end| seen.insert(*end)).filter(goes_on);
            due = ends.take(round.min(wanted)).collect();
            if due.is_empty() || last_save.elapsed() >= SAVE_INTERVAL {
                book.sync(path)?;
                last_save = Instant::now();
            }
            if due.is_empty() {
                return Ok(book);
            }
        }
    }

    /// Searches the `due` positions, and then any that are left without a move out of the book.
    /// Returns the graph with its scores backed up.
    fn expand(
        &self,
        book: &mut Book,
        mut due: Vec<Position>,
        search: &SearchAmong,
    ) -> Result<Graph> {
        loop {
            let found = due.par_iter().map(|position| book.best_of_the_rest(position, search));
            for (position, (played, score)) in due.iter().zip(found.collect::<Result<Vec<_>>>()?) {
                book.searched += usize::from(!book.is_searched(position));
                let entry = book.entries.entry(position.key()).or_default();
                entry.move_mut(played).score = Some(score);
                entry.sort();
            }
            let mut graph = Graph::of(book, &[self.root]);
            due = graph.without_drop_out().collect();
            if due.is_empty() {
                graph.back_up(book);
                return Ok(graph);
            }
        }
    }

    /// Returns an estimate of the positions of all shards, which assumes that each has as many as
    /// this one. Also returns the ends of this shard's lines, cheapest first.
    fn survey(&self, graph: &Graph) -> (usize, Vec<Position>) {
        let wide_plies = if self.variant == Variant::ENGLISH { 3 } else { 2 };
        let [[inside, mut ends], [_, more]] =
            [true, false].map(|we_start| graph.cheapest_lines(we_start, wide_plies));
        let is_own = |reached: &Reached| reached.branch.is_none_or(|key| self.shard.has(key));
        let weight = |reached: &Reached| reached.branch.map_or(1, |_| self.shard.count() as usize);
        ends.extend(more);
        ends.retain(is_own);
        ends.sort_unstable_by_key(Reached::rank);
        let done = inside.iter().filter(|reached| is_own(reached)).map(weight).sum();
        (done, ends.iter().map(|end| end.position).collect())
    }
}

impl Book {
    /// Searches for the best of the moves that have no score yet.
    fn best_of_the_rest(&self, position: &Position, search: &SearchAmong) -> Result<(Move, Score)> {
        let game = Game::starting_from(self.variant, *position);
        let (known, mut rest) = (self.moves(&game), game.legal_moves());
        rest.retain(|&legal| {
            !known.iter().any(|known| known.played == legal && known.score.is_some())
        });
        let limits = Limits::new().nodes(self.nodes).mode(Mode::Analyze);
        let Info { pv, score, .. } = search(&game, &rest, limits)?.info;
        Ok((
            pv[0],
            Score::estimate((f64::from(score.0) / f64::from(HUNDREDTH)).round() as i32 * HUNDREDTH),
        ))
    }
}
