//! Writing to stdout, and watching what becomes of it.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use super::syntax::Message;

/// The longest that a closing line is held back.
pub(super) const LONGEST_WAIT: Duration = Duration::from_millis(200);

pub(super) struct Output {
    is_pipe: bool,
}

impl Output {
    pub(super) fn new() -> Self {
        Self { is_pipe: system::is_pipe() }
    }

    pub(super) fn send(&self, message: &Message) -> io::Result<()> {
        log::debug!("> {}", message.as_str());
        io::stdout().write_all(format!("{}\n", message.as_str()).as_bytes())
    }

    /// Sends `wait`, `ready` or `done` once the client has emptied the pipe, or after `patience`.
    ///
    /// py-draughts polls the pipe but reads through a buffer. If the line that it waits for arrives
    /// in one read with others, it stays in that buffer, and the client hangs.
    pub(super) fn send_closing(&self, message: &Message, patience: Duration) -> io::Result<()> {
        /// A prompt reader needs far less than this, and is not slept on.
        const EAGER: Duration = Duration::from_micros(200);
        let start = Instant::now();
        while self.is_pipe && system::has_unread_bytes() && start.elapsed() < patience {
            if start.elapsed() < EAGER {
                std::thread::yield_now();
            } else {
                self.check_open()?;
                std::thread::sleep(EAGER.min(patience.saturating_sub(start.elapsed())));
            }
        }
        self.send(message)
    }

    /// Fails if the reader has gone, which a long search would not find out by writing.
    pub(super) fn check_open(&self) -> io::Result<()> {
        if system::is_closed() { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }
}

#[cfg(unix)]
mod system {
    use std::io::stdout;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{FileType, fstat};

    pub(super) fn is_pipe() -> bool {
        fstat(stdout()).is_ok_and(|status| FileType::from_raw_mode(status.st_mode).is_fifo())
    }

    pub(super) fn has_unread_bytes() -> bool {
        rustix::io::ioctl_fionread(stdout()).is_ok_and(|bytes| bytes > 0)
    }

    pub(super) fn is_closed() -> bool {
        let stdout = stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        poll(&mut watched, Some(&Timespec::default())).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    }
}

#[cfg(not(unix))]
mod system {
    pub(super) fn is_pipe() -> bool {
        false
    }

    pub(super) fn has_unread_bytes() -> bool {
        false
    }

    pub(super) fn is_closed() -> bool {
        false
    }
}
