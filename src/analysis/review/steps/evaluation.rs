//! What a review says, in the words that are shown.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::analysis::assessment::Assessment;
use crate::analysis::review::{Player, Review};
use crate::analysis::wording::{round, side_name};
use crate::notation::Notation;
use crate::pdn::NodeId;

pub type Evaluations = HashMap<NodeId, Evaluation>;

/// What a review says about one position. The page stores this with its game.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Evaluation {
    /// For White, as in `+0.17` or `Black wins in 3`.
    pub score: String,
    /// The chances that White wins and that Black wins.
    pub chances: (f64, f64),
    /// What is wrong with the move that has led here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<AdviceText>,
}

/// An [`Advice`](crate::analysis::Advice) as it is shown.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct AdviceText {
    /// Such as `Blunder`.
    pub name: String,
    pub mark: String,
    pub side: String,
    /// The moves of the better line, and its score.
    pub better: Vec<String>,
    pub score: String,
}

/// How one side has done in a game. The page stores this too.
#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct Performance {
    mistakes: u64,
    blunders: u64,
    accuracy: Option<f64>,
}

impl From<&Player> for Performance {
    fn from(&Player { mistakes, blunders, accuracy, .. }: &Player) -> Self {
        Self { mistakes, blunders, accuracy }
    }
}

impl Evaluation {
    /// One for each position that the review has judged.
    pub fn all(review: &Review, notation: Notation) -> Evaluations {
        let new = |assessment: Assessment, advice| Self {
            score: assessment.to_string(),
            chances: (round(assessment.chances.win, 3), round(assessment.chances.loss, 3)),
            advice,
        };
        let moves = review.all_moves().map(|reviewed| {
            let advice = reviewed.advice.as_ref().map(|advice| AdviceText {
                name: advice.kind.to_string(),
                mark: advice.mark.into(),
                side: side_name(reviewed.side).into(),
                better: notation.write_line(&reviewed.ply.before, &advice.moves.moves),
                score: advice.assessment.to_string(),
            });
            (reviewed.ply.node, new(reviewed.assessment, advice))
        });
        let start = review.start.map(|start| (NodeId::ROOT, new(start, None)));
        let position = review.position.as_ref().map(|it| (it.node, new(it.assessment, None)));
        start.into_iter().chain(position).chain(moves).collect()
    }
}
