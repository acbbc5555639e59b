//! Portable Draughts Notation: read as people really write it, and written as PDN 3.0.
//!
//! A [`Reader`] streams [`Record`]s from a file of any size. A record is a tree of [`Node`]s that can be
//! edited, and that keeps comments and variations in the order written. A [`ParallelReader`] uses every core,
//! and a [`Finder`] picks games by their tags and positions.
//!
//! ```
//! use damengine::pdn::Reader;
//!
//! let text = r#"[White "Ann"] [GameType "20"] {Calm} 1. 32-28 19-23 {Bold} (18-23) 2. 28x19 2-0"#;
//! for record in Reader::new(text.as_bytes(), None, None) {
//!     let record = record?;
//!     assert_eq!((record.tag("White"), record.tags().len()), (Some("Ann"), 2));
//!     assert_eq!((record.result(), record.terminator()), (Some("2-0"), Some("2-0")));
//!     assert_eq!((record.line(), record.offset(), record.error()), (1, 0, None));
//!     assert!(record.is_readable() && record.warnings().next().is_none());
//!     assert!(!record.is_guess() && record.guessed_encoding().is_none());
//!
//!     let (game, plies) = (record.game().unwrap(), record.plies());
//!     assert_eq!((Some(game.variant()), game.history().len()), (record.variant(), record.ply_count()));
//!     assert_eq!(record.start().unwrap().fen(), plies[0].before.fen());
//!     assert_eq!([&record.first_comment(), &plies[1].number, &plies[1].comment], ["Calm", "1...", "Bold"]);
//!     let other = record.variations(1)[0].plies()[0].played;
//!     assert_eq!(record.notation().unwrap().write_move(other), "18-23");
//! }
//! # Ok::<(), std::io::Error>(())
//! ```

// Reading goes in steps. `lexer` cuts the text into tokens, `split` groups them into games, `infer` and
// `guess` tell the variant, `boards` its layout, `replay` finds out what the moves mean, and `build` makes the tree.
mod annotate;
mod boards;
mod build;
mod chars;
mod command;
mod edit;
mod facts;
mod find;
mod game_text;
mod guess;
mod header;
mod infer;
mod lazy;
mod lexer;
mod node;
mod page;
mod parallel;
mod pasted;
mod pieces;
mod plain;
mod printed;
mod program;
mod prose;
mod reader;
mod record;
mod replay;
mod result;
mod split;
mod tag_pair;
mod tags;
mod token;
mod tree;
mod write;
mod written;

#[cfg(test)]
mod collection_tests;
#[cfg(test)]
mod printed_tests;
#[cfg(test)]
mod program_tests;
#[cfg(test)]
mod slip_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod tree_tests;

pub use crate::notation::layout::SquareForm;
pub use crate::notation::text::{Encoding, decoded};
pub use annotate::Note;
pub(crate) use command::without_spans;
pub use command::{Command, commands_in, without_commands};
pub(crate) use find::Words;
pub use find::{Conditions, Finder};
pub use game_text::Problem;
pub(crate) use game_text::{FORCED, MAX_NESTING};
pub use lazy::LazyRecord;
pub use node::{Annotation, Node, NodeKind};
pub(crate) use page::GLYPH_MARKS;
pub use parallel::ParallelReader;
#[doc(hidden)]
pub use pasted::{after_pasted_moves, typed_moves};
pub use program::Program;
pub use reader::Reader;
pub use record::{Ply, Record};
pub use result::{Winner, read_result, result_text};
pub(crate) use split::MAX_GAME_LEN;
pub use tree::NodeId;
