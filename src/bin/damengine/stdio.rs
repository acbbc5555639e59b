//! A Hub client on stdin and stdout.

use std::io::{self, BufReader, IsTerminal, Write};
use std::task::Poll;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use damengine::hub::{Client, LONGEST_LINE};

use damengine::files::frames::{Frames, Stamped};

pub(crate) struct StandardStreams {
    /// The lines of stdin. A thread reads them, so that a search can look for `stop` without
    /// waiting.
    lines: Receiver<Stamped>,
    is_pipe: bool,
}

impl StandardStreams {
    pub(crate) fn open() -> io::Result<Self> {
        let lines = Frames::lines(BufReader::new(io::stdin()), LONGEST_LINE).on_thread()?;
        Ok(Self { lines, is_pipe: system::is_pipe() })
    }
}

impl Client for StandardStreams {
    fn receive(&mut self, wait: Duration) -> Poll<Option<Vec<u8>>> {
        // `recv_timeout` yields the core before it gives up, even with no time to wait.
        let line = match self.lines.try_recv() {
            Err(error) if error.is_empty() && wait.is_zero() => return Poll::Pending,
            line => line.or_else(|_| self.lines.recv_timeout(wait)),
        };
        match line {
            Err(RecvTimeoutError::Timeout) => Poll::Pending,
            line => Poll::Ready(line.ok().map(|(_, bytes)| bytes)),
        }
    }

    fn send(&mut self, line: &str) -> io::Result<()> {
        io::stdout().write_all(format!("{line}\n").as_bytes())
    }

    /// py-draughts polls the pipe but reads through a buffer. If the line that it waits for arrives
    /// in one read with others, it stays in that buffer, and the client hangs.
    fn await_reading(&mut self, patience: Duration) {
        /// A fast reader needs far less time than this, so until then we yield instead of sleeping.
        const SPIN_TIME: Duration = Duration::from_micros(200);
        /// On a busy machine a yield gives away a whole time slice, which a low clock cannot spare.
        const TIME_SLICE: Duration = Duration::from_millis(10);
        let start = Instant::now();
        while self.is_pipe && system::has_unread_bytes() && start.elapsed() < patience {
            if start.elapsed() < SPIN_TIME && patience > TIME_SLICE {
                std::thread::yield_now();
            } else if self.is_gone() {
                return;
            } else {
                std::thread::sleep(SPIN_TIME.min(patience.saturating_sub(start.elapsed())));
            }
        }
    }

    fn is_gone(&mut self) -> bool {
        system::is_closed()
    }

    fn is_terminal(&self) -> bool {
        io::stdin().is_terminal()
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
