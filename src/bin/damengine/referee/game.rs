//! Refereeing one game.

use std::time::Duration;

use super::adjudication::{Adjudication, Streaks};
use super::clock::Clock;
use super::openings::Opening;
use super::played::{EVENT, FORFEIT, TERMINATION_TAG, USED_TAGS, used_text};
use super::player::{self, Conditions, Fault, History, Player};
use super::spec::EngineSpec;
use crate::board::Color;
use crate::error::Result;
use crate::notation::pdn::{Item, Record, result_text};
use crate::protocol::dxp::message::Claim;
use crate::rules::Game;

const COLORS: [Color; 2] = [Color::White, Color::Black];

/// An engine, which is started when it is first needed and again after each fault.
pub(super) struct Seat<'a> {
    spec: &'a EngineSpec,
    player: Option<Box<dyn Player + 'a>>,
}

impl<'a> Seat<'a> {
    pub(super) fn new(spec: &'a EngineSpec) -> Self {
        Self { spec, player: None }
    }

    fn player(
        &mut self,
        conditions: Conditions<'a>,
    ) -> std::result::Result<&mut (dyn Player + 'a), Fault> {
        let player =
            self.player.take().map_or_else(|| player::launch(self.spec, conditions), Ok)?;
        Ok(self.player.insert(player).as_mut())
    }
}

struct Ending {
    winner: Option<Color>,
    reason: String,
}

struct Table<'s, 'a> {
    /// White's and Black's, like the arrays below.
    seats: [&'s mut Seat<'a>; 2],
    conditions: Conditions<'a>,
    history: History,
    record: Record,
    used: [(Duration, u64); 2],
}

/// Plays a game between White's seat and Black's. There is no record if the match is called off.
pub(super) fn play<'a>(
    seats: [&mut Seat<'a>; 2],
    opening: &Opening,
    conditions: Conditions<'a>,
    adjudication: &Adjudication,
) -> Result<Option<Record>> {
    let start = Game::starting_from(conditions.variant, opening.start);
    let record =
        Record::of_game(EVENT, seats.each_ref().map(|seat| seat.spec.name.as_str()), &start);
    let mut table =
        Table { seats, conditions, history: History::new(start), record, used: Default::default() };
    for &played in &opening.moves {
        table.record.push_move(&table.history.game, played);
        table.history.play(played);
    }

    let Ending { winner, reason } = match table.play_out(adjudication) {
        Ok(ending) => ending,
        Err((color, Fault::Ended(claim))) => Ending {
            winner: (claim == Claim::Loss).then_some(!color),
            reason: claim.termination(&table.seats[color as usize].spec.name),
        },
        Err((color, Fault::Forfeit(what))) => {
            let seat = &mut table.seats[color as usize];
            seat.player = None;
            Ending { winner: Some(!color), reason: format!("{FORFEIT}: {} {what}", seat.spec.name) }
        }
        Err((color, Fault::Fatal(error))) => {
            return Err(error.within(format!("engine {}", table.seats[color as usize].spec.name)));
        }
        Err((_, Fault::CalledOff)) => return Ok(None),
    };
    let Table { seats, mut record, used, .. } = table;
    for (seat, (tag, (time, moves))) in seats.into_iter().zip(USED_TAGS.into_iter().zip(used)) {
        // The game is decided, so a fault now costs the engine only a fresh start.
        seat.player.take_if(|player| !player.end_game(winner));
        record.set_tag(tag, used_text(time.as_secs_f64(), moves));
    }
    record.set_tag(TERMINATION_TAG, reason);
    record.set_result(result_text(conditions.variant, winner));
    Ok(Some(record))
}

impl Table<'_, '_> {
    fn play_out(
        &mut self,
        adjudication: &Adjudication,
    ) -> std::result::Result<Ending, (Color, Fault)> {
        for (seat, color) in self.seats.iter_mut().zip(COLORS) {
            seat.player(self.conditions)
                .and_then(|player| player.start_game())
                .map_err(|fault| (color, fault))?;
        }
        let mut clocks = self.seats.each_ref().map(|seat| seat.spec.limit.control.map(Clock::new));
        let mut streaks = Streaks::default();
        loop {
            if let Some(outcome) = self.history.game.outcome() {
                return Ok(Ending { winner: outcome.winner, reason: outcome.reason.to_string() });
            }
            if self.history.game.is_aimless() {
                return Ok(Ending { winner: None, reason: "adjudication: no progress".into() });
            }
            if let Some(winner) = adjudication
                .tables
                .as_ref()
                .and_then(|tables| tables.certain_winner(&self.history.game))
            {
                return Ok(Ending { winner, reason: "adjudication by tables".into() });
            }
            let turn = self.history.game.turn();
            let (seat, clock) = (&mut self.seats[turn as usize], &mut clocks[turn as usize]);
            let reply = seat
                .player(self.conditions)
                .and_then(|player| player.choose(&self.history, clock.as_ref()));
            let reply = reply.map_err(|fault| (turn, fault))?;

            if let Some(clock) = clock {
                clock.spend(reply.used);
            }
            let (time, moves) = &mut self.used[turn as usize];
            (*time, *moves) = (*time + reply.used, *moves + 1);
            let thought = reply
                .thought
                .map(|(score, depth)| format!("{score:+.2}/{depth} "))
                .unwrap_or_default();
            self.record.push_move(&self.history.game, reply.played);
            self.record
                .items
                .push(Item::Comment(format!("{thought}{:.3}s", reply.used.as_secs_f64())));
            self.history.play(reply.played);

            let score = reply.thought.map(|(score, _)| score);
            let verdict = streaks.note(adjudication, turn, score, self.history.moves.len());
            if let Some(winner) = verdict.filter(|_| self.history.game.outcome().is_none()) {
                return Ok(Ending { winner, reason: "adjudication".into() });
            }
        }
    }
}
