//! Finding where a game went wrong.
//!
//! Each position is searched once, from a cleared table, and a move's score is that of the position
//! after it. Where the score falls, the best other move is searched just as deep, so that like is
//! compared with like.

pub(crate) mod html;

use std::sync::Mutex;

use rayon::prelude::*;

use crate::board::Color;
use crate::engine::Params;
use crate::error::Result;
use crate::eval::Score;
use crate::eval::nnue::SCORE_PER_LOGIT;
use crate::notation::Notation;
use crate::notation::pdn::{Note, Replay};
use crate::rules::{Game, Move};
use crate::search::{Limits, Mode, Searcher, Settings};

/// The parts of a game's point that a move has to throw away. From a level position, they are about
/// 0.3 and 0.7 men. A lead that shrinks from five men to three costs nothing.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// A sacrifice is a combination if it scores this much.
const COMBINATION: Score = Score(Score::MAN / 2);
/// A better line is shown this far, and then to the end of its captures.
const SHOWN_PLIES: usize = 6;

/// Every score here is White's.
pub(crate) struct Review {
    pub(crate) start_score: Score,
    pub(crate) moves: Vec<Judged>,
}

pub(crate) struct Judged {
    notation: Notation,
    pub(crate) before: Game,
    pub(crate) played: Move,
    pub(crate) score: Score,
    pub(crate) fault: Option<Fault>,
}

pub(crate) struct Fault {
    pub(crate) name: &'static str,
    pub(crate) mark: &'static str,
    pub(crate) better: Line,
}

pub(crate) struct Line {
    pub(crate) score: Score,
    pub(crate) moves: Vec<Move>,
}

impl Judged {
    pub(crate) fn text(&self) -> String {
        self.notation.write_path(&self.before, self.played)
    }

    pub(crate) fn better_texts(&self) -> Vec<String> {
        self.notation.write_line(&self.before, self.better_moves())
    }

    pub(crate) fn note(&self) -> Note {
        let verdict = self.fault.as_ref().map(|Fault { name, better, .. }| {
            format!(" {name}; {} scores {}", self.better_texts()[0], better.score.signed())
        });
        Note {
            mark: self.fault.as_ref().map(|fault| fault.mark),
            comment: self.score.signed() + &verdict.unwrap_or_default(),
            variation: self.better_moves().to_vec(),
        }
    }

    fn better_moves(&self) -> &[Move] {
        self.fault.as_ref().map_or(&[], |fault| &fault.better.moves)
    }
}

/// Turns White's score into that of `side`, and back.
pub(crate) fn seen_by(side: Color, score: Score) -> Score {
    if side == Color::White { score } else { -score }
}

/// Searches on the threads of rayon's pool, with the same result on any number of them.
pub(crate) struct Reviewer<'a> {
    params: &'a Params,
    limits: Limits,
    idle: Mutex<Vec<Searcher>>,
}

impl<'a> Reviewer<'a> {
    pub(crate) fn new(params: &'a Params, limits: Limits) -> Self {
        Self { params, limits: limits.mode(Mode::Analyze), idle: Mutex::default() }
    }

    /// `advance` is told of each position that has been searched.
    pub(crate) fn review(&self, main: &Replay, advance: &(dyn Fn() + Sync)) -> Result<Review> {
        self.params.check_net(main.start.variant())?;
        // Each move has the place of the game before it. The next one is the game after it.
        let (mut games, mut moves) = (vec![main.start.clone()], Vec::new());
        for (before, played) in main.moves() {
            if games.last().is_some_and(|latest| latest.position() != before.position()) {
                games.push(before);
            }
            let latest = games.last_mut().expect("there is a start");
            // The players went on, so they do not know the draw rule that has ended the game.
            if latest.outcome().is_some() {
                *latest = Game::starting_from(latest.variant(), *latest.position());
            }
            let next = latest.after(played);
            moves.push((games.len() - 1, played));
            games.push(next);
        }
        let search = |game| self.best_line(game).inspect(|_| advance());
        let lines: Vec<_> = games.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
        let judge = |&(place, played): &(usize, Move)| {
            let (before, score) = (games[place].clone(), lines[place + 1].score);
            let fault = self.fault(&before, played, score, &lines[place])?;
            Ok(Judged { notation: main.notation, before, played, score, fault })
        };
        Ok(Review {
            start_score: lines[0].score,
            moves: moves.par_iter().with_max_len(1).map(judge).collect::<Result<_>>()?,
        })
    }

    fn fault(&self, game: &Game, played: Move, score: Score, best: &Line) -> Result<Option<Fault>> {
        let own = |score| seen_by(game.turn(), score);
        let loss_against = |other| expected_points(own(other)) - expected_points(own(score));
        if loss_against(best.score) < MISTAKE / 2.0 {
            return Ok(None);
        }
        let mut choices = best.moves[..1].to_vec();
        if choices == [played] {
            choices = self.best_lines(game, 2)?.iter().map(|line| line.moves[0]).collect();
        }
        let Some(other) = choices.into_iter().find(|&other| other != played) else {
            return Ok(None);
        };
        let mut better = self.best_line(&game.after(other))?;
        better.moves.insert(0, other);
        let is_combination = own(better.score) >= COMBINATION
            && !other.is_capture()
            && better.moves.get(1).is_some_and(|reply| reply.is_capture());
        let (name, mark) = match (loss_against(better.score), is_combination) {
            (..MISTAKE, _) => return Ok(None),
            (BLUNDER.., true) => ("Missed combination", "??"),
            (_, true) => ("Missed combination", "?"),
            (BLUNDER.., _) => ("Blunder", "??"),
            _ => ("Mistake", "?"),
        };
        better.moves.truncate(calm_length(&better.moves));
        Ok(Some(Fault { name, mark, better }))
    }

    fn best_line(&self, game: &Game) -> Result<Line> {
        let Some(outcome) = game.outcome() else { return Ok(self.best_lines(game, 1)?.remove(0)) };
        let score = outcome.winner.map_or(Score::DRAW, |side| seen_by(side, -Score::loss_at(0)));
        Ok(Line { score, moves: Vec::new() })
    }

    fn best_lines(&self, game: &Game, lines: usize) -> Result<Vec<Line>> {
        let idle = self.idle.lock().expect("no thread panics").pop();
        let mut searcher = idle.map_or_else(|| self.params.searcher(), Ok)?;
        searcher.clear();
        let settings = Settings { threads: 1, lines, ..self.params.settings(game.variant()) };
        let found = searcher.best_lines(game, &settings, self.limits);
        self.idle.lock().expect("no thread panics").push(searcher);
        let for_white =
            |info: crate::Info| Line { score: seen_by(game.turn(), info.score), moves: info.pv };
        Ok(found.into_iter().map(for_white).collect())
    }
}

/// From 0 for a certain loss to 1 for a certain win, on the curve that the nets are fitted to.
fn expected_points(score: Score) -> f64 {
    1.0 / (1.0 + (-f64::from(score.0) / f64::from(SCORE_PER_LOGIT)).exp())
}

/// How much of a line to show, so that it does not stop in the middle of a combination.
fn calm_length(line: &[Move]) -> usize {
    let is_calm = |&place: &usize| line[place..].iter().take(2).all(|next| !next.is_capture());
    (SHOWN_PLIES..line.len()).find(is_calm).unwrap_or(line.len())
}
