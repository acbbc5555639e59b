//! Playing a position that the endgame tables hold. There is nothing to search.

use super::{Info, Request, Statistics};
use crate::endgame::{Distance, Tables, Value};
use crate::eval::Score;
use crate::rules::{Game, Move};

/// Each ply of a line costs a look at all its moves, so a long win is shown only in part.
const LONGEST_LINE: usize = 6;

/// The best lines, best first. `None` unless there is a move, and the tables know every one.
pub(super) fn lines(request: &Request) -> Option<Vec<Info>> {
    let (settings, game) = (request.settings, request.game);
    let tables = settings.tables_for(game).filter(|_| settings.table_pieces() > 0)?;
    tables.distance(game.position())?;
    let moves =
        tables.ranked_moves(game.variant(), game.position()).filter(|moves| !moves.is_empty())?;

    let count = moves.len() as u64;
    let statistics = Statistics {
        nodes: 1 + count,
        table_hits: count,
        leaves: count,
        leaf_plies: count,
        ..Statistics::default()
    };
    let plies = request.limits.depth.map_or(LONGEST_LINE, |depth| depth as usize);
    let line = |(&(first, distance), rank)| Info {
        depth: 1,
        score: score(game, distance),
        pv: line_from(tables, game, first, plies.min(LONGEST_LINE)),
        rank: (settings.lines > 1).then_some(rank),
        time: request.start.elapsed(),
        statistics,
    };
    Some(moves.iter().zip(1..).take(settings.lines).map(line).collect())
}

/// A win is called forced only if it comes before any move count can run out.
fn score(game: &Game, distance: Distance) -> Score {
    let loss = match distance.plies(game.variant()) {
        None => return Score::DRAW,
        Some(plies) if plies <= game.plies_before_a_draw() => Score::loss_at(plies.into()),
        Some(plies) => Score::table_loss_at(plies.into()),
    };
    if distance.value() == Value::Win { -loss } else { loss }
}

fn line_from(tables: &Tables, game: &Game, first: Move, plies: usize) -> Vec<Move> {
    let (mut game, mut line) = (game.clone(), vec![first]);
    while line.len() < plies {
        game.play_legal(line[line.len() - 1]);
        let replies = tables.ranked_moves(game.variant(), game.position()).unwrap_or_default();
        let Some(&(best, _)) = replies.first() else { break };
        line.push(best);
    }
    line
}
