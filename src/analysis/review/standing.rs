//! How a game stands.

use crate::{Chances, Color, Game, Score};

use crate::analysis::analyst::Line;
use crate::analysis::wording::score_text;

/// A score for White, with the chances that go with it.
#[derive(Clone, Copy)]
pub struct Standing {
    pub score: Score,
    pub chances: Chances,
}

impl Standing {
    /// From a line that starts in `game`.
    pub fn of(game: &Game, line: &Line) -> Self {
        let score = if game.turn() == Color::White { line.score } else { -line.score };
        let chances = if line.is_proven_draw { Chances::DRAWN } else { Chances::of(game, score) };
        Self { score, chances }
    }

    /// Whether its text is words, and no number.
    pub fn is_verdict(self) -> bool {
        self.score.is_decided() || self.chances == Chances::DRAWN
    }

    pub(super) fn points(self, side: Color) -> f64 {
        if side == Color::White { self.chances.points() } else { 1.0 - self.chances.points() }
    }

    pub(super) fn men(self, side: Color) -> f64 {
        if side == Color::White { self.score.men() } else { -self.score.men() }
    }

    /// The same for `game`, from which one line of several leads here. It proves nothing there.
    pub(super) fn as_estimate_for(self, game: &Game) -> Self {
        let is_certain = self.score.is_forced() || self.chances == Chances::DRAWN;
        let score = self.score.unproved();
        Self { score, chances: if is_certain { Chances::of(game, score) } else { self.chances } }
    }

    /// The same for `game`, if the side to move there chooses the move that leads here.
    pub(super) fn a_move_earlier(self, game: &Game) -> Self {
        let is_own_win = self.score.is_forced() && self.men(game.turn()) > 0.0;
        match is_own_win || game.legal_moves().len() == 1 {
            true => Self { score: self.score.delayed(1), ..self },
            false => self.as_estimate_for(game),
        }
    }

    pub fn text(self) -> String {
        score_text(Color::White, self.score, self.chances == Chances::DRAWN)
    }
}
