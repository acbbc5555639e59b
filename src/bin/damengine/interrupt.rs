//! Ctrl-C, for the commands that have something to save or to show first.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};

/// Returns a flag that Ctrl-C and SIGTERM will set, instead of ending the program.
pub(crate) fn watch() -> Result<Arc<AtomicBool>> {
    let interrupt = Arc::new(AtomicBool::new(false));
    // SIGHUP is left alone, so that a command under nohup outlives its terminal.
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&interrupt))
            .context("cannot watch for Ctrl-C")?;
    }
    Ok(interrupt)
}
