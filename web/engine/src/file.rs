//! Reading a file or a pasted text.

use damengine::Variant;
use damengine::analysis::review::steps::GameFile;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::Result;

#[wasm_bindgen(js_name = isFenList)]
pub fn is_fen_list(text: &str) -> bool {
    GameFile::is_fen_list(text)
}

/// `variant` overrules the tags.
#[wasm_bindgen(js_name = readFile)]
pub fn read_file(file: &[u8], variant: Option<String>) -> Result<Ts<GameFile>> {
    let chosen = variant.as_deref().map(Variant::from_label).transpose()?;
    Ok(GameFile::read(file, chosen)?.into_ts()?)
}
