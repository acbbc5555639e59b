//! The `damengine` program. It is a client of the library, and can use nothing but its public API.

mod appender;
mod board;
mod commands;
mod diagram;
mod dxp;
mod files;
mod frames;
mod input;
mod output;
mod random;
mod referee;
mod review;
mod stdio;
mod study;
mod values;

fn main() -> std::process::ExitCode {
    commands::main()
}
