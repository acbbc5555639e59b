//! An engine that runs as another process. This module has what both protocols share, and
//! `hub::remote` and `dxp::remote` speak them.

mod process;
mod watch;

use std::time::Duration;

use anyhow::Error;
use crossbeam_channel::{Receiver, RecvTimeoutError};

use crate::board::Color;
use crate::rules::{Game, Move, Variant};
pub(crate) use process::Launch;
pub(super) use process::Process;
pub(super) use watch::{Received, Watch};

/// The settings that all engines of a match share.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub(crate) variant: Variant,
    /// How long an engine may stay silent past its limit.
    pub(crate) timeout: Duration,
    /// How far an engine may overstep its clock.
    pub(crate) time_margin: Duration,
    /// This channel closes when the match is cancelled.
    pub(crate) cancelled: &'a Receiver<()>,
}

impl Conditions<'_> {
    /// Sleeps for `time`, or fails as soon as the match is cancelled.
    pub(super) fn pause(self, time: Duration) -> Result<(), EngineError> {
        match self.cancelled.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => Ok(()),
            _ => Err(EngineError::Cancelled),
        }
    }
}

/// What an engine may spend on one move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MoveLimit {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<ClockReading>,
}

/// An engine's clock before a move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClockReading {
    /// The time that is left, without the increment for this move.
    pub(crate) left: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
    /// Whether this is the first move of a period, under a control such as 40 moves in a minute.
    pub(crate) starts_period: bool,
}

/// Why an engine gave no move.
#[derive(Debug)]
pub(crate) enum EngineError {
    /// The engine has ended the game, which DamExchange allows at any turn.
    EndedGame { winner: Option<Color>, termination: String },
    /// The engine loses this game, and is restarted for the next. The text follows the engine's
    /// name in a sentence, as in "lost on time".
    Forfeit(String),
    /// The match cannot go on, for example because the engine's program is missing.
    Fatal(Error),
    /// The match was cancelled while we waited for the engine.
    Cancelled,
}

impl From<crate::error::Error> for EngineError {
    fn from(error: crate::error::Error) -> Self {
        Self::Fatal(error.into())
    }
}

/// An engine's move.
pub(crate) struct Reply {
    pub(crate) played: Move,
    pub(crate) time_used: Duration,
    /// The score in men for the side that moved, and the depth, if the engine gave them.
    pub(crate) score_and_depth: Option<(f64, u32)>,
}

/// A running engine. Dropping it ends the process.
pub(crate) trait RemoteEngine {
    fn start_game(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    /// Asks for a move, and checks that it is legal.
    fn choose(&mut self, game: &Game, limit: MoveLimit) -> Result<Reply, EngineError>;

    /// Returns whether the engine can play another game without being restarted.
    fn end_game(&mut self, _winner: Option<Color>) -> bool {
        true
    }
}
