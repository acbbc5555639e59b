//! The state of one thread's search, and the small steps that all the algorithms share.

use super::control::{Control, Stopped};
use super::draws::Draws;
use super::eval_cache::EvalCache;
use super::node::{MAX_PLY, Node, flip_view};
use super::ordering::{HistoryTable, MovePicker};
use super::probe_cache::ProbeCache;
use super::team::Team;
use super::tt::TtView;
use super::window::Window;
use super::{Algorithm, Request, Statistics, Technique};
use crate::board::Word;
use crate::cpu::Isa;
use crate::eval::{Evaluator, Score};
use crate::rules::{Goal, Move, Position, Ruleset, Variant, capture, with_rules_and_isa};
use crate::tablebase::TableSet;

/// The nodes between two checks of the clock. They take well under a millisecond.
const POLL_NODES: u64 = 1024;
/// The main thread touches one more huge page of the transposition table after this many nodes. A
/// huge page holds far more entries than those nodes store.
const WARMING_NODES: u64 = 32_768;
/// A search that is stopped at once may still use this many nodes to finish its first iteration.
const GRACE_NODES: u64 = 2048;

/// The score of a search, unless it was stopped.
pub(super) type SearchResult = Result<Score, Stopped>;

/// What a thread keeps from one search to the next.
pub(super) struct ThreadState {
    pub(super) history: HistoryTable,
    pub(super) eval_cache: EvalCache,
    pub(super) probe_cache: ProbeCache,
    /// The principal variation from each ply of the current path.
    lines: Vec<Vec<Move>>,
}

impl Default for ThreadState {
    fn default() -> Self {
        Self {
            history: HistoryTable::default(),
            eval_cache: EvalCache::default(),
            probe_cache: ProbeCache::default(),
            lines: vec![Vec::new(); MAX_PLY + 1],
        }
    }
}

/// The part of a [`Tree`] that does not depend on the rules or the instruction set, and so is
/// compiled only once.
pub(super) struct Worker<'a> {
    pub(super) tt: TtView<'a>,
    pub(super) state: &'a mut ThreadState,
    pub(super) counts: Statistics,
    pub(super) variant: Variant,
    pub(super) draws: Draws,
    /// The node count at which the current quiescence search has to stop going deeper.
    pub(super) quiescence_limit: u64,
    pub(super) evaluator: Evaluator,
    pub(super) algorithm: Algorithm,
    without: Option<Technique>,
    pub(super) tablebase: Option<&'a TableSet>,
    /// Only positions with at most this many pieces are looked up in `tablebase`.
    pub(super) table_pieces: u32,
    pub(super) root_pieces: u32,
    /// Whether to skip the next probe, so that a node is searched although the tables have it.
    pub(super) skips_probe: bool,
    /// Whether the search has no time limit. It then waits until the built-in tables are ready, so
    /// that its result does not depend on timing.
    pub(super) is_repeatable: bool,
    pub(super) control: Control<'a>,
    pub(super) team: Option<&'a Team>,
    /// The depth of the iteration that this thread is searching with its team.
    pub(super) iteration: Option<u32>,
    thread: usize,
    next_poll: u64,
    next_warming: u64,
    pub(super) has_answer: bool,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        request: &'a Request,
        control: Control<'a>,
        mut tt: TtView<'a>,
        state: &'a mut ThreadState,
        thread: usize,
    ) -> Self {
        let draws = Draws::new(request.game);
        tt.salt = draws.salt();
        Self {
            tt,
            state,
            counts: Statistics::default(),
            variant: request.game.variant(),
            draws,
            quiescence_limit: 0,
            evaluator: Evaluator::new(&request.knowledge.evaluation, request.options.cpu),
            algorithm: request.options.algorithm,
            without: request.options.without,
            tablebase: request.knowledge.tables.as_deref(),
            table_pieces: request.probed_pieces(),
            root_pieces: request.game.position().occupied().len(),
            skips_probe: false,
            is_repeatable: request.limits.is_repeatable(),
            control,
            team: control.progress().team.as_ref(),
            iteration: None,
            thread,
            next_poll: 0,
            next_warming: WARMING_NODES,
            has_answer: thread > 0,
        }
    }

    #[inline(always)]
    pub(super) fn uses(&self, technique: Technique) -> bool {
        self.without != Some(technique)
    }

    /// Turns the move counts on or off. The transposition table keeps separate scores for the two.
    pub(super) fn obey_counts(&mut self, obeys: bool) {
        self.draws.obeys_counts = obeys;
        self.tt.salt = self.draws.salt();
    }

    /// Every node starts with this call, which counts it and periodically checks whether to stop.
    #[inline(always)]
    pub(super) fn visit(&mut self) -> Result<(), Stopped> {
        if self.counts.nodes >= self.next_poll {
            self.poll()?;
        }
        self.counts.nodes += 1;
        Ok(())
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.publish();
        let warms = self.thread == 0 && self.counts.nodes >= self.next_warming;
        self.next_warming += if warms { WARMING_NODES } else { 0 };
        self.tt.widen(warms);
        let is_overtaken =
            self.team.zip(self.iteration).is_some_and(|(team, depth)| team.has_finished(depth));
        if is_overtaken
            || self.control.must_stop() && (self.has_answer || self.counts.nodes >= GRACE_NODES)
        {
            return Err(Stopped);
        }
        self.next_poll = self.counts.nodes + POLL_NODES.min(self.control.progress().nodes_left());
        Ok(())
    }

    /// Makes the next node check whether to stop. Call it after work that takes far longer than a
    /// node.
    pub(super) fn poll_soon(&mut self) {
        self.next_poll = 0;
    }

    pub(super) fn publish(&self) {
        self.control.progress().publish(self.thread, &self.counts);
    }

    /// Call this before any search from `ply` whose principal variation may be read.
    #[inline(always)]
    pub(super) fn clear_pv(&mut self, ply: usize) {
        self.state.lines[ply].clear();
    }

    /// Sets the principal variation from `ply` to `best`, followed by the line from the next ply.
    #[inline(never)]
    pub(super) fn update_pv<W: Word>(&mut self, ply: usize, best: Move<W>) {
        let [line, rest] = self.state.lines.get_disjoint_mut([ply, ply + 1]).expect("two plies");
        line.clear();
        line.push(best.cast());
        line.extend_from_slice(rest);
    }

    pub(super) fn line(&self, ply: usize) -> &[Move] {
        &self.state.lines[ply]
    }
}

/// A [`Worker`] specialised for one game and one instruction set.
pub(super) struct Tree<'a, R: Ruleset, I> {
    pub(super) rules: R,
    pub(super) isa: I,
    pub(super) worker: Worker<'a>,
    /// A stack with the captures of every position on the current path.
    pub(super) captures: Vec<Move<R::Word>>,
}

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// Appends the captures to the stack, and returns how many there are.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn generate_captures(
        &mut self,
        position: &Position<R::Word>,
    ) -> Result<usize, Stopped> {
        let Self { captures, worker: Worker { control, .. }, .. } = self;
        capture::generate_unless(self.rules, position, captures, &mut || control.is_late())
            .ok_or(Stopped)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn pick(
        &self,
        picker: &mut MovePicker,
        position: &Position<R::Word>,
    ) -> Option<Move<R::Word>> {
        picker.next(self.rules, position, &self.captures, &self.worker.state.history)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn note_cutoff(
        &mut self,
        picker: &MovePicker,
        position: &Position<R::Word>,
        depth: i32,
    ) {
        self.worker.counts.count_cutoff(picker.tried_before(), picker.untried());
        if self.worker.uses(Technique::History) {
            picker.update_history::<R::Word>(&mut self.worker.state.history, position.turn, depth);
        }
    }

    /// Ends a line with a static evaluation that bypasses the cache.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn evaluate_leaf(&mut self, position: &Position<R::Word>, ply: usize) -> Score {
        self.worker.counts.count_leaf(ply);
        self.worker.evaluator.evaluate(self.rules, position)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn evaluate(&mut self, position: &Position<R::Word>) -> Score {
        let Worker { state, evaluator, .. } = &mut self.worker;
        state.eval_cache.get_or(
            position.key(),
            #[inline(always)]
            || evaluator.evaluate(self.rules, position),
        )
    }

    /// Ends a line in which the side to move has no move.
    #[inline(always)]
    pub(super) fn game_over(&mut self, ply: usize) -> Score {
        self.worker.counts.count_leaf(ply);
        if self.rules.table().goal == Goal::NoMove {
            -Score::loss_at(ply)
        } else {
            Score::loss_at(ply)
        }
    }
}

/// A [`Tree`] without its type parameters, so that the root loop is compiled only once.
pub(super) trait DynTree<'a> {
    fn worker(&mut self) -> &mut Worker<'a>;

    /// The value of a move for the side that plays it, searched `depth` plies deep in all.
    fn value(&mut self, root: &Node, of: Move, window: Window, depth: i32) -> SearchResult;

    /// Like [`Self::value`], but by one of the textbook searches.
    fn textbook_value(&mut self, root: &Node, of: Move, window: Window, depth: i32)
    -> SearchResult;

    /// The static evaluation after a move, for the side that plays it.
    fn static_score(&mut self, root: &Node, of: Move) -> Score;
}

impl<'a, R: Ruleset, I: Isa> DynTree<'a> for Tree<'a, R, I> {
    fn worker(&mut self) -> &mut Worker<'a> {
        &mut self.worker
    }

    fn value(&mut self, root: &Node, of: Move, window: Window, depth: i32) -> SearchResult {
        // An interrupted search may have left its captures on the stack.
        self.captures.clear();
        self.child_score(&root.cast().child(self.rules, of.cast()), window, depth - 1)
    }

    fn textbook_value(
        &mut self,
        root: &Node,
        of: Move,
        window: Window,
        depth: i32,
    ) -> SearchResult {
        self.textbook_child_score(
            &root.position.cast().after(self.rules, of.cast()),
            window,
            depth - 1,
            1,
        )
    }

    fn static_score(&mut self, root: &Node, of: Move) -> Score {
        let child = root.position.cast().after(self.rules, of.cast());
        flip_view(self.rules, &child, self.evaluate(&child))
    }
}

pub(super) fn specialise<'a>(request: &Request, worker: Worker<'a>) -> Box<dyn DynTree<'a> + 'a> {
    with_rules_and_isa!(request.game.variant(), request.options.cpu, |rules, isa| {
        Box::new(Tree { rules, isa, worker, captures: Vec::with_capacity(64) })
    })
}
