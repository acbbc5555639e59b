//! Playing a lead out, engine against itself. A lead counts as a win only if that game is won.

use std::cmp::Ordering;

use crate::analysis::line::Line;
use crate::board::Color;
use crate::engine::Searcher;
use crate::error::Result;
use crate::eval::{Chances, Score};
use crate::rules::{Game, Move, Reason};
use crate::search::{Limits, Mode, Monitor};
use crate::tablebase::Wdl;

/// The first search of a playout gets this share of the nodes that found the lead, since a problem is
/// hardest at its start. Each later search gets a tenth less, down to `MIN_NODES`.
const FIRST_SHARE: f64 = 0.375;
const MIN_NODES: u64 = 100_000;
const MAX_WIN_PLIES: usize = 400;
/// In men. A smaller lead is not played out.
const MIN_LEAD: f64 = 0.6;
/// A lead is gone when it has stayed below `LEVEL` men for more than `LEVEL_CHOICES` searches.
const LEVEL: f64 = 0.15;
const LEVEL_CHOICES: u32 = 8;
/// Each further attempt starts where the lead was greatest.
const ATTEMPTS: u32 = 3;
/// In a variant whose level positions are drawn less often than this, any lead is played out.
const NO_DRAWS: f64 = 0.05;

pub(super) fn by_sign(score: Score) -> Wdl {
    match score.cmp(&Score::DRAW) {
        Ordering::Greater => Wdl::Win,
        Ordering::Equal => Wdl::Draw,
        Ordering::Less => Wdl::Loss,
    }
}

pub(super) fn has_draws(game: &Game) -> bool {
    Chances::of(game, Score::DRAW).draw > NO_DRAWS
}

/// Whether a line is worth playing out.
pub(super) fn is_lead(start: &Game, line: &Line) -> bool {
    !line.is_proven_draw && (line.score.men().abs() >= MIN_LEAD || !has_draws(start))
}

/// The verdict on a line that took `nodes` to find. For a win or a loss, the line is the whole game.
pub(super) fn verdict(
    start: &Game,
    mut line: Line,
    nodes: u64,
    searcher: &mut Searcher,
    monitor: &mut dyn Monitor,
) -> Result<(Wdl, Line)> {
    if !is_lead(start, &line) {
        return Ok((Wdl::Draw, line));
    }
    let (is_decided, mut playout) = (line.score.is_decided(), Playout::new(start, &line, searcher));
    for _ in 0..if has_draws(start) { ATTEMPTS } else { 1 } {
        playout.attempt((nodes as f64 * FIRST_SHARE) as u64, monitor)?;
    }
    let end = playout.game.outcome();
    let verdict = match end.and_then(|end| end.winner) {
        Some(winner) if winner == playout.leader || !has_draws(start) && !is_decided => {
            line.moves = playout.moves();
            if winner == start.turn() { Wdl::Win } else { Wdl::Loss }
        }
        _ if line.score.is_forced() => by_sign(line.score),
        // The tables know no move limits, so they are believed unless such a limit ended the playout,
        // or was shown to be in the way.
        _ if is_decided
            && !playout.is_proven_draw
            && end.is_none_or(|end| end.reason != Reason::MoveCount) =>
        {
            by_sign(line.score)
        }
        _ => Wdl::Draw,
    };
    Ok((verdict, line))
}

/// Extends a decided line to the end of the game, as far as short searches can take it there.
pub(in crate::analysis) fn played_out(
    start: &Game,
    mut line: Line,
    searcher: &mut Searcher,
    monitor: &mut dyn Monitor,
) -> Result<Line> {
    if line.score.is_decided() && !line.moves.is_empty() {
        let mut playout = Playout::new(start, &line, searcher);
        playout.attempt(MIN_NODES, monitor)?;
        if playout.is_won() {
            line.moves = playout.moves();
        }
    }
    Ok(line)
}

/// The engine against itself.
struct Playout<'a> {
    game: Game,
    /// The plies of `game` that came before.
    earlier: usize,
    leader: Color,
    /// The greatest lead of the last attempt, and the game at that point.
    peak: (f64, Game),
    /// Whether the last attempt ended in a position that the tables prove to be drawn.
    is_proven_draw: bool,
    searcher: &'a mut Searcher,
}

impl<'a> Playout<'a> {
    fn new(start: &Game, line: &Line, searcher: &'a mut Searcher) -> Self {
        let leader = if line.score > Score::DRAW { start.turn() } else { !start.turn() };
        let mut game = start.clone();
        follow(&mut game, line);
        Self {
            peak: (0.0, game.clone()),
            game,
            earlier: start.history().len(),
            is_proven_draw: false,
            leader,
            searcher,
        }
    }

    fn moves(&self) -> Vec<Move> {
        self.game.history().skip(self.earlier).map(|(_, played)| played).collect()
    }

    fn is_won(&self) -> bool {
        self.game.outcome().is_some_and(|end| end.winner == Some(self.leader))
    }

    /// Plays on from the peak, unless the game has been won. The searcher keeps its hash table, so it
    /// tends to avoid the line that failed before.
    fn attempt(&mut self, mut nodes: u64, monitor: &mut dyn Monitor) -> Result<()> {
        if self.is_won() {
            return Ok(());
        }
        (self.game, self.peak.0) = (self.peak.1.clone(), 0.0);
        let mut level_choices = 0;
        while self.game.outcome().is_none()
            && self.game.history().len() < self.earlier + MAX_WIN_PLIES
            && level_choices <= LEVEL_CHOICES
            && !monitor.should_stop()
        {
            if let [only] = self.game.legal_moves()[..] {
                self.game.play(only)?;
                continue;
            }
            let limits = Limits::new().nodes(nodes.max(MIN_NODES)).mode(Mode::Analyze);
            let line = Line::from(self.searcher.search_with(&self.game, limits, monitor)?.info);
            let lead = if self.game.turn() == self.leader { line.score } else { -line.score }.men();
            if lead > self.peak.0 {
                self.peak = (lead, self.game.clone());
            }
            level_choices =
                if lead < LEVEL && has_draws(&self.game) { level_choices + 1 } else { 0 };
            nodes = if line.score.is_decided() { 0 } else { nodes / 10 * 9 };
            self.is_proven_draw = line.is_proven_draw;
            follow(&mut self.game, &line);
        }
        Ok(())
    }
}

/// Plays the part of a line that is certain, since a shorter search might not find it again. That is all
/// of a forced win, and of a win by the tables the captures that lead into them. Otherwise it is one move.
fn follow(game: &mut Game, line: &Line) {
    let last_capture = line.moves.iter().rposition(|played| played.is_capture());
    let last = match last_capture.filter(|_| line.score.is_decided()) {
        _ if line.score.is_forced() => line.moves.len() - 1,
        last => last.unwrap_or(0),
    };
    for &played in &line.moves[..=last] {
        if game.outcome().is_none() {
            game.play(played).expect("a line is legal");
        }
    }
}
