//! `damengine book build`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::value_parser;
use damengine::book::Grower;
use damengine::{Options, Shard};

use super::{BookSummary, existing};
use crate::commands::options::{Presets, Setup, every_core, on_threads};
use crate::files::stored_parser;
use crate::output::{print, print_json, progress, warn};

/// Grow a book by search. Run it again to resume after a kill, or to go on to more positions
#[derive(clap::Args)]
pub(in crate::commands) struct Build {
    /// The book to write, or to go on with
    #[arg(long, value_name = "FILE", value_parser = stored_parser())]
    out: PathBuf,
    /// How many searched positions it should have, over all shards
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=10_000_000))]
    positions: u32,
    /// The nodes of each search; a position takes about two [default: as before, or 100000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Start from the built-in book, and not from nothing
    #[arg(long)]
    from_built_in: bool,
    /// Grow only this part of the lines, as in 2/8
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "To grow and count only the lines from a position")]
    setup: Setup,
    #[command(flatten)]
    presets: Presets,
}

#[derive(serde::Serialize)]
struct BuildReport {
    #[serde(flatten)]
    summary: BookSummary,
    time: f64,
}

impl Build {
    pub(super) fn run(self) -> Result<()> {
        let (mut defaults, began) = (Options::default(), Instant::now());
        (defaults.threads, defaults.tt_size) = (every_core(), 18);
        if !self.presets.names_rules() {
            defaults.variant = existing(&self.out)?.map_or(defaults.variant, |book| book.variant());
        }
        let options = self.presets.applied_to(defaults)?;
        let mut grower = Grower::new(&options);
        (grower.nodes, grower.shard) = (self.nodes, self.shard);
        grower.root = *self.setup.game(options.variant)?.position();
        if self.from_built_in {
            super::built_in(options.variant)?.as_ref().clone().sync(&self.out)?;
        }

        let bar = progress("Searching", self.positions.into());
        let report = |positions| bar.set_position(positions as u64);
        let grow = || Ok(grower.grow(&self.out, self.positions as usize, &report)?);
        let book = on_threads(options.threads, grow)?;
        bar.finish_and_clear();
        if book.positions() < self.positions as usize && self.shard == Shard::default() {
            warn("every line is decided, so the book has stopped growing");
        }
        let (summary, time) = (BookSummary::new(&book, &self.out), began.elapsed().as_secs_f64());
        if self.json { print_json(BuildReport { summary, time }) } else { print(summary) }
    }
}
