//! What the tags say about a game, whether or not it has been replayed.

use super::tags::Tags;
use crate::board::Color;

pub(super) fn player_in(tags: &Tags, side: Color, opener: Color) -> Option<&str> {
    let by_color = if side == Color::White { "White" } else { "Black" };
    let by_order = if side == opener { "P1" } else { "P2" };
    let mut names = [by_color, by_order].into_iter().filter_map(|tag| tags.get(tag));
    names.find(|name| !matches!(*name, "" | "?"))
}

pub(super) fn result_in<'a>(tags: &'a Tags, terminator: Option<&'a str>) -> Option<&'a str> {
    let tagged = tags.get("Result").filter(|tag| !tag.is_empty());
    terminator.filter(|&result| result != "*").or(tagged).or(terminator)
}

/// Dates are written in every order, so the year is the first number of four digits, or the start of
/// one such as `19961231`.
pub(super) fn year_in(tags: &Tags) -> Option<u16> {
    ["Date", "UTCDate", "EventDate", "Year"].into_iter().find_map(|name| {
        let mut numbers = tags.get(name)?.split(|c: char| !c.is_ascii_digit());
        let year = numbers.find(|digits| matches!(digits.len(), 4 | 8))?[..4].parse().ok();
        year.filter(|&year| year > 0)
    })
}
