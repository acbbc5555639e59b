//! A board that a notebook can show.

use damengine::{Color, Game, Notation, Piece};

pub(crate) fn board(game: &Game, is_flipped: bool) -> String {
    let (notation, size) = (Notation::printed(game.variant()), game.variant().size());
    let last = game.history().next_back().map(|(_, played)| [played.from(), played.to()]);
    let turned = |place| if is_flipped { size - 1 - place } else { place };
    let (side, mut shapes) = (40 * size, String::new());
    for (row, column) in (0..size * size).map(|place| (place / size, place % size)) {
        let Some(square) = notation.drawn_at(turned(row), turned(column)) else { continue };
        let ground =
            if last.is_some_and(|ends| ends.contains(&square)) { "#8f9a45" } else { "#a87c54" };
        let (x, y, name) = (40 * column, 40 * row, notation.name(square));
        shapes += &format!(
            r##"<g transform="translate({x} {y})"><rect width="40" height="40" fill="{ground}"/><text x="1" y="8" font-size="8" font-family="sans-serif" fill="#fff">{name}</text>"##
        );
        if let Some(piece @ (Piece::Man(color) | Piece::King(color))) =
            game.position().piece(square)
        {
            let fill = if color == Color::White { "#fafafa" } else { "#222" };
            shapes += &format!(r##"<circle cx="20" cy="21" r="14" fill="{fill}" stroke="#444"/>"##);
            if piece == Piece::King(color) {
                shapes += r##"<circle cx="20" cy="21" r="7" fill="none" stroke="#d9a400" stroke-width="4"/>"##;
            }
        }
        shapes += "</g>";
    }
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" viewBox="0 0 {side} {side}"><rect width="{side}" height="{side}" fill="#f0dcb8"/>{shapes}</svg>"##
    )
}
