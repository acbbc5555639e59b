//! Finding where a game went wrong.
//!
//! Each position is searched once, and a move's score is that of the position after it. Where the
//! chances fall, the best other move is searched just as deep, so that like is compared with like.
//! The moves are judged from the last to the first, since a later position may show what the search
//! of an earlier one has missed.

mod alternative;
pub mod html;
pub mod notes;
pub mod players;
mod standing;
pub mod steps;

use crate::error::Result;
use crate::pdn::{Ply, Record};
use crate::{Color, Game, Notation};
use rayon::prelude::*;

use crate::analysis::analyst::{Analyst, Line};
pub use standing::Standing;

/// The parts of a game's point that a move has to throw away.
const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// A side that loses this much without either has the worst move on the way marked,
const SLIDE: f64 = 0.25;
/// if a better one can be shown that saves this much.
const MIN_SAVING: f64 = 0.005;
/// A smaller change from one position to the next is not looked into.
const NOTICEABLE: f64 = MISTAKE / 2.0;

pub struct Review {
    pub notation: Notation,
    pub start: Game,
    pub at_start: Standing,
    pub moves: Vec<Judged>,
}

pub struct Judged {
    notation: Notation,
    pub ply: Ply,
    /// After the move.
    pub standing: Standing,
    /// The part of the point that it has cost its player. `None` if there was no choice.
    pub cost: Option<f64>,
    pub fault: Option<Fault>,
}

pub struct Fault {
    pub name: &'static str,
    pub mark: &'static str,
    /// The better line, and where its first move leads.
    pub moves: Vec<crate::Move>,
    pub standing: Standing,
    saving: f64,
}

impl Judged {
    pub fn side(&self) -> Color {
        self.ply.before.turn()
    }

    pub fn text(&self) -> String {
        self.notation.write_path(&self.ply.before, self.ply.played)
    }

    pub fn better_texts(&self) -> Vec<String> {
        let moves = self.fault.as_ref().map_or(&[][..], |fault| &fault.moves);
        self.notation.write_line(&self.ply.before, moves)
    }
}

/// The game before a move, and the best line there.
struct Turn<'a> {
    game: &'a Game,
    best: &'a Line,
}

/// Each game that has to be searched, and each move with the place of the game before it. The next
/// place has the game after it.
pub fn games_along(start: &Game, record: &Record) -> (Vec<Game>, Vec<(usize, Ply)>) {
    let (mut games, mut plies) = (vec![start.clone()], Vec::new());
    for ply in record.plies() {
        if games.last().is_some_and(|latest| latest.position() != ply.before.position()) {
            games.push(ply.before.clone());
        }
        let latest = games.last_mut().expect("there is a start");
        // The players went on, so they do not know the draw rule that has ended the game.
        if latest.outcome().is_some() {
            *latest = latest.restarted();
        }
        let next = latest.after(ply.played).recent();
        plies.push((games.len() - 1, ply));
        games.push(next);
    }
    (games, plies)
}

impl Analyst<'_> {
    /// `None` if the game has no start. `advance` is told of each position that has been searched.
    pub fn review(&self, record: &Record, advance: &(dyn Fn() + Sync)) -> Result<Option<Review>> {
        let Some((start, notation)) = record.start().zip(record.notation()) else {
            return Ok(None);
        };
        self.options.check(start.variant())?;
        let (games, plies) = games_along(start, record);
        let search = |game| self.best_line(game).inspect(|_| advance());
        let lines: Vec<_> = games.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
        let turn = |place: usize| Turn { game: &games[place], best: &lines[place] };
        let own = games.iter().zip(&lines).map(|(game, line)| Standing::of(game, line));
        // Each standing comes with how many plies later the search has seen it.
        let mut known = Vec::from_iter(own.map(|standing| (standing, 0)));
        let mut moves = Vec::new();
        for (number, &(place, ref ply)) in plies.iter().enumerate().rev() {
            let (standing, lag) = known[place + 1];
            let mut judged =
                Judged { notation, ply: ply.clone(), standing, cost: None, fault: None };
            if let Some(corrected) =
                self.judge(&mut judged, &turn(place), &plies[number + 1..][..lag])?
            {
                known[place] = (corrected, lag + 1);
            }
            moves.push(judged);
        }
        moves.reverse();
        let turns = Vec::from_iter(plies.iter().map(|&(place, _)| (turn(place), known[place].0)));
        for side in [Color::White, Color::Black] {
            self.mark_slides(side, &turns, &mut moves)?;
        }
        Ok(Some(Review { notation, start: start.clone(), at_start: known[0].0, moves }))
    }

    /// Sets a move's cost and fault. Returns the standing before it, if the search there was wrong.
    fn judge(
        &self,
        judged: &mut Judged,
        turn: &Turn,
        refutation: &[(usize, Ply)],
    ) -> Result<Option<Standing>> {
        let (&Turn { game, best }, played, result) = (turn, judged.ply.played, judged.standing);
        let (side, expected) = (game.turn(), Standing::of(game, best));
        let other = match expected.points(side) - result.points(side) >= NOTICEABLE {
            true => self.alternative(turn, played, result, refutation)?,
            false => None,
        };
        let standings = other.iter().map(|other| other.standing);
        let reached =
            standings.fold(result, |a, b| if b.points(side) > a.points(side) { b } else { a });
        let is_wrong = !best.is_proven()
            && ((expected.points(side) - reached.points(side)).abs() >= NOTICEABLE);
        let is_best = best.moves[0] == played && !is_wrong;
        let hoped = if is_wrong { reached } else { expected };
        let cost = if is_best { 0.0 } else { (hoped.points(side) - result.points(side)).max(0.0) };
        let fault = other.and_then(|other| other.into_fault(game, result));
        judged.fault = fault.filter(|fault| fault.saving >= MISTAKE);
        judged.cost = (game.legal_moves().len() > 1)
            .then(|| judged.fault.as_ref().map_or(cost, |fault| fault.saving));
        Ok(is_wrong.then(|| reached.a_move_earlier(game)))
    }

    /// Finds the stretches in which a side's chances sink by small steps. Each turn comes with the
    /// standing before it.
    fn mark_slides(
        &self,
        side: Color,
        turns: &[(Turn, Standing)],
        moves: &mut [Judged],
    ) -> Result<()> {
        let (mut first, mut peak) = (0, 0.0);
        for last in 0..moves.len() {
            let (before, after) = (turns[last].1.points(side), moves[last].standing.points(side));
            // A new position may have been set up.
            let follows = last > 0 && moves[last - 1].standing.score == turns[last].1.score;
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
    fn mark_worst(
        &self,
        side: Color,
        turns: &[(Turn, Standing)],
        moves: &mut [Judged],
    ) -> Result<bool> {
        const TRIED: usize = 4;
        let fall =
            |&place: &usize| turns[place].1.points(side) - moves[place].standing.points(side);
        let mut places =
            Vec::from_iter((0..moves.len()).filter(|&place| moves[place].side() == side));
        places.retain(|&place| moves[place].cost.is_some());
        places.sort_by(|one, other| fall(other).total_cmp(&fall(one)));
        let better = |&place: &usize| {
            let ((turn, _), Judged { ply, standing, .. }) = (&turns[place], &moves[place]);
            let other = self.alternative(turn, ply.played, *standing, &[])?;
            Ok(other.and_then(|it| Some((place, it.into_fault(turn.game, *standing)?))))
        };
        let found: Vec<_> = places.par_iter().take(TRIED).map(better).collect::<Result<_>>()?;
        let worst = found
            .into_iter()
            .flatten()
            .max_by(|one, other| one.1.saving.total_cmp(&other.1.saving));
        let Some((place, fault)) = worst.filter(|(_, fault)| fault.saving >= MIN_SAVING) else {
            return Ok(false);
        };
        moves[place].fault = Some(Fault { name: "Slow slide", mark: "?", ..fault });
        Ok(true)
    }
}
