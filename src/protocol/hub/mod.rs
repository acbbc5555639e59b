//! Hub version 2, with our extensions. `protocol.md` is the reference.
//!
//! A [`Session`] reads and writes lines through a [`Client`]. It opens no stream itself, so it also
//! runs in a browser.
//!
//! ```
//! use damengine::hub::{self, Session};
//!
//! let mut session = Session::new(Default::default())?;
//! assert_eq!(session.answer("ping"), ["pong"]);
//! let lines = session.answer("pos fen=W:W28:B23\nlevel depth=2\ngo think");
//! assert_eq!(hub::value(lines.last().unwrap(), "move"), Some("28x19x23"));
//! assert!(session.answer(&"x".repeat(hub::LONGEST_LINE + 1))[0].contains("too long"));
//! # Ok::<(), damengine::Error>(())
//! ```

mod arguments;
mod client;
mod command;
mod help;
mod inbox;
mod level;
#[cfg(feature = "arena")]
pub(crate) mod remote;
mod reply;
mod session;
mod syntax;

#[cfg(test)]
mod tests;

pub use client::Client;
pub use command::LONGEST_LINE;
pub use session::Session;
pub use syntax::value;
