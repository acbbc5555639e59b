//! The protocols that other programs speak to the engine.

pub(crate) mod dxp;
pub(crate) mod frames;
