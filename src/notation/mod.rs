//! Squares, positions and moves as text.

#[cfg(feature = "cli")]
mod explain;
mod fen;
pub(crate) mod house;
mod hub_position;
mod layout;
mod moves;
#[cfg(feature = "cli")]
pub(crate) mod pdn;
mod squares;
#[cfg(feature = "cli")]
pub(crate) mod text;

#[cfg(test)]
mod tests;

pub(crate) use layout::SquareForm;
pub(crate) use squares::{Notation, Numbering};
