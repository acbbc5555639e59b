//! How many calls each algorithm and each technique saves.

use super::Advance;
use super::games::Player;
use crate::engine::Params;
use crate::error::Result;
use crate::rules::Game;
use crate::search::{Algorithm, Limits, Mode, Settings, Technique};

pub(crate) const SHALLOWEST: u32 = 3;
/// The game whose first positions are searched is played at this depth.
const GAME_DEPTH: u32 = 6;

pub(crate) const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Exact, Algorithm::Full];

/// Each technique, with its name and the search that it is taken out of.
pub(crate) const TECHNIQUES: [(&str, Technique, Algorithm); 7] = [
    ("iterative-deepening", Technique::Deepening, Algorithm::Exact),
    ("table-move", Technique::TableMove, Algorithm::Exact),
    ("table-cutoffs", Technique::TableCutoffs, Algorithm::Exact),
    ("history", Technique::History, Algorithm::Exact),
    ("null-windows", Technique::NullWindows, Algorithm::Exact),
    ("reductions", Technique::Reductions, Algorithm::Full),
    ("forward-pruning", Technique::ForwardPruning, Algorithm::Full),
];

/// The calls that the paper counted in English checkers, without and with alpha-beta.
pub(crate) fn paper_calls(depth: u32) -> Option<(f64, f64)> {
    const FROM_DEPTH_3: [(f64, f64); 7] = [
        (493.6, 83.4375),
        (3172.77, 555.604),
        (15661.4, 1510.19),
        (33295.7, 2769.16),
        (170210.0, 9360.71),
        (984125.2, 40964.6),
        (5150912.5, 117422.0),
    ];
    FROM_DEPTH_3.get(depth.checked_sub(SHALLOWEST)? as usize).copied()
}

/// The mean over the positions.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) calls: f64,
    pub(crate) seconds: f64,
}

impl Cost {
    /// The share of the calls of `other` that this does without.
    pub(crate) fn saving_on(self, other: Self) -> f64 {
        1.0 - self.calls / other.calls
    }
}

pub(crate) struct Findings {
    pub(crate) fens: Vec<String>,
    /// For each depth from [`SHALLOWEST`], the cost of each of [`ALGORITHMS`].
    pub(crate) depths: Vec<[Cost; 4]>,
    /// At the last depth, the cost without each of [`TECHNIQUES`], and with it.
    pub(crate) techniques: [(Cost, Cost); 7],
}

/// How often [`run`] advances.
pub(crate) fn steps(deepest: u32) -> u64 {
    u64::from(deepest + 1 - SHALLOWEST) * ALGORITHMS.len() as u64 + 2 * TECHNIQUES.len() as u64
}

/// Searches the first `positions` of a game, on one thread so that the times mean something.
pub(crate) fn run(
    params: &Params,
    positions: usize,
    deepest: u32,
    advance: Advance,
) -> Result<Findings> {
    let mut player = Player::new(params, Limits::new().depth(GAME_DEPTH))?;
    player.settings.algorithm = Algorithm::Exact;
    player.searcher.wait_until_warm();
    let games = first_positions(&mut player, Game::new(params.variant), positions);

    let mut cost = |algorithm, without, depth| {
        let settings = Settings { algorithm, without, seed: 0, ..player.settings.clone() };
        let mut total = Cost { calls: 0.0, seconds: 0.0 };
        for game in &games {
            player.searcher.clear();
            let line = player.searcher.best_line(
                game,
                &settings,
                Limits::new().depth(depth).mode(Mode::Analyze),
            );
            total.calls += line.statistics.nodes as f64;
            total.seconds += line.time.as_secs_f64();
        }
        advance();
        Cost {
            calls: total.calls / games.len() as f64,
            seconds: total.seconds / games.len() as f64,
        }
    };
    let depths =
        (SHALLOWEST..=deepest).map(|depth| ALGORITHMS.map(|by| cost(by, None, depth))).collect();
    let techniques = TECHNIQUES
        .map(|(_, technique, by)| (cost(by, Some(technique), deepest), cost(by, None, deepest)));
    Ok(Findings { fens: games.iter().map(Game::fen).collect(), depths, techniques })
}

fn first_positions(player: &mut Player, start: Game, count: usize) -> Vec<Game> {
    let next = |game: &Game| {
        let mut game = game.clone();
        game.play_legal(player.best_move(&game));
        game.outcome().is_none().then_some(game)
    };
    std::iter::successors(Some(start), next).take(count).collect()
}
