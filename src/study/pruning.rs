//! How many calls each algorithm and each technique saves.

use anyhow::Result;
use serde::Serialize;

use super::chart::{self, Panel, exactly};
use super::games::Competitor;
use super::{Advance, as_object};
use crate::engine::Options;
use crate::rules::{Game, Variant};
use crate::search::{Algorithm, Limits, Mode, Technique};

pub const MIN_DEPTH: u32 = 3;
/// The game whose first positions are searched is played at this depth.
const GAME_DEPTH: u32 = 6;

pub const ALGORITHMS: [Algorithm; 4] =
    [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Exact, Algorithm::Full];

/// Each technique, with its name and the search that it is taken out of.
const TECHNIQUES: [(&str, Technique, Algorithm); 7] = [
    ("iterative-deepening", Technique::Deepening, Algorithm::Exact),
    ("table-move", Technique::TtMove, Algorithm::Exact),
    ("table-cutoffs", Technique::TtCutoffs, Algorithm::Exact),
    ("history", Technique::History, Algorithm::Exact),
    ("null-windows", Technique::NullWindows, Algorithm::Exact),
    ("reductions", Technique::Reductions, Algorithm::Full),
    ("forward-pruning", Technique::ForwardPruning, Algorithm::Full),
];

/// The calls that the paper counted in English checkers, for minimax and for alpha-beta.
fn paper_calls(depth: u32) -> Option<PaperCalls> {
    const FROM_DEPTH_3: [(f64, f64); 7] = [
        (493.6, 83.4375),
        (3172.77, 555.604),
        (15661.4, 1510.19),
        (33295.7, 2769.16),
        (170210.0, 9360.71),
        (984125.2, 40964.6),
        (5150912.5, 117422.0),
    ];
    let &(minimax, alphabeta) = FROM_DEPTH_3.get(depth.checked_sub(MIN_DEPTH)? as usize)?;
    Some(PaperCalls { minimax, alphabeta, pruned: 1.0 - alphabeta / minimax })
}

/// The findings of `pruning`, in the form that its `--json` prints.
#[derive(Serialize)]
pub struct PruningReport {
    rules: String,
    seed: u64,
    /// The FENs of the positions. All figures are means over these.
    pub positions: Vec<String>,
    pub depths: Vec<DepthCosts>,
    /// What each technique saves at the last depth.
    pub techniques: Vec<TechniqueSaving>,
}

#[derive(Serialize)]
pub struct DepthCosts {
    pub depth: u32,
    /// The name and the cost of each of [`ALGORITHMS`].
    #[serde(flatten, serialize_with = "as_object")]
    pub costs: Vec<(String, SearchCost)>,
    /// The paper's figures, if it has any for this game and depth.
    pub paper: Option<PaperCalls>,
}

#[derive(Clone, Copy, Serialize)]
pub struct SearchCost {
    pub calls: f64,
    /// The share of minimax's calls that this search does without.
    pub pruned: f64,
    #[serde(rename = "time")]
    pub seconds: f64,
}

#[derive(Clone, Copy, Serialize)]
pub struct PaperCalls {
    pub minimax: f64,
    pub alphabeta: f64,
    pub pruned: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct TechniqueSaving {
    pub technique: &'static str,
    /// The search that the technique is taken out of.
    pub search: String,
    pub calls_without: f64,
    pub calls_with: f64,
    pub saved: f64,
}

impl TechniqueSaving {
    fn new(
        technique: &'static str,
        search: Algorithm,
        calls_without: f64,
        calls_with: f64,
    ) -> Self {
        let saved = 1.0 - calls_with / calls_without;
        Self { technique, search: search.to_string(), calls_without, calls_with, saved }
    }
}

impl PruningReport {
    /// How many times [`Self::run`] calls `advance`.
    pub fn steps(max_depth: u32) -> u64 {
        u64::from(max_depth + 1 - MIN_DEPTH) * ALGORITHMS.len() as u64 + 2 * TECHNIQUES.len() as u64
    }

    /// Searches the first `positions` of a game. It uses one thread, so that the times can be compared.
    pub fn run(
        options: &Options,
        positions: usize,
        max_depth: u32,
        advance: Advance,
    ) -> Result<Self> {
        let mut player = Competitor::new(options, Limits::new().depth(GAME_DEPTH))?;
        player.searcher.options.algorithm = Algorithm::Exact;
        player.searcher.warm_up();
        let games = first_positions(&mut player, options.variant, positions)?;

        let mut mean_calls_and_seconds = |algorithm, without, depth| {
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
            (calls / count, seconds / count)
        };
        let at_depth = |depth| {
            let means = ALGORITHMS.map(|algorithm| mean_calls_and_seconds(algorithm, None, depth));
            let (minimax_calls, _) = means[0];
            let costs = ALGORITHMS.iter().zip(means).map(|(algorithm, (calls, seconds))| {
                (
                    algorithm.to_string(),
                    SearchCost { calls, pruned: 1.0 - calls / minimax_calls, seconds },
                )
            });
            let paper = paper_calls(depth).filter(|_| options.variant == Variant::ENGLISH);
            DepthCosts { depth, costs: costs.collect(), paper }
        };
        let depths = (MIN_DEPTH..=max_depth).map(at_depth).collect();
        let techniques = TECHNIQUES.map(|(name, technique, search)| {
            let [without, with] = [Some(technique), None]
                .map(|left_out| mean_calls_and_seconds(search, left_out, max_depth).0);
            TechniqueSaving::new(name, search, without, with)
        });
        Ok(Self {
            rules: options.variant.label(),
            seed: options.seed,
            positions: games.iter().map(Game::fen).collect(),
            depths,
            techniques: techniques.into(),
        })
    }

    /// What alpha-beta saves on minimax at the last depth, in the same form as the other techniques.
    pub fn cutoffs(&self) -> Option<TechniqueSaving> {
        let [(_, minimax), (_, alphabeta), ..] = &self.depths.last()?.costs[..] else {
            return None;
        };
        Some(TechniqueSaving::new("cutoffs", Algorithm::AlphaBeta, minimax.calls, alphabeta.calls))
    }

    pub fn svg(&self) -> Result<String> {
        // `value` gets the calls of a search and those of minimax.
        let panel = |title, value: fn(f64, f64) -> f64| {
            let mut panel = Panel::new(title, self.depths.iter().map(|row| row.depth));
            for (index, algorithm) in ALGORITHMS.into_iter().enumerate() {
                let point = |row: &DepthCosts| {
                    exactly(value(row.costs[index].1.calls, row.costs[0].1.calls))
                };
                panel = panel.with(algorithm.to_string(), self.depths.iter().map(point));
            }
            let paper = |calls: fn(PaperCalls) -> f64| {
                self.depths
                    .iter()
                    .map(move |row| exactly(value(calls(row.paper?), row.paper?.minimax)))
            };
            panel
                .with("the paper's alpha-beta", paper(|calls| calls.alphabeta))
                .with("the paper's minimax", paper(|calls| calls.minimax))
        };
        chart::draw(&[
            Panel { is_logarithmic: true, ..panel("Calls, by depth", |calls, _| calls) },
            panel("Calls pruned (%), by depth", |calls, minimax| 100.0 * (1.0 - calls / minimax)),
        ])
    }
}

/// The first `count` positions of a game that `player` plays against itself, or fewer if it ends.
fn first_positions(player: &mut Competitor, variant: Variant, count: usize) -> Result<Vec<Game>> {
    let mut games = vec![Game::new(variant)];
    while let Some(game) = games.last().filter(|_| games.len() < count) {
        let next = game.after(player.best_line(game)?.pv[0]);
        if next.outcome().is_some() {
            break;
        }
        games.push(next);
    }
    Ok(games)
}
