//! The commands for the papers' experiments, and how they show their findings.

mod playtest;
mod pruning;
mod table;
mod tournament;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use damengine::{Options, Variant};
use serde::Serialize;

use super::options::{Presets, every_core};
use crate::output::{print, print_json, warn};
use damengine::files::appender::Appender;
use damengine::files::{is_stream, take_stdout};
use damengine::study::{GameLog, Interval};
use table::TitledTable;

pub(super) use playtest::Playtest;
pub(super) use pruning::Pruning;
pub(super) use tournament::Tournament;

/// A small hash table is enough for these short searches, and is quick to make for each game.
const TT_SIZE: u32 = 16;

/// The options of every experiment.
#[derive(clap::Args)]
struct StudyArguments {
    /// Also draw a chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Replace the files that are written, if they exist
    #[arg(long)]
    overwrite: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl StudyArguments {
    /// Applies the user's parameters on top of an experiment's `defaults`. Before any work is done,
    /// it checks that the chart can be saved, and that none of the parameters in `varied` was
    /// given.
    fn options(
        &self,
        variant: Variant,
        defaults: &[(&str, &str)],
        varied: &[&str],
    ) -> Result<Options> {
        for (name, _) in self.presets.given() {
            ensure!(!varied.contains(name), "this experiment chooses --{name} itself");
        }
        if let Some(path) = self.svg.as_ref().filter(|path| !is_stream(path)) {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            ensure!(
                folder.is_none_or(|folder| folder.is_dir()),
                "there is no folder for {}",
                path.display()
            );
            ensure!(!path.is_dir(), "{} is a folder; --svg names a file", path.display());
            ensure!(
                self.overwrite || !path.exists(),
                "{} exists; add --overwrite to replace it",
                path.display()
            );
        }
        let mut options = Options::default();
        (options.variant, options.threads, options.tt_size) = (variant, every_core(), TT_SIZE);
        defaults.iter().try_for_each(|(name, value)| options.set(name, value))?;
        let options = self.presets.apply(options)?;
        options.tablebase.take_problems(options.variant).iter().for_each(warn);
        Ok(options)
    }

    /// Opens the file for the games, if one is named.
    fn log(&self, pdn: Option<&Path>) -> Result<GameLog> {
        let Some(path) = pdn else { return Ok(GameLog::default()) };
        ensure!(self.svg.as_deref() != Some(path), "--pdn and --svg name the same file");
        Ok(GameLog::new(Appender::create(path, self.overwrite)?))
    }

    /// Saves the chart if one is wanted, and prints the report or its tables. It prints them even if
    /// the chart cannot be saved, since they may have taken long.
    fn show(
        &self,
        report: impl Serialize,
        tables: &[TitledTable],
        draw: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let save = |path: &PathBuf| -> Result<()> {
            let chart = draw()?;
            match is_stream(path) {
                true => Ok(take_stdout()?.write_all(chart.as_bytes())?),
                false => Ok(damengine::save_file(path, chart.as_bytes())?),
            }
        };
        let saved = self.svg.as_ref().map_or(Ok(()), save);
        let tables: Vec<_> = tables.iter().map(TitledTable::to_string).collect();
        saved.and(if self.json { print_json(report) } else { print(tables.join("\n").trim_end()) })
    }
}

/// Writes a value with its error. If the interval was clamped to the possible values, it is not
/// symmetric, so its ends are written instead.
fn interval_text(interval: Option<Interval>, suffix: &str) -> String {
    let Some(interval @ Interval { value, error, .. }) = interval else { return "-".into() };
    let decimals = usize::from(error < 3.0) + usize::from(error < 0.3);
    match (interval.low(), interval.high()) {
        ends if ends == (value - error, value + error) => {
            format!("{value:.decimals$} +/- {error:.decimals$}{suffix}")
        }
        (low, high) => {
            format!("{value:.decimals$} ({low:.decimals$} to {high:.decimals$}){suffix}")
        }
    }
}
