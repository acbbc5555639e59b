//! One game over DamExchange: its moves, our clock, and when we end it.

use std::time::{Duration, Instant};

use crate::{Color, Game, Limits, Move, Variant};
use anyhow::Result;

use super::message::{Claim, GameRequest};

/// The time for a move when the request gives no minutes.
const QUICK_MOVE: Duration = Duration::from_millis(100);

/// A game that has ended, or was cut off.
pub struct Finished {
    pub opponent: String,
    pub our_color: Color,
    pub game: Game,
    /// The winner, or `Some(None)` for a draw, if the rules or the opponent's word decided it.
    pub result: Option<Option<Color>>,
    /// Why it ended, unless it was cut off or ran out of moves.
    pub termination: Option<String>,
}

pub(super) struct DxpGame {
    opponent: String,
    our_color: Color,
    time: Duration,
    move_limit: u32,
    pub(super) game: Game,
    /// The time that we spent on each move.
    spent: Vec<Duration>,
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
            spent: Vec::new(),
            turn_began: Instant::now(),
        })
    }

    pub(super) fn is_our_turn(&self) -> bool {
        self.game.turn() == self.our_color
    }

    pub(super) fn play(&mut self, played: Move) -> Result<()> {
        let spent = if self.is_our_turn() { self.turn_began.elapsed() } else { Duration::ZERO };
        self.game.play(played)?;
        self.spent.push(spent);
        self.turn_began = Instant::now();
        Ok(())
    }

    /// Goes back to the position before `turn`'s move `number`, with the time that was left then.
    /// Returns whether the game has been there.
    pub(super) fn take_back(&mut self, number: u32, turn: Color) -> bool {
        let is_second = |color| i64::from(color != self.game.variant().opener());
        let ply =
            2 * (i64::from(number) - 1) + is_second(turn) - is_second(self.game.start().turn());
        let Some(ply) = usize::try_from(ply).ok().filter(|&ply| ply <= self.spent.len()) else {
            return false;
        };
        self.spent.drain(ply..).for_each(|_| _ = self.game.undo());
        self.turn_began = Instant::now();
        true
    }

    pub(super) fn limits(&self) -> Limits {
        if self.time.is_zero() {
            return Limits::new().move_time(QUICK_MOVE);
        }
        let left = self.time.saturating_sub(self.spent.iter().sum());
        Limits::new().clock(left, Duration::ZERO, self.moves_to_go())
    }

    fn moves_to_go(&self) -> Option<u32> {
        (self.move_limit > 0).then(|| self.move_limit.saturating_sub(self.spent.len() as u32 / 2))
    }

    /// What we end the game with in place of a move, if anything. Programs differ on the draw rules,
    /// so only the initiator claims a draw.
    pub(super) fn claim(&self, is_initiator: bool) -> Option<Claim> {
        match self.game.outcome().map(|outcome| outcome.winner) {
            Some(Some(winner)) => {
                Some(if winner == self.our_color { Claim::Win } else { Claim::Loss })
            }
            Some(None) if is_initiator => Some(Claim::Draw),
            _ => (self.moves_to_go() == Some(0)).then_some(Claim::None),
        }
    }

    /// When a silent opponent has used up more than the whole game's time.
    pub(super) fn overdue_at(&self) -> Option<Instant> {
        (!self.is_our_turn()).then(|| self.turn_began + self.time)
    }

    /// `their_claim` is what the opponent has ended the game with, if it has.
    pub(super) fn finish(self, their_claim: Option<Claim>) -> Finished {
        let (result, termination) = match (self.game.outcome(), their_claim) {
            (Some(outcome), _) => (Some(outcome.winner), Some(outcome.reason.to_string())),
            // A game that has used up its moves ends so too, and has no result.
            (None, Some(claim @ Claim::None)) => (None, Some(claim.termination(&self.opponent))),
            (None, Some(claim)) => {
                let (winner, reason) = claim.judged(&self.game, !self.our_color, &self.opponent);
                ((winner.is_some() || claim == Claim::Draw).then_some(winner), Some(reason))
            }
            (None, None) => (None, None),
        };
        Finished {
            result,
            termination,
            opponent: self.opponent,
            our_color: self.our_color,
            game: self.game,
        }
    }
}
