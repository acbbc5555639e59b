//! The protocols in which programs talk to the engine.

#[cfg(feature = "arena")]
pub mod dxp;
pub mod hub;
