//! How to search. [`Limits`](super::Limits) says for how long.

use std::sync::Arc;
use std::time::Duration;

use super::skill::FULL_SKILL;
use crate::cpu::Cpu;
use crate::error::name_of;
use crate::eval::{Evaluation, Rating};
use crate::tablebase::TableSet;

/// The search algorithm. All but `Full` return the exact minimax value, and exist for experiments.
/// It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// Everything that makes the engine strong.
    Full,
    /// Iterative deepening, move ordering and the transposition table, but no selectivity.
    Exact,
    /// Textbook alpha-beta, with moves in the generator's order.
    AlphaBeta,
    /// Every move to the full depth.
    Minimax,
}

impl Algorithm {
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("full", Self::Full),
        ("exact", Self::Exact),
        ("alphabeta", Self::AlphaBeta),
        ("minimax", Self::Minimax),
    ];
}

impl std::fmt::Display for Algorithm {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(name_of(*self, Self::NAMES))
    }
}

/// A technique by which the search saves work. The first five can be turned off in
/// [`Algorithm::Exact`], and the others in [`Algorithm::Full`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Technique {
    /// Iterative deepening.
    Deepening,
    /// Trying the transposition table's move first.
    TtMove,
    /// Ending a node with the score from the transposition table.
    TtCutoffs,
    /// The history heuristic.
    History,
    /// The null windows of PVS.
    NullWindows,
    /// Late move reductions (LMR).
    Reductions,
    /// ProbCut and futility pruning.
    ForwardPruning,
}

/// The settings of one search, with the evaluation and the tables already chosen for its game.
/// The public `Options` documents the fields of the same names, and checks their ranges.
#[derive(Clone)]
pub(crate) struct SearchOptions {
    pub(crate) evaluation: Evaluation,
    pub(crate) tables: Option<Arc<TableSet>>,
    pub(crate) table_pieces: u32,
    pub(crate) algorithm: Algorithm,
    pub(crate) without: Option<Technique>,
    pub(crate) threads: usize,
    pub(crate) ponder: bool,
    pub(crate) move_overhead: Duration,
    pub(crate) multi_pv: usize,
    pub(crate) skill: u32,
    pub(crate) variety: bool,
    pub(crate) seed: u64,
    pub(crate) cpu: Cpu,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self {
            evaluation: Evaluation::Rating(Rating::Basic),
            tables: None,
            table_pieces: 0,
            algorithm: Algorithm::Full,
            without: None,
            threads: 1,
            ponder: false,
            move_overhead: Duration::from_millis(50),
            multi_pv: 1,
            skill: FULL_SKILL,
            variety: false,
            seed: 0,
            cpu: Cpu::fastest(),
        }
    }
}
