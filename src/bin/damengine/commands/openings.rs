//! `damengine openings`.

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use damengine::Options;
use damengine::arena::{Lead, OpeningFinder};
use damengine::values::{quote, real};

use super::options::{Presets, every_core, on_threads};
use crate::output::{print, print_json, progress};

/// Print different opening positions, one FEN a line, for `match --openings`
#[derive(clap::Args)]
pub(super) struct OpeningsCommand {
    /// How many openings to print
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// By how many men one side leads, as in 0.3-0.6 [default: level, within a third of a man]
    #[arg(long, value_name = "MIN-MAX", value_parser = lead, allow_hyphen_values = true)]
    lead: Option<Lead>,
    /// The nodes of the search that confirms the lead
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Print one JSON object a line, with the score for the side to move
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

fn lead(text: &str) -> Result<Lead> {
    let wrong = || format!("a lead is MIN-MAX in men, as in 0.3-0.6, not {}", quote(text));
    let (min, max) = text.split_once('-').with_context(wrong)?;
    let (min, max) = (real("MIN", min).with_context(wrong)?, real("MAX", max)?);
    ensure!(min < max, "MIN must be below MAX");
    Ok(min..=max)
}

impl OpeningsCommand {
    pub(super) fn run(self) -> Result<()> {
        let mut defaults = Options::default();
        (defaults.threads, defaults.tt_size) = (every_core(), 15);
        let options = self.presets.applied_to(defaults)?;
        let finder = OpeningFinder { options: &options, lead: self.lead, nodes: self.nodes };
        let bar = progress("Finding", self.count);
        on_threads(options.threads, || {
            finder.run(self.count, |opening| {
                bar.inc(1);
                bar.suspend(|| if self.json { print_json(opening) } else { print(opening.fen) })
            })
        })
    }
}
