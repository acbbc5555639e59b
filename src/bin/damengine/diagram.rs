//! A board in the terminal, with the names of its squares beside it.

use console::Style;
use damengine::{Color, Game, Move, Notation, Square};

use crate::board::letter;

/// From the terminal's 256 colours.
const LIGHT_SQUARE: u8 = 223;
const DARK_SQUARE: u8 = 137;
const TOUCHED_SQUARE: u8 = 101;
const WHITE: u8 = 231;
const BLACK: u8 = 16;

/// With `near` at the bottom. Without colours, men are `w` and `b`, and kings `W` and `B`.
pub(crate) fn diagram(game: &Game, near: Color, last: Option<Move>) -> String {
    let (notation, size) = (Notation::printed(game.variant()), game.variant().size());
    let is_flipped = near != game.variant().opener();
    let turned = |place| if is_flipped { size - 1 - place } else { place };
    let touched = last.map_or(Vec::new(), |last| vec![last.from(), last.to()]);
    let name = |square: Option<Square>| {
        format!("{:>3}", square.map(|square| notation.name(square)).unwrap_or_default())
    };
    let line = |row| {
        let squares = (0..size).map(|column| notation.drawn_at(turned(row), turned(column)));
        let cells: String = squares.clone().map(|square| cell(game, square, &touched)).collect();
        format!(" {cells}   {}", squares.map(name).collect::<String>().trim_end())
    };
    (0..size).map(line).collect::<Vec<_>>().join("\n")
}

fn cell(game: &Game, square: Option<Square>, touched: &[Square]) -> String {
    let letter = square.map_or(' ', |square| game.position().piece(square).map_or('.', letter));
    if !console::colors_enabled() {
        return format!(" {letter} ");
    }
    let ground = match square {
        Some(square) if touched.contains(&square) => TOUCHED_SQUARE,
        Some(_) => DARK_SQUARE,
        None => LIGHT_SQUARE,
    };
    let piece = match letter {
        'w' | 'b' => " ● ",
        'W' | 'B' => "(●)",
        _ => "   ",
    };
    let ink = if letter.eq_ignore_ascii_case(&'w') { WHITE } else { BLACK };
    Style::new().color256(ink).on_color256(ground).apply_to(piece).to_string()
}
