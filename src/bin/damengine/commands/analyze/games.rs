//! The games of files, each written out as soon as it has been searched.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Context, Result, anyhow};
use damengine::analysis::{Analyst, PlayerTotals};
use damengine::{Limits, Options};

use super::Analyze;
use super::rows::{Reviewed, players_table};
use crate::commands::options::{every_core, on_threads, with_default_tables};
use crate::input::FileSummary;
use crate::output::{escaped, is_closed_pipe, progress, results, warn};

impl Analyze {
    pub(super) fn games(&self) -> Result<()> {
        let mut options = with_default_tables();
        (options.threads, options.tt_size) = (every_core(), Analyst::REVIEW_TT_SIZE);
        let options = self.presets.applied_to(options)?;
        let analyst = Analyst::new(
            &options,
            self.effort.limits().unwrap_or(Limits::new().nodes(Analyst::REVIEW_NODES)),
        )
        .with_variations(self.variations);
        let (mut totals, mut has_begun) = (PlayerTotals::default(), false);
        let summaries = on_threads(options.threads, || {
            self.each_game(&analyst, &options, |game| {
                game.review.players.iter().for_each(|player| totals.add(player));
                let opening =
                    if std::mem::replace(&mut has_begun, true) { "," } else { "{\"games\":[" };
                self.show(match (self.json, self.json_lines) {
                    (true, _) => format!("{opening}{}", game.json()?),
                    (_, true) => format!("{}\n", game.json()?),
                    _ => game.table(!self.is_saved()) + "\n",
                })
            })
        });
        let players = totals.players();
        // The JSON object is closed even after a failure, so that what was printed can be parsed.
        if self.json && has_begun {
            self.show(format!("],\"players\":{}}}\n", serde_json::to_string(players)?))?;
        } else if self.is_for_people() && players.iter().any(|player| player.moves > 0) {
            self.show(format!("\n{}\n", players_table(players)))?;
        }
        FileSummary::verdict(&summaries?)
    }

    /// Reviews and saves each game. One with an illegal move is reviewed up to it.
    fn each_game(
        &self,
        analyst: &Analyst,
        options: &Options,
        mut visit: impl FnMut(&Reviewed) -> Result<()>,
    ) -> Result<Vec<FileSummary>> {
        let variant = self.presets.names_rules().then_some(options.variant);
        let (first, count) = self.game.map_or((0, usize::MAX), |game| (game - 1, 1));
        let wanted = self.game.map_or("games".into(), |game| format!("game {game}"));
        let (mut outputs, mut summaries, mut seen) = (None, Vec::new(), HashSet::new());
        for file in &self.files {
            let mut summary = FileSummary::new(file);
            let numbered = self.decoding.games_or_positions(file, variant).zip(1..);
            let is_wanted = |(game, number): &(Result<_>, u64)| game.is_err() || *number > first;
            let mut games = numbered.filter(is_wanted).take(count).peekable();
            if games.peek().is_none() {
                summary.take(Err(anyhow!("{} has no {wanted}", file.display())));
            }
            for (game, number) in games {
                let Some(record) = summary.take(game) else { break };
                let outputs = match &mut outputs {
                    Some(outputs) => outputs,
                    None => outputs.insert(self.create_outputs()?),
                };
                let rules = record
                    .variant()
                    .filter(|&rules| rules != options.variant && seen.insert(rules));
                rules.and_then(|rules| options.net_notice(rules)).into_iter().for_each(warn);
                let positions =
                    if self.variations { record.nodes().count() } else { record.ply_count() + 1 };
                let bar = progress("Searching", positions as u64);
                let review = analyst.review_with(&record, &|| bar.inc(1))?;
                drop(bar);
                let game = Reviewed { file, number, review };
                outputs.save(&game)?;
                visit(&game)?;
            }
            let line = summary.line().filter(|_| self.is_for_people());
            line.into_iter().try_for_each(|line| self.show(line + "\n"))?;
            summaries.push(summary);
        }
        Ok(summaries)
    }

    fn is_for_people(&self) -> bool {
        !self.json && !self.json_lines
    }

    fn is_saved(&self) -> bool {
        self.pdn.is_some() || self.html.is_some() || self.csv.is_some()
    }

    /// If a reader such as `head` closes the pipe, the work goes on for the sake of the files.
    fn show(&self, text: String) -> Result<()> {
        let mut out = results();
        let written = out.write_all(escaped(&text).as_bytes()).and_then(|()| out.flush());
        match written.context("cannot write to stdout") {
            Err(error) if self.is_saved() && is_closed_pipe(&error) => Ok(()),
            outcome => outcome,
        }
    }
}
