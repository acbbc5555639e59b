//! An engine's limit, and its clock during a game.

use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::protocol::remote::{ClockReading, MoveLimit};
use crate::values::{integer, quote, seconds};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Limit {
    pub(super) depth: Option<u32>,
    pub(super) nodes: Option<u64>,
    pub(super) move_time: Option<Duration>,
    pub(super) control: Option<TimeControl>,
}

impl Limit {
    /// The limit for the next move, given the engine's clock if it has one.
    pub(super) fn for_move(self, clock: Option<Clock>) -> MoveLimit {
        let clock = clock.map(|Clock { control, left, moves_to_go }| ClockReading {
            left,
            increment: control.increment,
            moves_to_go,
            starts_period: moves_to_go.is_some() && moves_to_go == control.moves,
        });
        MoveLimit { depth: self.depth, nodes: self.nodes, move_time: self.move_time, clock }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// `time` is given again after this many moves.
    pub(super) moves: Option<u32>,
    pub(super) time: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// Reads `[MOVES/]SECONDS[+INC]`. The seconds may also be `MINUTES:SECONDS`.
    pub fn read(text: &str) -> Result<Self> {
        let read = || {
            let (moves, rest) =
                text.split_once('/').map_or((None, text), |(moves, rest)| (Some(moves), rest));
            let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
            let moves = moves.map(|moves| integer("MOVES", moves, 1..=10_000)).transpose()?;
            let (minutes, time) = time.split_once(':').unwrap_or(("0", time));
            let time = 60 * seconds("MINUTES", minutes)? + seconds("SECONDS", time)?;
            let increment = seconds("INC", increment)?;
            if (time + increment).is_zero() {
                bail!("it gives no time at all");
            }
            Ok(Self { moves, time, increment })
        };
        read().with_context(|| format!("tc {} is not [MOVES/]SECONDS[+INC]", quote(text)))
    }
}

/// The value of PDN's tag `TimeControl`, such as `40/7200` or `300+5`.
impl std::fmt::Display for TimeControl {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        self.moves.iter().try_for_each(|moves| write!(f, "{moves}/"))?;
        write!(f, "{}", seconds(self.time))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", seconds(self.increment)) }
    }
}

/// One side's clock. As in Hub, the increment is added before each move.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub control: TimeControl,
    /// The time that is left, without the increment for the coming move.
    pub(super) left: Duration,
    pub moves_to_go: Option<u32>,
}

impl Clock {
    pub fn new(control: TimeControl) -> Self {
        Self { control, left: control.time, moves_to_go: control.moves }
    }

    /// The longest that the coming move may take.
    pub fn allowance(&self) -> Duration {
        self.left + self.control.increment
    }

    pub fn spend(&mut self, used: Duration) {
        self.left = self.allowance().saturating_sub(used);
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.left += self.control.time;
            self.moves_to_go = self.control.moves;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_is_added_for_each_move_and_each_period() {
        let mut clock = Clock::new(TimeControl::read("2/10+0,5").unwrap());
        let allowances = [(); 4].map(|()| {
            let before = (clock.allowance().as_millis(), clock.moves_to_go);
            clock.spend(Duration::from_secs(3));
            before
        });
        assert_eq!(
            allowances,
            [(10_500, Some(2)), (8_000, Some(1)), (15_500, Some(2)), (13_000, Some(1))]
        );
    }

    #[test]
    fn a_control_is_written_in_seconds() {
        let written =
            ["1:30+1", "40/2:00", "0,5+0.01"].map(|it| TimeControl::read(it).unwrap().to_string());
        assert_eq!(written, ["90+1", "40/120", "0.5+0.01"]);
    }

    #[test]
    fn a_bad_control_is_refused() {
        for text in ["", "0", "0/10", "1+", "-1", "1+2+3", "x/1", "1e99", "1:", "1:2:3"] {
            assert!(TimeControl::read(text).is_err(), "{text}");
        }
    }
}
