//! A board as text, with the names of its squares beside it.

use super::Notation;
use crate::board::{Color, Piece, Square};
use crate::rules::Position;

impl Piece {
    /// As in Hub: `w` and `b` for men, and `W` and `B` for kings.
    pub fn letter(self) -> char {
        match self {
            Self::Man(Color::White) => 'w',
            Self::Man(Color::Black) => 'b',
            Self::King(Color::White) => 'W',
            Self::King(Color::Black) => 'B',
        }
    }
}

impl Notation {
    /// The squares with their rows and columns as they are drawn, with the opener at the bottom.
    pub fn drawn_squares(self) -> impl Iterator<Item = (u32, u32, Square)> {
        let (rows, columns) = (self.variant.rows(), self.variant.size());
        let cells = (0..rows * columns).map(move |index| (index / columns, index % columns));
        cells.filter_map(move |(row, column)| Some((row, column, self.drawn_at(row, column)?)))
    }

    /// The rows of the board, with `near` at the bottom. `cell` draws each square in three columns,
    /// from its [letter](Piece::letter), a dot if it is empty, or a space if it is not played on.
    ///
    /// ```
    /// use damengine::{Color, Game, Notation, Variant};
    ///
    /// let (game, notation) = (Game::new(Variant::NORMAL), Notation::printed(Variant::NORMAL));
    /// let rows = notation.diagram(game.position(), Color::White, |_square, letter| format!(" {letter} "));
    /// assert!(rows[9].starts_with(" w     w") && rows[9].ends_with("50"));
    /// assert_eq!(damengine::Piece::King(Color::Black).letter(), 'B');
    /// ```
    pub fn diagram(
        self,
        position: &Position,
        near: Color,
        cell: impl Fn(Option<Square>, char) -> String,
    ) -> Vec<String> {
        let (rows, columns) = (self.variant.rows(), self.variant.size());
        let turned =
            |index, count| if near == self.variant.opener() { index } else { count - 1 - index };
        let letter = |square| position.piece(square).map_or('.', Piece::letter);
        let name =
            |square: Option<Square>| square.map(|square| self.name(square)).unwrap_or_default();
        let row = |row| {
            let squares = (0..columns)
                .map(|column| self.drawn_at(turned(row, rows), turned(column, columns)));
            let cells: String =
                squares.clone().map(|square| cell(square, square.map_or(' ', letter))).collect();
            let names: String = squares.map(|square| format!("{:>3}", name(square))).collect();
            format!("{cells}   {}", names.trim_end())
        };
        (0..rows).map(row).collect()
    }
}
