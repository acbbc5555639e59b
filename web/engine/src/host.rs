//! What the engine needs from the browser: the time, files, and a way to talk to the site.

use std::time::Duration;

use anyhow::{Context, Result};
use damengine::book::Book;
use damengine::{Net, Variant};
use wasm_bindgen::prelude::wasm_bindgen;

// The path starts at `web/bindings`, where the generated JavaScript is written.
#[wasm_bindgen(raw_module = "../src/worker/host.ts")]
extern "C" {
    #[wasm_bindgen(js_name = nowInMilliseconds)]
    fn now_in_milliseconds() -> f64;

    #[wasm_bindgen(js_name = fetchBlocking)]
    fn fetch_blocking(address: &str) -> Option<Vec<u8>>;

    /// A `stop` or `ponder-hit` that has come during a search.
    #[wasm_bindgen(js_name = pollInterruption)]
    pub(crate) fn poll_interruption() -> Option<String>;

    #[wasm_bindgen(js_name = sendLine)]
    pub(crate) fn send_line(line: &str);

    /// Says that one more position of a game has been searched.
    #[wasm_bindgen(js_name = reportProgress)]
    pub(crate) fn report_progress();
}

/// The nets and books that `scripts/web.sh` has put on the site, separated by spaces.
const FILES: &str = match option_env!("DAMENGINE_FILES") {
    Some(names) => names,
    None => "",
};

pub(crate) fn now() -> Duration {
    Duration::from_secs_f64(now_in_milliseconds() / 1000.0)
}

fn is_on_site(name: &str) -> bool {
    FILES.split(' ').any(|known| known == name)
}

/// Takes a variant's name, followed by any house rules.
#[wasm_bindgen(js_name = hasBook)]
pub fn has_book(variant: &str) -> bool {
    is_on_site(&format!("{variant}.book"))
}

/// Fetches and inflates a file. Returns `None` if the site is not meant to have it.
fn fetch(name: &str) -> Result<Option<Vec<u8>>> {
    if !is_on_site(name) {
        return Ok(None);
    }
    let inflate = |bytes: Vec<u8>| miniz_oxide::inflate::decompress_to_vec_zlib(&bytes).ok();
    let bytes = fetch_blocking(&format!("{name}.z")).and_then(inflate);
    bytes.map(Some).with_context(|| format!("cannot load {name}"))
}

/// The net that the program has built in for this variant.
pub(crate) fn net(variant: Variant) -> Result<Option<Net>> {
    let Some(nearest) = variant.nearest_with_net() else { return Ok(None) };
    let bytes = fetch(&(nearest.label().replace([' ', '=', ','], "-") + ".net"))?;
    bytes.map(|bytes| Ok(Net::from_bytes(&bytes)?.as_built_in())).transpose()
}

/// The book that the program has built in for this variant.
pub(crate) fn book(variant: Variant) -> Result<Option<Book>> {
    let bytes = fetch(&format!("{}.book", variant.label()))?;
    Ok(bytes.map(|bytes| Book::from_bytes(&bytes)).transpose()?)
}
