//! One TCP connection that carries messages.

use std::io::{self, BufReader, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use crate::Notation;
use crossbeam_channel::Receiver;

use super::message::{LONGEST, Message};
use crate::files::frames::{Frames, Stamped};

/// A peer that has read nothing for this long has stopped reading.
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Link {
    stream: TcpStream,
    pub notation: Notation,
    /// Closes when the connection does.
    pub incoming: Receiver<Stamped>,
}

impl Link {
    pub fn new(stream: TcpStream, notation: Notation) -> io::Result<Self> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_TIMEOUT))?;
        let incoming =
            Frames::messages(BufReader::new(stream.try_clone()?), LONGEST).on_thread()?;
        Ok(Self { stream, notation, incoming })
    }

    pub fn send(&self, message: &Message) -> io::Result<()> {
        let text = message.write(self.notation);
        log::debug!("> {text}");
        (&self.stream).write_all(format!("{text}\0").as_bytes())
    }
}

impl Drop for Link {
    /// Also ends the thread that reads.
    fn drop(&mut self) {
        let _ = self.stream.shutdown(Shutdown::Both);
    }
}
