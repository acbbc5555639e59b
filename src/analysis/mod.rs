//! Reviewing games and solving positions.

pub mod analyst;
pub mod review;
pub mod solver;
pub mod wording;
