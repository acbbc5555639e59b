//! DamExchange: games between two programs over TCP. `docs/dxp.md` is the manual.

mod claim;
mod game;
mod link;
pub(crate) mod message;
mod session;

#[cfg(test)]
mod tests;

pub(crate) use game::Finished;
pub(crate) use link::Link;
pub(crate) use session::{Agenda, Challenge, News, serve};

/// The protocol takes for granted that the sides move in turn.
pub(crate) fn check_variant(variant: damengine::Variant) -> anyhow::Result<()> {
    anyhow::ensure!(
        variant.hill().next().is_none(),
        "DamExchange cannot carry the hill rule, under which a side moves twice"
    );
    Ok(())
}

/// What we call ourselves, as a player and as a referee.
pub(crate) const NAME: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));
