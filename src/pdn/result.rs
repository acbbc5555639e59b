//! Results, such as `2-0` and `1/2-1/2`.

use super::chars::{after_digits, is_space};
use crate::board::Color;
use crate::notation::squares::ascii_twin;
use crate::rules::Variant;

/// Who has won a game that is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    /// That side.
    Side(Color),
    /// Nobody: the game is a draw.
    Draw,
}

impl Winner {
    /// `None` for a draw.
    pub fn side(self) -> Option<Color> {
        match self {
            Self::Side(side) => Some(side),
            Self::Draw => None,
        }
    }
}

/// A result as PDN writes it for `variant`. The first number is that of the side that opens.
///
/// ```
/// use damengine::{Color, Variant, pdn};
/// assert_eq!(pdn::result_text(Variant::ENGLISH, Some(Color::Black)), "1-0");
/// assert_eq!(pdn::read_result(Variant::NORMAL, "1-1"), Some(None));
/// ```
pub fn result_text(variant: Variant, winner: Option<Color>) -> &'static str {
    result_for(variant, variant.rules().opener, winner)
}

/// The inverse of [`result_text`], for either way of scoring. `None` if the text is no result.
pub fn read_result(variant: Variant, text: &str) -> Option<Option<Color>> {
    winner_by(variant.rules().opener, text).map(Winner::side)
}

pub(super) fn result_for(variant: Variant, opener: Color, winner: Option<Color>) -> &'static str {
    results(variant)[winner.map_or(1, |side| 2 * usize::from(side == opener))]
}

pub(super) fn winner_by(opener: Color, text: &str) -> Option<Winner> {
    Some([Winner::Side(!opener), Winner::Draw, Winner::Side(opener)][points(text)?])
}

/// The results in which the opener has 0, 1 and 2 points out of two.
pub(super) fn results(variant: Variant) -> [&'static str; 3] {
    let is_frisian = [Variant::FRISIAN, Variant::FRYSK].contains(&variant);
    if variant.rows() >= 10 && !is_frisian {
        ["0-2", "1-1", "2-0"]
    } else {
        ["0-1", "1/2-1/2", "1-0"]
    }
}

/// Whether it is more than a placeholder for an unknown result.
pub(super) fn is_a_result(text: &str) -> bool {
    !matches!(text, "" | "*" | "?" | "-")
}

/// The opener's points out of two.
pub(super) fn points(result: &str) -> Option<usize> {
    match result_at(result)? {
        ("0-2" | "0-1", "") => Some(0),
        ("1-1" | "1/2-1/2", "") => Some(1),
        ("2-0" | "1-0", "") => Some(2),
        _ => None,
    }
}

/// The result that starts `input`, in its standard spelling, and the rest.
pub(super) fn result_at(input: &str) -> Option<(&'static str, &str)> {
    const RESULTS: [&str; 7] = ["2-0", "1-1", "0-2", "0-0", "1-0", "0-1", "1/2-1/2"];
    fn points(input: &str) -> Option<(&str, &str)> {
        let half = ["1/2", "½", "0.5", "0,5"].iter().find_map(|half| input.strip_prefix(half));
        let (points, rest) = half.map(|rest| ("1/2", rest)).or(input.split_at_checked(1))?;
        after_digits(rest).is_none().then_some((points, rest))
    }
    let (first, rest) = input.starts_with(['0', '1', '2', '½']).then(|| points(input))??;
    let second = (rest.trim_start_matches(is_space))
        .strip_prefix(|c| matches!(ascii_twin(c), '-' | ':'))
        .and_then(|rest| points(rest.trim_start_matches(is_space)));
    let (second, rest) = second.or((first == "1/2").then_some((first, rest)))?;
    let result = RESULTS.iter().find(|result| result.split_once('-') == Some((first, second)))?;
    // `1 - 1-5` is a number and a move.
    let goes_on = rest.strip_prefix(['-', 'x']).and_then(after_digits).is_some();
    (!goes_on).then_some((result, rest))
}
