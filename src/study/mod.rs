//! The benchmarks, and the experiments of the two papers. `docs/performance.md` and
//! `docs/experiments.md` have their methods and results.
//!
//! Every search here is limited by depth or nodes and starts from a cleared hash table. So all
//! figures except times repeat exactly, on any number of threads.

pub mod bench;
mod chart;
mod endings;
mod game_log;
mod games;
mod learning;
mod measures;
pub mod playtest;
pub mod pruning;
pub mod rule_sets;
pub mod tactics;
pub mod tournament;
mod tournament_report;

pub use crate::arena::Interval;
use crate::arena::Ratio;
pub use game_log::GameLog;
pub use measures::{MEASURES, Unit};
pub use tournament_report::TournamentReport;

/// A function that is called after each step of an experiment, to show its progress.
pub type Advance<'a> = &'a (dyn Fn() + Sync);

/// Serializes a list of names and values as one object, in their order.
fn as_object<S: serde::Serializer>(
    entries: &[(impl serde::Serialize, impl serde::Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(name, value)| (name, value)))
}
