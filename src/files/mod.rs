//! The files and streams that matches, studies and the program read and write.

pub mod appender;
pub mod fen_list;
pub mod frames;
pub mod solved;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};

/// The environment variable that names the user's folder of endgame tables.
pub const TABLES_VARIABLE: &str = "DAMENGINE_TABLES";

static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether the path is `-`, which stands for the standard input or output.
pub fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Gives stdout to a file that is named `-`. Only one file can have it.
pub fn take_stdout() -> Result<std::io::Stdout> {
    ensure!(!STDOUT_IS_TAKEN.swap(true, Relaxed), "only one output can be -");
    Ok(std::io::stdout())
}

/// Whether a file has taken stdout, so that anything else has to be printed to stderr.
pub fn is_stdout_taken() -> bool {
    STDOUT_IS_TAKEN.load(Relaxed)
}

/// The start of the error message for a file that cannot be read.
pub fn unreadable(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
