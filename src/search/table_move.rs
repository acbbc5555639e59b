//! The result of looking up a root move in tables that have no distances.

use crate::rules::Move;
use crate::tablebase::Wdl;

/// What the tables know about one root move.
#[derive(Clone, Copy)]
pub(super) struct TableMove {
    pub(super) first: Move,
    pub(super) value: Wdl,
    /// For a win or a loss, the plies until the next conversion, if known. The number is one too
    /// high when the losing side makes the conversion.
    pub(super) to_conversion: Option<u16>,
}

/// The root's WDL value, which is that of its best move. It is `None` if there are no moves.
pub(super) fn best_value(moves: &[TableMove]) -> Option<Wdl> {
    [Wdl::Win, Wdl::Draw, Wdl::Loss].into_iter().find(|&it| moves.iter().any(|own| own.value == it))
}
