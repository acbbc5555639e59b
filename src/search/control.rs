//! What the threads of one search share in order to stop, and to add up their counts.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::time::Budget;
use super::{Mode, Request, Statistics};

/// Stopping is a value, so that an interrupted score cannot reach the table by accident.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stopped;

/// Messages to one search. They exist before it starts, so none can be missed or go astray.
#[derive(Debug, Default)]
pub(crate) struct Signals {
    pub(crate) stop: AtomicBool,
    pub(crate) ponder_hit: AtomicBool,
}

pub(super) struct Control<'a> {
    signals: &'a Signals,
    start: Instant,
    budget: Budget,
    started_pondering: bool,
    /// This ends the search unless it is pondering, and then a hit does.
    usual_time_is_spent: AtomicBool,
    finished: AtomicBool,
    most_nodes: u64,
    nodes: AtomicU64,
    /// Each thread's counts, as it last published them.
    counts: Vec<Mutex<Statistics>>,
}

impl<'a> Control<'a> {
    pub(super) fn new(request: &Request<'a>, threads: usize) -> Self {
        Self {
            signals: request.signals,
            start: request.start,
            budget: Budget::of(request),
            started_pondering: request.limits.mode == Mode::Ponder,
            usual_time_is_spent: AtomicBool::new(false),
            finished: AtomicBool::new(false),
            most_nodes: request.limits.nodes.unwrap_or(u64::MAX),
            nodes: AtomicU64::new(0),
            counts: (0..threads).map(|_| Mutex::default()).collect(),
        }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.start.elapsed()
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
        self.most_nodes.saturating_sub(self.nodes.load(Relaxed))
    }

    pub(super) fn must_stop(&self) -> bool {
        self.nodes_left() == 0 || self.is_late()
    }

    /// A ponder search also ends at the hard limit, because some clients can lose their `stop`.
    pub(super) fn is_late(&self) -> bool {
        self.finished.load(Relaxed)
            || self.signals.stop.load(Relaxed)
            || self.usual_time_is_spent.load(Relaxed) && !self.is_pondering()
            || self.budget.most.is_some_and(|most| self.elapsed() >= most)
    }

    /// Whether to start another iteration of a move that deserves `factor` times the usual time.
    pub(super) fn may_deepen(&self, factor: f64) -> bool {
        let is_spent =
            self.budget.usual.is_some_and(|usual| self.elapsed() >= usual.mul_f64(factor));
        self.usual_time_is_spent.store(is_spent, Relaxed);
        !self.must_stop()
    }

    /// Tells the helper threads that the main one has its answer.
    pub(super) fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    fn is_pondering(&self) -> bool {
        self.started_pondering && !self.signals.ponder_hit.load(Relaxed)
    }
}
