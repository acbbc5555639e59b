//! Portable Draughts Notation: read as people really write it, and written as PDN 3.0.
//!
//! Bytes become [`token`]s, the [`reader`] groups those into [`Record`]s, and [`replay`] finds out
//! what their moves mean. Everything streams, so a file may be of any size.

mod annotate;
mod file;
mod guess;
mod infer;
mod reader;
mod replay;
mod token;
mod write;

#[cfg(test)]
mod tests;

use std::fmt;
use std::path::Path;

use super::house;
use crate::board::Color;
use crate::error::Result;
use crate::rules::Variant;
pub(crate) use annotate::Note;
pub(crate) use file::Appender;
pub(crate) use infer::{Checked, Games};
pub(crate) use replay::Replay;

/// The tag of each house rule.
const HOUSE_TAGS: [(&str, &str); 2] =
    [("Hill", house::HILL), ("PromotionRows", house::PROMOTION_ROWS)];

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

    pub(crate) fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.tags.push((name.into(), value.to_string())),
        }
    }
}

/// A result as the players of `variant` write it. The first number is that of the side that opens.
pub(crate) fn result_text(variant: Variant, winner: Option<Color>) -> &'static str {
    let [win, draw, loss] =
        if variant.board().size == 10 { ["2-0", "1-1", "0-2"] } else { ["1-0", "1/2-1/2", "0-1"] };
    winner.map_or(draw, |side| if side == variant.rules().opener { win } else { loss })
}

/// The inverse of [`result_text`], for either way of scoring.
pub(crate) fn read_result(variant: Variant, text: &str) -> Option<Option<Color>> {
    let opener = variant.rules().opener;
    match text {
        "2-0" | "1-0" => Some(Some(opener)),
        "0-2" | "0-1" => Some(Some(!opener)),
        "1-1" | "1/2-1/2" => Some(None),
        _ => None,
    }
}

/// The games of a file, replayed as `variant` if that is given.
pub(crate) fn open(path: &Path, variant: Option<Variant>) -> Result<Games<Box<dyn std::io::Read>>> {
    Ok(Games::new(super::text::open(path)?, variant))
}
