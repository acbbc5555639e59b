//! Choosing a move.
//!
//! [`Searcher`] starts one [`root`] loop for each thread. That loop deepens the search, and hands
//! each move's subtree to the [`selective`] search or to one of the [`plain`] ones. Only those are
//! compiled for each game and instruction set. Threads share nothing but the [`table`].

mod arena;
mod control;
mod draws;
mod eval_cache;
mod limits;
mod node;
mod ordering;
mod pruning;
mod pvs;
mod quiescence;
mod report;
mod root;
mod skill;
mod tablebase;
mod tablebase_root;
mod textbook;
mod time;
mod tree;
mod tt;
mod tuning;
mod window;

#[cfg(all(test, feature = "cli"))]
mod tablebase_tests;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::cpu::Cpu;
use crate::eval::Evaluation;
use crate::rules::Game;
use crate::tablebase::TableSet;
use control::Control;
pub(crate) use control::Signals;
pub use limits::{Limits, Mode};
pub use report::{Answer, Info, Statistics};
use root::Root;
pub(crate) use skill::FULL_SKILL;
use tree::{ThreadState, Worker};
pub(crate) use tt::TranspositionTable;
#[cfg(feature = "tune")]
pub(crate) use tuning::variables::ALL as TUNED;

/// The deepest iteration.
pub(crate) const MAX_DEPTH: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    /// Everything that makes the engine strong.
    Full,
    /// Deepening, ordering and the table, but always minimax's value.
    Exact,
    /// Textbook alpha-beta, with moves in the generator's order.
    AlphaBeta,
    Minimax,
}

/// One way in which the search saves work. The pruning experiment leaves each out in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Technique {
    /// These five belong to [`Algorithm::Exact`],
    Deepening,
    TableMove,
    TableCutoffs,
    History,
    NullWindows,
    /// and these two to [`Algorithm::Full`].
    Reductions,
    ForwardPruning,
}

/// How to search, apart from how long.
#[derive(Clone)]
pub(crate) struct Settings {
    pub(crate) algorithm: Algorithm,
    pub(crate) without: Option<Technique>,
    pub(crate) evaluation: Evaluation,
    pub(crate) tables: Option<Arc<TableSet>>,
    /// The most pieces for which they are used.
    pub(crate) most_table_pieces: u32,
    pub(crate) cpu: Cpu,
    pub(crate) threads: usize,
    /// How many of the best moves get an exact score.
    pub(crate) lines: usize,
    /// Unless 0, shuffles the moves, and so decides between those of equal value.
    pub(crate) seed: u64,
    /// From 1 to [`FULL_SKILL`].
    pub(crate) skill: u32,
    /// Whether an opening move may be slightly worse than the best.
    pub(crate) varies: bool,
    /// The part of the clock that is never spent.
    pub(crate) move_overhead: Duration,
    /// Whether the opponent's time will be used too, so that a move may take more of our own.
    pub(crate) ponders: bool,
}

impl Settings {
    /// The most pieces with which the search looks a position up.
    fn table_pieces(&self) -> u32 {
        let tables = self.tables.as_ref().filter(|_| self.algorithm == Algorithm::Full);
        tables.map_or(0, |tables| tables.pieces.min(self.most_table_pieces))
    }

    /// The tables, if they may be used for `game`.
    pub(crate) fn tables_for(&self, game: &Game) -> Option<&TableSet> {
        self.tables
            .as_deref()
            .filter(|_| game.position().occupied().len() <= self.most_table_pieces)
    }
}

/// One search to be made.
pub(crate) struct Request<'a> {
    pub(crate) game: &'a Game,
    pub(crate) settings: &'a Settings,
    pub(crate) limits: Limits,
    pub(crate) signals: &'a Signals,
    /// When the clock started.
    pub(crate) start: Instant,
}

/// What lasts from one search to the next: a plain value, with no thread of its own.
pub(crate) struct Searcher {
    tt: TranspositionTable,
    /// One for each thread that has searched.
    thread_states: Vec<ThreadState>,
}

impl Searcher {
    pub(crate) fn new(tt: TranspositionTable) -> Self {
        Self { tt, thread_states: Vec::new() }
    }

    /// Forgets every earlier search.
    pub(crate) fn clear(&mut self) {
        self.tt.clear();
        self.thread_states.clear();
    }

    /// Waits until all of the table's memory is in place, so that a timing does not include that.
    pub(crate) fn wait_until_warm(&mut self) {
        self.tt.wait_until_warm();
    }

    /// A search that nobody watches or stops. The line is empty if the game has no move.
    pub(crate) fn best_line(&mut self, game: &Game, settings: &Settings, limits: Limits) -> Info {
        let signals = &Signals::default();
        self.search(&Request { game, settings, limits, signals, start: Instant::now() }, None)
    }

    /// [`Self::best_line`] for all the lines that `settings` asks for, best first.
    pub(crate) fn best_lines(
        &mut self,
        game: &Game,
        settings: &Settings,
        limits: Limits,
    ) -> Vec<Info> {
        let (signals, reported) = (&Signals::default(), RefCell::new(Vec::new()));
        let request = Request { game, settings, limits, signals, start: Instant::now() };
        self.search(&request, Some(&|info| reported.borrow_mut().push(info)));
        let ranked = reported.into_inner().into_iter().rev().zip(1..);
        ranked
            .take_while(|(info, rank)| info.rank.unwrap_or(1) == *rank)
            .map(|(info, _)| info)
            .collect()
    }

    /// Searches, passes progress to `report`, and returns the best line.
    pub(crate) fn search(&mut self, request: &Request, report: Option<&dyn Fn(Info)>) -> Info {
        let Some((settings, limits)) = &skill::handicap(request) else {
            return self.search_as_asked(request, report);
        };
        // An earlier analysis would lend it its depth.
        self.tt.clear();
        self.search_as_asked(&Request { settings, limits: *limits, ..*request }, report)
    }

    fn search_as_asked(&mut self, request: &Request, report: Option<&dyn Fn(Info)>) -> Info {
        let shares_work = request.settings.algorithm == Algorithm::Full;
        let threads = if shares_work { request.settings.threads } else { 1 };
        self.thread_states.resize_with(threads, ThreadState::default);
        self.tt.grow_older();

        let (tt, control) =
            (self.tt.view(request.limits.is_repeatable()), &Control::new(request, threads));
        let (main, helpers) = self.thread_states.split_first_mut().expect("one thread at least");
        let mut worker = Worker::new(request, control, tt, main, 0);
        if let Some(lines) = worker.table_lines(request) {
            report.inspect(|report| lines.iter().rev().cloned().for_each(report));
            return lines.into_iter().next().expect("there is a move");
        }
        let moves = &request.game.legal_moves();
        if moves.is_empty() {
            return Info::game_over();
        }
        let mut root = Root::new(request, moves, worker);
        std::thread::scope(|scope| {
            for (memory, thread) in helpers.iter_mut().zip(1..) {
                let worker = Worker::new(request, control, tt, memory, thread);
                let help = move || Root::new(request, moves, worker).help();
                if let Err(error) = std::thread::Builder::new().spawn_scoped(scope, help) {
                    log::warn!("searching with {thread} threads: {error}");
                    break;
                }
            }
            root.deepen(report);
            control.finish();
        });
        root.conclude(report)
    }
}
