//! How a game stands.

use serde::Serialize;

use super::line::Line;
use super::wording::{as_men, as_thousandths, score_text};
use crate::board::Color;
use crate::eval::{Chances, Score};
use crate::rules::Game;

/// How a game stands for White. It prints as `+0.17`, `White wins in 7` or `Proven draw`.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Assessment {
    /// White's score. It serializes in men.
    #[serde(serialize_with = "as_men")]
    pub score: Score,
    /// White's chances. They serialize as `wdl`, in thousandths.
    #[serde(rename = "wdl", serialize_with = "as_thousandths")]
    pub chances: Chances,
}

impl Assessment {
    /// From a line that starts in `game`.
    pub(super) fn of(game: &Game, line: &Line) -> Self {
        let score = if game.turn() == Color::White { line.score } else { -line.score };
        let chances = if line.is_proven_draw { Chances::DRAWN } else { Chances::of(game, score) };
        Self { score, chances }
    }

    /// Whether it prints as words rather than as a number.
    pub(super) fn is_in_words(self) -> bool {
        self.score.is_decided() || self.chances == Chances::DRAWN
    }

    /// The share of the game's point that `side` can expect.
    pub(super) fn points(self, side: Color) -> f64 {
        if side == Color::White { self.chances.points() } else { 1.0 - self.chances.points() }
    }

    pub(super) fn men(self, side: Color) -> f64 {
        if side == Color::White { self.score.men() } else { -self.score.men() }
    }

    /// Carries it back to an earlier `game`. Other lines could be played from there, so a proof becomes
    /// an estimate.
    pub(super) fn as_estimate_for(self, game: &Game) -> Self {
        let is_certain = self.score.is_forced() || self.chances == Chances::DRAWN;
        let score = self.score.unproved();
        Self { score, chances: if is_certain { Chances::of(game, score) } else { self.chances } }
    }

    /// Carries it back one move, to `game`. A proof still holds if that move wins or is the only one.
    pub(super) fn a_move_earlier(self, game: &Game) -> Self {
        let is_own_win = self.score.is_forced() && self.men(game.turn()) > 0.0;
        match is_own_win || game.legal_moves().len() == 1 {
            true => Self { score: self.score.delayed(1), ..self },
            false => self.as_estimate_for(game),
        }
    }
}

impl std::fmt::Display for Assessment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&score_text(Color::White, self.score, self.chances == Chances::DRAWN))
    }
}
