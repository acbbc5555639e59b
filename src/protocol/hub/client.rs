//! The client of a session, and how a search keeps listening to it.

use std::io;
use std::task::Poll;
use std::time::Duration;

use super::inbox::Inbox;
use super::reply;
use super::syntax::LineBuilder;
use crate::error::Error;
use crate::notation::Notation;
use crate::rules::Game;
use crate::search::{Info, Monitor, system_time};

/// How often a session with nothing to write checks that its client is still there.
pub(super) const TICK: Duration = Duration::from_millis(200);
/// A search reads at most this many lines at a time, so that a flood of input cannot stall it.
const MAX_LINES_AT_ONCE: usize = 64;

/// Where the lines of a [`Session`](super::Session) come from and go to.
///
/// ```
/// use std::{io, task::Poll, time::Duration};
/// use damengine::hub::{Client, Session};
///
/// /// Starts an endless search, and stops it when it has said something.
/// struct Impatient(Vec<&'static str>, Vec<String>);
///
/// impl Client for Impatient {
///     fn receive(&mut self, _wait: Duration) -> Poll<Option<Vec<u8>>> {
///         let must_wait = self.0 == ["stop"] && self.1.is_empty();
///         if must_wait { Poll::Pending } else { Poll::Ready(self.0.pop().map(Vec::from)) }
///     }
///
///     fn send(&mut self, line: &str) -> io::Result<()> {
///         Ok(self.1.push(line.into()))
///     }
/// }
///
/// let mut client = Impatient(vec!["stop", "go analyze"], Vec::new());
/// Session::new(Default::default())?.serve(&mut client)?;
/// assert!(client.1.last().unwrap().starts_with("done move="));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Client {
    /// The next line without its end, `None` at the end of the input, or `Pending` if neither comes
    /// within `wait`. A search asks a few times a millisecond, with no wait.
    fn receive(&mut self, wait: Duration) -> Poll<Option<Vec<u8>>>;

    /// Sends a line, which has no line ending. An error ends the session.
    fn send(&mut self, line: &str) -> io::Result<()>;

    /// Called before `wait`, `ready` and `done` are sent. It may wait up to `patience` for the
    /// client to read the earlier lines, which py-draughts needs.
    fn await_reading(&mut self, _patience: Duration) {}

    /// Whether the client has stopped reading. A long search writes too rarely to find that out
    /// from a failed write.
    fn is_gone(&mut self) -> bool {
        false
    }

    /// Whether a person is typing. Then `quit` stops a running search, whereas after a script it
    /// lets the search finish.
    fn is_terminal(&self) -> bool {
        false
    }

    /// As in [`Monitor::now`].
    fn now(&mut self) -> Duration {
        system_time()
    }
}

/// A client with what it has sent.
pub(super) struct Connection<'a> {
    pub(super) client: &'a mut dyn Client,
    pub(super) inbox: Inbox,
    /// The first failure to write.
    pub(super) write_result: io::Result<()>,
    last_check: Duration,
}

impl<'a> Connection<'a> {
    pub(super) fn new(client: &'a mut dyn Client) -> Self {
        let (inbox, last_check) = (Inbox::new(client.is_terminal()), client.now());
        Self { client, inbox, write_result: Ok(()), last_check }
    }

    pub(super) fn send(&mut self, line: &LineBuilder) {
        if self.write_result.is_ok() {
            log::debug!("> {}", line.as_str());
            self.write_result = self.client.send(line.as_str());
        }
    }

    pub(super) fn send_closing(&mut self, line: &LineBuilder, patience: Duration) {
        self.client.await_reading(patience);
        self.send(line);
    }

    pub(super) fn send_error(&mut self, error: &Error) {
        self.send(&reply::error(error));
    }

    /// Takes one line into the inbox, and returns whether one came within `wait`.
    pub(super) fn listen(&mut self, wait: Duration) -> bool {
        if self.inbox.wants_input()
            && let Poll::Ready(line) = self.client.receive(wait)
        {
            if self.inbox.accept(line.as_deref()) {
                self.send(&LineBuilder::new("pong"));
            }
            return true;
        }
        let now = self.client.now();
        if now >= self.last_check + TICK {
            self.last_check = now;
            if self.client.is_gone() {
                self.write_result = Err(io::ErrorKind::BrokenPipe.into());
            }
        }
        false
    }

    /// Takes in what has come, and returns whether the command being served is to stop.
    pub(super) fn is_stopped(&mut self) -> bool {
        (0..MAX_LINES_AT_ONCE).all(|_| self.listen(Duration::ZERO));
        self.inbox.is_stopped() || self.write_result.is_err()
    }
}

/// A [`Connection`] during a `go`.
pub(super) struct Listener<'a, 'b> {
    pub(super) connection: &'a mut Connection<'b>,
    pub(super) notation: Notation,
    /// The game, if `info` lines should show the chances of a win, a draw and a loss.
    pub(super) with_chances: Option<&'a Game>,
    pub(super) is_endless: bool,
    pub(super) is_ponder: bool,
}

impl Monitor for Listener<'_, '_> {
    fn report(&mut self, info: &Info) {
        let chances = self.with_chances.map(|game| info.chances(game));
        self.connection.send(&reply::info(info, self.notation, chances));
    }

    /// A search that waits for `stop` or `ponder-hit` also ends when no more input can come.
    fn should_stop(&mut self) -> bool {
        self.connection.is_stopped()
            || (self.is_endless || self.is_ponder && !self.is_ponder_hit())
                && !self.connection.inbox.wants_input()
    }

    fn is_ponder_hit(&mut self) -> bool {
        self.connection.inbox.is_hit()
    }

    fn now(&mut self) -> Duration {
        self.connection.client.now()
    }
}
