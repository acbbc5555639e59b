//! Squares, positions, moves and house rules as text, and boards as diagrams.

mod color;
mod diagram;
mod explain;
pub(crate) mod fen;
pub(crate) mod house;
mod hub_position;
pub(crate) mod layout;
pub(crate) mod moves;
mod setup;
pub(crate) mod squares;
mod svg;
pub(crate) mod text;

#[cfg(test)]
mod tests;

pub(crate) use layout::SquareForm;
pub use squares::{Notation, Numbering};
