//! Writes `engine.js`, `engine.d.ts` and `engine_bg.wasm` for a compiled WebAssembly module.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args_os().skip(1));
    let [module, folder] = arguments.as_slice() else {
        bail!("usage: damengine-bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .typescript(true)
        // The names of the functions are only of use in a debugger, and make the download larger.
        .remove_name_section(true)
        .remove_producers_section(true)
        // The default path is built from `import.meta`, which a classic worker does not have.
        .omit_default_module_path(true)
        .generate(folder)
}
