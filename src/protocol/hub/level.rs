//! The `level` command, and its conversion to [`Limits`].

use std::time::Duration;

use super::arguments::Arguments;
use crate::error::{Result, refuse};
use crate::search::{Limits, Mode};
use crate::values::{integer, real};

/// What one `level` line says, or several together. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Level {
    depth: Option<u32>,
    nodes: Option<u64>,
    move_time: Option<f64>,
    moves: Option<u32>,
    time: Option<f64>,
    increment: Option<f64>,
    infinite: bool,
}

impl Level {
    /// `None` if no limit is given.
    pub(super) fn read(given: &Arguments) -> Result<Option<Self>> {
        let seconds = |key| given.value(key).map(|text| real(key, text)).transpose();
        let whole = |key, min| given.value(key).map(|text| integer(key, text, min..=u32::MAX));
        let level = Self {
            depth: whole("depth", 1).transpose()?,
            nodes: given
                .value("nodes")
                .map(|text| integer("nodes", text, 1..=u64::MAX))
                .transpose()?,
            move_time: seconds("move-time")?,
            moves: whole("moves", 0).transpose()?,
            time: seconds("time")?,
            increment: seconds("inc")?,
            infinite: given.has("infinite"),
        };
        if let Some(negative) = level.move_time.filter(|&time| time < 0.0) {
            refuse!(Value, "move-time must be 0 or more, not {negative}");
        }
        Ok(Some(level).filter(|level| *level != Self::default()))
    }

    /// Combines two `level` lines. If both set the same limit, the later one counts.
    pub(super) fn followed_by(self, later: Self) -> Self {
        Self {
            depth: later.depth.or(self.depth),
            nodes: later.nodes.or(self.nodes),
            move_time: later.move_time.or(self.move_time),
            moves: later.moves.or(self.moves),
            time: later.time.or(self.time),
            increment: later.increment.or(self.increment),
            infinite: later.infinite || self.infinite,
        }
    }

    pub(super) fn limits(self, mode: Mode) -> Limits {
        let mut limits = Limits {
            depth: self.depth,
            nodes: self.nodes,
            move_time: self.move_time.map(duration),
            mode,
            ..Limits::new()
        };
        if let Some(time) = self.time {
            // Hub adds the increment before the move, and either number may be negative.
            let increment = self.increment.unwrap_or(0.0);
            let moves = self.moves.filter(|&moves| moves > 0);
            limits = limits.clock(duration(time + increment), duration(increment), moves);
        }
        if limits.is_endless() && !self.infinite && mode == Mode::Think {
            limits = limits.move_time(Duration::from_secs(1));
        }
        limits
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}
