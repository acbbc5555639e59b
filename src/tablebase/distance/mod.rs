//! Tables with distances: the value of each position, and the plies until the game is over.

pub(super) mod file;
pub(super) mod loaded;
pub(super) mod retrograde;
