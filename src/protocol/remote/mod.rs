//! An engine in a match: one trait, and a client for each protocol.

mod dxp;
mod hub;
mod process;
mod watch;

pub(super) use process::program;

use std::time::Duration;

use crate::{Color, Game, Move, Variant};
use anyhow::{Error, Result};
use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::clock::Clock;
use super::spec::{EngineSpec, Protocol};
use crate::protocol::dxp::message::Claim;

/// What all engines of a match have in common.
#[derive(Clone, Copy)]
pub(super) struct Conditions<'a> {
    pub(super) variant: Variant,
    /// How long an engine may stay silent past its limit.
    pub(super) timeout: Duration,
    /// How far a clock may run over.
    pub(super) time_margin: Duration,
    /// Closes when the match is called off.
    pub(super) called_off: &'a Receiver<()>,
}

impl Conditions<'_> {
    /// Sleeps, unless the match is called off.
    fn pause(self, time: Duration) -> Result<(), Fault> {
        match self.called_off.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => Ok(()),
            _ => Err(Fault::CalledOff),
        }
    }
}

/// Why an engine gave no move.
#[derive(Debug)]
pub(super) enum Fault {
    /// It has ended the game, as DamExchange allows at any turn.
    Ended(Claim),
    /// It loses this game, and is started afresh for the next. The text goes on from "it".
    Forfeit(String),
    /// The match cannot go on, as when the engine's program is missing.
    Fatal(Error),
    CalledOff,
}

impl From<crate::Error> for Fault {
    fn from(error: crate::Error) -> Self {
        Self::Fatal(error.into())
    }
}

pub(super) struct Reply {
    pub(super) played: Move,
    pub(super) used: Duration,
    /// In men for the mover, and the depth, if the engine gave them.
    pub(super) thought: Option<(f64, u32)>,
}

pub(super) trait Player {
    fn start_game(&mut self) -> Result<(), Fault>;

    /// Gets a legal move.
    fn choose(&mut self, game: &Game, clock: Option<&Clock>) -> Result<Reply, Fault>;

    /// Returns whether the engine can play another game without a fresh start.
    fn end_game(&mut self, _winner: Option<Color>) -> bool {
        true
    }
}

/// Starts an engine and waits until it is ready. Dropping the player ends the engine.
pub(super) fn launch<'a>(
    spec: &'a EngineSpec,
    conditions: Conditions<'a>,
) -> Result<Box<dyn Player + 'a>, Fault> {
    if spec.protocol == Protocol::Dxp {
        crate::protocol::dxp::check_variant(conditions.variant).map_err(Fault::Fatal)?;
    }
    Ok(match spec.protocol {
        Protocol::Hub | Protocol::Hub1 => Box::new(hub::HubPlayer::launch(spec, conditions)?),
        Protocol::Dxp => Box::new(dxp::DxpPlayer::launch(spec, conditions)?),
    })
}
