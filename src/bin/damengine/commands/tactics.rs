//! `damengine tactics`.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use damengine::pdn::decoded;
use damengine::train::{games_files, read_games};
use damengine::{Info, Options, Searcher, Variant};
use serde_json::json;

use super::options::Presets;
use crate::input::open;
use crate::output::{print, print_json, progress};
use damengine::files::unreadable;
use damengine::study::combinations::{BUILT_IN, Combination};

const MAX_LIST_LEN: usize = 16 << 20;

/// Time how long the search takes to see combinations
#[derive(clap::Args)]
pub(super) struct Tactics {
    /// A FEN and its winning move on each line [default: a built-in list for normal]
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
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl Tactics {
    pub(super) fn run(self) -> Result<()> {
        let options = self.presets.applied_to(Options::default())?;
        if self.find.is_empty() { self.solve_all(&options) } else { self.find_in_games(&options) }
    }

    fn solve_all(&self, options: &Options) -> Result<()> {
        let list = match &self.list {
            Some(path) => read_list(options.variant, path).context(path.display().to_string())?,
            None => {
                let variant = options.variant;
                ensure!(variant == Variant::NORMAL, "name a list for {variant}; --find makes one");
                Combination::read_list(variant, BUILT_IN)?
            }
        };
        let mut searcher = Searcher::new(options.clone())?;
        searcher.warm_up();
        let bar = progress("Solving", list.len() as u64);
        let solve = |item: &Combination| item.solve(&mut searcher, self.nodes);
        let solutions: Vec<_> = bar.wrap_iter(list.iter()).map(solve).collect::<Result<_>>()?;
        drop(bar);
        if self.json { print_rows(&list, &solutions) } else { print_summary(&solutions) }
    }

    /// Takes one from a game at most, since a missed combination often stays on the board.
    fn find_in_games(&self, options: &Options) -> Result<()> {
        let (mut searcher, bar) =
            (Searcher::new(options.clone())?, progress("Finding", self.count));
        for file in games_files(&self.find)? {
            for played in read_games(&file)? {
                let found = Combination::first_in(&played, &mut searcher)?;
                let Some((Combination { game, key }, sacrifices)) = found else { continue };
                let (fen, key) = (game.fen(), game.move_text(key));
                bar.suspend(|| print(format_args!("{fen} {key} # {sacrifices} sacrifices")))?;
                bar.inc(1);
                if bar.position() == self.count {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

fn read_list(variant: Variant, path: &Path) -> Result<Vec<Combination>> {
    let mut bytes = Vec::new();
    decoded(open(path)?, None)
        .take(MAX_LIST_LEN as u64)
        .read_to_end(&mut bytes)
        .with_context(|| unreadable(path))?;
    ensure!(bytes.len() < MAX_LIST_LEN, "a list has {} MB at most", MAX_LIST_LEN >> 20);
    let text = String::from_utf8_lossy(&bytes);
    let text = text.replace('\u{feff}', "").replace("\r\n", "\n");
    let list = Combination::read_list(variant, &text.replace('\r', "\n"))?;
    ensure!(!list.is_empty(), "it holds no combination");
    Ok(list)
}

fn print_rows(list: &[Combination], solutions: &[Option<Info>]) -> Result<()> {
    let row = |(Combination { game, key }, solution): (&Combination, &Option<Info>)| {
        json!({
            "fen": game.fen(),
            "move": game.move_text(*key),
            "depth": solution.as_ref().map(|info| info.depth),
            "nodes": solution.as_ref().map(|info| info.statistics.nodes),
            "time": solution.as_ref().map(|info| info.time.as_secs_f64()),
        })
    };
    let rows: Vec<_> = list.iter().zip(solutions).map(row).collect();
    print_json(json!({ "solved": solutions.iter().flatten().count(), "combinations": rows }))
}

fn print_summary(solutions: &[Option<Info>]) -> Result<()> {
    let mut nodes: Vec<_> = solutions.iter().flatten().map(|info| info.statistics.nodes).collect();
    let mut times: Vec<_> = solutions.iter().flatten().map(|info| info.time).collect();
    nodes.sort_unstable();
    times.sort_unstable();
    print("Solved        Nodes  Milliseconds")?;
    for percent in [50, 90, 99, 100] {
        let place = (solutions.len() * percent).div_ceil(100) - 1;
        if let Some((nodes, time)) = nodes.get(place).zip(times.get(place)) {
            print(format_args!("{percent:>5}% {nodes:>12} {:>13.2}", time.as_secs_f64() * 1e3))?;
        }
    }
    print(format_args!("solved {} of {}", nodes.len(), solutions.len()))
}
