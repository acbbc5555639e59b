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

/// The protocol takes for granted that the sides move in turn.
pub(crate) fn check_variant(variant: crate::Variant) -> crate::error::Result<()> {
    if variant.house.hill.any() {
        crate::error::refuse!(
            "DamExchange cannot carry the hill rule, under which a side moves twice"
        );
    }
    Ok(())
}

/// What we call ourselves, as a player and as a referee.
pub(crate) const NAME: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));
