//! The protocols that other programs speak to the engine.

pub(crate) mod hub;
