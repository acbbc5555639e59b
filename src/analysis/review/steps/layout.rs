//! The shape of a board, and the way that a piece takes across it.

use serde::Serialize;

use crate::board::{Piece, Square};
use crate::notation::Notation;
use crate::rules::{Game, Move, Position};

/// The squares that are played on. Everywhere else, a square is an index into this list.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Layout {
    rows: u32,
    columns: u32,
    squares: Vec<Cell>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct Cell {
    row: u32,
    column: u32,
    name: String,
    is_hill: bool,
    #[serde(skip)]
    square: Square,
}

/// Where a move starts and each square that it lands on. A capture has one victim for each landing.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Route {
    from: usize,
    landings: Vec<usize>,
    victims: Vec<usize>,
}

impl Layout {
    pub fn new(notation: Notation) -> Self {
        let cell = |(row, column, square)| {
            let is_hill = notation.variant().hill().any(|hill| hill == square);
            Cell { row, column, name: notation.name(square), is_hill, square }
        };
        let squares = Vec::from_iter(notation.drawn_squares().map(cell));
        let extent = |of: fn(&Cell) -> u32| squares.iter().map(of).max().unwrap_or(0) + 1;
        Self { rows: extent(|cell| cell.row), columns: extent(|cell| cell.column), squares }
    }

    pub fn index_of(&self, square: Square) -> usize {
        let index = self.squares.iter().position(|cell| cell.square == square);
        index.expect("the square is on this board")
    }

    pub fn indices_of(&self, squares: &[Square]) -> Vec<usize> {
        squares.iter().map(|&square| self.index_of(square)).collect()
    }

    pub fn square(&self, index: usize) -> Option<Square> {
        Some(self.squares.get(index)?.square)
    }

    /// Hub's letter for the piece on each square, or `e` for an empty one.
    pub fn pieces(&self, position: &Position) -> String {
        let letter = |cell: &Cell| position.piece(cell.square).map_or('e', Piece::letter);
        self.squares.iter().map(letter).collect()
    }

    /// The route that PDN writes for a legal move.
    pub fn route(&self, game: &Game, played: Move) -> Route {
        let landings = game.route(played);
        let victims = game.follow(played, &landings).map(|(victims, _)| victims);
        Route {
            from: self.index_of(played.from()),
            landings: self.indices_of(&landings),
            victims: self.indices_of(&victims.unwrap_or_else(|| played.captures().collect())),
        }
    }
}
