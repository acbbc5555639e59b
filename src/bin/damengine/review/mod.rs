//! Finding where a game went wrong.
//!
//! Each position is searched once, from a cleared table, and a move's score is that of the position
//! after it. Where the score falls, the best other move is searched just as deep, so that like is
//! compared with like.

pub(crate) mod html;

use std::sync::Mutex;

use anyhow::Result;
use damengine::pdn::{Note, Ply, Record};
use damengine::{Color, Game, Info, Limits, Mode, Move, Notation, Options, Score, Searcher};
use rayon::prelude::*;

use crate::board::{after, restarted};

/// The parts of a game's point that a move has to throw away. From a level position, they are about
/// 0.3 and 0.7 men. A lead that shrinks from five men to three costs nothing.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// A sacrifice is a combination if it scores this much.
const COMBINATION_MEN: f64 = 0.5;
/// A better line is shown this far, and then to the end of its captures.
const SHOWN_PLIES: usize = 6;

/// Every score here is White's.
pub(crate) struct Review {
    pub(crate) notation: Notation,
    pub(crate) start: Game,
    pub(crate) start_score: Score,
    pub(crate) moves: Vec<Judged>,
}

pub(crate) struct Judged {
    notation: Notation,
    pub(crate) ply: Ply,
    pub(crate) score: Score,
    pub(crate) fault: Option<Mistake>,
}

pub(crate) struct Mistake {
    pub(crate) name: &'static str,
    pub(crate) mark: &'static str,
    pub(crate) better: Variation,
}

pub(crate) struct Variation {
    pub(crate) score: Score,
    pub(crate) moves: Vec<Move>,
}

impl Judged {
    pub(crate) fn text(&self) -> String {
        self.notation.write_path(&self.ply.before, self.ply.played)
    }

    pub(crate) fn better_texts(&self) -> Vec<String> {
        self.notation.write_line(&self.ply.before, self.better_moves())
    }

    pub(crate) fn note(&self) -> Note {
        let verdict = self.fault.as_ref().map(|Mistake { name, better, .. }| {
            format!(" {name}; {} scores {:+}", self.better_texts()[0], better.score)
        });
        Note::new(format!("{:+}", self.score) + &verdict.unwrap_or_default())
            .marked(self.fault.as_ref().map_or("", |fault| fault.mark))
            .with_variation(self.better_moves().to_vec())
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
    options: &'a Options,
    limits: Limits,
    idle: Mutex<Vec<Searcher>>,
}

impl<'a> Reviewer<'a> {
    pub(crate) fn new(options: &'a Options, limits: Limits) -> Self {
        Self { options, limits: limits.mode(Mode::Analyze), idle: Mutex::default() }
    }

    /// `None` if the game has no start. `advance` is told of each position that has been searched.
    pub(crate) fn review(
        &self,
        record: &Record,
        advance: &(dyn Fn() + Sync),
    ) -> Result<Option<Review>> {
        let Some((start, notation)) = record.start().zip(record.notation()) else {
            return Ok(None);
        };
        self.options.check(start.variant())?;
        // Each move has the place of the game before it. The next one is the game after it.
        let (mut games, mut plies) = (vec![start.clone()], Vec::new());
        for ply in record.plies() {
            if games.last().is_some_and(|latest| latest.position() != ply.before.position()) {
                games.push(ply.before.clone());
            }
            let latest = games.last_mut().expect("there is a start");
            // The players went on, so they do not know the draw rule that has ended the game.
            if latest.outcome().is_some() {
                *latest = restarted(latest);
            }
            let next = after(latest, ply.played).recent();
            plies.push((games.len() - 1, ply));
            games.push(next);
        }
        let search = |game| self.best_line(game).inspect(|_| advance());
        let lines: Vec<_> = games.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
        let judge = |(place, ply): (usize, Ply)| {
            let score = lines[place + 1].score;
            Ok(Judged {
                fault: self.fault(&games[place], ply.played, score, &lines[place])?,
                notation,
                ply,
                score,
            })
        };
        let moves = plies.into_par_iter().with_max_len(1).map(judge).collect::<Result<_>>()?;
        Ok(Some(Review { notation, start: start.clone(), start_score: lines[0].score, moves }))
    }

    fn fault(
        &self,
        game: &Game,
        played: Move,
        score: Score,
        best: &Variation,
    ) -> Result<Option<Mistake>> {
        let own = |score| seen_by(game.turn(), score);
        let loss_against = |other| own(other).expected_points() - own(score).expected_points();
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
        let mut better = self.best_line(&after(game, other))?;
        better.moves.insert(0, other);
        let is_combination = own(better.score).men() >= COMBINATION_MEN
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
        Ok(Some(Mistake { name, mark, better }))
    }

    fn best_line(&self, game: &Game) -> Result<Variation> {
        let Some(outcome) = game.outcome() else { return Ok(self.best_lines(game, 1)?.remove(0)) };
        let score = outcome.winner.map_or(Score::DRAW, |side| seen_by(side, Score::WON));
        Ok(Variation { score, moves: Vec::new() })
    }

    fn best_lines(&self, game: &Game, lines: usize) -> Result<Vec<Variation>> {
        let idle = self.idle.lock().expect("no thread panics").pop();
        let mut searcher = idle.map_or_else(|| Searcher::new(self.options.clone()), Ok)?;
        searcher.clear();
        (searcher.options.threads, searcher.options.multi_pv) = (1, lines);
        let found = searcher.search(game, self.limits)?.lines;
        self.idle.lock().expect("no thread panics").push(searcher);
        let for_white =
            |info: Info| Variation { score: seen_by(game.turn(), info.score), moves: info.pv };
        Ok(found.into_iter().map(for_white).collect())
    }
}

/// How much of a line to show, so that it does not stop in the middle of a combination.
fn calm_length(line: &[Move]) -> usize {
    let is_calm = |&place: &usize| line[place..].iter().take(2).all(|next| !next.is_capture());
    (SHOWN_PLIES..line.len()).find(is_calm).unwrap_or(line.len())
}
