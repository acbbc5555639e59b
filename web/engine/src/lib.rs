//! The engine and the page's game, compiled to WebAssembly for the scripts in `web/src`.

mod book;
mod earlier;
mod edits;
mod file;
mod host;
mod hub;
mod moves;
mod record;
mod review;
mod score;
mod variants;

use damengine::Color;
use damengine::analysis::wording::side_name;

/// JavaScript gets the error as an exception.
type Result<T> = std::result::Result<T, wasm_bindgen::JsError>;

/// Takes the value out of an `Option`, or fails with a message for the user.
fn required<T>(value: Option<T>, message: &str) -> Result<T> {
    value.ok_or_else(|| wasm_bindgen::JsError::new(message))
}

/// The side that the scripts call `name`.
fn side(name: &str) -> Option<Color> {
    [Color::White, Color::Black].into_iter().find(|&side| side_name(side) == name)
}
