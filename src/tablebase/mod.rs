//! The endgame tablebase: win, draw or loss (WDL) for every position with few pieces, and in the
//! smaller tables the distance to the end of the game.
//!
//! The values ignore the draw rules. A distance counts the plies until the game is over, with best
//! play by both sides.
//!
//! ```
//! use damengine::tablebase::{Tablebase, Wdl};
//! use damengine::{Game, Variant};
//!
//! let game = Game::from_fen(Variant::ENGLISH, "W:WK1:BK13")?;
//! let bytes = std::fs::read("tests/data/formats/english-0101.table")?;
//! for tablebase in [Tablebase::from_bytes([bytes])?, Tablebase::in_folder("tests/data/formats")] {
//!     let found = tablebase.probe(&game).unwrap();
//!     assert_eq!((found.wdl, found.plies), (Wdl::Win, Some(11)));
//!     assert_eq!(tablebase.pieces(Variant::ENGLISH), 2);
//!     assert_eq!(tablebase.take_problems(Variant::ENGLISH), []);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "build")]
mod build;
mod built_in;
mod cache;
mod cached;
mod compact;
mod conversion;
#[cfg(feature = "build")]
mod cost;
mod distance;
mod handle;
mod index;
mod page;
mod probe;
mod slice;
mod source;
mod table;
#[cfg(feature = "build")]
mod verify;

#[cfg(all(test, feature = "build"))]
mod tests;

use crate::board::Word;
use crate::rules::{Goal, Position, Rules, Variant};
pub(crate) use built_in::BUILT_IN_PIECES;
pub use handle::{Probe, Tablebase};
pub(crate) use probe::TableSet;
pub use slice::MOST_PIECES;
#[cfg(feature = "build")]
pub use {
    build::{Builder, Extent},
    cost::Cost,
    verify::{Census, Verifier},
};

/// A position's value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wdl {
    /// Neither side can force a win.
    Draw,
    /// The side to move can force a win.
    Win,
    /// The other side can force a win.
    Loss,
}

impl Wdl {
    /// The same value from the other side's point of view.
    pub(crate) fn reversed(self) -> Self {
        [Self::Draw, Self::Loss, Self::Win][self as usize]
    }
}

/// A WDL value and a distance in one number: the steps to the end of the game, which are odd for a
/// win and even for a loss. A step is a ply. In a variant where the side without a move wins, the
/// final position counts as one step, so that wins are odd there too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Distance(pub(super) u16);

impl Distance {
    pub(super) const DRAW: Self = Self(u16::MAX);
    /// A game that is already lost, which is the worst distance.
    pub(super) const LOST: Self = Self(0);

    /// The distance of a position in which the side to move has no move.
    #[inline(always)]
    pub(super) fn at_the_end(goal: Goal) -> Self {
        Self((goal == Goal::NoMove).into())
    }

    /// The distance of a finished game that no table covers: the side to move has no pieces, the
    /// opponent has won by crowning a king, or one piece each is a draw. Returns `None` for any other
    /// position.
    #[inline(always)]
    pub(super) fn outside_tables<W: Word>(rules: &Rules, position: &Position<W>) -> Option<Self> {
        if rules.draws_one_against_one && position.is_one_against_one() {
            return Some(Self::DRAW);
        }
        let goal = rules.goal;
        let is_beaten = goal == Goal::FirstKing && (position.enemy & position.kings).any();
        (position.own.is_empty() || is_beaten).then(|| Self::at_the_end(goal))
    }

    pub(crate) fn steps(self) -> Option<u16> {
        (self != Self::DRAW).then_some(self.0)
    }

    pub(crate) fn plies(self, variant: Variant) -> Option<u16> {
        Some(self.steps()?.saturating_sub(Self::at_the_end(variant.rules().goal).0))
    }

    pub(crate) fn value(self) -> Wdl {
        match self.steps() {
            None => Wdl::Draw,
            Some(steps) if steps % 2 == 1 => Wdl::Win,
            Some(_) => Wdl::Loss,
        }
    }

    /// The distance for the side that moves into a position with this distance.
    pub(crate) fn one_earlier(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// A sort key that is higher for better distances. From best to worst they are fast wins, slow
    /// wins, draws, slow losses and fast losses.
    pub(crate) fn preference(self) -> i32 {
        match self.value() {
            Wdl::Draw => 0,
            Wdl::Win => i32::from(u16::MAX - self.0),
            Wdl::Loss => -i32::from(u16::MAX - self.0),
        }
    }
}
