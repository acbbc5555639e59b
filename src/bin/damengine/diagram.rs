//! A board in the terminal, with the names of its squares beside it.

use console::Style;
use damengine::{Color, Game, Move, Notation, Square};

/// These are indices into the terminal's palette of 256 colours.
const LIGHT_SQUARE: u8 = 223;
const DARK_SQUARE: u8 = 137;
const HIGHLIGHTED_SQUARE: u8 = 101;
const WHITE: u8 = 231;
const BLACK: u8 = 16;

/// Draws the board with the side `near` at the bottom, and the `last` move highlighted. Without
/// colours, men are `w` and `b`, and kings `W` and `B`.
pub(crate) fn diagram(game: &Game, near: Color, last: Option<Move>) -> String {
    let highlighted = last.map_or(Vec::new(), |last| vec![last.from(), last.to()]);
    let cell = |square, letter| cell(square, letter, &highlighted);
    format!(
        " {}",
        Notation::printed(game.variant()).diagram(game.position(), near, cell).join("\n ")
    )
}

fn cell(square: Option<Square>, letter: char, highlighted: &[Square]) -> String {
    if !console::colors_enabled() {
        return format!(" {letter} ");
    }
    let background = match square {
        Some(square) if highlighted.contains(&square) => HIGHLIGHTED_SQUARE,
        Some(_) => DARK_SQUARE,
        None => LIGHT_SQUARE,
    };
    let piece = match letter {
        'w' | 'b' => " ● ",
        'W' | 'B' => "(●)",
        _ => "   ",
    };
    let foreground = if letter.eq_ignore_ascii_case(&'w') { WHITE } else { BLACK };
    Style::new().color256(foreground).on_color256(background).apply_to(piece).to_string()
}
