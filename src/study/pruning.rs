//! How many calls each algorithm and each technique saves.

use crate::{Algorithm, Game, Limits, Mode, Options, Technique};
use anyhow::Result;

use super::Advance;
use super::games::Competitor;

pub const SHALLOWEST: u32 = 3;
/// The game whose first positions are searched is played at this depth.
const GAME_DEPTH: u32 = 6;

pub const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Exact, Algorithm::Full];

/// Each technique, with its name and the search that it is taken out of.
pub const TECHNIQUES: [(&str, Technique, Algorithm); 7] = [
    ("iterative-deepening", Technique::Deepening, Algorithm::Exact),
    ("table-move", Technique::TtMove, Algorithm::Exact),
    ("table-cutoffs", Technique::TtCutoffs, Algorithm::Exact),
    ("history", Technique::History, Algorithm::Exact),
    ("null-windows", Technique::NullWindows, Algorithm::Exact),
    ("reductions", Technique::Reductions, Algorithm::Full),
    ("forward-pruning", Technique::ForwardPruning, Algorithm::Full),
];

/// The calls that the paper counted in English checkers, without and with alpha-beta.
pub fn paper_calls(depth: u32) -> Option<(f64, f64)> {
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
pub struct SearchCost {
    pub calls: f64,
    pub seconds: f64,
}

impl SearchCost {
    /// The share of the calls of `other` that this does without.
    pub fn saving_on(self, other: Self) -> f64 {
        1.0 - self.calls / other.calls
    }
}

pub struct Savings {
    pub fens: Vec<String>,
    /// For each depth from [`SHALLOWEST`], the cost of each of [`ALGORITHMS`].
    pub depths: Vec<[SearchCost; 4]>,
    /// At the last depth, the cost without each of [`TECHNIQUES`], and with it.
    pub techniques: [(SearchCost, SearchCost); 7],
}

/// How often [`run`] advances.
pub fn steps(deepest: u32) -> u64 {
    u64::from(deepest + 1 - SHALLOWEST) * ALGORITHMS.len() as u64 + 2 * TECHNIQUES.len() as u64
}

/// Searches the first `positions` of a game, on one thread so that the times mean something.
pub fn run(options: &Options, positions: usize, deepest: u32, advance: Advance) -> Result<Savings> {
    let mut player = Competitor::new(options, Limits::new().depth(GAME_DEPTH))?;
    player.searcher.options.algorithm = Algorithm::Exact;
    player.searcher.warm_up();
    let mut games = vec![Game::new(options.variant)];
    while let Some(game) = games.last().filter(|_| games.len() < positions) {
        let next = game.after(player.best_line(game)?.pv[0]);
        if next.outcome().is_some() {
            break;
        }
        games.push(next);
    }

    let mut cost = |algorithm, without, depth| {
        let options = &mut player.searcher.options;
        (options.algorithm, options.without, options.seed) = (algorithm, without, 0);
        player.limits = Limits::new().depth(depth).mode(Mode::Analyze);
        let (mut calls, mut seconds, count) = (0.0, 0.0, games.len() as f64);
        for game in &games {
            player.searcher.clear();
            let line = player.best_line(game).expect("these options have searched the game");
            calls += line.statistics.nodes as f64;
            seconds += line.time.as_secs_f64();
        }
        advance();
        SearchCost { calls: calls / count, seconds: seconds / count }
    };
    let depths =
        (SHALLOWEST..=deepest).map(|depth| ALGORITHMS.map(|by| cost(by, None, depth))).collect();
    let techniques = TECHNIQUES
        .map(|(_, technique, by)| (cost(by, Some(technique), deepest), cost(by, None, deepest)));
    Ok(Savings { fens: games.iter().map(Game::fen).collect(), depths, techniques })
}
