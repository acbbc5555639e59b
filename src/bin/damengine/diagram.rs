//! A board in the terminal, with the names of its squares beside it.

use console::Style;
use damengine::{Color, Game, Move, Notation, Square};

/// From the terminal's 256 colours.
const LIGHT_SQUARE: u8 = 223;
const DARK_SQUARE: u8 = 137;
const TOUCHED_SQUARE: u8 = 101;
const WHITE: u8 = 231;
const BLACK: u8 = 16;

/// With `near` at the bottom. Without colours, men are `w` and `b`, and kings `W` and `B`.
pub(crate) fn diagram(game: &Game, near: Color, last: Option<Move>) -> String {
    let touched = last.map_or(Vec::new(), |last| vec![last.from(), last.to()]);
    let cell = |square, letter| cell(square, letter, &touched);
    format!(
        " {}",
        Notation::printed(game.variant()).diagram(game.position(), near, cell).join("\n ")
    )
}

fn cell(square: Option<Square>, letter: char, touched: &[Square]) -> String {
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
