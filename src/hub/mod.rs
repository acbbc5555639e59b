//! Hub version 2, with our extensions. `protocol.md` is the reference.
//!
//! ```text
//! stdin -> reader thread -> Command -(channel)-> session -(channel)-> search thread
//!                                      stdout <- session <-(channel)- Event
//! ```

mod arguments;
mod command;
mod inbox;
mod level;
mod output;
mod reader;
mod reply;
mod session;
pub(crate) mod syntax;

#[cfg(test)]
mod tests;

use std::io::{ErrorKind, IsTerminal};

use crate::engine::{Engine, Params};
use crate::error::{Result, refuse};

/// Speaks the protocol on stdin and stdout until either ends.
pub(crate) fn serve(params: Params) -> Result<()> {
    let engine = Engine::with_params(params)?;
    let inbox = inbox::Inbox::new(reader::spawn()?, std::io::stdin().is_terminal());
    match session::Session::new(engine, inbox, output::Output::new()).run() {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            refuse!("cannot write to stdout: {error}")
        }
        _ => Ok(()),
    }
}
