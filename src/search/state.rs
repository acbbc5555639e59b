//! What lasts from one search to the next, and the threads of one search.

use super::control::{Control, Progress, Timer};
use super::request::Knowledge;
use super::root::Root;
use super::tree::{ThreadState, Worker};
use super::tt::TranspositionTable;
use super::{Algorithm, Answer, Info, Limits, Mode, Monitor, Options, Request, skill};
use crate::error::Result;
use crate::eval::Score;
use crate::rules::{Game, Move};

/// Enough for the deepest line in a build without optimisation.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// Searches on the caller's thread, and remembers what it has found. With one of
/// [`Options::threads`] it needs no other thread, and with a [`Monitor`] no system clock.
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
    /// They may change between searches. Scores that no longer hold are forgotten.
    pub options: Options,
    tt: TranspositionTable,
    /// One for each thread that has searched.
    pub(super) thread_states: Vec<ThreadState>,
    /// That of the last search.
    knowledge: Option<Knowledge>,
}

impl Searcher {
    /// It fails if an option is out of range, or the transposition table does not fit.
    pub fn new(options: Options) -> Result<Self> {
        options.check_ranges()?;
        let tt = TranspositionTable::new(options.tt_size)?;
        Ok(Self { options, tt, thread_states: Vec::new(), knowledge: None })
    }

    /// Forgets every earlier search, so that the next one is repeatable.
    pub fn clear(&mut self) {
        self.tt.clear();
        self.thread_states.clear();
    }

    /// Puts all of the transposition table's memory in place now, and any built-in endgame tables.
    /// Otherwise the first searches do.
    pub fn warm_up(&mut self) {
        self.options.tables(self.options.variant).map(|tables| tables.is_ready(|| true));
        while self.warm_a_little(true) {}
    }

    /// A few milliseconds of [`Self::warm_up`], or tens if it has to unpack the built-in book.
    /// Returns whether there is more to do.
    pub(crate) fn warm_a_little(&mut self, with_book: bool) -> bool {
        if with_book {
            self.options.book_for(self.options.variant);
        }
        self.tt.warm_next()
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
        self.options.check(game.variant())?;
        moves.iter().try_for_each(|&named| game.restarted().play(named))?;
        self.resize()?;
        Ok(self.run_among(game, moves, limits, monitor))
    }

    /// Gives the transposition table the size that the options ask for.
    pub(crate) fn resize(&mut self) -> Result<()> {
        if self.tt.size != self.options.tt_size {
            self.tt = TranspositionTable::new(self.options.tt_size)?;
            self.clear();
        }
        Ok(())
    }

    /// [`Self::search_with`] for options that are known to be in range.
    pub(crate) fn run(&mut self, game: &Game, limits: Limits, monitor: &mut dyn Monitor) -> Answer {
        self.run_among(game, &[], limits, monitor)
    }

    /// The same for some moves, which are known to be legal.
    pub(crate) fn run_among(
        &mut self,
        game: &Game,
        among: &[Move],
        limits: Limits,
        monitor: &mut dyn Monitor,
    ) -> Answer {
        let mut start = monitor.now();
        if limits.mode == Mode::Think
            && among.is_empty()
            && let Some(book) = self.options.book_for(game.variant())
            && let Some(line) = book.choose(game, &self.options)
        {
            monitor.report(&line);
            return Answer::new(line.clone(), vec![line]);
        }
        let mut request = Request { among, ..Request::new(game, &self.options, limits) };
        let is_handicapped = skill::handicap(&mut request);
        // A browser has no other thread that could solve the tables meanwhile.
        let is_patient =
            limits.is_repeatable() || limits.mode == Mode::Analyze || cfg!(target_family = "wasm");
        if is_patient && request.knowledge.tables.is_some() {
            let before = monitor.now();
            self.options.prepare_tables(game, || !monitor.should_stop());
            start += monitor.now().saturating_sub(before);
        }
        let timer = Timer::new(&request, monitor, start);
        request.look_up_moves(&mut || timer.has_time_to_spare());
        let is_stale = self.knowledge.as_ref() != Some(&request.knowledge);
        if is_stale {
            self.knowledge = Some(request.knowledge.clone());
            self.thread_states.clear();
        }
        // An earlier analysis would lend a weak level its depth.
        if is_stale || is_handicapped {
            self.tt.clear();
        }
        self.thread_states.resize_with(request.threads, ThreadState::default);
        self.tt.grow_older();
        let progress = Progress::new(&request);
        let lines = best_lines(&request, &timer, &progress, &self.tt, &mut self.thread_states);
        let has_won = || game.outcome().is_some_and(|over| over.winner == Some(game.turn()));
        match lines.first() {
            Some(best) => Answer::new(best.clone(), lines),
            None => Answer::new(
                Info::game_over(if has_won() { Score::WON } else { -Score::WON }),
                lines,
            ),
        }
    }
}

/// Best first. There are none if the game has no move.
fn best_lines<'a>(
    request: &'a Request<'a>,
    timer: &'a Timer<'a>,
    progress: &'a Progress,
    tt: &'a TranspositionTable,
    states: &'a mut [ThreadState],
) -> Vec<Info> {
    let tt = tt.view(request.limits.is_repeatable());
    let (main, helpers) = states.split_first_mut().expect("one thread at least");
    let mut worker = Worker::new(request, Control::Main(progress, timer), tt, main, 0);
    if let Some(lines) = worker.table_lines(request) {
        timer.report(&lines);
        return lines;
    }
    let moves = &request.root_moves();
    if moves.is_empty() {
        return Vec::new();
    }
    let mut root = Root::new(request, moves, worker);
    std::thread::scope(|scope| {
        for (state, thread) in helpers.iter_mut().zip(1..) {
            let deadline = timer.deadline();
            let help = move || {
                let worker =
                    Worker::new(request, Control::Helper(progress, deadline), tt, state, thread);
                Root::new(request, moves, worker).help();
            };
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(error) = builder.spawn_scoped(scope, help) {
                log::warn!("searching with {thread} threads: {error}");
                break;
            }
        }
        // Even a monitor that panics must not leave the helpers running.
        let _finisher = progress.finish_on_drop();
        match request.options.algorithm {
            Algorithm::Full => root.deepen(timer, 1, Root::iterate_together),
            _ => root.deepen_by_the_textbook(timer),
        }
    });
    root.conclude(timer)
}
