//! Matches between engines. `docs/match.md` is the manual.

mod adjudication;
pub mod clock;
mod elo;
mod game;
mod journal;
mod openings;
mod pairs;
mod player;
pub mod random_opening;
mod result;
mod schedule;
mod spec;
mod standings;

pub use adjudication::{Adjudication, Threshold};
pub use elo::{DEVIATIONS, Estimate, Sprt, Verdict};
pub use journal::{MatchFile, merge};
pub use openings::Openings;
pub use schedule::Match;
pub use spec::EngineSpec;
pub use standings::{Standings, Tally};
