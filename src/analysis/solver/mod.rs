//! Solving a position: a verdict, the whole line to it, and whether another move does as well.

mod forcing;
mod playout;

use serde::{Serialize, Serializer};

use super::analyst::Analyst;
use super::line::{Continuation, Line};
use super::wording::{as_men, as_name};
use crate::engine::Searcher;
use crate::error::Result;
use crate::eval::Score;
use crate::rules::{Game, Move, Variant};
use crate::search::{Limits, Monitor};
use crate::tablebase::{MOST_PIECES, Tablebase, Wdl};
pub(super) use playout::played_out;

/// What [`Analyst::solve`] has found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The position.
    pub fen: String,
    /// The game that it is of.
    #[serde(serialize_with = "as_name")]
    pub variant: Variant,
    /// The result for the side to move, with best play.
    #[serde(serialize_with = "as_verdict")]
    pub verdict: Wdl,
    /// Whether search or tables have proven the verdict. Otherwise it rests on playing the line out.
    #[serde(rename = "proven")]
    pub is_proven: bool,
    /// The score for the side to move. It serializes in men.
    #[serde(serialize_with = "as_men")]
    pub score: Score,
    /// The best line. A win or a loss goes on to the end of the game, where that was reached.
    pub moves: Continuation,
    /// For a win, another first move that wins too.
    pub second: Option<SecondSolution>,
}

/// Another first move that wins, which spoils a composed problem.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SecondSolution {
    /// The move.
    #[serde(skip)]
    pub played: Move,
    /// Its text.
    #[serde(rename = "move")]
    pub text: String,
    /// Its score for the side to move. It serializes in men.
    #[serde(serialize_with = "as_men")]
    pub score: Score,
    /// Whether search or tables have proven that it wins.
    #[serde(rename = "proven")]
    pub is_proven: bool,
}

fn as_verdict<S: Serializer>(verdict: &Wdl, out: S) -> std::result::Result<S::Ok, S::Error> {
    out.serialize_str(match verdict {
        Wdl::Win => "win",
        Wdl::Draw => "draw",
        Wdl::Loss => "loss",
    })
}

impl Analyst {
    /// Finds the result of a position with best play, the line that leads to it, and whether a second
    /// move wins too.
    ///
    /// ```
    /// use damengine::analysis::Analyst;
    /// use damengine::tablebase::Wdl;
    /// use damengine::{Game, Limits, Options, Variant};
    ///
    /// let game = Game::from_fen(Variant::NORMAL, "W:W28:B23")?;
    /// let solution = Analyst::new(&Options::default(), Limits::new().depth(4)).solve(&game)?;
    /// assert!(solution.verdict == Wdl::Win && solution.is_proven && solution.second.is_none());
    /// assert_eq!(solution.moves.texts, ["28x19"]);
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn solve(&self, game: &Game) -> Result<Solution> {
        self.options.check(game.variant())?;
        let mut moves = game.legal_moves();
        let (verdict, line) = match game.outcome() {
            Some(_) => self.best_line(game).map(|line| (playout::by_sign(line.score), line))?,
            None => self.verdict_among(game, &moves)?,
        };
        moves.retain(|other| line.moves.first().is_some_and(|first| other != first));
        let second = (verdict == Wdl::Win && !moves.is_empty())
            .then(|| self.verdict_among(game, &moves))
            .transpose()?;
        let second = second.filter(|(verdict, _)| *verdict == Wdl::Win).map(|(_, line)| {
            let text = Continuation::printed(game, &line.moves[..1]).to_string();
            let (score, is_proven) = (line.score, line.is_proven());
            SecondSolution { played: line.moves[0], text, score, is_proven }
        });
        Ok(Solution {
            fen: game.fen(),
            variant: game.variant(),
            verdict,
            is_proven: line.is_proven(),
            score: line.score,
            moves: Continuation::printed(game, &line.moves),
            second,
        })
    }

    fn verdict_among(&self, game: &Game, moves: &[Move]) -> Result<(Wdl, Line)> {
        self.with_searcher(|searcher, monitor| {
            let (mut line, mut nodes) = search_twice(game, moves, searcher, self.limits, monitor)?;
            if let Some(tablebase) = self.tables_to_settle(game, &line) {
                (searcher.options.tablebase, searcher.options.table_pieces) =
                    (tablebase, MOST_PIECES);
                (line, nodes) = search_twice(game, moves, searcher, self.limits, monitor)?;
            }
            playout::verdict(game, line, nodes, searcher, monitor)
        })
    }

    /// A doubtful lead in a small ending is settled by solving that ending. Playing it out is not
    /// enough: one slip of the defence makes a win of a draw.
    fn tables_to_settle(&self, game: &Game, line: &Line) -> Option<Tablebase> {
        let is_doubtful = playout::is_lead(game, line) && !line.score.is_decided();
        (is_doubtful && self.options.table_pieces > 0).then(|| Tablebase::built_in_for(game))?
    }
}

/// Searches `moves`, and then looks again for sacrifices that this search may have pruned. Returns the
/// best line and the node count of the first search.
fn search_twice(
    game: &Game,
    moves: &[Move],
    searcher: &mut Searcher,
    limits: Limits,
    monitor: &mut dyn Monitor,
) -> Result<(Line, u64)> {
    let mut search = |searcher: &mut Searcher, moves: &[Move]| {
        searcher.search_among(game, moves, limits, monitor)
    };
    let first = search(searcher, moves)?.info;
    let nodes = first.statistics.nodes;
    if first.is_proven_draw || first.score > Score::DRAW && first.score.is_decided() {
        return Ok((first.into(), nodes));
    }
    let Some(key) = forcing::better_first_move(game, moves, &first, searcher)? else {
        return Ok((first.into(), nodes));
    };
    let second = search(searcher, &[key])?.info;
    Ok((if second.score > first.score { second } else { first }.into(), nodes))
}
