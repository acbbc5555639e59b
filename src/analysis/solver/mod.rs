//! Solving a position: a verdict, the whole line to it, and whether another move does as well.

mod forcing;
mod playout;

use crate::error::Result;
use crate::tablebase::{MOST_PIECES, Tablebase, Wdl};
use crate::{Game, Info, Limits, Move, Score, Searcher};

use crate::analysis::analyst::{Analyst, Line};
pub use playout::played_out;
use playout::shown;

pub struct Solution {
    /// The result for the side to move, with best play.
    pub verdict: Wdl,
    /// Unless it is proven, the verdict is judged.
    pub line: Line,
    /// In a win, another first move that wins too.
    pub second: Option<Line>,
}

impl Analyst<'_> {
    pub fn solve(&self, game: &Game) -> Result<Solution> {
        self.options.check(game.variant())?;
        let verdict_among = |moves: &[Move]| {
            self.with(|searcher, limits| {
                let (mut line, mut nodes) = deepest_look(game, moves, searcher, limits)?;
                if let Some(tablebase) = self.tables_to_settle(game, &line) {
                    (searcher.options.tablebase, searcher.options.table_pieces) =
                        (tablebase, MOST_PIECES);
                    (line, nodes) = deepest_look(game, moves, searcher, limits)?;
                }
                shown(game, line, nodes, searcher)
            })
        };
        let mut moves = game.legal_moves();
        let (verdict, line) = match game.outcome() {
            Some(_) => self.best_line(game).map(|line| (playout::by_sign(line.score), line))?,
            None => verdict_among(&moves)?,
        };
        moves.retain(|other| line.moves.first().is_some_and(|first| other != first));
        let second = (verdict == Wdl::Win && !moves.is_empty())
            .then(|| verdict_among(&moves))
            .transpose()?;
        let second = second.and_then(|(verdict, line)| (verdict == Wdl::Win).then_some(line));
        Ok(Solution { verdict, line, second })
    }

    /// A doubtful lead in a small ending is settled by solving that ending. Playing it out is not
    /// enough: one slip of the defence makes a win of a draw.
    fn tables_to_settle(&self, game: &Game, line: &Line) -> Option<Tablebase> {
        let is_doubtful = playout::is_lead(game, line) && !line.score.is_decided();
        (is_doubtful && self.options.table_pieces > 0).then(|| Tablebase::built_in_for(game))?
    }
}

/// A search of some `moves`, and then a second look at the sacrifices that it may have pruned.
/// The line comes with the nodes of the first.
fn deepest_look(
    game: &Game,
    moves: &[Move],
    searcher: &mut Searcher,
    limits: Limits,
) -> Result<(Line, u64)> {
    let search = |searcher: &mut Searcher, moves: &[Move]| {
        searcher.search_among(game, moves, limits, &mut |_: &Info| {})
    };
    let first = search(searcher, moves)?.info;
    let nodes = first.statistics.nodes;
    if first.is_proven_draw || first.score > Score::DRAW && first.score.is_decided() {
        return Ok((first.into(), nodes));
    }
    let Some(key) = forcing::better_key(game, moves, &first, searcher)? else {
        return Ok((first.into(), nodes));
    };
    let second = search(searcher, &[key])?.info;
    Ok((if second.score > first.score { second } else { first }.into(), nodes))
}
