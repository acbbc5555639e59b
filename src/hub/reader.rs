//! The thread that reads and parses stdin.

use std::io::BufRead;

use crossbeam_channel::{Receiver, bounded};

use super::command::Command;
use crate::error::{Error, Result};
use crate::protocol::frames::Frames;

/// Room for a game of over 100,000 moves.
pub(super) const LONGEST_LINE: usize = 1 << 20;

/// A command with the length of its line, which stands for the memory that it holds.
pub(super) type Received = (Command, usize);

/// The channel closes at the end of the input.
pub(super) fn spawn() -> Result<Receiver<Received>> {
    let (sender, receiver) = bounded(8);
    std::thread::Builder::new()
        .name("reader".into())
        .spawn(move || {
            commands(std::io::stdin().lock()).try_for_each(|command| sender.send(command))
        })
        .map_err(|error| Error::new(format!("cannot start the reader thread: {error}")))?;
    Ok(receiver)
}

pub(super) fn commands(input: impl BufRead) -> impl Iterator<Item = Received> {
    Frames::lines(input, LONGEST_LINE).filter_map(|line| {
        if line.len() > LONGEST_LINE {
            let error =
                Error::new(format!("the line is too long: the limit is {LONGEST_LINE} bytes"));
            return Some((Command::refused(&String::from_utf8_lossy(&line), error), 0));
        }
        log::debug!("< {}", line.escape_ascii());
        Some((Command::parse(&line)?, line.len()))
    })
}
