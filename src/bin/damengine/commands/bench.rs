//! `damengine bench`.

use std::time::Duration;

use anyhow::Result;
use damengine::{Algorithm, Game, Limits, Mode, Options, Searcher, Variant};
use serde_json::json;

use super::options::Presets;
use crate::output::{print, print_json, progress};

/// Openings, middle games and endings for the 10x10 games.
const LARGE_BOARD: &[&str] = &[
    "W:W31-50:B1-20",
    "W:W22,31,35-50:B1-12,14-16,19,24,25,29",
    "B:W24,32,36,38-41,43-50:B1-6,8-10,12,13,15,18,21,25",
    "W:W27,28,32-40,42-45,49,50:B1,2,4,6-15,18-20,25",
    "W:W25,27,30-33,35,36,41,44-47,49,50:B1-4,6,9-11,13-16,19,20,26",
    "W:W28,30,32-36,38-40,42-45,48,50:B2,4,5,8,13-21,23-25",
    "B:W28,31,32,34-37,40,43-45:B2,4,6,8,11,13,16,19,20,25,26",
    "W:W27,28,32-34,37-39,43,45,49:B7,8,11-13,15,16,18,19,24,25",
    "W:W25,32,33,35,38,40,42,45,49:B8,10,11,14-16,18-20",
    "W:W31,32,34-36,38,50:B2,11-13,23,24",
    "W:WK3,35,36,39,45:B6,15,16,K47",
];

/// The same for the 8x8 games.
const SMALL_BOARD: &[&str] = &[
    "B:W21-32:B1-12",
    "B:W17,18,21,24-31:B1-8,10,11,20",
    "B:W13,17,20,21,26-32:B1,2,4,5,7,10-12,14-16",
    "B:W13,17,20-22,26,27,30-32:B2,4-6,8,10-12,14,19",
    "B:W13,14,17,22,25,27-29,32:B1,2,5-7,12,19,20",
    "B:WK4,14,19,23,24,27,28:B5,7,12,13,16,20,25",
    "B:W8,14,17,32:B5,7,25,26",
    "B:WK15,21:BK10,13,19",
];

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
        let variant = options.variant;
        let depth = self.depth.unwrap_or(if options.algorithm == Algorithm::Full { 18 } else { 6 });
        let limits = Limits::new().depth(depth).mode(Mode::Analyze);
        let mut searcher = Searcher::new(options)?;
        searcher.warm_up();
        let games = games(variant)?;

        let bar = progress("Searching", games.len() as u64);
        let (mut nodes, mut time, mut rows) = (0, Duration::ZERO, Vec::new());
        for game in games {
            let fen = game.fen();
            searcher.clear();
            let line = searcher.search(&game, limits)?.info;
            let (best, count) = (game.move_text(line.pv[0]), line.statistics.nodes);
            (nodes, time) = (nodes + count, time + line.time);
            rows.push(
                json!({ "fen": fen, "move": best, "score": damengine::analysis::wording::men(line.score), "nodes": count }),
            );
            if !self.json {
                bar.suspend(|| {
                    print(format_args!("{count:>10} {:>7} {best:<9} {fen}", line.score.to_string()))
                })?;
            }
            bar.inc(1);
        }
        drop(bar);

        let (time, nps) = (time.as_secs_f64(), (nodes as f64 / time.as_secs_f64()) as u64);
        if !self.json {
            return print(format_args!("{nodes} nodes {nps} nps"));
        }
        print_json(json!({
            "variant": variant.name(),
            "depth": depth,
            "positions": rows,
            "nodes": nodes,
            "time": time,
            "nps": nps,
        }))
    }
}

/// The positions for the board of `variant`, apart from any in which that game is over.
fn games(variant: Variant) -> Result<Vec<Game>> {
    let (written_for, fens) = match variant.size() {
        10 => (Variant::NORMAL, LARGE_BOARD),
        _ => (Variant::ENGLISH, SMALL_BOARD),
    };
    let read =
        |fen: &&str| Game::from_position(variant, *Game::from_fen(written_for, fen)?.position());
    let mut games: Vec<_> = fens.iter().map(read).collect::<Result<_, _>>()?;
    games.retain(|game| game.outcome().is_none());
    Ok(games)
}
