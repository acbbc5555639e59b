//! Hub's position string: the side to move, then one of `w b W B e` for each square.

use super::color::{letter, split_color};
use super::{Notation, Numbering};
use crate::board::{Bitboard, Color, Piece, Square};
use crate::error::{ErrorKind, Result, quote, refuse};
use crate::rules::{Game, Position};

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
