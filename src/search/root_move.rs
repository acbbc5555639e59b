//! What the root remembers of each move from one iteration to the next.

use std::cmp::Reverse;

use super::skill::Bonus;
use crate::eval::Score;
use crate::rules::Move;

#[derive(Clone)]
pub(super) struct RootMove {
    /// Starts with the move itself.
    pub(super) line: Vec<Move>,
    /// With the bonus.
    pub(super) score: Score,
    pub(super) bonus: Bonus,
    /// Whether the tables know a surer move, so that this one has to show a forced win.
    pub(super) is_detour: bool,
    pub(super) depth: u32,
    pub(super) nodes: u64,
}

impl RootMove {
    /// The key that sorts the best first.
    pub(super) fn order(&self) -> impl Ord + use<> {
        (self.is_detour, Reverse(self.score))
    }
}
