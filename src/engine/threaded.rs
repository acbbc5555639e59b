//! The parameters as text, and a search thread behind channels.

mod adjudicator;
mod params;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::error::{Error, error};
use crate::eval::Score;
use crate::rules::Game;
use crate::search::{Answer, Info, Limits, Monitor, Options, STACK_BYTES, Searcher};
pub use adjudicator::*;
pub use params::{Domain, Parameter};

type Job = Box<dyn FnOnce(&mut Searcher) + Send>;

/// Messages to one search. They exist before it starts, so none can be missed or go astray.
#[derive(Default)]
struct Signals {
    stop: AtomicBool,
    ponder_hit: AtomicBool,
}

/// The search thread's end of a [`Search`]. Nobody may be listening.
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

/// News from a running search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// An iteration has ended. With `multi-pv` each line is one event, and the best comes last.
    Info(Info),
    /// The search has ended. Every search sends exactly one of these, as its last event.
    Done(Answer),
}

/// A [`Searcher`] on a thread of its own.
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
    options: Options,
    /// `None` only while the engine is being dropped.
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    /// Those of the latest search.
    signals: Arc<Signals>,
}

impl Engine {
    /// An engine with the default parameters. It fails only if the system refuses memory or a thread.
    pub fn new() -> Result<Self, Error> {
        Self::with_options(Options::default())
    }

    /// It also fails if an option is out of range.
    pub fn with_options(options: Options) -> Result<Self, Error> {
        let (mut searcher, (jobs, queue)) = (Searcher::new(options.clone())?, unbounded::<Job>());
        let work = move || {
            loop {
                while queue.is_empty() && searcher.warm_a_little(true) {}
                let Ok(job) = queue.recv() else { break };
                job(&mut searcher);
            }
        };
        let thread = std::thread::Builder::new()
            .name("search".into())
            .stack_size(STACK_BYTES)
            .spawn(work)
            .map_err(|error| error!(Resources, "cannot start the search thread: {error}"))?;
        Ok(Self { options, thread: Some((jobs, thread)), signals: Arc::default() })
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
    pub fn set_param(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut options = self.options.clone();
        options.set(name, value)?;
        if options.tt_size != self.options.tt_size {
            let resized =
                Searcher::new(options.clone()).map_err(|error| error.within("tt-size"))?;
            self.submit(move |searcher| *searcher = resized);
        }
        self.options = options;
        Ok(())
    }

    /// Forgets earlier searches, so that the next one is repeatable.
    pub fn new_game(&mut self) {
        self.submit(Searcher::clear);
    }

    /// The score of a position without any search. It fails if `net` was made for another variant.
    pub fn evaluate(&self, game: &Game) -> Result<Score, Error> {
        self.options.check(game.variant())?;
        Ok(self.options.evaluation(game.variant()).of(game, self.options.cpu))
    }

    /// Starts a search and returns at once. An earlier search that is still running is stopped.
    /// It fails if `net` was made for another variant.
    pub fn start(&mut self, game: &Game, limits: Limits) -> Result<Search, Error> {
        self.options.check(game.variant())?;
        std::mem::take(&mut self.signals).stop.store(true, Relaxed);
        let (sender, events) = unbounded();
        let mut relay = Relay(sender, Arc::clone(&self.signals));
        let (game, options) = (game.clone(), self.options.clone());
        self.submit(move |searcher| {
            searcher.options = options;
            let answer = searcher.run(&game, limits, &mut relay);
            let _ = relay.0.send(Event::Done(answer));
        });
        Ok(Search { events, signals: Arc::clone(&self.signals) })
    }

    fn submit(&self, job: impl FnOnce(&mut Searcher) + Send + 'static) {
        let (jobs, _) = self.thread.as_ref().expect("the engine is alive");
        // The thread ends early only by a panic, which `Search::wait` passes on.
        let _ = jobs.send(Box::new(job));
    }
}

impl Drop for Engine {
    /// Stops the search, and leaves no thread running.
    fn drop(&mut self) {
        self.signals.stop.store(true, Relaxed);
        // A job that waits ends the warming.
        self.submit(|_| {});
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            let _ = thread.join();
        }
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
