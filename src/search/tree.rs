//! One thread's walk through the tree: the state and the small steps that every algorithm uses.

use std::ops::Neg;

use super::control::{Control, Stopped};
use super::draws::Draws;
use super::eval_cache::Evaluations;
use super::ordering::{History, MoveCode, Picker};
use super::tt::TableView;
use super::window::Window;
use super::{Algorithm, Request, Statistics, Technique};
use crate::cpu::{Isa, with_bit_isa};
use crate::eval::{Evaluator, Score};
use crate::rules::{DrawClocks, Game, Goal, Move, Position, Ruleset, Variant, capture, with_rules};
use crate::tablebase::Tables;

/// No line is followed further from the root.
pub(super) const MAX_PLY: usize = 127;
/// The nodes between two looks at the clock: well under a millisecond.
const POLL_NODES: u64 = 1024;
/// A search that is stopped at once may still use this many nodes to finish its first iteration.
const GRACE_NODES: u64 = 2048;

pub(super) type Searched = Result<Score, Stopped>;

/// Carries a score or a window between `child` and its parent. It is negated, unless one side moves
/// in both, as under the hill rule.
#[inline(always)]
pub(super) fn across<R: Ruleset, T: Neg<Output = T>>(_: R, child: &Position, value: T) -> T {
    if R::RULES.has_house_rules && child.is_mid_turn() { value } else { -value }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) position: Position,
    pub(super) clocks: DrawClocks,
    pub(super) ply: usize,
    /// The two ends of the move that led here.
    pub(super) last: MoveCode,
}

impl Node {
    pub(super) fn root(game: &Game) -> Self {
        Self { position: *game.position(), clocks: game.clocks(), ply: 0, last: MoveCode::NONE }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn child<R: Ruleset>(&self, rules: R, played: Move) -> Self {
        let position = self.position.after(rules, played);
        let clocks = self.clocks.after(rules, &self.position, &position);
        Self { position, clocks, ply: self.ply + 1, last: MoveCode::of_quiet(played) }
    }
}

/// What a thread keeps from one search to the next.
pub(super) struct Memory {
    pub(super) history: History,
    pub(super) evaluations: Evaluations,
    /// The best line found from each ply of the present path.
    lines: Vec<Vec<Move>>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            history: History::default(),
            evaluations: Evaluations::default(),
            lines: vec![Vec::new(); MAX_PLY + 1],
        }
    }
}

/// The part of a [`Tree`] that is the same for every game and instruction set.
pub(super) struct Walker<'a> {
    pub(super) table: TableView<'a>,
    pub(super) memory: &'a mut Memory,
    pub(super) counts: Statistics,
    /// The captures of every position on the present path.
    pub(super) captures: Vec<Move>,
    pub(super) variant: Variant,
    pub(super) draws: Draws,
    /// The node count at which the present quiescence search has to end its lines.
    pub(super) quiescence_limit: u64,
    evaluator: Evaluator,
    without: Option<Technique>,
    pub(super) endgames: Option<&'a Tables>,
    /// Only positions with at most this many pieces are looked up there.
    pub(super) table_pieces: u32,
    pub(super) control: &'a Control<'a>,
    thread: usize,
    next_poll: u64,
    pub(super) has_answer: bool,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        request: &Request<'a>,
        control: &'a Control<'a>,
        mut table: TableView<'a>,
        memory: &'a mut Memory,
        thread: usize,
    ) -> Self {
        let draws = Draws::new(request.game);
        table.salt = draws.salt();
        Self {
            table,
            memory,
            counts: Statistics::default(),
            captures: Vec::with_capacity(64),
            variant: request.game.variant(),
            draws,
            quiescence_limit: 0,
            evaluator: Evaluator::new(&request.settings.evaluation, request.settings.cpu),
            without: request.settings.without,
            endgames: request
                .settings
                .tables
                .as_deref()
                .filter(|_| request.settings.table_pieces() > 0),
            // With no capture on the way, a table's win would show no way to make progress.
            table_pieces: request
                .settings
                .table_pieces()
                .min(request.game.position().occupied().len().saturating_sub(1)),
            control,
            thread,
            next_poll: 0,
            has_answer: thread > 0,
        }
    }

    #[inline(always)]
    pub(super) fn uses(&self, technique: Technique) -> bool {
        self.without != Some(technique)
    }

    /// Switches between the real game, and one that goes on when a move count has run out.
    pub(super) fn obey_counts(&mut self, obeys: bool) {
        self.draws.obeys_counts = obeys;
        self.table.salt = self.draws.salt();
    }

    /// Starts every node: counts it, and now and then checks whether to stop.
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
        self.table.widen();
        if self.control.must_stop() && (self.has_answer || self.counts.nodes >= GRACE_NODES) {
            return Err(Stopped);
        }
        self.next_poll = self.counts.nodes + POLL_NODES.min(self.control.nodes_left());
        Ok(())
    }

    /// Follows work that takes far longer than a node.
    pub(super) fn poll_soon(&mut self) {
        self.next_poll = 0;
    }

    pub(super) fn publish(&self) {
        self.control.publish(self.thread, &self.counts);
    }

    /// Comes before any search from `ply` whose line may be read.
    #[inline(always)]
    pub(super) fn clear_line(&mut self, ply: usize) {
        self.memory.lines[ply].clear();
    }

    /// The best line from `ply` becomes `best`, followed by the line just found after it.
    #[inline(never)]
    pub(super) fn extend_line(&mut self, ply: usize, best: Move) {
        let [line, rest] = self.memory.lines.get_disjoint_mut([ply, ply + 1]).expect("two plies");
        line.clear();
        line.push(best);
        line.extend_from_slice(rest);
    }

    pub(super) fn line(&self, ply: usize) -> &[Move] {
        &self.memory.lines[ply]
    }
}

/// A [`Walker`] specialised for one game and one instruction set.
pub(super) struct Tree<'a, R, I> {
    pub(super) rules: R,
    pub(super) isa: I,
    pub(super) walker: Walker<'a>,
}

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// Appends the captures to the walker's list, and returns how many there are.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn generate_captures(&mut self, position: &Position) -> Result<usize, Stopped> {
        let Walker { captures, control, .. } = &mut self.walker;
        capture::generate_unless(self.rules, position, captures, &|| control.is_late())
            .ok_or(Stopped)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn pick(&self, picker: &mut Picker, position: &Position) -> Option<Move> {
        picker.next(self.rules, position, &self.walker.captures, &self.walker.memory.history)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn note_cutoff(&mut self, picker: &Picker, position: &Position, depth: i32) {
        self.walker.counts.count_cutoff(picker.tried_before(), picker.untried());
        if self.walker.uses(Technique::History) {
            picker.reward(&mut self.walker.memory.history, position.turn, depth);
        }
    }

    /// Ends a line with a fresh evaluation.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn evaluate_leaf(&mut self, position: &Position, ply: usize) -> Score {
        self.walker.counts.count_leaf(ply);
        self.walker.evaluator.evaluate(self.rules, position)
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn evaluate(&mut self, position: &Position) -> Score {
        let Walker { memory, evaluator, .. } = &mut self.walker;
        memory.evaluations.get_or(
            position.key(),
            #[inline(always)]
            || evaluator.evaluate(self.rules, position),
        )
    }

    /// Ends a line in which the side to move has no move.
    #[inline(always)]
    pub(super) fn game_over(&mut self, ply: usize) -> Score {
        self.walker.counts.count_leaf(ply);
        if R::RULES.goal == Goal::NoMove { -Score::loss_at(ply) } else { Score::loss_at(ply) }
    }
}

/// A [`Tree`] as the root sees it, so that the root loop is compiled only once.
pub(super) trait Subtrees<'a> {
    fn walker(&mut self) -> &mut Walker<'a>;

    /// The value of a move for the side that plays it, searched `depth` plies deep in all.
    fn value(
        &mut self,
        by: Algorithm,
        root: &Node,
        of: Move,
        window: Window,
        depth: i32,
    ) -> Searched;

    /// What a move is worth by the evaluation alone.
    fn glance(&mut self, root: &Node, of: Move) -> Score;
}

impl<'a, R: Ruleset, I: Isa> Subtrees<'a> for Tree<'a, R, I> {
    fn walker(&mut self) -> &mut Walker<'a> {
        &mut self.walker
    }

    fn value(
        &mut self,
        by: Algorithm,
        root: &Node,
        of: Move,
        window: Window,
        depth: i32,
    ) -> Searched {
        // An interrupted search leaves its captures behind.
        self.walker.captures.clear();
        let child = root.child(self.rules, of);
        match by {
            Algorithm::Full => self.child_score(&child, window, depth - 1),
            _ => self.plain_child_score(by, &child.position, window, depth - 1, 1),
        }
    }

    fn glance(&mut self, root: &Node, of: Move) -> Score {
        let child = root.position.after(self.rules, of);
        across(self.rules, &child, self.evaluate(&child))
    }
}

pub(super) fn specialise<'a>(request: &Request, walker: Walker<'a>) -> Box<dyn Subtrees<'a> + 'a> {
    with_rules!(request.game.variant(), |rules| with_bit_isa!(request.settings.cpu, |isa| {
        Box::new(Tree { rules, isa, walker })
    }))
}
