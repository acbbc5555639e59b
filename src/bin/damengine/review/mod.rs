//! Finding where a game went wrong.
//!
//! Each position is searched once, and a move's score is that of the position after it. Where the
//! chances fall, the best other move is searched just as deep, so that like is compared with like.

pub(crate) mod html;
pub(crate) mod notes;
pub(crate) mod players;
pub(crate) mod steps;

use anyhow::Result;
use damengine::pdn::{Ply, Record};
use damengine::{Chances, Color, Game, Notation, Score};
use rayon::prelude::*;

use crate::analyst::{Analyst, Line};
use crate::board::{after, restarted};
use crate::wording::score_text;

/// The parts of a game's point that a move has to throw away.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// A side that loses this much without either has the worst move on the way marked,
const SLIDE: f64 = 0.25;
/// if a better one can be shown that saves this much.
const LEAST_SAVING: f64 = 0.005;
/// A sacrifice is a combination if it scores this much.
const COMBINATION_MEN: f64 = 0.5;
/// A better line is shown this far, and then to the end of its captures.
const SHOWN_PLIES: usize = 6;

/// A score for White, with the chances that go with it.
#[derive(Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) score: Score,
    pub(crate) chances: Chances,
}

impl Standing {
    /// From a score for the side to move.
    pub(crate) fn of(game: &Game, score: Score) -> Self {
        let score = if game.turn() == Color::White { score } else { -score };
        let is_drawn = game.outcome().is_some_and(|outcome| outcome.winner.is_none());
        let certain_draw = Chances { win: 0.0, draw: 1.0, loss: 0.0 };
        Self { score, chances: if is_drawn { certain_draw } else { Chances::of(game, score) } }
    }

    fn points(self, side: Color) -> f64 {
        if side == Color::White { self.chances.points() } else { 1.0 - self.chances.points() }
    }

    pub(crate) fn text(self) -> String {
        score_text(Color::White, self.score)
    }
}

pub(crate) struct Review {
    pub(crate) notation: Notation,
    pub(crate) start: Game,
    pub(crate) at_start: Standing,
    pub(crate) moves: Vec<Judged>,
}

pub(crate) struct Judged {
    notation: Notation,
    pub(crate) ply: Ply,
    /// After the move.
    pub(crate) standing: Standing,
    /// The part of the point that it has cost its player. `None` if there was no choice.
    pub(crate) cost: Option<f64>,
    pub(crate) fault: Option<Fault>,
}

pub(crate) struct Fault {
    pub(crate) name: &'static str,
    pub(crate) mark: &'static str,
    /// The better line, and where its first move leads.
    pub(crate) moves: Vec<damengine::Move>,
    pub(crate) standing: Standing,
    saving: f64,
}

impl Judged {
    pub(crate) fn side(&self) -> Color {
        self.ply.before.turn()
    }

    pub(crate) fn text(&self) -> String {
        self.notation.write_path(&self.ply.before, self.ply.played)
    }

    pub(crate) fn better_texts(&self) -> Vec<String> {
        let moves = self.fault.as_ref().map_or(&[][..], |fault| &fault.moves);
        self.notation.write_line(&self.ply.before, moves)
    }
}

/// A move, with the game before it and the best line there.
struct Turn<'a> {
    game: &'a Game,
    best: &'a Line,
    before: Standing,
}

/// Each game that has to be searched, and each move with the place of the game before it. The next
/// place has the game after it.
pub(crate) fn games_along(start: &Game, record: &Record) -> (Vec<Game>, Vec<(usize, Ply)>) {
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
    (games, plies)
}

impl Analyst<'_> {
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
        let (games, plies) = games_along(start, record);
        let search = |game| self.best_line(game).inspect(|_| advance());
        let lines: Vec<_> = games.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
        let standing = |place: usize| Standing::of(&games[place], lines[place].score);
        let turn = |&(place, _): &(usize, Ply)| Turn {
            game: &games[place],
            best: &lines[place],
            before: standing(place),
        };
        let turns: Vec<_> = plies.iter().map(turn).collect();
        let judge = |((place, ply), turn): ((usize, Ply), &Turn)| {
            let (standing, side) = (standing(place + 1), ply.before.turn());
            let fall = turn.before.points(side) - standing.points(side);
            let is_best = turn.best.moves.first() == Some(&ply.played);
            let cost = (turn.game.legal_moves().len() > 1).then_some(if is_best {
                0.0
            } else {
                fall.max(0.0)
            });
            let mut judged = Judged { notation, ply, standing, cost, fault: None };
            if fall >= MISTAKE / 2.0 {
                judged.fault =
                    self.better_move(turn, &judged)?.filter(|fault| fault.saving >= MISTAKE);
                judged.cost = judged.fault.as_ref().map(|fault| fault.saving).or(cost);
            }
            Ok(judged)
        };
        let judged = plies.into_par_iter().zip(&turns).with_max_len(1).map(judge);
        let mut moves: Vec<_> = judged.collect::<Result<_>>()?;
        for side in [Color::White, Color::Black] {
            self.mark_slides(side, &turns, &mut moves)?;
        }
        Ok(Some(Review { notation, start: start.clone(), at_start: standing(0), moves }))
    }

    /// Finds the stretches in which a side's chances sink by small steps.
    fn mark_slides(&self, side: Color, turns: &[Turn], moves: &mut [Judged]) -> Result<()> {
        let (mut first, mut peak) = (0, 0.0);
        for last in 0..moves.len() {
            let (before, after) =
                (turns[last].before.points(side), moves[last].standing.points(side));
            // A new position may have been set up.
            let follows = last > 0 && moves[last - 1].standing.score == turns[last].before.score;
            if before > peak || !follows {
                (first, peak) = (last, before);
            }
            let is_explained = moves[last].side() == side && moves[last].fault.is_some();
            if is_explained
                || peak - after >= SLIDE
                    && self.mark_worst(side, &turns[first..=last], &mut moves[first..=last])?
            {
                (first, peak) = (last + 1, after);
            }
        }
        Ok(())
    }

    /// Returns whether a move was marked.
    fn mark_worst(&self, side: Color, turns: &[Turn], moves: &mut [Judged]) -> Result<bool> {
        const TRIED: usize = 4;
        let fall =
            |&place: &usize| turns[place].before.points(side) - moves[place].standing.points(side);
        let mut places =
            Vec::from_iter((0..moves.len()).filter(|&place| moves[place].side() == side));
        places.retain(|&place| moves[place].cost.is_some());
        places.sort_by(|one, other| fall(other).total_cmp(&fall(one)));
        let better = |&place: &usize| {
            Ok(self.better_move(&turns[place], &moves[place])?.map(|fault| (place, fault)))
        };
        let found: Vec<_> = places.par_iter().take(TRIED).map(better).collect::<Result<_>>()?;
        let worst = found
            .into_iter()
            .flatten()
            .max_by(|one, other| one.1.saving.total_cmp(&other.1.saving));
        let Some((place, fault)) = worst.filter(|(_, fault)| fault.saving >= LEAST_SAVING) else {
            return Ok(false);
        };
        moves[place].fault = Some(Fault { name: "Slow slide", mark: "?", ..fault });
        Ok(true)
    }

    /// The best other move, named as if it were a fault not to play it.
    fn better_move(
        &self,
        Turn { game, best, .. }: &Turn,
        judged: &Judged,
    ) -> Result<Option<Fault>> {
        let (played, side) = (judged.ply.played, judged.side());
        let other = match best.moves[0] {
            first if first != played => Some(first),
            _ => self.best_other(game, played)?.map(|line| line.moves[0]),
        };
        let Some((other, next)) = other.map(|other| (other, after(game, other))) else {
            return Ok(None);
        };
        let mut line = self.best_line(&next)?;
        let standing = Standing::of(&next, line.score);
        let lead = if next.turn() == side { line.score } else { -line.score };
        let is_combination = lead.men() >= COMBINATION_MEN
            && !other.is_capture()
            && line.moves.first().is_some_and(|reply| reply.is_capture());
        let saving = standing.points(side) - judged.standing.points(side);
        let mark = if saving >= BLUNDER { "??" } else { "?" };
        let name = match (is_combination, saving >= BLUNDER) {
            (true, _) => "Missed combination",
            (_, true) => "Blunder",
            _ => "Mistake",
        };
        line.moves.insert(0, other);
        Ok(Some(Fault { name, mark, moves: line.calm_part(SHOWN_PLIES).into(), standing, saving }))
    }
}
