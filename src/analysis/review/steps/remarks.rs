//! The marks and comments after a move, in the form in which they are shown.

use serde::Serialize;

use super::Variation;
use crate::pdn::{Command, FORCED, GLYPH_MARKS, Node, commands_in};

/// The glyphs that judge a position or a move, with their usual signs.
const GLYPHS: [(&str, &str, &str); 12] = [
    ("$8", "□", "The only move"),
    ("$9", "??", "The worst move"),
    ("$10", "=", "The position is level"),
    ("$11", "=", "The position is level and quiet"),
    ("$12", "=", "The position is level and sharp"),
    ("$13", "∞", "The position is unclear"),
    ("$14", "+=", "White is slightly better"),
    ("$15", "=+", "Black is slightly better"),
    ("$16", "±", "White is better"),
    ("$17", "∓", "Black is better"),
    ("$18", "+−", "White is winning"),
    ("$19", "−+", "Black is winning"),
];

/// A mark that judges a move, such as `!?`, or else a glyph with its meaning in `title`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) struct Mark {
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<&'static str>,
}

/// One of the things that are written after a move.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub(super) enum Remark {
    Comment { text: String },
    Clock { text: String, title: &'static str },
    // The value of `[%eval]`.
    Score { text: String },
    // A move that is not legal, or that follows such a move.
    Unplayed { text: String },
    Error { text: String },
    Variation(Variation),
}

/// The mark that a text such as `!?` or `$5` stands for, if it is one of the six that judge a move.
pub fn move_mark(text: &str) -> Option<&'static str> {
    let number = text.strip_prefix('$').and_then(|number| number.parse::<usize>().ok());
    let by_number = number.and_then(|number| GLYPH_MARKS.get(number.checked_sub(1)?).copied());
    by_number.or_else(|| GLYPH_MARKS.into_iter().find(|&mark| mark == text))
}

pub(super) fn marks(node: Node) -> Vec<Mark> {
    let shown = |written: &str| match GLYPHS.iter().find(|(glyph, ..)| *glyph == written) {
        Some(&(_, text, title)) => Mark { text: text.into(), title: Some(title) },
        None => Mark {
            text: move_mark(written).unwrap_or(written).into(),
            title: (written.starts_with('$') && move_mark(written).is_none()).then_some("A glyph"),
        },
    };
    node.marks().split_whitespace().filter(|&mark| mark != FORCED).map(shown).collect()
}

/// A move that could not be played, with its number and marks.
pub(super) fn unplayed(node: Node) -> Remark {
    let marks = Vec::from_iter(marks(node).into_iter().map(|mark| mark.text)).join(" ");
    Remark::Unplayed { text: format!("{} {}{marks}", node.number(), node.text()) }
}

/// A comment's clock times and score, and then its words. Commands that we do not know stay among
/// the words.
pub(super) fn of_comment(comment: &str) -> Vec<Remark> {
    let (mut remarks, mut words, mut copied) = (Vec::new(), String::new(), 0);
    for Command { name, value, span } in commands_in(comment) {
        words += &comment[copied..span.start];
        copied = span.end;
        let clock = |title| Remark::Clock { text: clock_text(value), title };
        match name {
            "clk" | "clock" => remarks.push(clock("On the clock")),
            "emt" | "egt" | "mct" => remarks.push(clock("Time used")),
            "eval" => {
                let sign = if value.starts_with(|c: char| c.is_ascii_digit()) { "+" } else { "" };
                remarks.push(Remark::Score { text: format!("{sign}{value}") });
            }
            // This only marks a note as ours.
            "damengine" => {}
            _ => words += &comment[span],
        }
    }
    words += &comment[copied..];
    let text = words.trim();
    remarks.extend((!text.is_empty()).then(|| Remark::Comment { text: text.into() }));
    remarks
}

/// Shortens times such as `w0:09:58 B1:02:03` to `09:58 1:02:03`.
fn clock_text(value: &str) -> String {
    let times = value.split_whitespace().map(|time| {
        let time = time.trim_start_matches(['w', 'W', 'b', 'B']);
        let without_hours = time.trim_start_matches('0').strip_prefix(':');
        without_hours.filter(|rest| rest.contains(':')).unwrap_or(time)
    });
    Vec::from_iter(times).join(" ")
}
