//! A draughts engine: international draughts, English checkers and seventeen more games.
//!
//! ```
//! use damengine::{Game, Limits, Options, Searcher, Variant};
//!
//! let mut game = Game::new(Variant::NORMAL);
//! game.play(game.parse_move("32-28")?)?;
//!
//! let mut searcher = Searcher::new(Options::default())?;
//! let answer = searcher.search(&game, Limits::new().depth(8))?;
//! let reply = answer.best.expect("the game is not over");
//! println!("{} scores {}", game.move_text(reply), answer.info.score);
//! # Ok::<(), damengine::Error>(())
//! ```
//!
//! # Rules and notation
//!
//! | To | Use |
//! |---|---|
//! | choose a game, with any house rules | [`Variant`], which prints as text and parses back |
//! | play and undo moves, and find out who has won | [`Game`] |
//! | write a search of your own | [`Position::legal_moves`] and [`Position::play_unchecked`] |
//! | look at the board | [`Position`], [`Piece`], [`Square`], [`SquareSet`], [`Move`] |
//! | read and write FEN and moves | [`Game::from_fen`], [`Game::parse_move`], or [`Notation`] for other square names |
//! | draw a board | [`Notation::diagram`] as text, [`Notation::svg`] as an image |
//! | read, edit, write and search recorded games | [`pdn`] |
//!
//! # The engine
//!
//! | To | Use |
//! |---|---|
//! | set it up | [`Options`], or [`Parameter`] to list them |
//! | evaluate a position without a search | [`Options::evaluate`] |
//! | search on your own thread | [`Searcher`] with [`Limits`], and a [`Monitor`] to follow or stop it |
//! | search on another thread | [`Engine`], which returns a [`Search`] |
//! | read the result | [`Answer`], [`Info`], [`Score`], [`Chances`] |
//! | review a game, solve a position, find puzzles | [`analysis`] |
//! | play a game out between two players | [`Adjudicator`] |
//! | speak the Hub protocol | [`hub`] |
//! | load a net, a book or endgame tables | [`Net`], [`book`], [`tablebase`] |
//! | make them, with the feature `build` | `train`, `book::Grower`, `tablebase::Builder` |
//!
//! Bad input gives an [`Error`] whose message names the cause. The default feature `cli` builds the
//! `damengine` program, so a library can do with `default-features = false`.

// The code that writes nets and tables shares its formats with the code that reads them.
#![cfg_attr(not(feature = "build"), allow(dead_code, unused_imports))]

pub mod analysis;
#[cfg(feature = "arena")]
#[doc(hidden)]
pub mod arena;
mod board;
pub mod book;
mod cpu;
mod engine;
mod error;
mod eval;
#[cfg(feature = "arena")]
#[doc(hidden)]
pub mod files;
mod memory;
mod notation;
pub mod pdn;
#[doc(hidden)]
pub mod protocol;
mod rules;
mod search;
mod store;
#[cfg(feature = "study")]
#[doc(hidden)]
pub mod study;
pub mod tablebase;
#[cfg(test)]
mod testing;
#[cfg(feature = "build")]
pub mod train;
#[doc(hidden)]
pub mod values;
mod work;

pub use board::{Color, Piece, Square, SquareIter, SquareSet};
pub use engine::{Adjudicator, Domain, Engine, Event, Options, Parameter, Search, Searcher};
pub use error::{Error, ErrorKind};
pub use eval::{Chances, Net, Rating, Score, Terms};
pub use notation::{Notation, Numbering};
#[doc(inline)]
pub use protocol::hub;
pub use rules::{Game, Move, Outcome, Position, Reason, Variant};
pub use search::{Algorithm, Answer, Info, Limits, Mode, Monitor, Statistics, Technique};
#[cfg(feature = "build")]
pub use store::save as save_file;
pub use work::Shard;
