//! `damengine openings`.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use damengine::{Limits, Options, Searcher};
use rayon::prelude::*;
use serde_json::json;

use super::options::{Presets, every_core, on_threads};
use crate::output::{print, progress};
use damengine::analysis::wording::round;
use damengine::arena::random_opening::{LEVEL, Lead, random_opening};
use damengine::values::{quote, real};
use damengine::work::random_stream;

/// Openings are tried this many at a time.
const ROUND: u64 = 32;
/// So many in a row that do not fit end the search for more.
const MAX_MISSES: u64 = 1000;

/// Print different opening positions, one FEN a line, for `match --openings`
#[derive(clap::Args)]
pub(super) struct OpeningsCommand {
    /// How many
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
    let (least, most) = text.split_once('-').with_context(wrong)?;
    let (least, most) = (real("MIN", least).with_context(wrong)?, real("MAX", most)?);
    ensure!(least < most, "MIN must be below MAX");
    Ok(least..=most)
}

impl OpeningsCommand {
    pub(super) fn run(self) -> Result<()> {
        let mut defaults = Options::default();
        (defaults.threads, defaults.tt_size) = (every_core(), 15);
        let options = self.presets.applied_to(defaults)?;
        on_threads(options.threads, || self.list(&options))
    }

    fn list(&self, options: &Options) -> Result<()> {
        let (bar, mut seen, mut misses) = (progress("Finding", self.count), HashSet::new(), 0);
        for first in (0..).step_by(ROUND as usize) {
            let tried = (first..first + ROUND).into_par_iter().map(|n| self.attempt(options, n));
            for found in tried.collect::<Result<Vec<_>>>()? {
                let Some((fen, men)) = found.filter(|(fen, _)| seen.insert(fen.clone())) else {
                    misses += 1;
                    ensure!(
                        misses < MAX_MISSES,
                        "only {} openings were found with that lead; widen --lead or lower --count",
                        seen.len()
                    );
                    continue;
                };
                let score = round(men, 2);
                let line =
                    if self.json { json!({ "fen": fen, "score": score }).to_string() } else { fen };
                bar.suspend(|| print(line))?;
                bar.inc(1);
                misses = 0;
                if bar.position() == self.count {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// A FEN and its score, if the longer search agrees with the short ones.
    fn attempt(&self, options: &Options, number: u64) -> Result<Option<(String, f64)>> {
        let lead = self.lead.as_ref().unwrap_or(&LEVEL);
        let mut random = random_stream(options.seed, number);
        let game = random_opening(options.variant, lead, &mut random)?.restarted();
        if game.position().is_mid_turn() || game.legal_moves()[0].is_capture() {
            return Ok(None);
        }
        let mut searcher = Searcher::new(Options::clone(options))?;
        searcher.options.threads = 1;
        let men = searcher.search(&game, Limits::new().nodes(self.nodes))?.info.score.men();
        Ok(lead.contains(&men.abs()).then(|| (game.fen(), men)))
    }
}
