//! Making a net: playing games against ourselves, and fitting weights to them.

mod checkpoint;
pub(crate) mod fit;
pub(crate) mod games;
mod gradient;
mod model;
mod opening;
mod optimiser;
pub(crate) mod samples;
pub(crate) mod selfplay;
