//! `damengine selfplay`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use damengine::train::SelfPlay;
use damengine::{Options, Shard};
use serde::Serialize;

use super::options::{Presets, every_core, on_threads};
use crate::files::stored_parser;
use crate::output::{print, print_json, progress};

/// Short searches fill no more than this, and a small table is quick to clear between games.
const TT_SIZE: u32 = 15;

/// Play games against ourselves, for `train`. Run it again to resume after a kill
#[derive(clap::Args)]
pub(super) struct Selfplay {
    /// The folder for the games
    #[arg(long, value_name = "FOLDER", value_parser = stored_parser())]
    out: PathBuf,
    /// How many games the folder should hold for this seed, over all shards
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    games: u64,
    /// The nodes for each move; no new iteration starts after this many
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Play only this part of the games, as in 2/8
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

#[derive(Serialize)]
struct SelfplayReport {
    variant: &'static str,
    games: u64,
    resumed: u64,
    positions: u64,
    white: u64,
    black: u64,
    draws: u64,
    time: f64,
}

impl Selfplay {
    pub(super) fn run(self) -> Result<()> {
        let mut defaults = Options::default();
        (defaults.threads, defaults.tt_size) = (every_core(), TT_SIZE);
        let options = &self.presets.applied_to(defaults)?;
        let mut plan = SelfPlay::new(options, &self.out, self.games, self.nodes);
        plan.shard = self.shard;

        let (start, bar) = (Instant::now(), progress("Playing", plan.own_games()));
        let tally = on_threads(options.threads, || Ok(plan.run(&|games| bar.inc(games))?))?;
        drop(bar);

        let (games, resumed, positions) = (tally.games, tally.resumed, tally.positions);
        let (time, [white, black, draws]) = (start.elapsed().as_secs_f64(), tally.results);
        if self.json {
            let variant = options.variant.name();
            return print_json(SelfplayReport {
                variant,
                games,
                resumed,
                positions,
                white,
                black,
                draws,
                time,
            });
        }
        print(format_args!(
            "{games} games ({resumed} resumed) with {positions} positions in {time:.1} s: white won {white}, black {black}, {draws} drawn"
        ))
    }
}
