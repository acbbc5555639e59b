//! `damengine bench`.

use anyhow::Result;
use damengine::study::bench::{self, BenchPosition};
use damengine::{Limits, Options};

use super::options::Presets;
use crate::output::{print, print_json, progress};

/// Time fixed searches. With one thread, the node count is the same on every CPU
#[derive(clap::Args)]
pub(super) struct Bench {
    /// The depth of each search [default: 18, or 6 unless --search=full]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=Limits::MAX_DEPTH.into()))]
    depth: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl Bench {
    pub(super) fn run(self) -> Result<()> {
        let options = self.presets.applied_to(Options::default())?;
        let games = bench::positions(options.variant)?;
        let bar = progress("Searching", games.len() as u64);
        let report = bench::run(
            options,
            &games,
            self.depth,
            |BenchPosition { fen, best, score, nodes }| {
                bar.inc(1);
                if self.json {
                    return Ok(());
                }
                bar.suspend(|| {
                    print(format_args!("{nodes:>10} {:>7} {best:<9} {fen}", score.to_string()))
                })
            },
        )?;
        drop(bar);
        if self.json {
            print_json(report)
        } else {
            print(format_args!("{} nodes {} nps", report.nodes, report.nps))
        }
    }
}
