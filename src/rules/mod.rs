//! Which moves are legal, and how a game ends. One move generator serves every game. It is generic
//! over [`Ruleset`], so the tests of rules that a game does not have are compiled away.

pub(crate) mod capture;
mod dispatch;
mod draw;
mod game;
pub(crate) mod games;
mod house;
mod jump;
mod make_move;
mod move_limit;
mod perft;
mod position;
pub(crate) mod quiet;
pub(crate) mod route;
pub(crate) mod ruleset;
mod sharp;
mod streak;
mod variant;
mod walk;

#[cfg(test)]
mod outcome_tests;
#[cfg(test)]
mod reference;
#[cfg(test)]
mod tests;

pub(crate) use dispatch::{Code, with_rules, with_rules_and_isa};
pub(crate) use draw::DrawClocks;
pub use game::{Game, Outcome, Reason};
pub(crate) use house::Kings;
pub(crate) use position::MovedPiece;
pub use position::{Move, Position};
pub(crate) use ruleset::{Goal, Landing, Range, Removal, Rules, Ruleset, Zones};
pub(crate) use sharp::SharpSteps;
pub(crate) use streak::Streak;
pub use variant::Variant;
