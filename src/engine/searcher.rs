//! Choosing a move on the caller's thread: from the book if it has one, and otherwise by a search.

use super::Options;
use crate::error::Result;
use crate::rules::{Game, Move};
use crate::search::{Answer, Info, Limits, Mode, Monitor, SearchState};

/// Searches on the caller's thread, and remembers what it has found for the next search. It starts
/// no thread unless [`Options::threads`] is above 1, and a [`Monitor`] can replace the system clock.
///
/// ```
/// use damengine::{Game, Info, Limits, Options, Searcher, Variant};
///
/// let (game, mut searcher) = (Game::new(Variant::ENGLISH), Searcher::new(Options::default())?);
/// searcher.options.multi_pv = 3;
/// searcher.warm_up();
/// let mut reports = 0;
/// let answer = searcher.search_with(&game, Limits::new().depth(4), &mut |_: &Info| reports += 1)?;
/// assert_eq!((reports, answer.lines.len()), (4 * 3, 3));
///
/// searcher.clear();
/// assert_eq!(searcher.search(&game, Limits::new().depth(4))?.best, answer.best);
/// # Ok::<(), damengine::Error>(())
/// ```
pub struct Searcher {
    /// The options may change between searches. Scores that no longer hold are then forgotten.
    pub options: Options,
    pub(crate) state: SearchState,
}

impl Searcher {
    /// Fails if an option is out of range, or if the transposition table does not fit in memory.
    pub fn new(options: Options) -> Result<Self> {
        options.check_ranges()?;
        Ok(Self { state: SearchState::new(options.tt_size)?, options })
    }

    /// [`Options::set`], which also finds out at once whether a new `tt-size` fits.
    ///
    /// ```
    /// let mut searcher = damengine::Searcher::new(Default::default())?;
    /// assert!(searcher.set_param("tt-size", "16").is_ok() && searcher.set_param("tt-size", "36").is_err());
    /// assert_eq!(searcher.options.tt_size, 16);
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn set_param(&mut self, name: &str, value: &str) -> Result<()> {
        let old_size = self.options.tt_size;
        self.options.set(name, value)?;
        self.resize().map_err(|error| {
            self.options.tt_size = old_size;
            error.within("tt-size")
        })
    }

    /// Forgets every earlier search, so that the next one is repeatable.
    pub fn clear(&mut self) {
        self.state.clear();
    }

    /// Allocates all of the transposition table and prepares the built-in endgame tables now.
    /// Otherwise the first searches spend their time on that.
    pub fn warm_up(&mut self) {
        self.options.tables(self.options.variant).map(|tables| tables.is_ready(|| true));
        while self.warm_a_little(true) {}
    }

    /// Does a few milliseconds of warming up, or some tens if it has to unpack the built-in book.
    /// Returns whether there is more to do.
    pub(crate) fn warm_a_little(&mut self, with_book: bool) -> bool {
        if with_book {
            self.options.book_for(self.options.variant);
        }
        self.state.warm_next()
    }

    /// Searches until one of `limits`. It fails as [`Options::check`] and [`Self::new`] do.
    pub fn search(&mut self, game: &Game, limits: Limits) -> Result<Answer> {
        self.search_with(game, limits, &mut |_: &Info| {})
    }

    /// [`Self::search`], which `monitor` hears from and may stop.
    pub fn search_with(
        &mut self,
        game: &Game,
        limits: Limits,
        monitor: &mut dyn Monitor,
    ) -> Result<Answer> {
        self.search_among(game, &[], limits, monitor)
    }

    /// [`Self::search_with`] for some of the legal moves, or for all if none is named.
    ///
    /// ```
    /// use damengine::{Game, Info, Limits, Options, Searcher, Variant};
    ///
    /// let (game, mut searcher) = (Game::new(Variant::NORMAL), Searcher::new(Options::default())?);
    /// let edge = game.parse_move("35-30")?;
    /// let answer = searcher.search_among(&game, &[edge], Limits::new().depth(6), &mut |_: &Info| {})?;
    /// assert_eq!(answer.best, Some(edge));
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn search_among(
        &mut self,
        game: &Game,
        moves: &[Move],
        limits: Limits,
        monitor: &mut dyn Monitor,
    ) -> Result<Answer> {
        self.prepare(game, moves)?;
        Ok(self.run_among(game, moves, limits, monitor))
    }

    /// Does everything that can fail before a search.
    pub(super) fn prepare(&mut self, game: &Game, moves: &[Move]) -> Result<()> {
        self.options.check(game.variant())?;
        moves.iter().try_for_each(|&named| game.position().check_move(game.variant(), named))?;
        self.resize()
    }

    /// Gives the transposition table the size that the options ask for.
    fn resize(&mut self) -> Result<()> {
        if self.state.tt_size() != self.options.tt_size {
            self.state = SearchState::new(self.options.tt_size)?;
        }
        Ok(())
    }

    /// [`Self::search_with`] for options that are known to be in range.
    pub(crate) fn run(&mut self, game: &Game, limits: Limits, monitor: &mut dyn Monitor) -> Answer {
        self.run_among(game, &[], limits, monitor)
    }

    /// [`Self::search_among`] for options that are known to be in range, and moves known to be legal.
    pub(crate) fn run_among(
        &mut self,
        game: &Game,
        among: &[Move],
        limits: Limits,
        monitor: &mut dyn Monitor,
    ) -> Answer {
        let start = monitor.now();
        if limits.mode == Mode::Think
            && among.is_empty()
            && let Some(book) = self.options.book_for(game.variant())
            && let Some(line) = book.choose(game, &self.options)
        {
            monitor.report(&line);
            return Answer::new(line.clone(), vec![line]);
        }
        let options = self.options.for_search(game.variant());
        self.state.search(game, among, &options, limits, start, monitor)
    }
}
