//! The commands for the papers' experiments, and how they show their findings.

mod chart;
mod playtest;
mod pruning;
mod table;
mod tournament;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use damengine::{Options, Variant};
use serde_json::{Value, json};

use super::options::{Presets, every_core};
use crate::output::{print, print_json, warn};
use chart::Panel;
use damengine::files::is_stream;
use damengine::files::take_stdout;
use damengine::study::{Interval, Ratio};
use table::TitledTable;

pub(super) use playtest::Playtest;
pub(super) use pruning::Pruning;
pub(super) use tournament::Tournament;

/// The searches are short, and each game gets new tables.
const TT_SIZE: u32 = 16;

/// The options of every experiment.
#[derive(clap::Args)]
struct StudyArguments {
    /// Also draw a chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "svg")]
    overwrite: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

/// An experiment's findings in each of their forms.
struct Report {
    tables: Vec<TitledTable>,
    json: Value,
    panels: Vec<Panel>,
}

impl StudyArguments {
    /// The parameters, on top of an experiment's own defaults. It also checks, before any work is
    /// done, that the chart can be saved and that nothing in `varied` was given.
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

    /// Either form is worth having, so a failure of one does not stop the other.
    fn show(&self, report: &Report) -> Result<()> {
        let save = |path: &PathBuf| -> Result<()> {
            let chart = chart::draw(&report.panels)?;
            match is_stream(path) {
                true => Ok(take_stdout()?.write_all(chart.as_bytes())?),
                false => Ok(damengine::save_file(path, chart.as_bytes())?),
            }
        };
        let saved = self.svg.as_ref().map_or(Ok(()), save);
        let tables = report.tables.iter().map(TitledTable::to_string).collect::<Vec<_>>();
        saved.and(if self.json {
            print_json(report.json.clone())
        } else {
            print(tables.join("\n").trim_end())
        })
    }
}

fn interval_json(interval: Option<Interval>) -> Value {
    let object = |known: Interval| json!({ "value": known.value, "error": known.error, "low": known.low(), "high": known.high() });
    interval.map(object).into()
}

fn percent(ratio: &Ratio) -> Option<Interval> {
    ratio.share().map(|share| share.times(100.0))
}

/// One that is cut short by what is possible is given by its ends.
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
