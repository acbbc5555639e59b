//! The best lines of one position.

use serde::Serialize;

use super::assessment::Assessment;
use super::line::{Continuation, Line, until_quiet};
use super::solver::played_out;
use crate::engine::Searcher;
use crate::error::Result;
use crate::rules::Game;
use crate::search::{Info, Limits, Mode, Monitor};

/// One of the best lines of a position.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BestLine {
    /// Where it leads.
    #[serde(flatten)]
    pub assessment: Assessment,
    /// Whether search or tables have proven that.
    #[serde(rename = "proven")]
    pub is_proven: bool,
    /// The depth of the search, in plies.
    pub depth: u32,
    /// The moves.
    pub moves: Continuation,
}

impl BestLine {
    /// The line that a search of `game` has reported.
    pub fn reported(game: &Game, info: &Info) -> Self {
        Self::new(game, info.depth, &info.clone().into())
    }

    fn new(game: &Game, depth: u32, line: &Line) -> Self {
        let (assessment, is_proven) = (Assessment::of(game, line), line.is_proven());
        Self { assessment, is_proven, depth, moves: Continuation::printed(game, &line.moves) }
    }

    /// The text of about the first `plies`. It does not stop inside a combination, or short of a win.
    pub fn shortened(&self, plies: usize) -> String {
        let plies = if self.assessment.score.is_decided() { usize::MAX } else { plies };
        self.moves.texts[..until_quiet(&self.moves.moves, plies).len()].join(" ")
    }
}

/// As many of the best lines as [`Options::multi_pv`](crate::Options::multi_pv) asks for. A line that
/// wins or loses is played out to the end of the game, if short searches can take it there.
pub fn best_lines(
    searcher: &mut Searcher,
    game: &Game,
    limits: Limits,
    monitor: &mut dyn Monitor,
) -> Result<Vec<BestLine>> {
    let found = searcher.search_with(game, limits.mode(Mode::Analyze), monitor)?.lines;
    let multi_pv = std::mem::replace(&mut searcher.options.multi_pv, 1);
    let whole = |info: Info| {
        let depth = info.depth;
        let line = played_out(game, info.into(), searcher, &mut Unreported(&mut *monitor))?;
        Ok(BestLine::new(game, depth, &line))
    };
    let lines = found.into_iter().map(whole).collect();
    searcher.options.multi_pv = multi_pv;
    lines
}

/// The searches that play a line out are of other positions, so the caller hears nothing of them.
struct Unreported<'a>(&'a mut dyn Monitor);

impl Monitor for Unreported<'_> {
    fn report(&mut self, _: &Info) {}

    fn should_stop(&mut self) -> bool {
        self.0.should_stop()
    }
}
