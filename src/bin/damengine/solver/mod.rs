//! Solving a position: a verdict, the whole line to it, and whether another move does as well.

mod forcing;

use anyhow::Result;
use damengine::tablebase::Wdl;
use damengine::{Chances, Game, Info, Limits, Mode, Move, Score, Searcher};

use crate::analyst::{Analyst, Line};
use crate::board::after;

/// Each further move of a win that is played out gets this many nodes, and there are at most so many.
const STEP_NODES: u64 = 100_000;
const LONGEST_WIN: usize = 400;
/// The chances are those of quick games, in which small leads win by a slip and large ones are let go.
/// With best play a lead wins if it is of so many men, and wins that share of such games.
const CLEAR_LEAD: f64 = 0.6;
const FAIR_CHANCE: f64 = 0.15;
/// A game that is drawn less often than this is won by any lead.
const NO_DRAWS: f64 = 0.05;

pub(crate) struct Solution {
    pub(crate) verdict: Wdl,
    /// Whether search or tables have shown it. Otherwise the net has judged it.
    pub(crate) is_proven: bool,
    pub(crate) line: Line,
    /// In a win, another first move that wins too.
    pub(crate) second: Option<Line>,
}

/// The result for the side to move, with best play.
fn verdict(game: &Game, score: Score) -> Wdl {
    let Chances { win, loss, .. } = Chances::of(game, score);
    let has_draws = Chances::of(game, Score::DRAW).draw > NO_DRAWS;
    if win == loss || has_draws && (score.men().abs() < CLEAR_LEAD || win.max(loss) < FAIR_CHANCE) {
        Wdl::Draw
    } else if win > loss {
        Wdl::Win
    } else {
        Wdl::Loss
    }
}

impl Analyst<'_> {
    pub(crate) fn solve(&self, game: &Game) -> Result<Solution> {
        self.options.check(game.variant())?;
        if game.outcome().is_some() {
            let line = self.best_line(game)?;
            return Ok(Solution {
                verdict: verdict(game, line.score),
                is_proven: true,
                line,
                second: None,
            });
        }
        let mut moves = game.legal_moves();
        let line = self.with(|searcher, limits| {
            played_out(game, deepest_look(game, &moves, searcher, limits)?, searcher)
        })?;
        let is_table_draw = self.is_table_draw(game);
        let result = if is_table_draw { Wdl::Draw } else { verdict(game, line.score) };
        moves.retain(|&other| other != line.moves[0]);
        let look = |searcher: &mut Searcher, limits| deepest_look(game, &moves, searcher, limits);
        let second =
            (result == Wdl::Win && !moves.is_empty()).then(|| self.with(look)).transpose()?;
        let second = second.filter(|second| verdict(game, second.score) == Wdl::Win);
        Ok(Solution {
            verdict: result,
            is_proven: is_table_draw || line.score.is_decided(),
            line,
            second,
        })
    }

    fn is_table_draw(&self, game: &Game) -> bool {
        let sides =
            [game.turn(), !game.turn()].map(|side| game.position().squares(side).count() as u32);
        sides[0] + sides[1] <= self.options.table_pieces
            && self.options.tablebase.probe(game).is_some_and(|found| found.wdl == Wdl::Draw)
    }
}

/// A search of some `moves`, and then a second look at the sacrifices that it may have pruned.
fn deepest_look(
    game: &Game,
    moves: &[Move],
    searcher: &mut Searcher,
    limits: Limits,
) -> Result<Line> {
    let search = |searcher: &mut Searcher, moves: &[Move]| {
        searcher.search_among(game, moves, limits, &mut |_: &Info| {})
    };
    let first = search(searcher, moves)?.info;
    if first.score > Score::DRAW && first.score.is_decided() {
        return Ok(first.into());
    }
    let Some(key) = forcing::better_key(game, moves, &first, searcher)? else {
        return Ok(first.into());
    };
    let second = search(searcher, &[key])?.info;
    Ok(if second.score > first.score { second } else { first }.into())
}

/// A proven win goes on to the end of the game, as far as short searches can take it there.
pub(crate) fn played_out(start: &Game, mut line: Line, searcher: &mut Searcher) -> Result<Line> {
    if !line.score.is_decided() || line.moves.is_empty() {
        return Ok(line);
    }
    let winner = if line.score > Score::DRAW { start.turn() } else { !start.turn() };
    let has_won = |game: &Game| game.outcome().is_some_and(|end| end.winner == Some(winner));
    if has_won(&line.moves.iter().fold(start.clone(), |game, &played| after(&game, played))) {
        return Ok(line);
    }
    // Where the tables know no way, a line shows the net's first steps, and each is chosen afresh.
    let kept = if line.score.plies_to_end().is_some() { line.moves.len() } else { 1 };
    let mut game =
        line.moves[..kept].iter().fold(start.clone(), |game, &played| after(&game, played));
    let mut moves = line.moves[..kept].to_vec();
    while game.outcome().is_none() && moves.len() < LONGEST_WIN {
        let step =
            searcher.search(&game, Limits::new().nodes(STEP_NODES).mode(Mode::Analyze))?.info;
        let trusted = if step.score.plies_to_end().is_some() { step.pv.len() } else { 1 };
        for &played in &step.pv[..trusted] {
            game.play(played)?;
            moves.push(played);
        }
    }
    if has_won(&game) {
        line.moves = moves;
    }
    Ok(line)
}
