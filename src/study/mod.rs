//! The experiments of the two papers, and the benchmark of combinations. `docs/experiments.md` and
//! `docs/performance.md` have their methods and results.
//!
//! Every search here is limited by depth or nodes and starts from a cleared table, so all figures
//! but times repeat exactly, on any number of threads.

pub(crate) mod combinations;
pub(crate) mod endings;
mod estimate;
mod games;
pub(crate) mod learning;
pub(crate) mod measures;
pub(crate) mod playtest;
pub(crate) mod pruning;
pub(crate) mod tournament;

pub(crate) use estimate::{Interval, Ratio};

/// Is told each time that one piece of an experiment is done.
pub(crate) type Advance<'a> = &'a (dyn Fn() + Sync);
