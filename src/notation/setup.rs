//! Validating a position that a user or a client has given.

use super::Notation;
use crate::board::Color;
use crate::error::{Error, refuse};
use crate::rules::{Game, Position, Variant};

impl Game {
    /// Starts a game from any placement of up to 20 pieces a side, except a man on a row that would
    /// have crowned it. The limit is 24 in `turkish` and 30 in `canadian`.
    pub fn from_position(variant: Variant, mut position: Position) -> Result<Self, Error> {
        let max_pieces = variant.rules().max_pieces();
        if (position.occupied() & !variant.board().squares).any() {
            refuse!(Position, "a piece is off the board of {}", variant.name());
        }
        for color in [Color::White, Color::Black] {
            let pieces = position.pieces(color);
            if pieces.len() > max_pieces {
                refuse!(
                    Position,
                    "{color} has {} pieces, and the most is {max_pieces}",
                    pieces.len()
                );
            }
            let uncrowned = pieces & !position.kings & variant.promotion_zone(color);
            if uncrowned.any() {
                let number = Notation::standard(variant).number(uncrowned.first());
                refuse!(
                    Position,
                    "a {color} man on {number} would have been crowned; make it a king"
                );
            }
        }
        if !variant.rules().limits_streaks {
            position.streaks = Default::default();
        }
        if position.is_mid_turn() {
            if variant.zones.hill.is_empty() {
                refuse!(
                    Position,
                    "a piece that has already moved (:S) exists only under the hill rule"
                );
            }
            if (position.moved.piece() & position.own).is_empty() {
                refuse!(
                    Position,
                    "the piece that has already moved (:S) must be one of {}'s",
                    position.turn
                );
            }
            if position.enemy.is_empty() || variant.legal_moves(&position).is_empty() {
                refuse!(Position, "the second half of this turn would have been skipped");
            }
        }
        Ok(Self::starting_from(variant, position))
    }
}
