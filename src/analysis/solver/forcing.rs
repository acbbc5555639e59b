//! A search of the lines in which the defender has nothing but captures to play. It prunes nothing by
//! material, so it sees a sacrifice of any size.

use crate::board::Color;
use crate::engine::Searcher;
use crate::error::Result;
use crate::rules::{Game, Move};
use crate::search::{Info, Limits, Mode};

const MAX_SACRIFICES: u32 = 12;
/// The size of the search at the end of a line, and how many nodes of the budget an end and a move cost.
const LEAF_NODES: u64 = 30;
const LEAF_COST: u64 = 100;
const STEP_COST: u64 = 5;
/// A line has to gain this much on the main search.
const MARGIN_MEN: f64 = 0.5;

/// The first of `moves` that forces a better score than `known`, within a quarter of its nodes.
pub(super) fn better_first_move(
    game: &Game,
    moves: &[Move],
    known: &Info,
    searcher: &mut Searcher,
) -> Result<Option<Move>> {
    let mut lines = ForcingLines {
        game: game.clone(),
        attacker: game.turn(),
        target: known.score.men().max(-2.0 * MARGIN_MEN) + MARGIN_MEN,
        searcher,
        nodes_left: known.statistics.nodes / 4,
        was_cut: true,
    };
    for sacrifices in 1..=MAX_SACRIFICES {
        if !std::mem::take(&mut lines.was_cut) {
            break;
        }
        for &first in moves {
            if lines.gains_after(first, sacrifices)? {
                return Ok(Some(first));
            }
        }
    }
    Ok(None)
}

struct ForcingLines<'a> {
    game: Game,
    attacker: Color,
    target: f64,
    searcher: &'a mut Searcher,
    nodes_left: u64,
    /// Whether more sacrifices would allow more lines.
    was_cut: bool,
}

impl ForcingLines<'_> {
    fn gains_after(&mut self, played: Move, sacrifices: u32) -> Result<bool> {
        if self.nodes_left < LEAF_COST {
            return Ok(false);
        }
        self.nodes_left -= STEP_COST;
        self.game.play(played)?;
        let gains = self.gains(played, sacrifices)?;
        // Searching each position of a line that works puts it in the hash table, for the next search.
        if gains && self.game.turn() == self.attacker {
            self.score(20 * LEAF_COST)?;
        }
        self.game.undo();
        Ok(gains)
    }

    fn gains(&mut self, last: Move, sacrifices: u32) -> Result<bool> {
        let (moves, is_ours) = (self.game.legal_moves(), self.game.turn() == self.attacker);
        let must_capture = moves.first().is_some_and(|any| any.is_capture());
        if moves.is_empty() || !must_capture && last.is_capture() {
            self.nodes_left = self.nodes_left.saturating_sub(LEAF_COST);
            if self.score(LEAF_NODES)? >= self.target && self.score(100 * LEAF_COST)? >= self.target
            {
                return Ok(true);
            }
        }
        self.was_cut |= is_ours && !must_capture && sacrifices == 1;
        if moves.is_empty() || !must_capture && (!is_ours || sacrifices == 1) {
            return Ok(false);
        }
        for next in moves {
            if self.gains_after(next, sacrifices - u32::from(!must_capture))? == is_ours {
                return Ok(is_ours);
            }
        }
        Ok(!is_ours)
    }

    /// In men, for the attacker.
    fn score(&mut self, nodes: u64) -> Result<f64> {
        let info =
            self.searcher.search(&self.game, Limits::new().nodes(nodes).mode(Mode::Analyze))?.info;
        self.nodes_left = self.nodes_left.saturating_sub(info.statistics.nodes);
        Ok(if self.game.turn() == self.attacker { info.score } else { -info.score }.men())
    }
}
