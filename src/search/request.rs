//! Everything that the threads of one search need to know about it.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use super::table_move::TableMove;
use super::{Algorithm, Limits, SearchOptions};
use crate::eval::Evaluation;
use crate::rules::{Game, Move, Variant};
use crate::tablebase::TableSet;

pub(super) struct Request<'a> {
    pub(super) game: &'a Game,
    pub(super) options: &'a SearchOptions,
    pub(super) limits: Limits,
    /// The moves of the root that are searched. Empty for all.
    pub(super) among: &'a [Move],
    pub(super) threads: usize,
    pub(super) seed: u64,
    pub(super) knowledge: Knowledge,
    /// The root moves with their table values, if the tables know who wins but not how fast.
    pub(super) table_moves: Vec<TableMove>,
}

/// Everything that scores depend on. When it changes, the stored scores are discarded.
#[derive(Clone)]
pub(super) struct Knowledge {
    variant: Variant,
    algorithm: Algorithm,
    pub(super) evaluation: Evaluation,
    pub(super) tables: Option<Arc<TableSet>>,
    /// Positions with more pieces than this are not looked up in the tables.
    pub(super) table_pieces: u32,
}

impl PartialEq for Knowledge {
    fn eq(&self, other: &Self) -> bool {
        let identity = |it: &Self| {
            (it.variant, it.algorithm, it.tables.as_ref().map(Arc::as_ptr), it.table_pieces)
        };
        identity(self) == identity(other) && self.evaluation == other.evaluation
    }
}

impl<'a> Request<'a> {
    pub(super) fn new(game: &'a Game, options: &'a SearchOptions, limits: Limits) -> Self {
        let (variant, algorithm) = (game.variant(), options.algorithm);
        let is_full = algorithm == Algorithm::Full;
        let tables = options.tables.clone().filter(|tables| is_full && tables.pieces > 0);
        let table_pieces = tables.as_ref().map_or(0, |set| set.pieces.min(options.table_pieces));
        let evaluation = options.evaluation.clone();
        let needs_random_seed = options.variety && options.seed == 0;
        Self {
            game,
            options,
            limits,
            among: &[],
            table_moves: Vec::new(),
            threads: if is_full && !cfg!(target_family = "wasm") { options.threads } else { 1 },
            seed: if needs_random_seed { RandomState::new().hash_one(()) } else { options.seed },
            knowledge: Knowledge { variant, algorithm, evaluation, tables, table_pieces },
        }
    }

    pub(super) fn allows(&self, first: Move) -> bool {
        self.among.is_empty() || self.among.contains(&first)
    }

    /// The legal moves that it [allows](Self::allows).
    pub(super) fn moves(&self) -> Vec<Move> {
        self.game.legal_moves().into_iter().filter(|&first| self.allows(first)).collect()
    }
}
