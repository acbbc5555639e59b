//! When the engine agrees to a draw.

use crate::rules::Game;

/// From this many plies on, a level game is given a draw.
const FIRST_LEVEL_DRAW: usize = 40;

/// The side to move offers a draw, and can expect this share of the game's `points`.
pub fn accepts(game: &Game, points: f64) -> bool {
    let is_late = game.history().len() >= FIRST_LEVEL_DRAW
        || game.start().position() != Game::new(game.variant()).position();
    points >= if is_late { 0.47 } else { 0.55 }
}
