//! The queue of commands that arrive during a search. `stop`, `ponder-hit`, `ping` and `quit` skip
//! it.

use std::collections::VecDeque;

use super::command::Command;

/// Past this many bytes of waiting commands, no more input is read until some have been served.
const MAX_WAITING_BYTES: usize = 8 << 20;

struct Waiting {
    command: Command,
    bytes: usize,
    /// Its sequence number among all commands that have been queued.
    number: u64,
}

pub(super) struct Inbox {
    is_terminal: bool,
    /// Whether `hub` has been received. From then on an unknown argument does not spoil its
    /// command, as the Hub protocol asks.
    pub(super) is_greeted: bool,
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
    pub(super) fn new(is_terminal: bool) -> Self {
        Self {
            is_terminal,
            is_greeted: false,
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

    pub(super) fn wants_input(&self) -> bool {
        !self.has_ended && self.waiting_bytes < MAX_WAITING_BYTES
    }

    /// Takes in a line, or the end of the input. Returns whether it is a `ping`, which the caller
    /// answers at once.
    pub(super) fn accept(&mut self, line: Option<&[u8]>) -> bool {
        let (mut unknown, bytes) = (None, line.map_or(0, <[u8]>::len));
        let parse = |line| Command::parse(line, self.is_greeted.then_some(&mut unknown));
        let command = line.map_or(Some(Command::Quit), parse);
        self.is_greeted |= command == Some(Command::Hub);
        unknown.into_iter().for_each(|error| self.queue(Command::Wrong(error), bytes));
        match command {
            None => {}
            Some(Command::Ping) => return true,
            Some(Command::Stop) => self.stopped_through = self.latest,
            Some(Command::PonderHit) if self.hits.back() == Some(&self.latest_go) => {}
            Some(Command::PonderHit) => self.hits.push_back(self.latest_go),
            Some(Command::Quit) => {
                self.has_ended = true;
                if self.is_terminal {
                    self.stopped_through = self.latest;
                }
            }
            Some(command) => self.queue(command, bytes),
        }
        false
    }

    fn queue(&mut self, command: Command, line_bytes: usize) {
        self.latest += 1;
        if matches!(command, Command::Go(_)) {
            self.latest_go = self.latest;
        }
        let bytes = line_bytes + size_of::<Waiting>();
        self.waiting_bytes += bytes;
        self.waiting.push_back(Waiting { command, bytes, number: self.latest });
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

    /// Whether the command being served has been stopped, perhaps before it began.
    pub(super) fn is_stopped(&self) -> bool {
        self.serving <= self.stopped_through
    }

    /// Whether the command being served has had a `ponder-hit`.
    pub(super) fn is_hit(&self) -> bool {
        self.hits.front() == Some(&self.serving)
    }
}
