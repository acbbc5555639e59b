//! The best move that was not played.

use super::reviewed_move::{Advice, AdviceKind};
use crate::analysis::analyst::Analyst;
use crate::analysis::assessment::Assessment;
use crate::analysis::line::{Continuation, Line, until_quiet};
use crate::error::Result;
use crate::notation::Notation;
use crate::pdn::Ply;
use crate::rules::{Game, Move};

/// The shares of a game's point that a move has to cost to be marked `?` and `??`.
pub(super) const MISTAKE: f64 = 0.15;
const BLUNDER: f64 = 0.3;
/// A smaller change in that share is not looked into.
pub(super) const NOTICEABLE: f64 = MISTAKE / 2.0;
/// A move has to be better by this many men, since two searches of equal moves differ by as much.
const MIN_MEN: f64 = 0.05;
/// A sacrifice is a combination if it scores this many men.
const COMBINATION_MEN: f64 = 0.5;
/// A better line is shown this far, and then to the end of its captures.
const SHOWN_PLIES: usize = 6;
/// How many other moves are tested against a refutation, and how far the refutation is followed.
const MAX_TRIED: usize = 3;
const MAX_REFUTATION_PLIES: usize = 7;

/// The game before a move, and the best line there.
pub(super) struct Turn<'a> {
    pub(super) game: &'a Game,
    pub(super) best: &'a Line,
    pub(super) notation: Notation,
}

pub(super) struct Alternative {
    /// It starts with the move itself, and its score is that of the position after it.
    line: Line,
    /// After the move.
    pub(super) assessment: Assessment,
}

impl Analyst {
    /// `refutation` is the moves of the game after `played`, up to where the search saw `result`. The
    /// search may miss the same thing after another move, so those moves are tried there too.
    pub(super) fn alternative(
        &self,
        &Turn { game, best, .. }: &Turn,
        played: Move,
        result: Assessment,
        refutation: &[Ply],
    ) -> Result<Option<Alternative>> {
        let (side, mut tried, mut found) = (game.turn(), vec![played], None::<Alternative>);
        while tried.len() <= MAX_TRIED {
            let other = match tried.contains(&best.moves[0]) {
                true => self.best_other(game, &tried)?.map(|line| line.moves[0]),
                false => Some(best.moves[0]),
            };
            let Some((other, next)) = other.map(|other| (other, game.after(other))) else { break };
            let mut line = self.best_line(&next)?;
            let hoped = Assessment::of(&next, &line);
            let tested = match hoped.points(side) - result.points(side) >= NOTICEABLE {
                true => self.after_refutation(&next, &line, refutation)?,
                false => hoped,
            };
            let holds = hoped.points(side) - tested.points(side) < NOTICEABLE;
            let assessment = if holds { hoped } else { tested.as_estimate_for(&next) };
            line.moves.insert(0, other);
            if found.as_ref().is_none_or(|it| assessment.points(side) > it.assessment.points(side))
            {
                found = Some(Alternative { line, assessment });
            }
            if holds {
                break;
            }
            tried.push(other);
        }
        Ok(found)
    }

    /// Where play leads if the opponent repeats the game's moves whenever they are legal, and every
    /// other move is the search's choice.
    fn after_refutation(
        &self,
        start: &Game,
        line: &Line,
        refutation: &[Ply],
    ) -> Result<Assessment> {
        let (mut game, mut line) = (start.clone(), line.clone());
        for ply in refutation.iter().take(MAX_REFUTATION_PLIES) {
            if line.is_proven() {
                break;
            }
            let is_opponents = ply.before.turn() == start.turn() && game.turn() == start.turn();
            let can_repeat = is_opponents && game.legal_moves().contains(&ply.played);
            game.play(if can_repeat { ply.played } else { line.moves[0] })?;
            line = self.best_line(&game)?;
        }
        Ok(Assessment::of(&game, &line))
    }
}

impl Alternative {
    /// The advice for the move that led to `result` instead. `None` unless this one is better.
    pub(super) fn into_advice(self, turn: &Turn, result: Assessment) -> Option<Advice> {
        let (Self { line, assessment }, side) = (self, turn.game.turn());
        let is_combination = assessment.men(side) >= COMBINATION_MEN
            && matches!(line.moves[..], [key, reply, ..] if !key.is_capture() && reply.is_capture());
        let saving = assessment.points(side) - result.points(side);
        let mark = if saving >= BLUNDER { "??" } else { "?" };
        let kind = match (is_combination, saving >= BLUNDER) {
            (true, _) => AdviceKind::MissedCombination,
            (_, true) => AdviceKind::Blunder,
            _ => AdviceKind::Mistake,
        };
        let moves =
            Continuation::new(turn.notation, turn.game, until_quiet(&line.moves, SHOWN_PLIES));
        let is_better = assessment.men(side) - result.men(side) >= MIN_MEN;
        is_better.then_some(Advice { kind, mark, assessment, moves, saving })
    }
}
