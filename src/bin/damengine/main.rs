//! The `damengine` program. It is a client of the library, and can use nothing but its public API.

mod commands;
mod diagram;
mod files;
mod input;
mod interrupt;
mod output;
mod stdio;

fn main() -> std::process::ExitCode {
    if let Some(folder) = dirs::cache_dir() {
        damengine::tablebase::Tablebase::cache_built_in(folder.join("damengine"));
    }
    commands::main()
}
