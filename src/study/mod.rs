//! The experiments of the two papers, and the benchmark of combinations. `docs/experiments.md` and
//! `docs/performance.md` have their methods and results.
//!
//! Every search here is limited by depth or nodes and starts from a cleared table, so all figures
//! but times repeat exactly, on any number of threads.

pub mod combinations;
pub mod endings;
mod estimate;
mod games;
pub mod learning;
pub mod measures;
pub mod playtest;
pub mod pruning;
pub mod tournament;

pub use estimate::{Interval, Ratio};

/// Is told each time that one piece of an experiment is done.
pub type Advance<'a> = &'a (dyn Fn() + Sync);
