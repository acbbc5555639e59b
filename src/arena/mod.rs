//! Matches between engines. `docs/match.md` is the manual.

mod adjudication;
pub mod clock;
mod elo;
mod game;
mod journal;
mod key_values;
mod openings;
mod random_opening;
mod report;
mod result;
mod schedule;
mod spec;
mod standings;
mod statistics;

pub use crate::engine::ScoreRule;
pub use adjudication::Adjudication;
pub use elo::{EloEstimate, Hypothesis, Sprt};
pub use journal::{MatchFile, merge};
pub use openings::Openings;
pub use random_opening::{Lead, OpeningFinder, ScoredOpening};
pub use report::{MatchReport, Pairing, SprtReport};
pub use schedule::Match;
#[cfg(feature = "study")]
pub(crate) use schedule::round_robin;
pub use spec::{EngineSpec, is_rule};
#[cfg(feature = "study")]
pub(crate) use standings::half_points;
pub use standings::{Standings, Tally};
pub use statistics::{Interval, Ratio};
