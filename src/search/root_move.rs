//! What the root remembers of each move from one iteration to the next.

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
    pub(super) depth: u32,
    pub(super) nodes: u64,
}
