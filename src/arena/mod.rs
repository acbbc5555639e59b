//! Matches between engines. `docs/match.md` is the manual.

mod adjudication;
pub(crate) mod clock;
mod elo;
mod game;
mod journal;
mod openings;
mod pairs;
mod player;
pub(crate) mod random_opening;
mod result;
mod schedule;
mod spec;
mod standings;

pub(crate) use adjudication::{Adjudication, Threshold};
pub(crate) use elo::{DEVIATIONS, Estimate, Sprt, Verdict};
pub(crate) use journal::{MatchFile, merge};
pub(crate) use openings::Openings;
pub(crate) use schedule::Match;
pub(crate) use spec::EngineSpec;
pub(crate) use standings::{Standings, Tally};
