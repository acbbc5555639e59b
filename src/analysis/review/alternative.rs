//! The best move that was not played.

use crate::error::Result;
use crate::pdn::Ply;
use crate::{Game, Move};

use super::{BLUNDER, Fault, NOTICEABLE, Standing, Turn};
use crate::analysis::analyst::{Analyst, Line};

/// A move that is better by less than this is no better: two searches differ by as much.
const MIN_MEN: f64 = 0.05;
/// A sacrifice is a combination if it scores this much.
const COMBINATION_MEN: f64 = 0.5;
/// A better line is shown this far, and then to the end of its captures.
const SHOWN_PLIES: usize = 6;
/// So many moves are tried against a refutation, and each this far.
const MAX_TRIED: usize = 3;
const MAX_REFUTATION_PLIES: usize = 7;

pub(super) struct Alternative {
    /// It starts with the move itself, and its score is that of the position after it.
    line: Line,
    /// After the move.
    pub(super) standing: Standing,
}

impl Analyst<'_> {
    /// `refutation` is the moves that followed the one `played`, as far as it took the search to see
    /// `result`. The search may be as blind after another move, so they are tried there too.
    pub(super) fn alternative(
        &self,
        &Turn { game, best }: &Turn,
        played: Move,
        result: Standing,
        refutation: &[(usize, Ply)],
    ) -> Result<Option<Alternative>> {
        let (side, mut tried, mut found) = (game.turn(), vec![played], None::<Alternative>);
        while tried.len() <= MAX_TRIED {
            let other = match tried.contains(&best.moves[0]) {
                true => self.best_other(game, &tried)?.map(|line| line.moves[0]),
                false => Some(best.moves[0]),
            };
            let Some((other, next)) = other.map(|other| (other, game.after(other))) else { break };
            let mut line = self.best_line(&next)?;
            let hoped = Standing::of(&next, &line);
            let tested = match hoped.points(side) - result.points(side) >= NOTICEABLE {
                true => self.after_refutation(&next, &line, refutation)?,
                false => hoped,
            };
            let holds = hoped.points(side) - tested.points(side) < NOTICEABLE;
            let standing = if holds { hoped } else { tested.as_estimate_for(&next) };
            line.moves.insert(0, other);
            if found.as_ref().is_none_or(|it| standing.points(side) > it.standing.points(side)) {
                found = Some(Alternative { line, standing });
            }
            if holds {
                break;
            }
            tried.push(other);
        }
        Ok(found)
    }

    /// The standing if the opponent repeats the game's moves where it can. Other moves are the best.
    fn after_refutation(
        &self,
        start: &Game,
        line: &Line,
        refutation: &[(usize, Ply)],
    ) -> Result<Standing> {
        let (mut game, mut line) = (start.clone(), line.clone());
        for (_, ply) in refutation.iter().take(MAX_REFUTATION_PLIES) {
            if line.is_proven() {
                break;
            }
            let is_opponents = ply.before.turn() == start.turn() && game.turn() == start.turn();
            let can_repeat = is_opponents && game.legal_moves().contains(&ply.played);
            game.play(if can_repeat { ply.played } else { line.moves[0] })?;
            line = self.best_line(&game)?;
        }
        Ok(Standing::of(&game, &line))
    }
}

impl Alternative {
    /// Named as if it were a fault to play the move that leads to `result`. `None` unless it is better.
    pub(super) fn into_fault(self, game: &Game, result: Standing) -> Option<Fault> {
        let (Self { line, standing }, side) = (self, game.turn());
        let is_combination = standing.men(side) >= COMBINATION_MEN
            && matches!(line.moves[..], [key, reply, ..] if !key.is_capture() && reply.is_capture());
        let saving = standing.points(side) - result.points(side);
        let mark = if saving >= BLUNDER { "??" } else { "?" };
        let name = match (is_combination, saving >= BLUNDER) {
            (true, _) => "Missed combination",
            (_, true) => "Blunder",
            _ => "Mistake",
        };
        let moves = line.calm_part(SHOWN_PLIES).into();
        let is_better = standing.men(side) - result.men(side) >= MIN_MEN;
        is_better.then_some(Fault { name, mark, moves, standing, saving })
    }
}
