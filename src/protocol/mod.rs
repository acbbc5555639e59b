//! The protocols between draughts programs, with both ends of each: being an engine, and running
//! one.

#[cfg(feature = "arena")]
pub mod dxp;
pub mod hub;
#[cfg(feature = "arena")]
pub(crate) mod remote;
