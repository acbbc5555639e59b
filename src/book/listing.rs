//! What a book has for one position, as `book show` lists it.

use serde::Serialize;

use super::{Book, BookMove};
use crate::eval::Score;
use crate::rules::Game;

/// The form that `book show --json` prints.
#[derive(Serialize)]
pub struct Listing {
    variant: &'static str,
    fen: String,
    moves: Vec<ListedMove>,
}

/// The counts are `None` if the book has no imported games.
#[derive(Serialize)]
struct ListedMove {
    #[serde(rename = "move")]
    text: String,
    score: Option<f64>,
    games: Option<u32>,
    wins: Option<u32>,
    draws: Option<u32>,
    losses: Option<u32>,
}

/// The book's moves in a position. A book that has only imported games has no scores, so it borrows
/// those of the built-in book.
pub fn scored_moves(book: &Book, game: &Game) -> Vec<BookMove> {
    let mut moves = book.moves(game).to_vec();
    if book.positions() == 0
        && let Some(built_in) = Book::built_in(book.variant())
    {
        let score =
            |played| built_in.moves(game).iter().find(|known| known.played == played)?.score;
        moves.iter_mut().for_each(|known| known.score = score(known.played));
    }
    moves
}

impl Listing {
    /// `moves` are the [`scored_moves`] of `game`.
    pub fn new(book: &Book, game: &Game, moves: Vec<BookMove>) -> Self {
        let count = |count| (book.games() > 0).then_some(count);
        let listed = |known: BookMove| {
            let [wins, draws, losses] = known.results.map(count);
            let (text, score) = (game.move_text(known.played), known.score.map(Score::men));
            ListedMove { text, score, games: count(known.games), wins, draws, losses }
        };
        let moves = moves.into_iter().map(listed).collect();
        Self { variant: game.variant().name(), fen: game.fen(), moves }
    }
}
