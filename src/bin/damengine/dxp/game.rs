//! One game over DamExchange: its moves, our clock, and when we end it.

use std::time::{Duration, Instant};

use super::message::{Claim, Request};
use crate::board::Color;
use crate::error::Result;
use crate::notation::Notation;
use crate::rules::{Game, Move, Variant};
use crate::search::Limits;

/// The time for a move when the request gives no minutes.
const QUICK_MOVE: Duration = Duration::from_millis(100);

/// A game that has ended, or was cut off.
pub(crate) struct Finished {
    pub(crate) opponent: String,
    pub(crate) our_color: Color,
    pub(crate) start: Game,
    pub(crate) moves: Vec<Move>,
    /// The winner, or `Some(None)` for a draw, if the rules or the opponent's word decided it.
    pub(crate) result: Option<Option<Color>>,
    /// Why it ended, unless it was cut off or ran out of moves.
    pub(crate) termination: Option<String>,
}

pub(super) struct Bout {
    opponent: String,
    our_color: Color,
    time: Duration,
    move_limit: u32,
    start: Game,
    pub(super) game: Game,
    /// Each move, with the time that we spent on it.
    moves: Vec<(Move, Duration)>,
    /// When the side to move got the turn.
    pub(super) turn_began: Instant,
}

impl Bout {
    pub(super) fn new(
        variant: Variant,
        request: &Request,
        opponent: String,
        our_color: Color,
    ) -> Self {
        let start = Game::starting_from(variant, request.start);
        Self {
            opponent,
            our_color,
            time: request.time,
            move_limit: request.moves,
            game: start.clone(),
            start,
            moves: Vec::new(),
            turn_began: Instant::now(),
        }
    }

    pub(super) fn is_our_turn(&self) -> bool {
        self.game.turn() == self.our_color
    }

    pub(super) fn play(&mut self, played: Move, notation: Notation) -> Result<()> {
        notation.check_move(&self.game, played)?;
        let spent = if self.is_our_turn() { self.turn_began.elapsed() } else { Duration::ZERO };
        self.game.play_legal(played);
        self.moves.push((played, spent));
        self.turn_began = Instant::now();
        Ok(())
    }

    /// Goes back to the position before `turn`'s move `number`, with the time that was left then.
    /// Returns whether the game has been there.
    pub(super) fn take_back(&mut self, number: u32, turn: Color) -> bool {
        let is_second = |color| i64::from(color != self.start.variant().rules().opener);
        let ply = 2 * (i64::from(number) - 1) + is_second(turn) - is_second(self.start.turn());
        let Some(ply) = usize::try_from(ply).ok().filter(|&ply| ply <= self.moves.len()) else {
            return false;
        };
        self.moves.truncate(ply);
        self.game = self.start.clone();
        self.moves.iter().for_each(|&(played, _)| self.game.play_legal(played));
        self.turn_began = Instant::now();
        true
    }

    pub(super) fn limits(&self) -> Limits {
        if self.time.is_zero() {
            return Limits::new().move_time(QUICK_MOVE);
        }
        let left = self.time.saturating_sub(self.moves.iter().map(|&(_, spent)| spent).sum());
        Limits::new().clock(left, Duration::ZERO, self.moves_to_go())
    }

    fn moves_to_go(&self) -> Option<u32> {
        (self.move_limit > 0).then(|| self.move_limit.saturating_sub(self.moves.len() as u32 / 2))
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
        let by_claim = |claim| match claim {
            Claim::Loss => Some(Some(self.our_color)),
            Claim::Draw => Some(None),
            Claim::Win | Claim::None => None,
        };
        let outcome = self.game.outcome();
        Finished {
            result: outcome.map(|outcome| outcome.winner).or(their_claim.and_then(by_claim)),
            termination: (outcome.map(|outcome| outcome.reason.to_string()))
                .or(their_claim.map(|claim| claim.termination(&self.opponent))),
            moves: self.moves.iter().map(|&(played, _)| played).collect(),
            opponent: self.opponent,
            our_color: self.our_color,
            start: self.start,
        }
    }
}
