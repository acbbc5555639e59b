//! Finding where a game went wrong.

mod alternative;
pub mod html;
mod judge;
mod notes;
mod players;
mod reviewed_move;
pub mod steps;

use serde::Serialize;

use super::analyst::Analyst;
use super::assessment::Assessment;
use super::line::Continuation;
use crate::board::Color;
use crate::error::Result;
use crate::pdn::Record;
pub use notes::{remove_notes, write_note};
pub use players::{Player, PlayerTotals};
pub use reviewed_move::{Advice, AdviceKind, ReviewedMove};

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
    /// Present if the game is only a `FEN` tag with no moves.
    pub position: Option<ReviewedPosition>,
    /// White and Black, if the game has a start.
    pub players: Vec<Player>,
}

/// A position and its best line. It prints as its assessment and those moves.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedPosition {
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
    /// once more than [`Record::ply_count`], and once more again for each position that is set up.
    pub fn review_with(&self, record: &Record, progress: &(dyn Fn() + Sync)) -> Result<Review> {
        let mut source = record.clone();
        remove_notes(&mut source)?;
        let (record, moves, players) = (source.clone(), Vec::new(), Vec::new());
        let mut review = Review { record, source, start: None, moves, position: None, players };
        let source = &review.source;
        let Some((start, notation)) = source.start().zip(source.notation()) else {
            return Ok(review);
        };
        self.options.check(start.variant())?;
        let (at_start, moves) = self.judge_moves(start, source.plies(), notation, progress)?;
        notes::add_notes(&mut review.record, &moves)?;

        let is_position =
            moves.is_empty() && source.tag("FEN").is_some() && source.error().is_none();
        if let Some(game) = source.game().filter(|_| is_position) {
            let best = self.best_line(game)?;
            let position = ReviewedPosition {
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
