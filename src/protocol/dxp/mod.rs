//! DamExchange: games between two programs over TCP. `docs/dxp.md` is the manual.

mod bout;
mod link;
pub(crate) mod message;
mod session;

#[cfg(test)]
mod tests;

pub(crate) use bout::Finished;
pub(crate) use link::Link;
pub(crate) use session::{Challenge, News, Plan, serve};

/// What we call ourselves, as a player and as a referee.
pub(crate) const NAME: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));
