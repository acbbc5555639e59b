//! The thread that reads and parses stdin.

use std::io::{BufRead, ErrorKind};

use crossbeam_channel::{Receiver, bounded};

use super::command::Command;
use crate::error::{Error, Result};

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
    let mut lines = BoundedLines { input, is_skipping: false };
    std::iter::from_fn(move || lines.next()).filter_map(|line| {
        if line.len() > LONGEST_LINE {
            let error =
                Error::new(format!("the line is too long: the limit is {LONGEST_LINE} bytes"));
            return Some((Command::refused(&String::from_utf8_lossy(&line), error), 0));
        }
        log::debug!("< {}", line.escape_ascii());
        Some((Command::parse(&line)?, line.len()))
    })
}

/// Splits input at CR or LF. A line that is too long is returned as soon as that is clear, and the
/// rest of it is skipped without being stored.
struct BoundedLines<R> {
    input: R,
    is_skipping: bool,
}

impl<R: BufRead> BoundedLines<R> {
    fn next(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        while line.len() <= LONGEST_LINE {
            let available = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) | Err(_) => return (!line.is_empty()).then_some(line),
                Ok(available) => available,
            };
            let end = available.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            if !self.is_skipping {
                line.extend(&available[..end.unwrap_or(available.len())]);
            }
            let used = end.map_or(available.len(), |end| end + 1);
            self.input.consume(used);
            if end.is_some() && !std::mem::take(&mut self.is_skipping) {
                return Some(line);
            }
        }
        self.is_skipping = true;
        Some(line)
    }
}
