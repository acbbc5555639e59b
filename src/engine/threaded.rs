//! Searching on another thread, while the caller stays free to listen to its user.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

use super::{Options, Searcher};
use crate::error::{Result, error};
use crate::eval::Score;
use crate::rules::{Game, Move};
use crate::search::{Answer, Info, Limits, Monitor, STACK_BYTES};

/// The flags by which the caller steers one search. They are made before it starts, so a signal can
/// be neither missed nor taken by another search.
#[derive(Default)]
struct Signals {
    stop: AtomicBool,
    ponder_hit: AtomicBool,
}

/// The search thread's end of a [`Search`]. Failures to send are ignored, because the caller may
/// have dropped it.
struct Relay(Sender<Event>, Arc<Signals>);

impl Monitor for Relay {
    fn report(&mut self, info: &Info) {
        let _ = self.0.send(Event::Info(info.clone()));
    }

    fn should_stop(&mut self) -> bool {
        self.1.stop.load(Relaxed)
    }

    fn is_ponder_hit(&mut self) -> bool {
        self.1.ponder_hit.load(Relaxed)
    }
}

/// A message from a running search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// An iteration has ended. With `multi-pv` each line is one event, and the best comes last.
    Info(Info),
    /// The search has ended. Every search sends exactly one of these, as its last event.
    Done(Answer),
}

/// A [`Searcher`] that searches on another thread, and reports through a [`Search`].
///
/// ```
/// use std::time::Duration;
/// use damengine::{Engine, Event, Game, Limits, Mode, Options, Variant};
///
/// let (mut engine, game) = (Engine::with_options(Options::default())?, Game::new(Variant::NORMAL));
/// assert!(engine.evaluate(&game)?.men().abs() < 0.5);
/// engine.new_game();
/// let search = engine.start(&game, Limits::new().mode(Mode::Ponder))?;
/// assert!(matches!(search.next_within(Duration::from_secs(60)), Some(Event::Info(_))));
/// search.ponder_hit();
/// search.stop();
/// assert!(search.wait().best.is_some());
/// # Ok::<(), damengine::Error>(())
/// ```
pub struct Engine {
    /// The options of later searches. A running search keeps those that it started with.
    pub options: Options,
    searcher: Arc<Mutex<Searcher>>,
    /// Whether the next search has to forget the earlier ones first.
    is_new_game: bool,
    /// The latest thread, until it has been joined. Each search gets a thread of its own, so an
    /// engine that has been stopped still works in a forked process.
    worker: Option<(JoinHandle<()>, Arc<Signals>)>,
}

impl Engine {
    /// An engine with the default options. It fails only if the system refuses the memory.
    pub fn new() -> Result<Self> {
        Self::with_options(Options::default())
    }

    /// An engine with these options. It fails as [`Searcher::new`] does.
    pub fn with_options(options: Options) -> Result<Self> {
        let searcher = Arc::new(Mutex::new(Searcher::new(options.clone())?));
        Ok(Self { options, searcher, is_new_game: false, worker: None })
    }

    /// Sets one of the parameters of `protocol.md` for later searches. After an error nothing has
    /// changed. `variant`, its house rules and `numbering` have no effect here: a search
    /// follows its [`Game`].
    ///
    /// ```
    /// let mut engine = damengine::Engine::new()?;
    /// engine.set_param("threads", "2")?;
    /// assert!(engine.set_param("threads", "0").is_err());
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn set_param(&mut self, name: &str, value: &str) -> Result<()> {
        let mut options = self.options.clone();
        options.set(name, value)?;
        if options.tt_size != self.options.tt_size {
            let resized =
                Searcher::new(options.clone()).map_err(|error| error.within("tt-size"))?;
            self.searcher = Arc::new(Mutex::new(resized));
        }
        self.options = options;
        Ok(())
    }

    /// Forgets earlier searches, so that the next one is repeatable.
    pub fn new_game(&mut self) {
        self.is_new_game = true;
    }

    /// The same as [`Options::evaluate`].
    pub fn evaluate(&self, game: &Game) -> Result<Score> {
        self.options.evaluate(game)
    }

    /// Allocates the transposition table and unpacks the book in the background, until a search
    /// starts. Otherwise the first searches spend their time on that.
    pub fn warm_up(&mut self) -> Result<()> {
        self.stop();
        self.spawn(|searcher, signals| {
            let mut has_more = true;
            while has_more && !signals.stop.load(Relaxed) {
                has_more = searcher.warm_a_little(true);
            }
        })
        .map(drop)
    }

    /// Starts a search and returns at once. An earlier search that is still running is stopped.
    /// It fails as [`Searcher::search`] does, or if the system refuses a thread.
    pub fn start(&mut self, game: &Game, limits: Limits) -> Result<Search> {
        self.start_among(game, &[], limits)
    }

    /// [`Self::start`] for some of the legal moves, or for all if `moves` is empty.
    ///
    /// ```
    /// use damengine::{Engine, Game, Limits, Variant};
    ///
    /// let (game, mut engine) = (Game::new(Variant::NORMAL), Engine::new()?);
    /// let edge = game.parse_move("35-30")?;
    /// let search = engine.start_among(&game, &[edge], Limits::new().depth(6))?;
    /// assert_eq!(search.wait().best, Some(edge));
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn start_among(&mut self, game: &Game, moves: &[Move], limits: Limits) -> Result<Search> {
        self.stop();
        {
            let mut searcher = lock(&self.searcher);
            searcher.options = self.options.clone();
            searcher.prepare(game, moves)?;
        }
        let (sender, events) = unbounded();
        let (game, moves, is_new_game) = (game.clone(), moves.to_vec(), self.is_new_game);
        let signals = self.spawn(move |searcher, signals| {
            if is_new_game {
                searcher.clear();
            }
            let mut relay = Relay(sender, signals);
            let answer = searcher.run_among(&game, &moves, limits, &mut relay);
            let _ = relay.0.send(Event::Done(answer));
        })?;
        self.is_new_game = false;
        Ok(Search { events, signals })
    }

    /// Stops the search, if one is running, and waits until its thread has ended. The [`Search`]
    /// still gets its answer.
    pub fn stop(&mut self) {
        if let Some((thread, signals)) = self.worker.take() {
            signals.stop.store(true, Relaxed);
            // If the thread has panicked, `Search::wait` panics in turn.
            let _ = thread.join();
        }
    }

    /// Runs `job` on a new thread. The previous thread must have been stopped.
    fn spawn(
        &mut self,
        job: impl FnOnce(&mut Searcher, Arc<Signals>) + Send + 'static,
    ) -> Result<Arc<Signals>> {
        let signals = Arc::<Signals>::default();
        let (searcher, its_signals) = (Arc::clone(&self.searcher), Arc::clone(&signals));
        let thread = std::thread::Builder::new()
            .name("search".into())
            .stack_size(STACK_BYTES)
            .spawn(move || job(&mut lock(&searcher), its_signals))
            .map_err(|error| error!(Resources, "cannot start the search thread: {error}"))?;
        self.worker = Some((thread, Arc::clone(&signals)));
        Ok(signals)
    }
}

/// A searcher holds only caches, so it can still be used after a search has panicked.
fn lock(searcher: &Mutex<Searcher>) -> MutexGuard<'_, Searcher> {
    searcher.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Engine {
    /// Stops the search, and leaves no thread running.
    fn drop(&mut self) {
        self.stop();
    }
}

/// A running search. Iterating over it yields its [`Event`]s, and dropping it stops it.
#[must_use = "dropping a search stops it"]
pub struct Search {
    events: Receiver<Event>,
    signals: Arc<Signals>,
}

impl Search {
    /// Asks for the answer now.
    pub fn stop(&self) {
        self.signals.stop.store(true, Relaxed);
    }

    /// Tells a ponder search that the expected move was played, so that it thinks on its own clock.
    pub fn ponder_hit(&self) {
        self.signals.ponder_hit.store(true, Relaxed);
    }

    /// The next event, or `None` if none comes within `timeout` or the last has been taken.
    pub fn next_within(&self, timeout: Duration) -> Option<Event> {
        self.events.recv_timeout(timeout).ok()
    }

    /// Waits for the answer, ignoring all other events.
    ///
    /// # Panics
    ///
    /// If [`Event::Done`] has already been taken.
    pub fn wait(mut self) -> Answer {
        let answer = |event| if let Event::Done(answer) = event { Some(answer) } else { None };
        self.find_map(answer).expect("the answer has not been taken")
    }

    /// Waits for the answer, and meanwhile calls `goes_on` with each new line, or with `None` when
    /// `interval` has passed without one. Once that returns false, the search is stopped.
    ///
    /// ```
    /// use std::time::Duration;
    /// use damengine::{Engine, Game, Limits, Variant};
    ///
    /// let mut engine = Engine::new()?;
    /// let endless = engine.start(&Game::new(Variant::NORMAL), Limits::new())?;
    /// let answer = endless.watch(Duration::from_millis(20), |line| line.is_none_or(|it| it.depth < 5));
    /// assert!(answer.info.depth >= 5);
    /// # Ok::<(), damengine::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If [`Event::Done`] has already been taken.
    pub fn watch(
        self,
        interval: Duration,
        mut goes_on: impl FnMut(Option<&Info>) -> bool,
    ) -> Answer {
        loop {
            let line = match self.events.recv_timeout(interval) {
                Ok(Event::Done(answer)) => return answer,
                Ok(Event::Info(line)) => Some(line),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            if !goes_on(line.as_ref()) {
                break;
            }
        }
        self.stop();
        self.wait()
    }
}

impl Iterator for Search {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        self.events.recv().ok()
    }
}

impl Drop for Search {
    fn drop(&mut self) {
        self.stop();
    }
}
