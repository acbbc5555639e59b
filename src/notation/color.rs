//! The letters `W` and `B`, which FEN, Hub and PDN all use for the two sides.

use crate::board::Color;

pub(super) fn letter(color: Color) -> char {
    match color {
        Color::White => 'W',
        Color::Black => 'B',
    }
}

/// Splits off a leading `W` or `B`.
pub(super) fn split_color(text: &str) -> Option<(Color, &str)> {
    [Color::White, Color::Black].into_iter().find_map(|color| {
        let rest = text.strip_prefix(|c: char| c.eq_ignore_ascii_case(&letter(color)))?;
        Some((color, rest))
    })
}
