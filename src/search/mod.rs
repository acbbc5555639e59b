//! Choosing a move.
//!
//! [`SearchState`] runs one [`root`] loop on each thread. That loop deepens the search, and
//! hands each move's subtree to [`pvs`]. Only the walk of that [`tree`] is compiled for each game and
//! instruction set. Threads share the transposition table, [`tt`], and divide the work as a [`team`].

mod control;
mod draws;
mod eval_cache;
mod family;
mod limits;
mod node;
mod options;
mod ordering;
mod probe_cache;
mod pruning;
mod pvs;
mod quiescence;
mod report;
mod request;
mod root;
mod root_move;
mod skill;
mod state;
mod table_move;
mod tablebase;
mod tablebase_root;
mod tablebase_wdl;
mod team;
mod team_root;
mod textbook;
mod textbook_root;
mod time;
mod tree;
mod tt;
mod tt_memory;
mod tuning;
mod window;

#[cfg(all(test, feature = "build"))]
mod tablebase_tests;
#[cfg(test)]
mod tests;

pub use control::Monitor;
pub(crate) use control::system_time;
pub use limits::{Limits, Mode};
pub(crate) use options::SearchOptions;
pub use options::{Algorithm, Technique};
pub use report::{Answer, Info, Statistics};
use request::Request;
pub(crate) use skill::FULL_SKILL;
pub(crate) use state::{STACK_BYTES, SearchState, prepare_tables};
#[cfg(feature = "tune")]
pub(crate) use tuning::variables::ALL as TUNED;
