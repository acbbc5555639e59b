//! Results, such as `2-0` and `1/2-1/2`.

use super::token;
use crate::board::Color;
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
    if variant.board().size == 10 && !is_frisian {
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
    match token::result(result)? {
        ("0-2" | "0-1", "") => Some(0),
        ("1-1" | "1/2-1/2", "") => Some(1),
        ("2-0" | "1-0", "") => Some(2),
        _ => None,
    }
}
