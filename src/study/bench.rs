//! Timing a fixed set of searches. Their node count shows whether a change has altered the search.

use std::time::Duration;

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::analysis::wording::men;
use crate::engine::{Options, Searcher};
use crate::eval::Score;
use crate::rules::{Game, Variant};
use crate::search::{Algorithm, Limits, Mode};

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

#[derive(Serialize)]
pub struct BenchReport {
    variant: &'static str,
    depth: u32,
    positions: Vec<BenchPosition>,
    pub nodes: u64,
    /// The seconds that the searches took together.
    time: f64,
    pub nps: u64,
}

#[derive(Serialize)]
pub struct BenchPosition {
    pub fen: String,
    #[serde(rename = "move")]
    pub best: String,
    #[serde(serialize_with = "in_men")]
    pub score: Score,
    pub nodes: u64,
}

fn in_men<S: Serializer>(score: &Score, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(men(*score))
}

/// The benchmark's positions for the board of `variant`, without any in which that game is over.
pub fn positions(variant: Variant) -> Result<Vec<Game>> {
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

/// Searches each of `games` with a cleared hash table, and passes its result to `report`.
pub fn run(
    options: Options,
    games: &[Game],
    depth: Option<u32>,
    mut report: impl FnMut(&BenchPosition) -> Result<()>,
) -> Result<BenchReport> {
    // The textbook searches prune far less, so they get a smaller depth.
    let depth = depth.unwrap_or(if options.algorithm == Algorithm::Full { 18 } else { 6 });
    let (variant, limits) =
        (options.variant.name(), Limits::new().depth(depth).mode(Mode::Analyze));
    let mut searcher = Searcher::new(options)?;
    searcher.warm_up();
    let (mut positions, mut time) = (Vec::new(), Duration::ZERO);
    for game in games {
        searcher.clear();
        let info = searcher.search(game, limits)?.info;
        time += info.time;
        let position = BenchPosition {
            fen: game.fen(),
            best: game.move_text(info.pv[0]),
            score: info.score,
            nodes: info.statistics.nodes,
        };
        report(&position)?;
        positions.push(position);
    }
    let (nodes, time) = (positions.iter().map(|position| position.nodes).sum(), time.as_secs_f64());
    Ok(BenchReport { variant, depth, positions, nodes, time, nps: (nodes as f64 / time) as u64 })
}
