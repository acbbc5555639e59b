//! Finding where a game went wrong.

mod alternative;
pub mod html;
mod judge;
mod notes;
mod of_position;
mod players;
mod reviewed_move;
pub mod steps;
mod variations;

use serde::Serialize;

use super::analyst::Analyst;
use super::assessment::Assessment;
use super::line::Continuation;
use crate::board::Color;
use crate::error::Result;
use crate::pdn::{Node, NodeId, Record};
pub use notes::{remove_notes, write_note};
pub use players::{Player, PlayerTotals};
pub use reviewed_move::{Advice, AdviceKind, ReviewedMove};
pub use variations::ReviewedVariation;

/// What [`Analyst::review`] has found in a game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// The game with our scores, marks and better lines added.
    #[serde(skip)]
    pub record: Record,
    /// The game without them, and without those of an earlier review. The user's nodes have the same
    /// ids in both records, and in the one that was reviewed.
    #[serde(skip)]
    pub source: Record,
    /// How the game stands before its first move. `None` if it has no valid position to start from.
    #[serde(skip)]
    pub start: Option<Assessment>,
    /// The legal moves of the main line.
    pub moves: Vec<ReviewedMove>,
    /// The user's variations in the order written, if [they were judged](Analyst::with_variations).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<ReviewedVariation>,
    /// Present if the game is only a `FEN` tag with no moves, or the review is [of a position](Self::of_position).
    pub position: Option<ReviewedPosition>,
    /// White and Black, if the game has a start.
    pub players: Vec<Player>,
}

impl Review {
    fn empty(record: Record, source: Record) -> Self {
        let (moves, variations, players) = (Vec::new(), Vec::new(), Vec::new());
        Self { record, source, start: None, moves, variations, position: None, players }
    }

    /// The moves of the main line, and then those of each variation that was judged.
    pub fn all_moves(&self) -> impl Iterator<Item = &ReviewedMove> {
        self.moves.iter().chain(self.variations.iter().flat_map(|variation| &variation.moves))
    }
}

/// A position and its best line. It prints as its assessment and those moves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedPosition {
    /// The node of the record at which it stands.
    #[serde(skip)]
    pub node: NodeId,
    /// The position.
    pub fen: String,
    /// How it stands.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// The best line.
    pub moves: Continuation,
}

impl std::fmt::Display for ReviewedPosition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(format!("{} {}", self.assessment, self.moves).trim_end())
    }
}

impl Analyst {
    /// Scores each move of the main line, marks the bad ones, and adds a better line to each of those.
    ///
    /// The notes of an earlier review are replaced, and everything else in the game stays. A game
    /// with an illegal move is reviewed up to that move.
    pub fn review(&self, record: &Record) -> Result<Review> {
        self.review_with(record, &|| {})
    }

    /// Like [`Self::review`], and calls `progress` after the first search of each position. That is
    /// once more than [`Record::ply_count`], and once more again for each position that is set up. A
    /// variation that is judged adds to that in the same way.
    pub fn review_with(&self, record: &Record, progress: &(dyn Fn() + Sync)) -> Result<Review> {
        let mut source = record.clone();
        // The notes in variations stay, unless they are going to be written anew.
        let max_level = if self.judges_variations { usize::MAX } else { 0 };
        notes::remove_notes_down_to(&mut source, max_level)?;
        let mut review = Review::empty(source.clone(), source);
        let source = &review.source;
        let Some((start, notation)) = source.start().zip(source.notation()) else {
            return Ok(review);
        };
        self.options.check(start.variant())?;
        let (at_start, moves) = self.judge_moves(start, source.plies(), notation, progress)?;
        notes::add_notes(&mut review.record, &moves, 0)?;
        if self.judges_variations {
            review.variations = self.judge_variations(source, notation, progress)?;
        }
        for ReviewedVariation { moves, level, .. } in &review.variations {
            notes::add_notes(&mut review.record, moves, *level)?;
        }
        notes::name_annotator(&mut review.record);

        let is_position =
            moves.is_empty() && source.tag("FEN").is_some() && source.error().is_none();
        if let Some(game) = source.game().filter(|_| is_position) {
            let best = self.best_line(game)?;
            let position = ReviewedPosition {
                node: source.root().line().last().map_or(NodeId::ROOT, Node::id),
                fen: game.fen(),
                assessment: Assessment::of(game, &best),
                moves: Continuation::new(notation, game, &best.moves),
            };
            review.record.set_tag("EngineLine", &position);
            review.position = Some(position);
        }
        let players = [Color::White, Color::Black].map(|side| Player::of(source, side, &moves));
        Ok(Review { start: Some(at_start), moves, players: players.into(), ..review })
    }
}
