//! Endgame tables: the value of every position with few pieces, and the plies to the end.
//!
//! Values ignore the move-count draws. The plies run until the loser has no move, with best play.

#[cfg(feature = "cli")]
pub(crate) mod build;
#[cfg(feature = "cli")]
pub(crate) mod cost;
mod file;
mod folder;
mod index;
#[cfg(feature = "cli")]
mod loaded;
mod probe;
#[cfg(feature = "cli")]
mod retrograde;
mod slice;
#[cfg(feature = "cli")]
pub(crate) mod verify;

#[cfg(all(test, feature = "cli"))]
mod tests;

pub(crate) use folder::Folder;
pub(crate) use probe::Tables;
pub(crate) use slice::MOST_PIECES;

/// A position's value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Draw,
    Win,
    Loss,
}

/// A value with its distance: the plies to the end, which are odd for a win and even for a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Distance(pub(super) u16);

impl Distance {
    pub(super) const DRAW: Self = Self(u16::MAX);
    /// The side to move has no move.
    pub(super) const LOST: Self = Self(0);

    pub(crate) fn plies(self) -> Option<u16> {
        (self != Self::DRAW).then_some(self.0)
    }

    pub(crate) fn value(self) -> Value {
        match self.plies() {
            None => Value::Draw,
            Some(plies) if plies % 2 == 1 => Value::Win,
            Some(_) => Value::Loss,
        }
    }

    /// The distance of a move that leads to a position with this one.
    pub(super) fn one_earlier(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    /// Higher is better: fast wins, slow wins, draws, slow losses, fast losses.
    pub(super) fn merit(self) -> i32 {
        match self.value() {
            Value::Draw => 0,
            Value::Win => i32::from(u16::MAX - self.0),
            Value::Loss => -i32::from(u16::MAX - self.0),
        }
    }
}
