//! What a review says about one move.

use serde::{Serialize, Serializer};

use crate::analysis::assessment::Assessment;
use crate::analysis::line::Continuation;
use crate::analysis::wording::{as_men, as_text};
use crate::board::Color;
use crate::pdn::Ply;

/// A move of a reviewed game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// The move, with its node and the user's marks and comments.
    #[serde(skip)]
    pub ply: Ply,
    /// Who played it.
    #[serde(serialize_with = "as_text")]
    pub side: Color,
    /// The move in the record's notation.
    #[serde(rename = "move")]
    pub text: String,
    /// How the game stands after it.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// The share of the game's point that it has cost its player. `None` if there was no choice.
    #[serde(skip)]
    pub cost: Option<f64>,
    /// Present if the move is marked as bad. It serializes as `fault`.
    #[serde(rename = "fault")]
    pub advice: Option<Advice>,
}

/// Why a move is marked, and what was better.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// What went wrong.
    pub kind: AdviceKind,
    /// `?` or `??`.
    pub mark: &'static str,
    /// How the game would stand after the first move of the better line. It serializes as `score`.
    #[serde(rename = "score", serialize_with = "as_score_only")]
    pub assessment: Assessment,
    /// The better line.
    pub moves: Continuation,
    /// The share of the game's point that the better line would have saved.
    #[serde(skip)]
    pub saving: f64,
}

fn as_score_only<S: Serializer>(assessment: &Assessment, out: S) -> Result<S::Ok, S::Error> {
    as_men(&assessment.score, out)
}

/// The ways in which a move can be bad. It prints as its name, such as `Missed combination`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AdviceKind {
    /// It costs 15% of the game's point or more.
    Mistake,
    /// It costs 30% or more.
    Blunder,
    /// A mistake or a blunder where the better move is a sacrifice that gains.
    #[serde(rename = "missed combination")]
    MissedCombination,
    /// The worst of several moves that together cost 25%, though none is a mistake on its own.
    #[serde(rename = "slow slide")]
    SlowSlide,
}

impl std::fmt::Display for AdviceKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Mistake => "Mistake",
            Self::Blunder => "Blunder",
            Self::MissedCombination => "Missed combination",
            Self::SlowSlide => "Slow slide",
        })
    }
}
