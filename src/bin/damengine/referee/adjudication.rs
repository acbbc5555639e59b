//! Ending a game early when both engines agree on how it stands.

use std::sync::Arc;

use super::pairs;
use crate::board::Color;
use crate::engine::values::{integer, real};
use crate::error::{Result, quote, refuse};
use crate::tablebase::TableSet;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Threshold {
    /// In men.
    score: f64,
    /// The moves in a row, by each side, for which it has to hold.
    moves: u32,
    /// It does not apply before this move.
    first_move: u32,
}

impl Threshold {
    /// Reads `score=3 movecount=4 movenumber=20`, of which only the score is needed.
    pub(crate) fn read(text: &str) -> Result<Self> {
        let [score, moves, first_move] = pairs::values(text, ["score", "movecount", "movenumber"])?;
        let Some(score) = score else { refuse!("it needs a score in men, as in score=3") };
        if real("score", score)? < 0.0 {
            refuse!("score must be 0 or more, not {}", quote(score));
        }
        Ok(Self {
            score: real("score", score)?,
            moves: integer("movecount", moves.unwrap_or("4"), 1..=10_000)?,
            first_move: integer("movenumber", first_move.unwrap_or("0"), 0..=10_000)?,
        })
    }

    fn is_met(self, streak: u32, plies: usize) -> bool {
        streak >= 2 * self.moves && plies / 2 >= self.first_move as usize
    }
}

#[derive(Clone, Default)]
pub(crate) struct Adjudication {
    /// A game ends as soon as these know how it must.
    pub(crate) tables: Option<Arc<TableSet>>,
    pub(crate) resign: Option<Threshold>,
    pub(crate) draw: Option<Threshold>,
}

/// Part of a match's identity, so it must not change between releases.
impl std::fmt::Display for Adjudication {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        [self.resign, self.draw].iter().try_for_each(|threshold| match threshold {
            Some(Threshold { score, moves, first_move }) => {
                write!(f, "[{score} {moves} {first_move}]")
            }
            None => write!(f, "[]"),
        })?;
        self.tables.iter().try_for_each(|tables| write!(f, "[{}]", tables.pieces))
    }
}

/// For how many plies in a row the scores have said each thing.
#[derive(Default)]
pub(super) struct Streaks {
    ahead: [u32; 2],
    level: u32,
}

impl Streaks {
    /// Takes the score that `mover` gave with the last of `plies`, and returns the result once there
    /// is one. A move without a score, as a forced one often is, neither counts nor breaks a streak.
    pub(super) fn note(
        &mut self,
        rules: &Adjudication,
        mover: Color,
        score: Option<f64>,
        plies: usize,
    ) -> Option<Option<Color>> {
        let score = score?;
        let extend = |streak: &mut u32, holds: bool| *streak = if holds { *streak + 1 } else { 0 };
        for (side, lead) in [(mover, score), (!mover, -score)] {
            let streak = &mut self.ahead[side as usize];
            extend(streak, rules.resign.is_some_and(|resign| lead >= resign.score && lead > 0.0));
            if rules.resign.is_some_and(|resign| resign.is_met(*streak, plies)) {
                return Some(Some(side));
            }
        }
        extend(&mut self.level, rules.draw.is_some_and(|draw| score.abs() <= draw.score));
        rules.draw.is_some_and(|draw| draw.is_met(self.level, plies)).then_some(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first verdict on scores that White and Black give in turn, and its ply.
    fn verdict(scores: &[f64]) -> Option<(usize, Option<Color>)> {
        let rules = &Adjudication {
            tables: None,
            resign: Threshold::read("score=3 movecount=2").ok(),
            draw: Threshold::read("score=0.1 movecount=1 movenumber=3").ok(),
        };
        let mut streaks = Streaks::default();
        let mut plies = scores.iter().zip([Color::White, Color::Black].iter().cycle()).zip(1..);
        plies.find_map(|((&score, &mover), ply)| {
            Some((ply, streaks.note(rules, mover, Some(score), ply)?))
        })
    }

    #[test]
    fn both_engines_have_to_agree_for_long_enough() {
        assert_eq!(verdict(&[-4.0, 3.0, -5.0, 9.0]), Some((4, Some(Color::Black))));
        assert_eq!(verdict(&[4.0, -3.0, 1.0, -9.0, 4.0, -4.0]), None);
        assert_eq!(verdict(&[4.0; 8]), None);
        assert_eq!(verdict(&[0.0; 8]), Some((6, None)));
    }
}
