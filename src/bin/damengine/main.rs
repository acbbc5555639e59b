//! The `damengine` program. It reads arguments and prints results, and the library does the work.

mod commands;
mod diagram;
mod files;
mod input;
mod interrupt;
mod output;
mod stdio;

fn main() -> std::process::ExitCode {
    damengine::tablebase::Tablebase::cache_built_in_for_user();
    commands::main()
}
