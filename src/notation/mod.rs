//! Squares, positions, moves and games as text.

mod diagram;
mod explain;
mod fen;
pub(crate) mod house;
mod hub_position;
mod layout;
mod moves;
pub mod pdn;
mod setup;
mod squares;
mod text;

#[cfg(test)]
mod tests;

pub(crate) use layout::SquareForm;
pub use squares::{Notation, Numbering};
