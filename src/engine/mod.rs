//! The engine as its users see it: parameters, and a search thread behind channels.

pub(crate) mod memory;
mod params;
pub(crate) mod values;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};

use crate::error::Error;
use crate::eval::Score;
use crate::rules::Game;
use crate::search::{Answer, Info, Limits, Request, Searcher, Signals};
pub(crate) use params::{
    ALGORITHMS, Change, Domain, EVALUATIONS, IGNORED_PARAMS, PARAMS, Params, unforeseeable_seed,
};

type Job = Box<dyn FnOnce(&mut Searcher) + Send>;

/// News from a running search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// An iteration has ended. With `multi-pv` each line is one event, and the best comes last.
    Info(Info),
    /// The search has ended. Every search sends exactly one of these, as its last event.
    Done(Answer),
}

/// A search thread with its parameters and its memory of earlier searches.
pub struct Engine {
    params: Params,
    /// `None` only while the engine is being dropped.
    thread: Option<(Sender<Job>, JoinHandle<()>)>,
    /// Those of the latest search.
    signals: Arc<Signals>,
    latest_variant: Option<crate::Variant>,
}

impl Engine {
    /// An engine with the default parameters. It fails only if the system refuses memory or a thread.
    pub fn new() -> Result<Self, Error> {
        Self::with_params(Params::default())
    }

    pub(crate) fn with_params(params: Params) -> Result<Self, Error> {
        let mut searcher = params.searcher()?;
        let (jobs, queue) = unbounded::<Job>();
        let thread = std::thread::Builder::new()
            .name("search".into())
            .spawn(move || queue.iter().for_each(|job| job(&mut searcher)))
            .map_err(|error| Error::new(format!("cannot start the search thread: {error}")))?;
        Ok(Self {
            params,
            thread: Some((jobs, thread)),
            signals: Arc::default(),
            latest_variant: None,
        })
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
        let mut params = self.params.clone();
        match params.set(name, value)? {
            Change::Harmless => {}
            Change::Scores => self.new_game(),
            Change::TableSize => {
                let resized = params.searcher().map_err(|error| error.within("tt-size"))?;
                self.submit(move |searcher| *searcher = resized);
            }
        }
        self.params = params;
        Ok(())
    }

    /// Forgets earlier searches, so that the next one is repeatable.
    pub fn new_game(&mut self) {
        self.submit(Searcher::clear);
    }

    /// The score of a position without any search. It fails if `net` was made for another variant.
    pub fn evaluate(&self, game: &Game) -> Result<Score, Error> {
        self.params.check_net(game.variant())?;
        Ok(self.params.evaluation(game.variant()).of(game, self.params.cpu))
    }

    /// Starts a search and returns at once. An earlier search that is still running is stopped.
    /// It fails if `net` was made for another variant.
    pub fn start(&mut self, game: &Game, limits: Limits) -> Result<Search, Error> {
        self.params.check_net(game.variant())?;
        Ok(self.start_with_any_net(game, limits))
    }

    /// [`Self::start`], falling back on the built-in net.
    pub(crate) fn start_with_any_net(&mut self, game: &Game, limits: Limits) -> Search {
        let start = Instant::now();
        let signals = self.fresh_signals();
        if self.latest_variant.replace(game.variant()) != Some(game.variant()) {
            self.new_game();
        }
        let (sender, events) = unbounded();
        let search = Search { events, signals: Arc::clone(&signals) };
        let (game, settings) = (game.clone(), self.params.settings(game.variant()));
        self.submit(move |searcher| {
            // Nobody is listening if the `Search` was dropped, and then there is nothing to do.
            let send = |event| drop(sender.send(event));
            let request =
                Request { game: &game, settings: &settings, limits, signals: &signals, start };
            let best = searcher.search(&request, Some(&|info| send(Event::Info(info))));
            send(Event::Done(Answer::new(best)));
        });
        search
    }

    /// Counts move sequences on the search thread. The count is `None` if it was stopped.
    pub(crate) fn start_perft(&mut self, game: &Game, depth: u32) -> Receiver<Option<u64>> {
        let (signals, game, cpu) = (self.fresh_signals(), game.clone(), self.params.cpu);
        let (sender, count) = unbounded();
        self.submit(move |_| {
            let _ = sender.send(crate::rules::perft::perft(&game, depth, cpu, &signals.stop));
        });
        count
    }

    pub(crate) fn params(&self) -> &Params {
        &self.params
    }

    /// The signals of the latest search or count.
    pub(crate) fn signals(&self) -> &Signals {
        &self.signals
    }

    fn fresh_signals(&mut self) -> Arc<Signals> {
        std::mem::take(&mut self.signals).stop.store(true, Relaxed);
        Arc::clone(&self.signals)
    }

    fn submit(&self, job: impl FnOnce(&mut Searcher) + Send + 'static) {
        let (jobs, _) = self.thread.as_ref().expect("the engine is alive");
        jobs.send(Box::new(job)).expect("the search thread is alive");
    }
}

impl Drop for Engine {
    /// Stops the search, and leaves no thread running.
    fn drop(&mut self) {
        self.signals.stop.store(true, Relaxed);
        if let Some((jobs, thread)) = self.thread.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}

/// A running search. Iterating over it yields its [`Event`]s, and dropping it stops it.
#[must_use = "dropping a search stops it"]
pub struct Search {
    pub(crate) events: Receiver<Event>,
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
