//! Stopping a search, and adding up the counts of its threads.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use super::team::Team;
use super::time::Budget;
use super::{Info, Mode, Request, Statistics};

/// The caller's side of a running search. Every method is called on the caller's thread, and a
/// closure that takes an [`Info`] is a monitor too.
///
/// ```
/// use std::time::Duration;
/// use damengine::{Game, Limits, Monitor, Options, Searcher, Variant};
///
/// struct OwnClock(Duration);
///
/// impl Monitor for OwnClock {
///     fn now(&mut self) -> Duration {
///         self.0 += Duration::from_secs(60);
///         self.0
///     }
/// }
///
/// let (game, an_hour) = (Game::new(Variant::NORMAL), Limits::new().move_time(Duration::from_secs(3600)));
/// let answer = Searcher::new(Options::default())?.search_with(&game, an_hour, &mut OwnClock(Duration::ZERO))?;
/// assert!(answer.info.time >= Duration::from_secs(3600));
/// # Ok::<(), damengine::Error>(())
/// ```
pub trait Monitor {
    /// An iteration has ended. With `multi_pv` each line is one call, and the best comes last.
    fn report(&mut self, _info: &Info) {}

    /// Whether to stop now. It is called a few times a millisecond, and once it has returned true
    /// it must keep doing so.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// Whether the move that a [`Mode::Ponder`] search expects has been played.
    fn is_ponder_hit(&mut self) -> bool {
        false
    }

    /// The time since any fixed moment. The default reads the system's clock, which a browser lacks.
    fn now(&mut self) -> Duration {
        system_time()
    }
}

impl<F: FnMut(&Info)> Monitor for F {
    fn report(&mut self, info: &Info) {
        self(info);
    }
}

pub(crate) fn system_time() -> Duration {
    static FIRST_CALL: LazyLock<Instant> = LazyLock::new(Instant::now);
    if cfg!(target_os = "unknown") { Duration::ZERO } else { FIRST_CALL.elapsed() }
}

/// The error of an interrupted search. Returning it, instead of a score, keeps unfinished results
/// out of the transposition table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopped;

/// What the threads of one search share.
pub(super) struct Progress {
    is_finished: AtomicBool,
    max_nodes: u64,
    nodes: AtomicU64,
    /// Each thread's counts, as it last published them.
    counts: Vec<Mutex<Statistics>>,
    /// `None` if there is only one thread.
    pub(super) team: Option<Team>,
}

impl Progress {
    pub(super) fn new(request: &Request) -> Self {
        Self {
            is_finished: AtomicBool::new(false),
            max_nodes: request.limits.nodes.unwrap_or(u64::MAX),
            nodes: AtomicU64::new(0),
            counts: (0..request.threads).map(|_| Mutex::default()).collect(),
            team: (request.threads > 1).then(Team::default),
        }
    }

    pub(super) fn publish(&self, thread: usize, counts: &Statistics) {
        let mut published = self.counts[thread].lock().expect("no thread panics");
        self.nodes.fetch_add(counts.nodes - published.nodes, Relaxed);
        *published = *counts;
    }

    pub(super) fn totals(&self) -> Statistics {
        self.counts.iter().map(|counts| *counts.lock().expect("no thread panics")).sum()
    }

    /// How many more nodes may be searched, going by the published counts.
    pub(super) fn nodes_left(&self) -> u64 {
        self.max_nodes.saturating_sub(self.nodes.load(Relaxed))
    }

    /// Tells the helpers that the main thread is done.
    pub(super) fn finish_on_drop(&self) -> impl Drop {
        struct Finisher<'a>(&'a AtomicBool);
        impl Drop for Finisher<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        Finisher(&self.is_finished)
    }
}

/// The main thread's view of the time and of its caller.
pub(super) struct Timer<'a> {
    monitor: RefCell<&'a mut dyn Monitor>,
    start: Duration,
    budget: Budget,
    started_pondering: bool,
    /// Whether the soft time limit has passed. That ends the search, except that a ponder search
    /// waits for its hit.
    usual_time_is_spent: Cell<bool>,
}

impl<'a> Timer<'a> {
    pub(super) fn new(request: &Request, monitor: &'a mut dyn Monitor, start: Duration) -> Self {
        Self {
            monitor: RefCell::new(monitor),
            start,
            budget: Budget::of(request),
            started_pondering: request.limits.mode == Mode::Ponder,
            usual_time_is_spent: Cell::new(false),
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.monitor.borrow_mut().now().saturating_sub(self.start)
    }

    /// Reports `lines`, which are given best first, so that the monitor hears the best one last.
    pub(super) fn report(&self, lines: &[Info]) {
        lines.iter().rev().for_each(|line| self.monitor.borrow_mut().report(line));
    }

    /// The moment of the hard time limit, on the system's clock.
    pub(super) fn deadline(&self) -> Option<Instant> {
        Instant::now().checked_add(self.budget.hard?.saturating_sub(self.elapsed()))
    }

    /// Whether at least half of the move's time is left, so that other work may still come before
    /// the search.
    pub(super) fn has_time_to_spare(&self) -> bool {
        let planned = self.budget.soft.into_iter().chain(self.budget.hard).min();
        !self.is_late() && planned.is_none_or(|planned| self.elapsed() < planned / 2)
    }

    /// A ponder search also ends at the hard limit, because some clients can lose their `stop`.
    fn is_late(&self) -> bool {
        let is_pondering = || self.started_pondering && !self.monitor.borrow_mut().is_ponder_hit();
        let is_stopped = self.monitor.borrow_mut().should_stop();
        is_stopped
            || self.usual_time_is_spent.get() && !is_pondering()
            || self.budget.hard.is_some_and(|hard| self.elapsed() >= hard)
    }
}

/// How one thread finds out that it has to stop.
#[derive(Clone, Copy)]
pub(super) enum Control<'a> {
    Main(&'a Progress, &'a Timer<'a>),
    /// A helper checks the deadline itself, because many helpers can starve the main thread of CPU
    /// time.
    Helper(&'a Progress, Option<Instant>),
}

impl<'a> Control<'a> {
    pub(super) fn progress(self) -> &'a Progress {
        let (Self::Main(progress, _) | Self::Helper(progress, _)) = self;
        progress
    }

    pub(super) fn must_stop(self) -> bool {
        self.progress().nodes_left() == 0 || self.is_late()
    }

    pub(super) fn is_late(self) -> bool {
        match self {
            Self::Main(_, timer) => timer.is_late(),
            Self::Helper(progress, deadline) => {
                progress.is_finished.load(Relaxed)
                    || deadline.is_some_and(|end| Instant::now() >= end)
            }
        }
    }

    /// Whether to start another iteration of a move that deserves `factor` times the usual time.
    pub(super) fn may_deepen(self, factor: f64) -> bool {
        if let Self::Main(_, timer) = self
            && let Some(soft) = timer.budget.soft
        {
            timer.usual_time_is_spent.set(timer.elapsed() >= soft.mul_f64(factor));
        }
        !self.must_stop()
    }
}
