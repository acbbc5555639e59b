//! One TCP connection that carries messages.

use std::io::{self, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::message::{MAX_MESSAGE_LEN, Message};
use crate::files::frames::{Frames, Stamped};
use crate::notation::Notation;

/// If a write blocks for this long, we take it that the peer has stopped reading.
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Link {
    stream: TcpStream,
    pub(super) notation: Notation,
    /// The messages that have arrived. The channel closes when the connection does.
    pub(super) incoming: Receiver<Stamped>,
}

impl Link {
    pub fn new(stream: TcpStream, notation: Notation) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        let incoming =
            Frames::messages(BufReader::new(stream.try_clone()?), MAX_MESSAGE_LEN).on_thread()?;
        Ok(Self { stream, notation, incoming })
    }

    pub(super) fn send(&self, message: &Message) -> io::Result<()> {
        let text = message.write(self.notation);
        log::debug!("> {text}");
        (&self.stream).write_all(format!("{text}\0").as_bytes())
    }
}

impl Drop for Link {
    /// Shutting the socket down also ends the thread that reads from it.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
