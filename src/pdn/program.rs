//! The programs that cannot read all of PDN, and what each needs instead.

use std::borrow::Cow;

use super::result::result_at;
use crate::notation::layout::Layout;
use crate::rules::Variant;

/// A program to [write a game for](super::Record::to_pdn_for).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Program {
    /// The Python library pydraughts.
    Pydraughts,
    /// The Python library py-draughts.
    PyDraughts,
    /// The import of lidraughts.
    Lidraughts,
    /// The GUI CheckerBoard.
    CheckerBoard,
}

impl Program {
    /// Each program with its name on the command line.
    #[doc(hidden)]
    pub const NAMES: [(&str, Self); 4] = [
        ("pydraughts", Self::Pydraughts),
        ("py-draughts", Self::PyDraughts),
        ("lidraughts", Self::Lidraughts),
        ("checkerboard", Self::CheckerBoard),
    ];

    /// None of them looks at the attributes of `GameType`.
    pub(super) fn layout(self, variant: Variant) -> Layout {
        match self {
            Self::CheckerBoard => Layout::of_checkerboard(variant),
            _ => Layout::usual(variant),
        }
    }

    pub(super) fn tag_value(self, value: &str) -> Cow<'_, str> {
        match self {
            // These two know no escapes. To CheckerBoard, typographic quotes are quotes too.
            Self::CheckerBoard => value.replace(['"', '“', '”'], "'").into(),
            Self::Lidraughts => value.replace('[', "(").replace(']', ")").replace('"', "'").into(),
            Self::Pydraughts | Self::PyDraughts => value.into(),
        }
    }

    pub(super) fn comment(self, text: &str) -> Cow<'_, str> {
        match self {
            // It takes a bracket with two quotes after it for a tag, even among the moves.
            Self::CheckerBoard => text.replace('"', "'").into(),
            // It looks for results and for the ends of variations before it takes out the comments.
            Self::Pydraughts => with_paired_brackets(&with_quoted_results(text)).into(),
            Self::PyDraughts | Self::Lidraughts => text.into(),
        }
    }
}

fn with_quoted_results(text: &str) -> String {
    let is_border = |c: char| c.is_whitespace() || matches!(c, '|' | '[' | ']');
    let quoted = |part: &str| {
        let (word, border) = part.split_at(part.trim_end_matches(is_border).len());
        let is_result = word == "*" || result_at(word) == Some((word, ""));
        if is_result { format!("'{word}'{border}") } else { part.into() }
    };
    text.split_inclusive(is_border).map(quoted).collect()
}

/// Round brackets become square ones, unless each has its partner.
fn with_paired_brackets(text: &str) -> String {
    let depth = text.chars().try_fold(0_usize, |depth, c| match c {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    if depth == Some(0) { text.into() } else { text.replace('(', "[").replace(')', "]") }
}
