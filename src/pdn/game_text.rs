//! A game as it is written, before its moves mean anything.

use std::fmt;

use compact_str::CompactString;

use super::token;
use crate::board::Color;
use crate::notation::{SquareForm, house};
use crate::rules::Variant;

/// The house rules that have a tag of their own.
pub(super) const HOUSE_TAGS: [(&str, &str); 2] =
    [("Hill", house::HILL), ("PromotionRows", house::PROMOTION_ROWS)];

/// The tag of all the others. Other programs have it for words such as `FMJD`, which say nothing to us.
pub(super) const RULES_TAG: &str = "Rules";

/// The glyph for a forced move, which print marks with `*`.
pub(super) const FORCED: &str = "$7";

/// Whether PDN itself has a `GameType` for the game. The numbers from 90 on are lidraughts's own.
pub(super) fn has_standard_type(variant: Variant) -> bool {
    variant.rules().game_type.is_some_and(|number| number < 90)
}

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
    /// `!?`, `(?)` or `$2`.
    Mark(String),
    Comment(String),
    Open,
    Close,
}

/// A game as it is written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct GameText {
    /// Where it starts: the line, and the bytes before it.
    pub(super) line: u64,
    pub(super) offset: u64,
    pub(super) tags: Vec<(String, String)>,
    pub(super) items: Vec<Item>,
    /// The result that ends the moves, such as `2-0` or `*`.
    pub(super) terminator: Option<String>,
    /// The first thing that spoils the game.
    pub(super) error: Option<Problem>,
    pub(super) warnings: Vec<Problem>,
}

impl GameText {
    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        let (_, value) = self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }

    /// The result that ends the moves, or else the tag's.
    pub(super) fn result(&self) -> Option<&str> {
        let terminator = self.terminator.as_deref();
        let tagged = self.tag("Result").filter(|tag| !tag.is_empty());
        terminator.filter(|&result| result != "*").or(tagged).or(terminator)
    }

    pub(super) fn fen(&self) -> Option<&str> {
        self.tag("FEN").filter(|fen| !fen.is_empty())
    }

    /// The form of the squares in the first move.
    pub(super) fn square_form(&self) -> Option<SquareForm> {
        self.items.iter().find_map(|item| match item {
            Item::Move { text, .. } if text.starts_with(char::is_alphabetic) => {
                Some(SquareForm::Algebraic)
            }
            Item::Move { .. } => Some(SquareForm::Numeric),
            _ => None,
        })
    }

    pub(super) fn set_tag(&mut self, name: &str, value: impl fmt::Display) {
        match self.tags.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(old) => *old = (name.into(), value.to_string()),
            None => self.tags.push((name.into(), value.to_string())),
        }
    }
}

/// A result as PDN has it for `variant`. The first number is that of the side that opens.
///
/// ```
/// use damengine::{Color, Variant, pdn};
/// assert_eq!(pdn::result_text(Variant::ENGLISH, Some(Color::Black)), "1-0");
/// assert_eq!(pdn::read_result(Variant::NORMAL, "1-1"), Some(None));
/// ```
pub fn result_text(variant: Variant, winner: Option<Color>) -> &'static str {
    result_for(variant, variant.rules().opener, winner)
}

pub(super) fn result_for(variant: Variant, opener: Color, winner: Option<Color>) -> &'static str {
    results(variant)[winner.map_or(1, |side| 2 * usize::from(side == opener))]
}

/// The inverse of [`result_text`], for either way of scoring.
pub fn read_result(variant: Variant, text: &str) -> Option<Option<Color>> {
    winner_by(variant.rules().opener, text)
}

pub(super) fn winner_by(opener: Color, text: &str) -> Option<Option<Color>> {
    Some([Some(!opener), None, Some(opener)][points(text)?])
}

/// The results in which the opener has 0, 1 and 2 points out of two.
pub(super) fn results(variant: Variant) -> [&'static str; 3] {
    let is_frisian = [Variant::FRISIAN, Variant::FRYSK].contains(&variant);
    if variant.board().size == 10 && !is_frisian {
        ["0-2", "1-1", "2-0"]
    } else {
        ["0-1", "1/2-1/2", "1-0"]
    }
}

/// Whether it is more than a place holder.
pub(super) fn is_a_result(text: &str) -> bool {
    !matches!(text, "" | "*" | "?" | "-")
}

/// The opener's points out of two.
pub(super) fn points(result: &str) -> Option<usize> {
    match token::result(result)? {
        ("0-2" | "0-1", "") => Some(0),
        ("1-1" | "1/2-1/2", "") => Some(1),
        ("2-0" | "1-0", "") => Some(2),
        _ => None,
    }
}
