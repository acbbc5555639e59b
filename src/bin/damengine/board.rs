//! Views of a game that several commands need.

use damengine::{Game, Move, Notation, Square};

/// The game after a legal move.
pub(crate) fn after(game: &Game, legal: Move) -> Game {
    let mut next = game.clone();
    next.play(legal).expect("the move is legal");
    next
}

/// The same position with no history, and so with fresh counts.
pub(crate) fn restarted(game: &Game) -> Game {
    Game::from_position(game.variant(), *game.position()).expect("a game has reached it")
}

/// The squares with their rows and columns as they are drawn, with the opener at the bottom.
pub(crate) fn drawn_squares(notation: Notation) -> impl Iterator<Item = (u32, u32, Square)> {
    let size = notation.variant().size();
    let places = (0..size * size).map(move |place| (place / size, place % size));
    places.filter_map(move |(row, column)| Some((row, column, notation.drawn_at(row, column)?)))
}

/// The moves in text such as `1. 32-28 19-23! 2.28x19 *`, without numbers, marks and a result.
pub(crate) fn pasted_moves(text: &str) -> impl Iterator<Item = &str> {
    const RESULTS: [&str; 8] = ["*", "1-0", "0-1", "2-0", "0-2", "1-1", "0-0", "1/2-1/2"];
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    let bare = words
        .map(|word| word.rsplit(['.', '…']).next().unwrap_or(word).trim_end_matches(['!', '?']));
    bare.filter(|word| !word.is_empty() && !RESULTS.contains(word))
}
