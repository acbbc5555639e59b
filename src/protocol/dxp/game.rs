//! One game over DamExchange: its moves, our clock, and when we end it.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::NAME;
use super::message::{Claim, GameRequest};
use crate::board::Color;
use crate::pdn::Record;
use crate::rules::{Game, Move, Variant};
use crate::search::Limits;

/// The time for a move when the request gives no minutes.
const QUICK_MOVE: Duration = Duration::from_millis(100);

/// How a game went for us.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    Win,
    Draw,
    Loss,
    /// The game was cut off, used up its moves, or was ended with a claim that did not hold.
    Unfinished,
}

impl GameResult {
    pub fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Draw => "draw",
            Self::Loss => "loss",
            Self::Unfinished => "unfinished",
        }
    }
}

/// A game that has ended, or was cut off.
pub struct PlayedGame {
    pub opponent: String,
    pub our_color: Color,
    pub game: Game,
    pub result: GameResult,
    /// Why the game ended. There is no reason if it was cut off or used up its moves.
    termination: Option<String>,
}

impl PlayedGame {
    pub fn record(&self) -> Record {
        let name = |color| if color == self.our_color { NAME } else { &self.opponent };
        let mut record =
            Record::new("DamExchange game", [Color::White, Color::Black].map(name), &self.game);
        if let Some(termination) = &self.termination {
            record.set_tag("Termination", termination);
        }
        match self.result {
            GameResult::Win => record.set_winner(Some(self.our_color)),
            GameResult::Draw => record.set_winner(None),
            GameResult::Loss => record.set_winner(Some(!self.our_color)),
            GameResult::Unfinished => {}
        }
        record
    }
}

pub(super) struct DxpGame {
    opponent: String,
    our_color: Color,
    time: Duration,
    move_limit: u32,
    pub(super) game: Game,
    /// The time that we used for each ply. It is zero for the opponent's plies.
    move_times: Vec<Duration>,
    /// When the side to move got the turn.
    pub(super) turn_began: Instant,
}

impl DxpGame {
    pub(super) fn new(
        variant: Variant,
        request: &GameRequest,
        opponent: String,
        our_color: Color,
    ) -> Result<Self> {
        let game = Game::from_position(variant, request.start)?;
        Ok(Self {
            opponent,
            our_color,
            time: request.time,
            move_limit: request.moves,
            game,
            move_times: Vec::new(),
            turn_began: Instant::now(),
        })
    }

    pub(super) fn is_our_turn(&self) -> bool {
        self.game.turn() == self.our_color
    }

    pub(super) fn play(&mut self, played: Move) -> Result<()> {
        let used = if self.is_our_turn() { self.turn_began.elapsed() } else { Duration::ZERO };
        self.game.play(played)?;
        self.move_times.push(used);
        self.turn_began = Instant::now();
        Ok(())
    }

    /// Goes back to the position before move `number` of `turn`, and restores the time that was
    /// left then. Returns false if the game has no such position.
    pub(super) fn take_back(&mut self, number: u32, turn: Color) -> bool {
        let is_second = |color| i64::from(color != self.game.variant().opener());
        let ply =
            2 * (i64::from(number) - 1) + is_second(turn) - is_second(self.game.start().turn());
        let Some(ply) = usize::try_from(ply).ok().filter(|&ply| ply <= self.move_times.len())
        else {
            return false;
        };
        self.move_times.drain(ply..).for_each(|_| _ = self.game.undo());
        self.turn_began = Instant::now();
        true
    }

    pub(super) fn limits(&self) -> Limits {
        if self.time.is_zero() {
            return Limits::new().move_time(QUICK_MOVE);
        }
        let left = self.time.saturating_sub(self.move_times.iter().sum());
        Limits::new().clock(left, Duration::ZERO, self.moves_to_go())
    }

    fn moves_to_go(&self) -> Option<u32> {
        (self.move_limit > 0)
            .then(|| self.move_limit.saturating_sub(self.move_times.len() as u32 / 2))
    }

    /// The claim with which we end the game instead of moving, if any. Programs differ on the draw
    /// rules, so only the initiator claims a draw.
    pub(super) fn claim(&self, is_initiator: bool) -> Option<Claim> {
        match self.game.outcome().map(|outcome| outcome.winner) {
            Some(Some(winner)) => {
                Some(if winner == self.our_color { Claim::Win } else { Claim::Loss })
            }
            Some(None) if is_initiator => Some(Claim::Draw),
            _ => (self.moves_to_go() == Some(0)).then_some(Claim::None),
        }
    }

    /// The moment at which the opponent will have thought for longer than the whole game's time.
    pub(super) fn overdue_at(&self) -> Option<Instant> {
        (!self.is_our_turn()).then(|| self.turn_began + self.time)
    }

    /// `their_claim` is the opponent's claim, if it was the opponent that ended the game.
    pub(super) fn finish(self, their_claim: Option<Claim>) -> PlayedGame {
        let result_for_us = |winner| match winner {
            None => GameResult::Draw,
            Some(winner) if winner == self.our_color => GameResult::Win,
            Some(_) => GameResult::Loss,
        };
        let (result, termination) = match (self.game.outcome(), their_claim) {
            (Some(outcome), _) => (result_for_us(outcome.winner), Some(outcome.reason.to_string())),
            // A game that has used up its moves also ends without a claim, so it gets no result.
            (None, Some(claim @ Claim::None)) => {
                (GameResult::Unfinished, Some(claim.termination(&self.opponent)))
            }
            (None, Some(claim)) => {
                let (winner, reason) =
                    claim.adjudicate(&self.game, !self.our_color, &self.opponent);
                let is_decided = winner.is_some() || claim == Claim::Draw;
                (
                    if is_decided { result_for_us(winner) } else { GameResult::Unfinished },
                    Some(reason),
                )
            }
            (None, None) => (GameResult::Unfinished, None),
        };
        PlayedGame {
            result,
            termination,
            opponent: self.opponent,
            our_color: self.our_color,
            game: self.game,
        }
    }
}
