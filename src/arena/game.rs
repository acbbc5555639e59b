//! Refereeing one game.

use std::time::Duration;

use crate::pdn::{Note, Record};
use crate::{Adjudicator, Color, Game};
use anyhow::Result;

use super::clock::Clock;
use super::player::{self, Conditions, Fault, Player};
use super::result::{EVENT, FORFEIT, TERMINATION_TAG, USED_TAGS, used_text};
use super::spec::EngineSpec;

const COLORS: [Color; 2] = [Color::White, Color::Black];

/// An engine, which is started when it is first needed and again after each fault.
pub(super) struct Contestant<'a> {
    spec: &'a EngineSpec,
    player: Option<Box<dyn Player + 'a>>,
}

impl<'a> Contestant<'a> {
    pub(super) fn new(spec: &'a EngineSpec) -> Self {
        Self { spec, player: None }
    }

    fn player(&mut self, conditions: Conditions<'a>) -> Result<&mut (dyn Player + 'a), Fault> {
        let player =
            self.player.take().map_or_else(|| player::launch(self.spec, conditions), Ok)?;
        Ok(self.player.insert(player).as_mut())
    }
}

/// Plays a game between White's engine and Black's. There is no record if the match is called off.
pub(super) fn play<'a>(
    mut engines: [&mut Contestant<'a>; 2],
    mut game: Game,
    conditions: Conditions<'a>,
    adjudicator: &Adjudicator,
) -> Result<Option<Record>> {
    let names = engines.each_ref().map(|engine| engine.spec.name.as_str());
    let mut clocks = engines.each_ref().map(|engine| engine.spec.limit.control.map(Clock::new));
    let (mut notes, mut used) =
        (vec![Note::default(); game.history().len()], [(Duration::ZERO, 0); 2]);
    // The side that a fault would be of.
    let mut asked = Color::White;

    let started = COLORS.into_iter().try_for_each(|color| {
        asked = color;
        engines[color as usize].player(conditions)?.start_game()
    });
    let choose = |game: &Game| {
        asked = game.turn();
        let (clock, (time, moves)) = (&mut clocks[asked as usize], &mut used[asked as usize]);
        let reply = engines[asked as usize].player(conditions)?.choose(game, clock.as_ref())?;
        clock.iter_mut().for_each(|clock| clock.spend(reply.used));
        (*time, *moves) = (*time + reply.used, *moves + 1);
        let thought = reply.thought.map(|(score, depth)| format!("{score:+.2}/{depth} "));
        notes.push(Note::new(format!(
            "{}{:.3}s",
            thought.unwrap_or_default(),
            reply.used.as_secs_f64()
        )));
        Ok((reply.played, reply.thought.map(|(score, _)| score)))
    };
    let outcome = started.and_then(|()| adjudicator.play(&mut game, choose));

    let name = names[asked as usize];
    let (winner, reason) = match outcome {
        Ok(outcome) => (outcome.winner, outcome.reason.to_string()),
        Err(Fault::Ended(claim)) => claim.judged(&game, asked, name),
        Err(Fault::Forfeit(what)) => {
            engines[asked as usize].player = None;
            (Some(!asked), format!("{FORFEIT}: {name} {what}"))
        }
        Err(Fault::Fatal(error)) => return Err(error.context(format!("engine {name}"))),
        Err(Fault::CalledOff) => return Ok(None),
    };
    let mut record = Record::new(EVENT, names, &game);
    record.annotate(notes);
    for (engine, (tag, (time, moves))) in engines.into_iter().zip(USED_TAGS.into_iter().zip(used)) {
        // The game is decided, so a fault now costs the engine only a fresh start.
        engine.player.take_if(|player| !player.end_game(winner));
        record.set_tag(tag, used_text(time.as_secs_f64(), moves));
    }
    record.set_tag(TERMINATION_TAG, reason);
    record.set_winner(winner);
    Ok(Some(record))
}
