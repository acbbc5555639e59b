//! Hub's position string: the side to move, then one of `w b W B e` for each square.

use super::fen::{letter, split_color};
use super::{Notation, Numbering};
use crate::board::{Bitboard, Color, Square};
use crate::error::{Result, quote, refuse};
use crate::rules::{Game, Position};

impl Notation {
    pub(crate) fn read_position(self, text: &str) -> Result<Game> {
        self.read_pieces(text)
            .and_then(|position| Game::set_up(self.variant, position))
            .map_err(|error| error.within(format!("bad position {}", quote(text))))
    }

    pub(crate) fn write_position(self, position: &Position) -> String {
        let shown = Position { turn: self.shown_color(position.turn), ..*position };
        let piece = |square| shown.letter(square).unwrap_or('e');
        std::iter::once(letter(shown.turn)).chain(self.string_order().map(piece)).collect()
    }

    fn read_pieces(self, text: &str) -> Result<Position> {
        let Some((turn, pieces)) = split_color(text) else {
            refuse!("it must start with W or B, the side to move");
        };
        let (found, wanted) = (pieces.chars().count(), self.board().square_count() as usize);
        if found != wanted {
            refuse!("it has {found} squares, and {} has {wanted}", self.variant);
        }
        let (mut sides, mut kings) = ([Bitboard::EMPTY; 2], Bitboard::EMPTY);
        for (piece, square) in pieces.chars().zip(self.string_order()) {
            let color = match piece {
                'e' => continue,
                'w' | 'W' => Color::White,
                'b' | 'B' => Color::Black,
                other => refuse!("{} is not one of w b W B e", quote(&other.to_string())),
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
        (0..self.board().square_count()).map(move |place| order.square(place))
    }

    /// pydraughts calls the opener White in every game.
    pub(crate) fn shown_color(self, color: Color) -> Color {
        let opener = self.variant.rules().opener;
        if self.is_for_pydraughts() && opener == Color::Black { !color } else { color }
    }
}

impl Position {
    /// `w` or `b` for a man, and a capital for a king.
    pub(crate) fn letter(&self, square: Square) -> Option<char> {
        let owns = |color: &Color| self.pieces(*color).contains(square);
        let king = letter([Color::White, Color::Black].into_iter().find(owns)?);
        Some(if self.kings.contains(square) { king } else { king.to_ascii_lowercase() })
    }
}
