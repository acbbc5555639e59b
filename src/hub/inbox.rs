//! Commands that wait their turn during a search, and those that do not.

use std::collections::VecDeque;

use crossbeam_channel::Receiver;

use super::command::Command;
use super::reader::Received;

/// Past this many bytes of waiting commands, no more input is read until some have been served.
const MOST_WAITING_BYTES: usize = 8 << 20;

/// What has been asked of a search, perhaps before it began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub(super) stopped: bool,
    pub(super) hit: bool,
}

struct Waiting {
    command: Command,
    bytes: usize,
    /// Its place among all commands that have waited.
    number: u64,
}

pub(super) struct Inbox {
    input: Receiver<Received>,
    is_terminal: bool,
    /// Whether `quit` or the end of the input has come.
    has_ended: bool,
    waiting: VecDeque<Waiting>,
    waiting_bytes: usize,
    /// The numbers of the command being served, of the last one queued, and of the last `go`.
    serving: u64,
    latest: u64,
    latest_go: u64,
    /// Every search up to this number has been stopped.
    stopped_through: u64,
    /// The numbers of the searches that have had a `ponder-hit`, in order.
    hits: VecDeque<u64>,
}

impl Inbox {
    pub(super) fn new(input: Receiver<Received>, is_terminal: bool) -> Self {
        Self {
            input,
            is_terminal,
            has_ended: false,
            waiting: VecDeque::new(),
            waiting_bytes: 0,
            serving: 0,
            latest: 0,
            latest_go: 0,
            stopped_through: 0,
            hits: VecDeque::new(),
        }
    }

    /// The input, unless no more of it is wanted now.
    pub(super) fn input(&self) -> Option<&Receiver<Received>> {
        (!self.has_ended && self.waiting_bytes < MOST_WAITING_BYTES).then_some(&self.input)
    }

    /// Takes in a command, or the end of the input. Returns whether it is a `ping`, which the caller
    /// answers at once.
    pub(super) fn accept(&mut self, received: Option<Received>) -> bool {
        match received {
            Some((Command::Ping, _)) => return true,
            Some((Command::Stop, _)) => self.stopped_through = self.latest,
            Some((Command::PonderHit, _)) => {
                if self.hits.back() != Some(&self.latest_go) {
                    self.hits.push_back(self.latest_go);
                }
            }
            Some((Command::Quit, _)) | None => {
                self.has_ended = true;
                if self.is_terminal {
                    self.stopped_through = self.latest;
                }
            }
            Some((command, length)) => {
                self.latest += 1;
                if matches!(command, Command::Go(_)) {
                    self.latest_go = self.latest;
                }
                let bytes = length + size_of::<Waiting>();
                self.waiting_bytes += bytes;
                self.waiting.push_back(Waiting { command, bytes, number: self.latest });
            }
        }
        false
    }

    /// The command whose turn it is.
    pub(super) fn take(&mut self) -> Option<Command> {
        let Waiting { command, bytes, number } = self.waiting.pop_front()?;
        self.waiting_bytes -= bytes;
        self.serving = number;
        while self.hits.front().is_some_and(|&hit| hit < number) {
            self.hits.pop_front();
        }
        Some(command)
    }

    /// What has been asked of the command being served.
    pub(super) fn marks(&self) -> Marks {
        Marks {
            stopped: self.serving <= self.stopped_through,
            hit: self.hits.front() == Some(&self.serving),
        }
    }
}
