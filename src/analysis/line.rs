//! Lines of play.

use serde::Serialize;

use crate::eval::{Chances, Score};
use crate::notation::Notation;
use crate::rules::{Game, Move};
use crate::search::Info;

/// Moves that follow one another. It serializes as the list of its texts.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[non_exhaustive]
pub struct Continuation {
    /// The moves.
    #[serde(skip)]
    pub moves: Vec<Move>,
    /// Each move as PDN writes it, with the full path of a capture.
    pub texts: Vec<String>,
}

impl Continuation {
    pub(super) fn new(notation: Notation, start: &Game, moves: &[Move]) -> Self {
        Self { moves: moves.into(), texts: notation.write_line(start, moves) }
    }

    /// In the notation that books use for the game.
    pub(super) fn printed(start: &Game, moves: &[Move]) -> Self {
        Self::new(Notation::printed(start.variant()), start, moves)
    }
}

/// The texts with spaces between them.
impl std::fmt::Display for Continuation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.texts.join(" "))
    }
}

/// What a search has found: moves, and their score for the side that plays the first.
#[derive(Clone)]
pub(super) struct Line {
    pub(super) score: Score,
    pub(super) moves: Vec<Move>,
    pub(super) is_proven_draw: bool,
}

impl From<Info> for Line {
    fn from(info: Info) -> Self {
        Self { score: info.score, moves: info.pv, is_proven_draw: info.is_proven_draw }
    }
}

impl Line {
    pub(super) fn is_proven(&self) -> bool {
        self.is_proven_draw || self.score.is_forced()
    }

    /// The chances of the side to move in `game`, where the line starts.
    pub(super) fn chances(&self, game: &Game) -> Chances {
        if self.is_proven_draw { Chances::DRAWN } else { Chances::of(game, self.score) }
    }
}

/// The first `plies` of a line, and as many more as it takes not to stop in the middle of a combination.
pub(super) fn until_quiet(moves: &[Move], plies: usize) -> &[Move] {
    let is_quiet = |&index: &usize| moves[index..].iter().take(2).all(|next| !next.is_capture());
    &moves[..(plies..moves.len()).find(is_quiet).unwrap_or(moves.len())]
}
