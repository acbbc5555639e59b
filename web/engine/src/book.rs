//! The opening book, for the page to list its moves.

use damengine::Color;
use damengine::analysis::wording::score_text;
use damengine::book::{Book, BookMove};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;
use crate::record::GameRecord;

#[wasm_bindgen]
pub struct OpeningBook(Book);

#[derive(Serialize, Tsify)]
pub struct BookRow {
    text: String,
    /// For White.
    score: String,
}

#[wasm_bindgen]
impl OpeningBook {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8]) -> Result<Self> {
        Ok(Self(Book::from_bytes(file)?))
    }

    /// The book's moves after `node`, the best first.
    pub fn moves(&self, record: &GameRecord, node: u32) -> Result<Vec<Ts<BookRow>>> {
        let game = record.game_at(node.into())?;
        let mut moves = self.0.moves(&game).to_vec();
        moves.sort_by_key(|known| std::cmp::Reverse(known.score));
        let row = |BookMove { played, score, .. }| {
            let score = score.map(|score| if game.turn() == Color::White { score } else { -score });
            let score = score.map(|score| score_text(Color::White, score, false));
            BookRow {
                text: record.notation().write_path(&game, played),
                score: score.unwrap_or_default(),
            }
        };
        moves.into_iter().map(|known| Ok(row(known).into_ts()?)).collect()
    }
}
