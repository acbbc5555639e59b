//! The engine and the page's game, compiled to WebAssembly for the scripts in `web/src`.

mod annotate;
mod host;
mod hub;
mod record;
mod setup;
mod version1;

/// JavaScript gets the error as an exception.
type Result<T> = std::result::Result<T, wasm_bindgen::JsError>;

/// Takes the value out of an `Option`, or fails with a message for the user.
fn required<T>(value: Option<T>, message: &str) -> Result<T> {
    value.ok_or_else(|| wasm_bindgen::JsError::new(message))
}
