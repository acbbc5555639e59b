//! Portable Draughts Notation: read as people really write it, and written as PDN 3.0.
//!
//! Text becomes [`token`]s, the [`reader`] groups those into [`Record`]s, and [`replay`] finds out
//! what their moves mean. Everything streams, so a file may be of any size.

mod annotate;
mod file;
mod guess;
mod header;
mod infer;
mod lexer;
mod reader;
mod replay;
mod tag;
mod token;
mod write;

#[cfg(test)]
mod slip_tests;
#[cfg(test)]
mod tests;

use std::fmt;

use super::{SquareForm, house};
use crate::board::Color;
use crate::rules::Variant;
pub(crate) use annotate::Note;
pub(crate) use file::Appender;
pub(crate) use infer::{Checked, Games};
pub(crate) use replay::Replay;

/// The tag of each house rule.
const HOUSE_TAGS: [(&str, &str); 2] =
    [("Hill", house::HILL), ("PromotionRows", house::PROMOTION_ROWS)];

/// The glyph for a forced move, which print marks with `*`.
const FORCED: &str = "$7";

/// Whether PDN itself has a `GameType` for the game. The numbers from 90 on are lidraughts's own.
fn has_standard_type(variant: Variant) -> bool {
    variant.rules().game_type.is_some_and(|number| number < 90)
}

/// Something wrong with a game, and the line of the file on which it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub(crate) line: u64,
    pub(crate) message: String,
}

impl Problem {
    fn new(line: u64, message: impl fmt::Display) -> Self {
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
pub(crate) enum Item {
    Move {
        text: String,
        line: u64,
        /// The turns before it, going by its number if it has one.
        turns: Option<u32>,
    },
    /// `/FEN "..."/`, which puts another position on the board.
    Setup {
        fen: String,
        line: u64,
    },
    /// `!?`, `(?)` or `$2`.
    Mark(String),
    Comment(String),
    Open,
    Close,
}

/// A game as it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Record {
    /// Where it starts: the line, and the bytes before it.
    pub(crate) line: u64,
    pub(crate) offset: u64,
    pub(crate) tags: Vec<(String, String)>,
    pub(crate) items: Vec<Item>,
    /// The result that ends the moves, such as `2-0` or `*`.
    pub(crate) terminator: Option<String>,
    /// The first thing that spoils the game.
    pub(crate) error: Option<Problem>,
    pub(crate) warnings: Vec<Problem>,
}

impl Record {
    pub(crate) fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }

    /// The result that ends the moves, or else the tag's.
    pub(crate) fn result(&self) -> Option<&str> {
        let terminator = self.terminator.as_deref();
        let tagged = self.tag("Result").filter(|tag| !tag.is_empty());
        terminator.filter(|&result| result != "*").or(tagged).or(terminator)
    }

    fn fen(&self) -> Option<&str> {
        self.tag("FEN").filter(|fen| !fen.is_empty())
    }

    /// The form of the squares in the first move.
    fn square_form(&self) -> Option<SquareForm> {
        self.items.iter().find_map(|item| match item {
            Item::Move { text, .. } if text.starts_with(char::is_alphabetic) => {
                Some(SquareForm::Algebraic)
            }
            Item::Move { .. } => Some(SquareForm::Numeric),
            _ => None,
        })
    }

    pub(crate) fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(old) => *old = (name.into(), value.to_string()),
            None => self.tags.push((name.into(), value.to_string())),
        }
    }
}

/// A result as PDN has it for `variant`. The first number is that of the side that opens.
pub(crate) fn result_text(variant: Variant, winner: Option<Color>) -> &'static str {
    results(variant)[winner.map_or(1, |side| 2 * usize::from(side == variant.rules().opener))]
}

/// The inverse of [`result_text`], for either way of scoring.
pub(crate) fn read_result(variant: Variant, text: &str) -> Option<Option<Color>> {
    let opener = variant.rules().opener;
    Some([Some(!opener), None, Some(opener)][points(text)?])
}

/// The results in which the opener has 0, 1 and 2 points out of two.
fn results(variant: Variant) -> [&'static str; 3] {
    let is_frisian = [Variant::FRISIAN, Variant::FRYSK].contains(&variant);
    if variant.board().size == 10 && !is_frisian {
        ["0-2", "1-1", "2-0"]
    } else {
        ["0-1", "1/2-1/2", "1-0"]
    }
}

/// The opener's points out of two.
fn points(result: &str) -> Option<usize> {
    match token::result(result)? {
        ("0-2" | "0-1", "") => Some(0),
        ("1-1" | "1/2-1/2", "") => Some(1),
        ("2-0" | "1-0", "") => Some(2),
        _ => None,
    }
}
