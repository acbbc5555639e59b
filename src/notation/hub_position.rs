//! Hub's position string: the side to move, then one of `w b W B e` for each square; and
//! its `wolf`.

use super::color::{letter, split_color};
use super::{Notation, Numbering};
use crate::board::{Bitboard, Color, Piece, Square};
use crate::error::{ErrorKind, Result, quote, refuse};
use crate::rules::{Game, Position};
use crate::values::integer;

impl Notation {
    /// Starts a game from Hub's position string: `W` or `B`, then one of `w b W B e` for each square.
    pub fn read_position(self, text: &str) -> Result<Game> {
        self.read_pieces(text)
            .and_then(|position| Game::from_position(self.variant, position))
            .map_err(|error| {
                error.within(format!("bad position {}", quote(text))).of_kind(ErrorKind::Position)
            })
    }

    /// The inverse of [`Self::read_position`].
    pub fn write_position(self, position: &Position) -> String {
        let piece = |square| match position.piece(square) {
            Some(Piece::King(color)) => letter(self.shown_color(color)),
            Some(Piece::Man(color)) => letter(self.shown_color(color)).to_ascii_lowercase(),
            None => 'e',
        };
        let turn = letter(self.shown_color(position.turn));
        std::iter::once(turn).chain(self.string_order().map(piece)).collect()
    }

    /// Restarts a Frisian game with the king streaks of Hub's `wolf`. In `W46=3 B5=1`, White's king
    /// on 46 has just made three moves in a row. lidraughts also sends the count of a king that has
    /// just been captured, so a square without a king is no error.
    pub(crate) fn with_wolf(self, start: Game, wolf: &str) -> Result<Game> {
        if wolf.trim().is_empty() {
            return Ok(start);
        }
        let position = self.read_streaks(*start.position(), wolf).map_err(|error| {
            error.within(format!("bad wolf {}", quote(wolf))).of_kind(ErrorKind::Position)
        })?;
        Game::from_position(self.variant, position)
    }

    fn read_streaks(self, mut position: Position, wolf: &str) -> Result<Position> {
        if !self.variant.rules().limits_streaks {
            refuse!(Position, "a king's moves are counted only in Frisian draughts");
        }
        let mut is_given = [false; 2];
        for streak in wolf.split_whitespace() {
            let parts =
                split_color(streak).and_then(|(side, rest)| Some((side, rest.split_once('=')?)));
            let Some((side, (name, length))) = parts else {
                refuse!(Position, "a count looks like W46=3");
            };
            let (king, length) = (self.square(name)?, integer("the count", length, 0..=3)?);
            if std::mem::replace(&mut is_given[side as usize], true) {
                refuse!(Position, "it has two counts for {side}");
            }
            position = position.with_streak(side, king, length);
        }
        Ok(position)
    }

    fn read_pieces(self, text: &str) -> Result<Position> {
        let Some((turn, pieces)) = split_color(text) else {
            refuse!(Position, "it must start with W or B, the side to move");
        };
        let (found, wanted) = (pieces.chars().count(), self.board().square_count() as usize);
        if found != wanted {
            refuse!(Position, "it has {found} squares, and {} has {wanted}", self.variant.name());
        }
        let (mut sides, mut kings) = ([Bitboard::EMPTY; 2], Bitboard::EMPTY);
        for (piece, square) in pieces.chars().zip(self.string_order()) {
            let color = match piece {
                'e' => continue,
                'w' | 'W' => Color::White,
                'b' | 'B' => Color::Black,
                other => refuse!(Position, "{} is not one of w b W B e", quote(&other.to_string())),
            };
            sides[self.shown_color(color) as usize] |= square.bit();
            kings |= square.bit().only_if(piece.is_ascii_uppercase());
        }
        Ok(Position::new(sides[0], sides[1], kings, self.shown_color(turn)))
    }

    fn is_for_pydraughts(self) -> bool {
        matches!(self.numbering, Numbering::Pydraughts | Numbering::Index)
    }

    fn string_order(self) -> impl Iterator<Item = Square> {
        let order = if self.is_for_pydraughts() { self.drawn_order() } else { self.number_order() };
        (0..self.board().square_count()).map(move |index| order.square(index))
    }

    /// Converts between our name for a side and the client's, in either direction. pydraughts calls
    /// the side that opens White in every game.
    pub fn shown_color(self, color: Color) -> Color {
        let opener = self.variant.rules().opener;
        if self.is_for_pydraughts() && opener == Color::Black { !color } else { color }
    }
}
