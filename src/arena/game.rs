//! Refereeing one game.

use std::time::Duration;

use anyhow::Result;

use super::adjudication::Adjudication;
use super::clock::Clock;
use super::result::{FORFEIT, TERMINATION_TAG, USED_TAGS, used_text};
use super::spec::EngineSpec;
use crate::board::Color;
use crate::pdn::{Note, Record};
use crate::protocol::remote::{Conditions, EngineError, RemoteEngine, Reply};
use crate::rules::Game;

const COLORS: [Color; 2] = [Color::White, Color::Black];

/// An engine in a match. It is started when it is first needed, and again after each forfeit.
pub(super) struct Player<'a> {
    spec: &'a EngineSpec,
    running: Option<Box<dyn RemoteEngine + 'a>>,
}

impl<'a> Player<'a> {
    pub(super) fn new(spec: &'a EngineSpec) -> Self {
        Self { spec, running: None }
    }

    fn running(
        &mut self,
        conditions: Conditions<'a>,
    ) -> Result<&mut (dyn RemoteEngine + 'a), EngineError> {
        let running = self.running.take().map_or_else(|| self.spec.start(conditions), Ok)?;
        Ok(self.running.insert(running).as_mut())
    }
}

/// Plays a game between White's engine and Black's. Returns `None` if the match is cancelled.
pub(super) fn play<'a>(
    mut engines: [&mut Player<'a>; 2],
    mut game: Game,
    conditions: Conditions<'a>,
    adjudication: &Adjudication,
    event: &str,
) -> Result<Option<Record>> {
    let date = jiff::Timestamp::now().strftime("%Y.%m.%d");
    let last_ply = adjudication.max_moves.map(|moves| game.history().len() + 2 * moves as usize);
    let names = engines.each_ref().map(|engine| engine.spec.name.as_str());
    let mut clocks = engines.each_ref().map(|engine| engine.spec.limit.control.map(Clock::new));
    let (mut notes, mut used) =
        (vec![Note::default(); game.history().len()], [(Duration::ZERO, 0); 2]);
    // The side that was asked last, and so is to blame for an error.
    let mut asked = Color::White;

    let started = COLORS.into_iter().try_for_each(|color| {
        asked = color;
        engines[color as usize].running(conditions)?.start_game()
    });
    let choose = |game: &Game| {
        if last_ply == Some(game.history().len()) {
            let termination = "adjudication: move limit".into();
            return Err(EngineError::EndedGame { winner: None, termination });
        }
        asked = game.turn();
        let (clock, (time, moves)) = (&mut clocks[asked as usize], &mut used[asked as usize]);
        let limit = engines[asked as usize].spec.limit.for_move(*clock);
        let reply = engines[asked as usize].running(conditions)?.choose(game, limit)?;
        clock.iter_mut().for_each(|clock| clock.spend(reply.time_used));
        (*time, *moves) = (*time + reply.time_used, *moves + 1);
        notes.push(note(&reply, *clock));
        Ok((reply.played, reply.score_and_depth.map(|(score, _)| score)))
    };
    let outcome = started.and_then(|()| adjudication.adjudicator().play(&mut game, choose));

    let name = names[asked as usize];
    let (winner, reason) = match outcome {
        Ok(outcome) => (outcome.winner, outcome.reason.to_string()),
        Err(EngineError::EndedGame { winner, termination }) => (winner, termination),
        Err(EngineError::Forfeit(what)) => {
            engines[asked as usize].running = None;
            (Some(!asked), format!("{FORFEIT}: {name} {what}"))
        }
        Err(EngineError::Fatal(error)) => return Err(error.context(format!("engine {name}"))),
        Err(EngineError::Cancelled) => return Ok(None),
    };
    let mut record = Record::new(event, names, &game);
    record.annotate(notes);
    record.set_tag("Date", date);
    match clocks.map(|clock| clock.map_or("-".into(), |clock| clock.control.to_string())) {
        [white, black] if white == black => record.set_tag("TimeControl", white),
        [white, black] => {
            record.set_tag("TimeControlWhite", white);
            record.set_tag("TimeControlBlack", black);
        }
    }
    for (engine, (tag, (time, moves))) in engines.into_iter().zip(USED_TAGS.into_iter().zip(used)) {
        // The game is already decided, so an engine that fails now is only restarted.
        engine.running.take_if(|running| !running.end_game(winner) || engine.spec.restarts);
        record.set_tag(tag, used_text(time.as_secs_f64(), moves));
    }
    record.set_tag(TERMINATION_TAG, reason);
    record.set_winner(winner);
    Ok(Some(record))
}

/// The comment on a move. PDN's clock commands have whole seconds, so the exact time is there too.
fn note(reply: &Reply, clock: Option<Clock>) -> Note {
    let command = |name, time: Duration| {
        let seconds = time.as_secs();
        format!(" [%{name} {}:{:02}:{:02}]", seconds / 3600, seconds / 60 % 60, seconds % 60)
    };
    let search = reply.score_and_depth.map(|(score, depth)| format!("{score:+.2}/{depth} "));
    let left = clock.map(|clock| command("clk", clock.left)).unwrap_or_default();
    let (seconds, used) = (reply.time_used.as_secs_f64(), command("emt", reply.time_used));
    Note::new(format!("{}{seconds:.3}s{left}{used}", search.unwrap_or_default()))
}
