//! `damengine tactics`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::value_parser;
use damengine::Options;
use damengine::study::tactics::{self, Combination, TacticsReport};

use super::options::Presets;
use crate::input::open;
use crate::output::{print, print_json, progress};

/// Time how long the search takes to see combinations
#[derive(clap::Args)]
pub(super) struct Tactics {
    /// A FEN and its winning move on each line [default: a built-in list, for normal,
    /// english and russian]
    list: Option<PathBuf>,
    /// Give up on a combination after this many nodes
    #[arg(long, value_name = "N", default_value_t = 10_000_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    /// Print such a list, of combinations in these self-play games
    #[arg(long, value_name = "GAMES", num_args = 1.., conflicts_with_all = ["list", "nodes", "json"])]
    find: Vec<PathBuf>,
    /// How many to find
    #[arg(long, value_name = "N", default_value_t = 100, requires = "find", value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// How many sacrifices they should have at least
    #[arg(long, value_name = "N", default_value_t = 3, requires = "find", value_parser = value_parser!(u32).range(1..=6))]
    sacrifices: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Set one of the search's tuned numbers
    #[cfg(feature = "tune")]
    #[arg(long, num_args = 2, value_names = ["NAME", "VALUE"], allow_negative_numbers = true)]
    tuned: Vec<String>,
    #[command(flatten)]
    presets: Presets,
}

impl Tactics {
    pub(super) fn run(self) -> Result<()> {
        let options = self.presets.applied_to(Options::default())?;
        #[cfg(feature = "tune")]
        for [name, value] in self.tuned.as_chunks().0 {
            options.clone().set(name, value)?;
        }
        if self.find.is_empty() { self.solve_all(&options) } else { self.find_in_games(&options) }
    }

    fn solve_all(&self, options: &Options) -> Result<()> {
        let list = match &self.list {
            Some(path) => Combination::read_list(options.variant, open(path)?)
                .context(path.display().to_string())?,
            None => Combination::built_in(options.variant)?,
        };
        let bar = progress("Solving", list.len() as u64);
        let report = TacticsReport::run(&list, options, self.nodes, &|| bar.inc(1))?;
        drop(bar);
        if self.json {
            return print_json(report);
        }
        print("Solved        Nodes  Milliseconds")?;
        for percent in [50, 90, 99, 100] {
            if let Some((nodes, seconds)) = report.percentile(percent) {
                print(format_args!("{percent:>5}% {nodes:>12} {:>13.2}", seconds * 1e3))?;
            }
        }
        print(format_args!("solved {} of {}", report.solved, report.combinations.len()))
    }

    fn find_in_games(&self, options: &Options) -> Result<()> {
        let bar = progress("Finding", self.count);
        tactics::find(&self.find, options, self.count, self.sacrifices, |line| {
            bar.inc(1);
            bar.suspend(|| print(line))
        })
    }
}
