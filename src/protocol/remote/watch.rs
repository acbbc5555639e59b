//! Waiting for an engine's answer, for as long as its limit allows and no longer.

use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::{Receiver, select_biased};

use super::process::MAX_LINE_LEN;
use super::{Conditions, Fault};
use crate::arena::clock::{Clock, Limit};
use crate::files::frames::Stamped;

/// More output than this before one answer is a flood.
const MAX_BYTES: usize = 4 << 20;
/// Under a limit that is not a time, each line restarts the timeout, up to this many timeouts in all.
const MAX_TIMEOUTS: u32 = 10;

pub(super) enum Heard {
    Frame(Vec<u8>),
    /// The move time is up. This is said once.
    TimeToStop,
    Closed,
}

pub(super) struct Watch<'a> {
    conditions: Conditions<'a>,
    /// What is awaited, for the reason of a forfeit.
    awaited: &'static str,
    began: Instant,
    latest: Instant,
    bytes: usize,
    move_time: Option<Duration>,
    has_said_stop: bool,
    flag_fall: Option<Duration>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(conditions: Conditions<'a>, awaited: &'static str) -> Self {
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

    pub(super) fn for_move(
        conditions: Conditions<'a>,
        limit: Limit,
        clock: Option<&Clock>,
    ) -> Self {
        let flag_fall = clock.map(|clock| clock.allowance() + conditions.time_margin);
        Self { move_time: limit.move_time, flag_fall, ..Self::new(conditions, "move") }
    }

    /// From the start until the latest frame arrived.
    pub(super) fn used(&self) -> Duration {
        self.latest.saturating_duration_since(self.began)
    }

    pub(super) fn next(&mut self, frames: &Receiver<Stamped>) -> Result<Heard, Fault> {
        let (deadline, is_stop) = match self.move_time.filter(|_| !self.has_said_stop) {
            Some(move_time) if move_time < self.patience() => (move_time, true),
            _ => (self.patience(), false),
        };
        // A frame that came in time counts, even if this thread wakes late.
        let frame = select_biased! {
            recv(self.conditions.called_off) -> _ => return Err(Fault::CalledOff),
            recv(frames) -> frame => Some(frame),
            default(deadline.saturating_sub(self.began.elapsed())) => None,
        };
        match frame {
            Some(Ok((arrival, bytes))) => self.accept(arrival, bytes),
            Some(Err(_)) => Ok(Heard::Closed),
            None if is_stop => {
                self.has_said_stop = true;
                Ok(Heard::TimeToStop)
            }
            None => Err(self.too_late()),
        }
    }

    fn accept(&mut self, arrival: Instant, bytes: Vec<u8>) -> Result<Heard, Fault> {
        log::debug!("< {}", bytes.escape_ascii());
        let patience = self.patience();
        self.latest = arrival;
        // Each frame counts for some bytes more, so that empty lines are a flood too.
        self.bytes += bytes.len() + 16;
        if self.bytes > MAX_BYTES || bytes.len() > MAX_LINE_LEN {
            return Err(Fault::Forfeit(format!(
                "flooded its output in place of a {}",
                self.awaited
            )));
        }
        if self.used() > patience { Err(self.too_late()) } else { Ok(Heard::Frame(bytes)) }
    }

    /// The time from the start at which the engine forfeits.
    fn patience(&self) -> Duration {
        let timeout = self.conditions.timeout;
        let timed = [self.flag_fall, self.move_time.map(|move_time| move_time + timeout)];
        timed
            .into_iter()
            .flatten()
            .min()
            .unwrap_or((self.used() + timeout).min(timeout * MAX_TIMEOUTS))
    }

    fn too_late(&self) -> Fault {
        Fault::Forfeit(match self.flag_fall.filter(|&flag_fall| flag_fall == self.patience()) {
            Some(_) => "lost on time".into(),
            None => format!(
                "hung: timeout with no {} after {:.1} s",
                self.awaited,
                self.began.elapsed().as_secs_f64()
            ),
        })
    }
}
