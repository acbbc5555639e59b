//! What the root remembers of each move from one iteration to the next.

use std::cmp::Reverse;

use super::skill::Bonus;
use crate::eval::Score;
use crate::rules::Move;

#[derive(Clone)]
pub(super) struct RootMove {
    /// The move's principal variation, which starts with the move itself.
    pub(super) line: Vec<Move>,
    /// The score, including `bonus`.
    pub(super) score: Score,
    pub(super) bonus: Bonus,
    /// Whether the tables know a safer move. If so, this move is played only if it forces a win.
    pub(super) is_detour: bool,
    pub(super) depth: u32,
    pub(super) nodes: u64,
}

impl RootMove {
    /// A sort key that puts the best move first.
    pub(super) fn order(&self) -> impl Ord + use<> {
        (self.is_detour, Reverse(self.score))
    }
}
