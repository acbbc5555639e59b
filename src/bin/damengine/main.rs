//! The `damengine` program.

fn main() -> std::process::ExitCode {
    damengine::run_program()
}
