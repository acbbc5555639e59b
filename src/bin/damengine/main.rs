//! The `damengine` program. It is a client of the library, and can use nothing but its public API.

mod analyst;
mod appender;
mod board;
mod commands;
mod diagram;
mod dxp;
mod fen_list;
mod files;
mod frames;
mod input;
mod interrupt;
mod output;
mod random;
mod referee;
mod review;
mod solver;
mod stdio;
mod study;
mod values;
mod wording;

fn main() -> std::process::ExitCode {
    if let Some(folder) = dirs::cache_dir() {
        damengine::tablebase::Tablebase::cache_built_in(folder.join("damengine"));
    }
    commands::main()
}
