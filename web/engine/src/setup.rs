//! What the page needs before it has a game: variants, a file's games, and a position that is set up.

use damengine::analysis::wording::{player_name, side_name};
use damengine::pdn::{Reader, Record};
use damengine::{Color, Game, Notation, Piece, Position, Variant};
use wasm_bindgen::prelude::*;

use crate::Result;

const MAX_LISTED_GAMES: usize = 5000;

#[wasm_bindgen(js_name = variantNames)]
pub fn variant_names() -> Vec<String> {
    Variant::ALL.iter().map(ToString::to_string).collect()
}

/// The players and the event of each game in a PDN file.
#[wasm_bindgen(js_name = gameTitles)]
pub fn game_titles(file: &[u8]) -> Vec<String> {
    let title = |record: Record| {
        let [white, black] = [Color::White, Color::Black].map(|side| player_name(&record, side));
        format!("{white} – {black} {}", record.tag("Event").unwrap_or_default())
    };
    let records = Reader::new(file, None, None).map_while(std::io::Result::ok);
    records.take(MAX_LISTED_GAMES).map(title).collect()
}

/// The FEN of a position that has one of Hub's letters for each square, in the order of the layout.
#[wasm_bindgen(js_name = setUpFen)]
pub fn set_up_fen(variant: &str, letters: &str, turn: &str) -> Result<String> {
    let variant = Variant::from_label(variant)?;
    let pieces = [Color::White, Color::Black].map(|side| [Piece::Man(side), Piece::King(side)]);
    let squares = Notation::printed(variant).drawn_squares().zip(letters.chars());
    let placed = squares.filter_map(|((.., square), letter)| {
        Some((square, *pieces.as_flattened().iter().find(|piece| piece.letter() == letter)?))
    });
    let turn = if turn == side_name(Color::White) { Color::White } else { Color::Black };
    Ok(Game::from_position(variant, Position::from_pieces(turn, placed))?.fen())
}
