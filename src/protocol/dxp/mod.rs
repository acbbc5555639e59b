//! DamExchange: games between two programs over TCP. `docs/dxp.md` is the manual.

mod address;
mod claim;
mod game;
mod link;
pub(crate) mod message;
pub(crate) mod remote;
mod session;

#[cfg(test)]
mod tests;

pub use address::{connect, listen};
pub use game::{GameResult, PlayedGame};
pub use link::Link;
pub use message::Message;
pub use session::{Challenge, SessionEvent, SessionSettings, serve};

/// Fails for rules under which a side moves twice, since the protocol assumes that the sides
/// alternate.
pub fn check_variant(variant: crate::rules::Variant) -> anyhow::Result<()> {
    anyhow::ensure!(
        variant.hill().next().is_none(),
        "DamExchange cannot carry the hill rule, under which a side moves twice"
    );
    Ok(())
}

/// The name that we send in requests and answers.
const NAME: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));
