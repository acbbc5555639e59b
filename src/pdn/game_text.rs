//! A game as it is written, before its moves mean anything.

use std::fmt;

use compact_str::CompactString;

use super::tags::Tags;
use crate::notation::SquareForm;

/// How deep variations may be nested.
pub(crate) const MAX_NESTING: usize = 100;

/// The glyph for a forced move. Books mark such a move with `*`.
pub(crate) const FORCED: &str = "$7";

/// The text of a move that is written as a cross, because it is the only capture.
pub(super) const ONLY_CAPTURE: &str = "x";

/// How a pass is written.
pub(super) const PASS: &str = "--";

/// Something wrong with a game, and the line of the file on which it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Counted from 1.
    pub line: u64,
    /// The cause.
    pub message: String,
}

impl Problem {
    pub(super) fn new(line: u64, message: impl fmt::Display) -> Self {
        Self { line, message: message.to_string() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

/// A piece of a game's text. Variations are brackets in a flat list, so nothing recurses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Item {
    Move {
        text: CompactString,
        line: u64,
        /// The turns before it, going by its number if it has one.
        turns: Option<u32>,
    },
    /// `/FEN "..."/`, which puts another position on the board.
    Setup {
        fen: String,
        line: u64,
    },
    /// A dash that passes the turn, unless the next move is legal without that.
    Pass {
        line: u64,
    },
    /// `!?`, `(?)` or `$2`.
    Mark(String),
    Comment(String),
    Open,
    Close,
}

impl Item {
    /// The turns before a move, if it has a number.
    pub(super) fn turns(&self) -> Option<u32> {
        match self {
            Self::Move { turns, .. } => *turns,
            _ => None,
        }
    }
}

/// A game as it is written. It lives only until its variant is known and its tree is built.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct GameText {
    /// Where it starts: the line, and the bytes before it.
    pub(super) line: u64,
    pub(super) offset: u64,
    pub(super) tags: Tags,
    pub(super) items: Vec<Item>,
    /// The result that ends the moves, such as `2-0` or `*`.
    pub(super) terminator: Option<String>,
    /// The first thing that spoils the game.
    pub(super) error: Option<Problem>,
    pub(super) warnings: Vec<Problem>,
}

impl GameText {
    /// The form of the squares in the first move.
    pub(super) fn square_form(&self) -> Option<SquareForm> {
        self.items.iter().find_map(|item| match item {
            Item::Move { text, .. } if text == ONLY_CAPTURE => None,
            Item::Move { text, .. } if text.starts_with(char::is_alphabetic) => {
                Some(SquareForm::Algebraic)
            }
            Item::Move { .. } => Some(SquareForm::Numeric),
            _ => None,
        })
    }
}
