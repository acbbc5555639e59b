//! Waiting for an engine's answer, for as long as its limit allows and no longer.

use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, select_biased};

use super::process::MAX_LINE_LEN;
use super::{Conditions, EngineError, MoveLimit};
use crate::files::frames::Stamped;

/// An engine forfeits if it writes more than this before one answer.
const MAX_BYTES: usize = 4 << 20;
/// Under a limit on depth or nodes, each line restarts the timeout. The whole wait is still limited
/// to this many timeouts.
const MAX_TIMEOUTS: u32 = 10;

pub(crate) enum Received {
    Frame(Vec<u8>),
    /// The move time is up, so the engine should be told to stop. This is returned only once.
    TimeToStop,
    Closed,
}

pub(crate) struct Watch<'a> {
    conditions: Conditions<'a>,
    /// What we wait for, such as "move". It is named in the reason for a forfeit.
    awaited: &'static str,
    began: Instant,
    latest: Instant,
    bytes: usize,
    move_time: Option<Duration>,
    has_said_stop: bool,
    flag_fall: Option<Duration>,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(conditions: Conditions<'a>, awaited: &'static str) -> Self {
        let began = Instant::now();
        Self {
            conditions,
            awaited,
            began,
            latest: began,
            bytes: 0,
            move_time: None,
            has_said_stop: false,
            flag_fall: None,
        }
    }

    pub(crate) fn for_move(conditions: Conditions<'a>, limit: MoveLimit) -> Self {
        let flag_fall =
            limit.clock.map(|clock| clock.left + clock.increment + conditions.time_margin);
        Self { move_time: limit.move_time, flag_fall, ..Self::new(conditions, "move") }
    }

    /// The time from the start of the wait until the latest frame arrived.
    pub(crate) fn used(&self) -> Duration {
        self.latest.saturating_duration_since(self.began)
    }

    pub(crate) fn next(&mut self, frames: &Receiver<Stamped>) -> Result<Received, EngineError> {
        let (wait_until, is_stop) = match self.move_time.filter(|_| !self.has_said_stop) {
            Some(move_time) if move_time < self.deadline() => (move_time, true),
            _ => (self.deadline(), false),
        };
        // A frame that came in time counts, even if this thread wakes late.
        let frame = select_biased! {
            recv(self.conditions.cancelled) -> _ => return Err(EngineError::Cancelled),
            recv(frames) -> frame => Some(frame),
            default(wait_until.saturating_sub(self.began.elapsed())) => None,
        };
        match frame {
            Some(Ok((arrival, bytes))) => self.accept(arrival, bytes),
            Some(Err(_)) => Ok(Received::Closed),
            None if is_stop => {
                self.has_said_stop = true;
                Ok(Received::TimeToStop)
            }
            None => Err(self.too_late()),
        }
    }

    fn accept(&mut self, arrival: Instant, bytes: Vec<u8>) -> Result<Received, EngineError> {
        log::debug!("< {}", bytes.escape_ascii());
        let deadline = self.deadline();
        self.latest = arrival;
        // Each frame counts as 16 bytes more, so that endless empty lines reach the limit too.
        self.bytes += bytes.len() + 16;
        if self.bytes > MAX_BYTES || bytes.len() > MAX_LINE_LEN {
            return Err(EngineError::Forfeit(format!(
                "flooded its output in place of a {}",
                self.awaited
            )));
        }
        if self.used() > deadline { Err(self.too_late()) } else { Ok(Received::Frame(bytes)) }
    }

    /// How long after the start of the wait the engine forfeits.
    fn deadline(&self) -> Duration {
        let timeout = self.conditions.timeout;
        let timed = [self.flag_fall, self.move_time.map(|move_time| move_time + timeout)];
        timed
            .into_iter()
            .flatten()
            .min()
            .unwrap_or((self.used() + timeout).min(timeout * MAX_TIMEOUTS))
    }

    fn too_late(&self) -> EngineError {
        EngineError::Forfeit(
            match self.flag_fall.filter(|&flag_fall| flag_fall == self.deadline()) {
                Some(_) => "lost on time".into(),
                None => format!(
                    "hung: timeout with no {} after {:.1} s",
                    self.awaited,
                    self.began.elapsed().as_secs_f64()
                ),
            },
        )
    }
}
