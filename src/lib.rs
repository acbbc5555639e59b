//! A draughts engine: international draughts, English checkers and twelve more games.
//!
//! A [`Game`] knows the rules and the notation. An [`Engine`] searches a game on its own thread,
//! within [`Limits`], and sends [`Event`]s back.
//!
//! ```
//! use damengine::{Engine, Game, Limits, Variant};
//!
//! let mut game = Game::new(Variant::NORMAL);
//! game.play(game.parse_move("32-28")?)?;
//!
//! let mut engine = Engine::new()?;
//! let answer = engine.start(&game, Limits::new().depth(8))?.wait();
//! let reply = answer.best.expect("the game is not over");
//! println!("{} scores {}", game.move_text(reply), answer.info.score);
//! # Ok::<(), damengine::Error>(())
//! ```

// The program's tools reach further into the crate than the library's API does.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod board;
mod cpu;
mod engine;
mod error;
mod eval;
mod notation;
mod rules;
mod search;
mod store;
mod tablebase;
#[cfg(test)]
mod testing;

#[cfg(feature = "cli")]
#[path = "bin/damengine/commands/mod.rs"]
mod cli;
#[cfg(feature = "cli")]
mod hub;
#[cfg(feature = "cli")]
#[path = "bin/damengine/protocol/mod.rs"]
mod protocol;
#[cfg(feature = "cli")]
#[path = "bin/damengine/referee/mod.rs"]
mod referee;
#[cfg(feature = "cli")]
#[path = "bin/damengine/review/mod.rs"]
mod review;
#[cfg(feature = "cli")]
#[path = "bin/damengine/study/mod.rs"]
mod study;
#[cfg(feature = "cli")]
mod train;
#[cfg(feature = "cli")]
mod work;

pub use board::Color;
pub use engine::{Engine, Event, Search};
pub use error::Error;
pub use eval::Score;
pub use rules::{Game, Move, Outcome, Reason, Variant};
pub use search::{Answer, Info, Limits, Mode, Statistics};

/// The entry point of the `damengine` program. It is not part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_program;
