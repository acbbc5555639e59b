//! What a search tells its caller.

use std::time::Duration;

use crate::eval::{Chances, Score};
use crate::rules::{Game, Move};

/// Counts of what a search did, summed over its threads and iterations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Calls of the search or of quiescence, the root too.
    pub nodes: u64,
    /// Beta cutoffs.
    pub cutoffs: u64,
    /// Cutoffs made by the first move tried.
    pub first_move_cutoffs: u64,
    /// Generated moves that a cutoff left unsearched.
    pub skipped: u64,
    /// Transposition table probes that matched.
    pub tt_hits: u64,
    /// Transposition table hits that ended the node.
    pub tt_cutoffs: u64,
    /// Moves searched less deep.
    pub reductions: u64,
    /// Nodes and moves given up by a selective rule.
    pub forward_pruned: u64,
    /// Endgame table probes that gave a value.
    pub table_hits: u64,
    pub(crate) leaves: u64,
    pub(crate) leaf_plies: u64,
}

impl Statistics {
    /// The mean distance from the root of the positions at which lines ended.
    pub fn mean_depth(&self) -> f64 {
        self.leaf_plies as f64 / self.leaves.max(1) as f64
    }

    #[inline(always)]
    pub(super) fn count_cutoff(&mut self, tried_before: usize, untried: usize) {
        self.cutoffs += 1;
        self.first_move_cutoffs += u64::from(tried_before == 0);
        self.skipped += untried as u64;
    }

    #[inline(always)]
    pub(super) fn count_leaf(&mut self, ply: usize) {
        self.leaves += 1;
        self.leaf_plies += ply as u64;
    }
}

impl std::iter::Sum for Statistics {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |a, b| Self {
            nodes: a.nodes + b.nodes,
            cutoffs: a.cutoffs + b.cutoffs,
            first_move_cutoffs: a.first_move_cutoffs + b.first_move_cutoffs,
            skipped: a.skipped + b.skipped,
            tt_hits: a.tt_hits + b.tt_hits,
            tt_cutoffs: a.tt_cutoffs + b.tt_cutoffs,
            reductions: a.reductions + b.reductions,
            forward_pruned: a.forward_pruned + b.forward_pruned,
            table_hits: a.table_hits + b.table_hits,
            leaves: a.leaves + b.leaves,
            leaf_plies: a.leaf_plies + b.leaf_plies,
        })
    }
}

/// One line of play, and the state of the search that found it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Info {
    /// The iteration, in plies.
    pub depth: u32,
    /// The value of the line for the side to move.
    pub score: Score,
    /// The expected moves of both sides.
    pub pv: Vec<Move>,
    /// The line's rank from 1, when `multi-pv` asks for several.
    pub rank: Option<usize>,
    /// The time since the search began.
    pub time: Duration,
    /// The counts since the search began.
    pub statistics: Statistics,
    /// Whether the line comes from the book, with no search.
    pub is_book: bool,
    /// Whether the tables prove that the first move draws. Other scores of 0 are estimates.
    pub is_proven_draw: bool,
}

impl Info {
    pub(super) fn game_over(score: Score) -> Self {
        Self {
            depth: 0,
            score,
            pv: Vec::new(),
            rank: None,
            time: Duration::ZERO,
            statistics: Statistics::default(),
            is_book: false,
            is_proven_draw: false,
        }
    }

    /// The chances of the side to move. `game` has to be the one that was searched.
    pub fn chances(&self, game: &Game) -> Chances {
        if self.is_proven_draw { Chances::DRAWN } else { Chances::of(game, self.score) }
    }

    /// The effective branching factor: the `depth`th root of the number of nodes.
    pub fn branching_factor(&self) -> f64 {
        (self.statistics.nodes as f64).powf(1.0 / f64::from(self.depth.max(1)))
    }
}

/// The result of a search.
///
/// ```
/// use damengine::{Game, Limits, Options, Searcher, Variant};
///
/// let answer = Searcher::new(Options::default())?.search(&Game::new(Variant::NORMAL), Limits::new().depth(8))?;
/// let (info, counts) = (&answer.info, answer.info.statistics);
/// assert_eq!([answer.best, answer.ponder], [Some(info.pv[0]), Some(info.pv[1])]);
/// assert!(counts.cutoffs < counts.nodes && counts.mean_depth() > info.branching_factor());
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The move to play, or `None` if there is no legal move.
    pub best: Option<Move>,
    /// The expected reply, unless that ends the game.
    pub ponder: Option<Move>,
    /// The best line and the final counts.
    pub info: Info,
    /// All the lines that `multi-pv` asks for, best first.
    pub lines: Vec<Info>,
}

impl Answer {
    pub(crate) fn new(info: Info, lines: Vec<Info>) -> Self {
        // Offer no reply that ends the game: lidraughts-bot would ponder on the finished game, and
        // fail on a `done` without a move.
        let ponder = info.pv.get(1).copied().filter(|_| info.score.plies_to_end() != Some(2));
        // Offer none after a book move either. Our next move may be in the book too, and a ponder
        // search does not use the book.
        let ponder = ponder.filter(|_| !info.is_book);
        Self { best: info.pv.first().copied(), ponder, info, lines }
    }
}
