//! The options that let a game end early. [`Adjudicator`] applies them.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::key_values;
use crate::engine::{Adjudicator, ScoreRule};
use crate::rules::Variant;
use crate::tablebase::Tablebase;
use crate::values::{boolean, integer, quote, real};

impl ScoreRule {
    /// Reads `score=3 movecount=4 movenumber=20`, of which only the score is needed.
    pub fn read_draw(text: &str) -> Result<Self> {
        Self::of(key_values::values(text, ["score", "movecount", "movenumber"])?)
    }

    /// Reads the same, and `twosided=false`.
    pub fn read_resign(text: &str) -> Result<Self> {
        let [score, moves, first_move, two_sided] =
            key_values::values(text, ["score", "movecount", "movenumber", "twosided"])?;
        let is_one_sided = !boolean("twosided", two_sided.unwrap_or("true"))?;
        Ok(Self { is_one_sided, ..Self::of([score, moves, first_move])? })
    }

    fn of([score, moves, first_move]: [Option<&str>; 3]) -> Result<Self> {
        let Some(score) = score else { bail!("it needs a score in men, as in score=3") };
        let men = real("score", score)?;
        ensure!(men >= 0.0, "score must be 0 or more, not {}", quote(score));
        Ok(Self {
            men,
            moves: integer("movecount", moves.unwrap_or("4"), 1..=10_000)?,
            first_move: integer("movenumber", first_move.unwrap_or("0"), 0..=10_000)?,
            is_one_sided: false,
        })
    }
}

#[derive(Clone, Default)]
pub struct Adjudication {
    /// The endgame tables, and the largest number of pieces that they cover.
    pub tables: Option<(Tablebase, u32)>,
    pub resign: Option<ScoreRule>,
    pub draw: Option<ScoreRule>,
    /// The game is a draw after this many moves by each engine.
    pub max_moves: Option<u32>,
}

/// This text goes into the match's id. If it changed, stored matches would not resume.
impl std::fmt::Display for Adjudication {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        [self.resign, self.draw].iter().try_for_each(|rule| match rule {
            Some(ScoreRule { men, moves, first_move, is_one_sided }) => {
                let sides = if *is_one_sided { " one-sided" } else { "" };
                write!(f, "[{men} {moves} {first_move}{sides}]")
            }
            None => write!(f, "[]"),
        })?;
        self.max_moves.iter().try_for_each(|moves| write!(f, "[{moves} moves]"))?;
        self.tables.iter().try_for_each(|(_, pieces)| write!(f, "[{pieces}]"))
    }
}

impl Adjudication {
    /// Also ends games by the endgame tables in `folder`. Each damaged table is named to `warn`.
    pub fn use_tables(
        &mut self,
        folder: &Path,
        variant: Variant,
        warn: impl Fn(&dyn std::fmt::Display),
    ) -> Result<()> {
        let tablebase = Tablebase::in_folder(folder);
        tablebase.take_problems(variant).iter().for_each(|problem| warn(problem));
        let pieces = tablebase.pieces(variant);
        ensure!(pieces > 0, "{} holds no tables for {}", folder.display(), variant.label());
        self.tables = Some((tablebase, pieces));
        Ok(())
    }

    pub(super) fn adjudicator(&self) -> Adjudicator {
        let tablebase = self.tables.clone().unwrap_or_default().0;
        Adjudicator { resign: self.resign, draw: self.draw, tablebase, ..Adjudicator::default() }
    }
}
