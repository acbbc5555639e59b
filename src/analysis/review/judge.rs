//! Judging the moves of a game.
//!
//! Each position is searched once, and a move's score is that of the position after it. Where the
//! chances fall, the best other move is searched just as deep, so that the two scores can be compared.
//! The moves are judged from the last to the first, since a later position may show what the search
//! of an earlier one has missed.

use rayon::prelude::*;

use super::alternative::{MISTAKE, NOTICEABLE, Turn};
use super::reviewed_move::{Advice, AdviceKind, ReviewedMove};
use crate::analysis::analyst::Analyst;
use crate::analysis::assessment::Assessment;
use crate::board::Color;
use crate::error::Result;
use crate::notation::Notation;
use crate::pdn::Ply;
use crate::rules::Game;

/// A side that loses this share of the point without a marked move has its worst move marked.
const SLIDE: f64 = 0.25;
/// That happens only if a better move can be shown that saves at least this share.
const MIN_SAVING: f64 = 0.005;
/// How many moves of such a slide are searched for a better one.
const MAX_SLIDE_MOVES: usize = 4;

/// Returns the games that have to be searched, and for each ply the index of the game before it. The
/// game after a ply is the next in the list.
fn games_along(start: &Game, plies: &[Ply]) -> (Vec<Game>, Vec<usize>) {
    let (mut games, mut indices) = (vec![start.clone()], Vec::new());
    for ply in plies {
        if games.last().is_some_and(|latest| latest.position() != ply.before.position()) {
            games.push(ply.before.clone());
        }
        let latest = games.last_mut().expect("there is a start");
        *latest = played_on(latest);
        let next = latest.after(ply.played).recent();
        indices.push(games.len() - 1);
        games.push(next);
    }
    (games, indices)
}

/// The game in which another move is played. If a draw rule has ended it, the players did not use
/// that rule.
pub(super) fn played_on(game: &Game) -> Game {
    if game.outcome().is_some() { game.restarted() } else { game.clone() }
}

impl Analyst {
    /// Returns how the game stands at its start, and its moves.
    pub(super) fn judge_moves(
        &self,
        start: &Game,
        plies: Vec<Ply>,
        notation: Notation,
        progress: &(dyn Fn() + Sync),
    ) -> Result<(Assessment, Vec<ReviewedMove>)> {
        let (games, indices) = games_along(start, &plies);
        let search = |game| self.best_line(game).inspect(|_| progress());
        let lines: Vec<_> = games.par_iter().with_max_len(1).map(search).collect::<Result<_>>()?;
        let turn = |index: usize| Turn { game: &games[index], best: &lines[index], notation };
        // Each assessment comes with the number of plies by which the search saw it too late.
        let searched = games.iter().zip(&lines).map(|(game, line)| (Assessment::of(game, line), 0));
        let (mut known, mut moves) = (Vec::from_iter(searched), Vec::new());
        for (number, (ply, &index)) in plies.iter().zip(&indices).enumerate().rev() {
            let (assessment, lag) = known[index + 1];
            let mut reviewed = ReviewedMove {
                ply: ply.clone(),
                side: ply.before.turn(),
                text: notation.write_path(&ply.before, ply.played),
                assessment,
                cost: None,
                advice: None,
            };
            let refutation = &plies[number + 1..][..lag];
            if let Some(corrected) = self.judge(&mut reviewed, &turn(index), refutation)? {
                known[index] = (corrected, lag + 1);
            }
            moves.push(reviewed);
        }
        moves.reverse();
        let turns = Vec::from_iter(indices.iter().map(|&index| (turn(index), known[index].0)));
        for side in [Color::White, Color::Black] {
            self.mark_slides(side, &turns, &mut moves)?;
        }
        Ok((known[0].0, moves))
    }

    /// Sets a move's cost and advice. If the search before the move was wrong, it returns a corrected
    /// assessment for that position.
    fn judge(
        &self,
        reviewed: &mut ReviewedMove,
        turn: &Turn,
        refutation: &[Ply],
    ) -> Result<Option<Assessment>> {
        let &Turn { game, best, .. } = turn;
        let (played, result) = (reviewed.ply.played, reviewed.assessment);
        let (side, expected) = (game.turn(), Assessment::of(game, best));
        let other = match expected.points(side) - result.points(side) >= NOTICEABLE {
            true => self.alternative(turn, played, result, refutation)?,
            false => None,
        };
        let reached = other.as_ref().map(|other| other.assessment);
        let reached = reached.filter(|it| it.points(side) > result.points(side)).unwrap_or(result);
        let is_wrong = !best.is_proven()
            && ((expected.points(side) - reached.points(side)).abs() >= NOTICEABLE);
        let is_best = best.moves[0] == played && !is_wrong;
        let hoped = if is_wrong { reached } else { expected };
        let cost = if is_best { 0.0 } else { (hoped.points(side) - result.points(side)).max(0.0) };
        let advice = other.and_then(|other| other.into_advice(turn, result));
        reviewed.advice = advice.filter(|advice| advice.saving >= MISTAKE);
        reviewed.cost = (game.legal_moves().len() > 1)
            .then(|| reviewed.advice.as_ref().map_or(cost, |advice| advice.saving));
        Ok(is_wrong.then(|| reached.a_move_earlier(game)))
    }

    /// Finds the stretches in which a side's chances sink by small steps, and marks a move in each.
    /// Every turn comes with the assessment before it.
    fn mark_slides(
        &self,
        side: Color,
        turns: &[(Turn, Assessment)],
        moves: &mut [ReviewedMove],
    ) -> Result<()> {
        let (mut first, mut peak) = (0, 0.0);
        for last in 0..moves.len() {
            let (before, after) = (turns[last].1.points(side), moves[last].assessment.points(side));
            // A stretch does not go on across a position that was set up.
            let follows = last > 0 && moves[last - 1].assessment.score == turns[last].1.score;
            if before > peak || !follows {
                (first, peak) = (last, before);
            }
            let is_explained = moves[last].side == side && moves[last].advice.is_some();
            if is_explained
                || peak - after >= SLIDE
                    && self.mark_worst(side, &turns[first..=last], &mut moves[first..=last])?
            {
                (first, peak) = (last + 1, after);
            }
        }
        Ok(())
    }

    /// Marks the move of `side` that a better one improves most. Returns whether there was one.
    fn mark_worst(
        &self,
        side: Color,
        turns: &[(Turn, Assessment)],
        moves: &mut [ReviewedMove],
    ) -> Result<bool> {
        let fall =
            |&index: &usize| turns[index].1.points(side) - moves[index].assessment.points(side);
        let is_own_choice =
            |&index: &usize| moves[index].side == side && moves[index].cost.is_some();
        let mut suspects = Vec::from_iter((0..moves.len()).filter(is_own_choice));
        suspects.sort_by(|one, other| fall(other).total_cmp(&fall(one)));
        let better = |&index: &usize| {
            let ((turn, _), ReviewedMove { ply, assessment, .. }) = (&turns[index], &moves[index]);
            let other = self.alternative(turn, ply.played, *assessment, &[])?;
            Ok(other.and_then(|it| Some((index, it.into_advice(turn, *assessment)?))))
        };
        let found: Vec<_> =
            suspects.par_iter().take(MAX_SLIDE_MOVES).map(better).collect::<Result<_>>()?;
        let found = found.into_iter().flatten();
        let worst = found.max_by(|one, other| one.1.saving.total_cmp(&other.1.saving));
        let Some((index, advice)) = worst.filter(|(_, advice)| advice.saving >= MIN_SAVING) else {
            return Ok(false);
        };
        moves[index].advice = Some(Advice { kind: AdviceKind::SlowSlide, mark: "?", ..advice });
        Ok(true)
    }
}
