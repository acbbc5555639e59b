//! The state that lasts from one search to the next, and the start and end of a search.

use std::time::Duration;

use super::control::{Control, Progress, Timer};
use super::request::Knowledge;
use super::root::Root;
use super::tree::{ThreadState, Worker};
use super::tt::TranspositionTable;
use super::{Algorithm, Answer, Info, Limits, Mode, Monitor, Request, SearchOptions, skill};
use crate::error::Result;
use crate::eval::Score;
use crate::rules::{Game, Move};
use crate::tablebase::{BUILT_IN_PIECES, TableSet};

/// The stack of a search thread. The deepest line fits in it even without optimisation.
pub(crate) const STACK_BYTES: usize = 8 << 20;

/// What a search leaves behind for the next one.
pub(crate) struct SearchState {
    tt: TranspositionTable,
    /// One for each thread that has searched.
    pub(super) thread_states: Vec<ThreadState>,
    /// What the stored scores were computed with.
    knowledge: Option<Knowledge>,
}

impl SearchState {
    /// Fails if a transposition table of `2^tt_size` entries does not fit in memory.
    pub(crate) fn new(tt_size: u32) -> Result<Self> {
        let tt = TranspositionTable::new(tt_size)?;
        Ok(Self { tt, thread_states: Vec::new(), knowledge: None })
    }

    pub(crate) fn tt_size(&self) -> u32 {
        self.tt.size
    }

    pub(crate) fn clear(&mut self) {
        self.tt.clear();
        self.thread_states.clear();
    }

    /// Touches the next few pages of the transposition table, so that the system provides them
    /// before a clock is running. Returns whether any are left.
    pub(crate) fn warm_next(&mut self) -> bool {
        self.tt.warm_next()
    }

    /// Searches the legal moves in `among`, or all moves if it is empty. Time is counted from
    /// `start`, which is a reading of the monitor's clock.
    pub(crate) fn search(
        &mut self,
        game: &Game,
        among: &[Move],
        options: &SearchOptions,
        limits: Limits,
        mut start: Duration,
        monitor: &mut dyn Monitor,
    ) -> Answer {
        let mut request = Request { among, ..Request::new(game, options, limits) };
        let is_handicapped = skill::handicap(&mut request);
        // A search on a clock cannot wait for the built-in tables. A browser has to, because it has
        // no other thread that could solve them meanwhile.
        let waits_for_tables =
            limits.is_repeatable() || limits.mode == Mode::Analyze || cfg!(target_family = "wasm");
        if waits_for_tables && let Some(tables) = &request.knowledge.tables {
            let before = monitor.now();
            prepare_tables(tables, game, || !monitor.should_stop());
            start += monitor.now().saturating_sub(before);
        }
        let timer = Timer::new(&request, monitor, start);
        request.look_up_moves(&mut || timer.has_time_to_spare());
        let is_stale = self.knowledge.as_ref() != Some(&request.knowledge);
        if is_stale {
            self.knowledge = Some(request.knowledge.clone());
            self.thread_states.clear();
        }
        // A weak level must not profit from deep results that an earlier analysis left in the
        // table.
        if is_stale || is_handicapped {
            self.tt.clear();
        }
        self.thread_states.resize_with(request.threads, ThreadState::default);
        self.tt.start_search();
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

/// Starts solving the built-in tables if a search of `game` will soon reach them, and waits for
/// them as long as `may_wait` returns true.
pub(crate) fn prepare_tables(tables: &TableSet, game: &Game, may_wait: impl FnMut() -> bool) {
    if game.position().occupied().len() <= 2 * BUILT_IN_PIECES {
        tables.is_ready(may_wait);
    }
}

/// Runs the search on all threads, and returns its lines, best first. There are none if the game
/// has no legal move.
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
