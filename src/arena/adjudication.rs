//! The flags that let a game end early.

use crate::Adjudicator;
use crate::tablebase::Tablebase;
use anyhow::{Result, bail};

use super::pairs;
use crate::values::{integer, quote, real};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    /// In men.
    score: f64,
    /// The moves in a row, by each side, for which it has to hold.
    moves: u32,
    /// It does not apply before this move.
    first_move: u32,
}

impl Threshold {
    /// Reads `score=3 movecount=4 movenumber=20`, of which only the score is needed.
    pub fn read(text: &str) -> Result<Self> {
        let [score, moves, first_move] = pairs::values(text, ["score", "movecount", "movenumber"])?;
        let Some(score) = score else { bail!("it needs a score in men, as in score=3") };
        if real("score", score)? < 0.0 {
            bail!("score must be 0 or more, not {}", quote(score));
        }
        Ok(Self {
            score: real("score", score)?,
            moves: integer("movecount", moves.unwrap_or("4"), 1..=10_000)?,
            first_move: integer("movenumber", first_move.unwrap_or("0"), 0..=10_000)?,
        })
    }
}

#[derive(Clone, Default)]
pub struct Adjudication {
    /// With the most pieces in them.
    pub tables: Option<(Tablebase, u32)>,
    pub resign: Option<Threshold>,
    pub draw: Option<Threshold>,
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
        self.tables.iter().try_for_each(|(_, pieces)| write!(f, "[{pieces}]"))
    }
}

impl Adjudication {
    pub(super) fn adjudicator(&self) -> Adjudicator {
        let tablebase = self.tables.clone().unwrap_or_default().0;
        let mut adjudicator = Adjudicator::default().tablebase(tablebase);
        if let Some(Threshold { score, moves, first_move }) = self.resign {
            adjudicator = adjudicator.resign(score, moves, first_move);
        }
        if let Some(Threshold { score, moves, first_move }) = self.draw {
            adjudicator = adjudicator.draw(score, moves, first_move);
        }
        adjudicator
    }
}
