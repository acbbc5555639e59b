//! Solving a position: a verdict, the whole line to it, and whether another move does as well.

mod forcing;
mod playout;
mod proof;
mod settled;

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
use settled::Settled;

/// The search for a second solution uses at least one in this many of the nodes that it is allowed.
const EARLIEST_END: u64 = 16;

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
        let (verdict, line, nodes) = match game.outcome() {
            Some(_) => self.best_line(game).map(|line| (playout::by_sign(line.score), line, 0))?,
            None => self.verdict_among(game, &moves, None)?,
        };
        moves.retain(|other| line.moves.first().is_some_and(|first| other != first));
        let second = (verdict == Wdl::Win && !moves.is_empty())
            .then(|| self.verdict_among(game, &moves, Some(nodes)))
            .transpose()?;
        let second = second.filter(|(verdict, ..)| *verdict == Wdl::Win).map(|(_, line, _)| {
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

    /// Returns the verdict, its line, and the nodes that it took to see the line's point.
    ///
    /// `first_win` is that count for a solution that is known, when `moves` are the other ones. Then
    /// it matters only whether they win, and they get twice as many nodes to show a lead.
    fn verdict_among(
        &self,
        game: &Game,
        moves: &[Move],
        first_win: Option<u64>,
    ) -> Result<(Wdl, Line, u64)> {
        // Where hardly any game is drawn, a small score says little about the result.
        let has_draws = playout::has_draws(game);
        let earliest = self.limits.nodes.map(|nodes| nodes / EARLIEST_END).filter(|_| has_draws);
        let patience = earliest.zip(first_win).map(|(earliest, first)| earliest.max(2 * first));
        self.with_searcher(|searcher, monitor| {
            let mut found = search_for_win(game, moves, searcher, self.limits, patience, monitor)?;
            if first_win.is_some() && has_draws && found.line.score <= Score::DRAW {
                return Ok((Wdl::Draw, found.line, found.nodes));
            }
            if let Some(tablebase) = self.tables_to_settle(game, &found.line) {
                (searcher.options.tablebase, searcher.options.table_pieces) =
                    (tablebase, MOST_PIECES);
                found = search_for_win(game, moves, searcher, self.limits, patience, monitor)?;
            }
            let (verdict, line) =
                playout::verdict(game, found.line, found.nodes, searcher, monitor)?;
            Ok((verdict, line, found.nodes_to_lead.unwrap_or(found.nodes)))
        })
    }

    /// A doubtful lead in a small ending is settled by solving that ending. Playing it out is not
    /// enough: one slip of the defence makes a win of a draw.
    fn tables_to_settle(&self, game: &Game, line: &Line) -> Option<Tablebase> {
        let is_doubtful = playout::is_lead(game, line) && !line.score.is_decided();
        (is_doubtful && self.options.table_pieces > 0).then(|| Tablebase::built_in_for(game))?
    }
}

/// The best line, and how the first search for it went.
struct Found {
    line: Line,
    nodes: u64,
    nodes_to_lead: Option<u64>,
}

/// Searches `moves`, and then looks again for sacrifices that this search may have pruned.
fn search_for_win(
    game: &Game,
    moves: &[Move],
    searcher: &mut Searcher,
    limits: Limits,
    patience: Option<u64>,
    monitor: &mut dyn Monitor,
) -> Result<Found> {
    let mut search = |searcher: &mut Searcher, moves: &[Move]| {
        let mut monitor = Settled::new(&mut *monitor, patience);
        searcher
            .search_among(game, moves, limits, &mut monitor)
            .map(|it| (it.info, monitor.nodes_to_lead))
    };
    let (first, nodes_to_lead) = search(searcher, moves)?;
    let (nodes, is_ahead) = (first.statistics.nodes, first.score > Score::DRAW);
    let found = |line| Ok(Found { line, nodes, nodes_to_lead });
    if first.is_proven_draw || is_ahead && first.score.is_decided() {
        return found(first.into());
    }
    if let Some(win) = proof::forced_win(game, moves, nodes / 4, searcher)? {
        return found(win);
    }
    let Some(key) = forcing::better_first_move(game, moves, &first, searcher)? else {
        return found(first.into());
    };
    let (second, _) = search(searcher, &[key])?;
    found(if second.score > first.score { second } else { first }.into())
}
