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

const TURKISH: &[&str] = &[
    "W:W41-56:B9-24",
    "W:W35,36,39,43,44,45,46,47,48,49,50,52,53,54,56:B9,11,12,13,15,16,17,20,21,22,23,25,29,30,31",
    "B:W33,37,40,41,43,45,46,49,50,51,52,53,55:B9,11,12,13,15,17,18,19,20,21,26,27,29",
    "B:W18,31,41,42,44,49,50,51,53,55:B12,13,14,16,17,19,20,21,22,25",
    "B:W32,33,K40,43,45,47,48,53,56:B14,15,16,17,20,21,23,29",
    "W:W33,38,40,42,48,51:B9,13,20,24,31,53",
    "B:W23,42,44:B17,20,27,K64",
];

const CANADIAN: &[&str] = &[
    "W:W43-72:B1-30",
    "B:W37,41,43,45,46,48,49,51,52,53,54,55,56,57,58,59,60,61,63,64,65,66,67,68,69,70,71,72:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,22,23,24,26,27,28,30,33,42",
    "B:W30,32,42,46,47,49,54,55,57,58,59,60,61,62,63,64,65,66,67,68,69,70,71,72:B1,2,3,4,5,6,7,8,9,10,11,12,13,15,16,17,18,19,23,24,28,29,34",
    "W:W37,40,41,45,46,49,51,52,56,58,59,62,63,64,65,67,68,69,70,72:B1,2,4,5,7,8,9,12,14,15,16,19,20,21,22,23,25,28,29",
    "B:W32,41,43,44,45,49,50,51,54,55,57,58,60,61,67:B3,7,9,12,14,15,16,18,21,22,28,30,31,34,39",
    "W:W43,47,48,51,53,54,56,59,60,61:B6,9,13,19,20,23,26,29,39,42",
    "B:W31,40,46,55,K56:BK15,19,20,44,54",
];

const SPANTSIRETTI: &[&str] = &[
    "W:W26-40:B1-15",
    "B:W22,24,26,28,29,31,32,33,34,36,37,38,39,40:B1,2,3,4,5,6,7,8,9,10,11,12,13,15",
    "W:W17,22,26,27,28,30,31,32,33,35,37,38:B1,3,5,6,7,10,11,13,19,20,23,24",
    "W:W20,26,28,32,33,34,36,37,38,39:B1,2,3,4,5,7,9,14,17,25",
    "B:W11,17,25,27,30,32,35,39:B6,13,14,19,20,23,24",
    "W:W15,23,31,32,33:B6,7,13,14",
    "B:WK15,19,35:B26,K40",
];

/// The positions of each board, and the game whose numbers they use.
const BY_BOARD: [(Variant, &[&str]); 5] = [
    (Variant::NORMAL, LARGE_BOARD),
    (Variant::ENGLISH, SMALL_BOARD),
    (Variant::TURKISH, TURKISH),
    (Variant::CANADIAN, CANADIAN),
    (Variant::SPANTSIRETTI, SPANTSIRETTI),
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
    let (written_for, fens) = BY_BOARD
        .into_iter()
        .find(|(game, _)| game.board() == variant.board())
        .expect("every board has positions");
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
