//! `damengine pdn check`.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::report::{GameJson, Problems};
use crate::commands::collection::Collection;
use crate::input::FileSummary;

/// Replay every game, and name the line and the cause of each mistake
#[derive(clap::Args)]
pub(in crate::commands) struct Check {
    /// Print one JSON object for each game, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    games: Collection,
}

impl Check {
    pub(super) fn run(self, out: &mut impl Write) -> Result<()> {
        let summaries = self.games.files.iter().map(|file| self.check(file, out));
        FileSummary::verdict(&summaries.collect::<Result<Vec<_>>>()?)
    }

    fn check(&self, file: &Path, out: &mut impl Write) -> Result<FileSummary> {
        if self.json {
            let print = |number, object: GameJson| object.print(out, file, number);
            return self.games.read(file, |game| GameJson::of(game.record(), None), print);
        }
        let print = |number, problems: Problems| problems.print(out, file, number);
        let summary = self.games.read(file, |game| Problems::of(game.record()), print)?;
        summary.line().iter().try_for_each(|line| writeln!(out, "{line}"))?;
        Ok(summary)
    }
}
