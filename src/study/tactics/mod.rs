//! Timing how long the search takes to see combinations.

mod find;
mod list;

use anyhow::Result;
use serde::Serialize;

use super::Advance;
use crate::engine::{Options, Searcher};
use crate::rules::{Game, Move};
use crate::search::{Info, Limits, Monitor};
pub use find::find;

/// A search has solved a combination when it gives the key move this score. Every other move has to
/// score less.
const SOLVED_SCORE: f64 = 0.5;

/// The form that `tactics --json` prints.
#[derive(Serialize)]
pub struct TacticsReport {
    pub solved: usize,
    pub combinations: Vec<Attempt>,
}

/// What it took to solve one combination. The figures are `None` if it was not solved.
#[derive(Serialize)]
pub struct Attempt {
    fen: String,
    #[serde(rename = "move")]
    key: String,
    depth: Option<u32>,
    nodes: Option<u64>,
    time: Option<f64>,
}

impl TacticsReport {
    /// Tries to solve each combination within `nodes`.
    pub fn run(
        list: &[Combination],
        options: &Options,
        nodes: u64,
        advance: Advance,
    ) -> Result<Self> {
        let mut searcher = Searcher::new(options.clone())?;
        searcher.warm_up();
        let attempt = |combination: &Combination| {
            let solution = combination.solve(&mut searcher, nodes)?;
            advance();
            Ok(Attempt {
                fen: combination.game.fen(),
                key: combination.game.move_text(combination.key),
                depth: solution.as_ref().map(|info| info.depth),
                nodes: solution.as_ref().map(|info| info.statistics.nodes),
                time: solution.as_ref().map(|info| info.time.as_secs_f64()),
            })
        };
        let combinations: Vec<_> = list.iter().map(attempt).collect::<Result<_>>()?;
        let solved = combinations.iter().filter(|attempt| attempt.nodes.is_some()).count();
        Ok(Self { solved, combinations })
    }

    /// The nodes and the seconds that are enough for `percent` of the combinations, or `None` if
    /// fewer were solved.
    pub fn percentile(&self, percent: usize) -> Option<(u64, f64)> {
        let index = (self.combinations.len() * percent).div_ceil(100).checked_sub(1)?;
        let mut nodes: Vec<_> =
            self.combinations.iter().filter_map(|attempt| attempt.nodes).collect();
        let mut times: Vec<_> =
            self.combinations.iter().filter_map(|attempt| attempt.time).collect();
        nodes.sort_unstable();
        times.sort_by(f64::total_cmp);
        Some((*nodes.get(index)?, *times.get(index)?))
    }
}

/// A position, and the one move that wins in it.
pub struct Combination {
    game: Game,
    key: Move,
}

impl Combination {
    /// Returns the first iteration that gives the key move a winning score, or `None` if `nodes`
    /// run out.
    fn solve(&self, searcher: &mut Searcher, nodes: u64) -> Result<Option<Info>> {
        let mut solver = Solver { key: self.key, solution: None };
        searcher.clear();
        searcher.search_with(&self.game, Limits::new().nodes(nodes), &mut solver)?;
        Ok(solver.solution)
    }
}

struct Solver {
    key: Move,
    solution: Option<Info>,
}

impl Monitor for Solver {
    fn report(&mut self, info: &Info) {
        if info.pv[0] == self.key && info.score.men() >= SOLVED_SCORE {
            self.solution.get_or_insert_with(|| info.clone());
        }
    }

    fn should_stop(&mut self) -> bool {
        self.solution.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_in() -> impl Iterator<Item = Combination> {
        list::BUILT_IN.iter().flat_map(|&(variant, _)| Combination::built_in(variant).unwrap())
    }

    #[test]
    fn each_listed_move_starts_the_shortest_forcing_gain() {
        for Combination { game, key } in built_in() {
            assert_eq!(find::shortest_gain(&game, 6).unwrap().0, key, "{}", game.fen());
        }
    }

    /// A forcing line is so narrow that a search which needs more nodes than this is pruning it.
    #[test]
    fn pruning_hides_none_of_them_for_long() {
        let mut searcher = Searcher::new(Default::default()).unwrap();
        for combination in built_in() {
            let solution = combination.solve(&mut searcher, 100_000).unwrap();
            assert!(solution.is_some(), "{}", combination.game.fen());
        }
    }
}
