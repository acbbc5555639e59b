//! Scores that have reached the page as numbers.

use damengine::analysis::wording;
use damengine::{Color, Score};
use wasm_bindgen::prelude::*;

/// The words for a Hub score for White, such as `+0.17` or `Black wins in 3`.
#[wasm_bindgen(js_name = scoreText)]
pub fn score_text(men: f64, is_proven: bool) -> String {
    wording::score_text(Color::White, from_men(men), is_proven)
}

/// The inverse of [`Score::men`].
pub(crate) fn from_men(men: f64) -> Score {
    let size = match men.abs() > Score::WON.unproved().men() {
        true => Score::WON.delayed((100.0 * (Score::WON.men() - men.abs())).round() as i32),
        false => Score::DRAW + (men.abs() / (Score::DRAW + 1).men()).round() as i32,
    };
    if men < 0.0 { -size } else { size }
}
