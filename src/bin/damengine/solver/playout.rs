//! Playing a lead out. Only one that ends in a win counts as one.

use std::cmp::Ordering;

use anyhow::Result;
use damengine::tablebase::Wdl;
use damengine::{Chances, Color, Game, Info, Limits, Mode, Monitor, Move, Reason, Score, Searcher};

use crate::analyst::Line;

/// Each move gets this many nodes, and there are at most so many.
const STEP_NODES: u64 = 100_000;
const LONGEST_WIN: usize = 400;
/// A smaller lead is not played out, and one that sinks below half of it is given up.
const LEAST_LEAD: f64 = 0.6;
/// A game that is drawn less often than this is played out from any lead.
const NO_DRAWS: f64 = 0.05;

fn knob(name: &str, usual: f64) -> f64 {
    std::env::var(name).map_or(usual, |text| text.parse().unwrap())
}

pub(super) fn by_sign(score: Score) -> Wdl {
    match score.cmp(&Score::DRAW) {
        Ordering::Greater => Wdl::Win,
        Ordering::Equal => Wdl::Draw,
        Ordering::Less => Wdl::Loss,
    }
}

fn has_draws(game: &Game) -> bool {
    Chances::of(game, Score::DRAW).draw > NO_DRAWS
}

/// Whether a line's score is worth playing out.
pub(super) fn is_lead(start: &Game, line: &Line) -> bool {
    !line.is_proven_draw
        && (line.score.men().abs() >= knob("LEAD", LEAST_LEAD) || !has_draws(start))
}

/// The verdict on a line. That of a win or a loss goes on to the end of the game.
pub(super) fn shown(start: &Game, mut line: Line, searcher: &mut Searcher) -> Result<(Wdl, Line)> {
    let has_draws = has_draws(start);
    if !is_lead(start, &line) {
        return Ok((Wdl::Draw, line));
    }
    let mut playout = Playout::new(start, &line, searcher);
    if !line.score.is_decided() {
        playout.nodes = knob("FIRST", 0.0) as u64;
    }
    playout.least_lead = has_draws.then_some(0.15);
    playout.finish(&mut |_: &Info| {})?;
    if knob("LOG", 0.0) > 0.0 {
        eprintln!("LOG {} {} {} {:?}", start.fen(), line.score, playout.is_won(), playout.log);
    }
    let end = playout.game.outcome();
    let verdict = match end.and_then(|end| end.winner) {
        Some(winner) if winner == playout.leader || !has_draws && !line.score.is_decided() => {
            line.moves = playout.moves();
            if winner == start.turn() { Wdl::Win } else { Wdl::Loss }
        }
        _ if line.score.is_forced() => by_sign(line.score),
        // The tables are right unless a move count steps in.
        _ if line.score.is_decided() && end.is_none_or(|end| end.reason != Reason::MoveCount) => {
            by_sign(line.score)
        }
        _ => Wdl::Draw,
    };
    Ok((verdict, line))
}

/// A decided line goes on to the end of the game, as far as short searches can take it there.
pub(crate) fn played_out(
    start: &Game,
    mut line: Line,
    searcher: &mut Searcher,
    monitor: &mut dyn Monitor,
) -> Result<Line> {
    if line.score.is_decided() && !line.moves.is_empty() {
        let mut playout = Playout::new(start, &line, searcher);
        playout.finish(monitor)?;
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
    /// It ends when the lead is smaller.
    least_lead: Option<f64>,
    /// For the next choice.
    nodes: u64,
    log: Vec<f64>,
    searcher: &'a mut Searcher,
}

impl<'a> Playout<'a> {
    fn new(start: &Game, line: &Line, searcher: &'a mut Searcher) -> Self {
        let leader = if line.score > Score::DRAW { start.turn() } else { !start.turn() };
        let (game, earlier) = (start.clone(), start.history().len());
        let mut playout =
            Self { game, earlier, leader, least_lead: None, nodes: 0, log: vec![], searcher };
        playout.follow(line);
        playout
    }

    fn moves(&self) -> Vec<Move> {
        self.game.history().skip(self.earlier).map(|(_, played)| played).collect()
    }

    fn is_won(&self) -> bool {
        self.game.outcome().is_some_and(|end| end.winner == Some(self.leader))
    }

    /// Plays the first move of a line. Only in a forced one are the others as good.
    fn follow(&mut self, line: &Line) {
        let trusted = if line.score.is_forced() { line.moves.len() } else { 1 };
        for &played in &line.moves[..trusted] {
            self.game.play(played).expect("a line is legal");
        }
    }

    fn lead(&self, line: &Line) -> f64 {
        if self.game.turn() == self.leader { line.score } else { -line.score }.men()
    }

    fn step(&mut self, monitor: &mut dyn Monitor) -> Result<Line> {
        let limits = Limits::new().nodes(self.nodes.max(STEP_NODES)).mode(Mode::Analyze);
        let line = Line::from(self.searcher.search_with(&self.game, limits, monitor)?.info);
        self.nodes = if line.score.is_decided() { 0 } else { self.nodes / 10 * 9 };
        self.log.push((self.lead(&line) * 100.0).round() / 100.0);
        Ok(line)
    }

    fn finish(&mut self, monitor: &mut dyn Monitor) -> Result<()> {
        let mut doubts = 0;
        while self.game.outcome().is_none()
            && self.game.history().len() < self.earlier + LONGEST_WIN
            && !monitor.should_stop()
        {
            if let [only] = self.game.legal_moves()[..] {
                self.game.play(only)?;
                continue;
            }
            let line = self.step(monitor)?;
            let is_doubted = self.least_lead.is_some_and(|least| self.lead(&line) < least);
            doubts = if is_doubted { doubts + 1 } else { 0 };
            if doubts > knob("DOUBTS", 8.0) as u32 || is_doubted && line.is_proven_draw {
                break;
            }
            self.follow(&line);
        }
        Ok(())
    }
}
