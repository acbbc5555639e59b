//! DamExchange: games between two programs over TCP. `docs/dxp.md` is the manual.

mod claim;
mod game;
mod link;
pub mod message;
mod session;

#[cfg(test)]
mod tests;

pub use game::Finished;
pub use link::Link;
pub use session::{Agenda, Challenge, News, serve};

/// The protocol takes for granted that the sides move in turn.
pub fn check_variant(variant: crate::Variant) -> anyhow::Result<()> {
    anyhow::ensure!(
        variant.hill().next().is_none(),
        "DamExchange cannot carry the hill rule, under which a side moves twice"
    );
    Ok(())
}

/// What we call ourselves, as a player and as a referee.
pub const NAME: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));
