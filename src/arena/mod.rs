//! Matches between engines. `docs/match.md` is the manual.

mod adjudication;
pub mod clock;
mod elo;
mod game;
mod journal;
pub mod key_values;
mod openings;
mod random_opening;
mod report;
mod result;
mod schedule;
mod spec;
mod sprt;
mod standings;
mod statistics;

pub use crate::engine::ScoreRule;
pub use adjudication::Adjudication;
pub use elo::EloEstimate;
pub use journal::{MatchFile, merge, stored_seed};
pub use openings::{Openings, Selection};
pub use random_opening::{Lead, OpeningFinder, ScoredOpening};
pub use report::{MatchReport, Pairing, SprtReport};
pub use result::EVENT;
pub use schedule::Match;
#[cfg(feature = "study")]
pub(crate) use schedule::round_robin;
pub use spec::{EngineSpec, is_rule};
pub use sprt::{EloModel, Hypothesis, Sprt};
#[cfg(feature = "study")]
pub(crate) use standings::half_points;
pub use standings::{Standings, Tally};
pub use statistics::{Interval, Ratio};
