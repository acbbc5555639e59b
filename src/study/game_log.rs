//! Saving the games of an experiment.

use std::sync::Mutex;

use anyhow::Result;

use crate::board::Color;
use crate::files::appender::Appender;
use crate::pdn::Record;
use crate::rules::{Game, Reason};

/// A PDN file that gets each game as it is counted. The default saves nothing.
#[derive(Default)]
pub struct GameLog(Option<Mutex<(Appender, u64)>>);

impl GameLog {
    pub fn new(file: Appender) -> Self {
        Self(Some(Mutex::new((file, 0))))
    }

    /// Adds a game that has been played out. The first name is that of the side that has moved first.
    pub(super) fn add(&self, event: &str, mut names: [&str; 2], game: &Game) -> Result<()> {
        let Some(log) = &self.0 else { return Ok(()) };
        let (file, count) = &mut *log.lock().expect("no thread panics");
        *count += 1;
        if game.start().turn() == Color::Black {
            names.reverse();
        }
        let (mut record, outcome) = (Record::new(event, names, game), game.outcome());
        record.set_winner(outcome.and_then(|outcome| outcome.winner));
        record.set_tag("Round", count);
        record.set_tag("Termination", outcome.map_or(Reason::NoProgress, |outcome| outcome.reason));
        file.append_record(&record)
    }

    /// Adds two games, in which the players have moved first in turn.
    pub(super) fn add_pair(
        &self,
        event: &str,
        [first, second]: [&str; 2],
        games: &[Game; 2],
    ) -> Result<()> {
        self.add(event, [first, second], &games[0])?;
        self.add(event, [second, first], &games[1])
    }
}
