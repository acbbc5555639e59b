//! The conditions that need no move of a game.

use std::ops::RangeInclusive;

use super::Conditions;
use super::words::Words;
use crate::board::Color;
use crate::error::{Result, quote, refuse};
use crate::pdn::facts::{player_in, result_in, year_in};
use crate::pdn::result::{Winner, winner_by};
use crate::pdn::tags::Tags;

const BOTH_SIDES: &[Color] = &[Color::White, Color::Black];

pub(super) struct HeaderTests {
    /// Each name, with the sides that may have it.
    names: Vec<(Words, &'static [Color])>,
    winner: Option<Winner>,
    years: Option<RangeInclusive<u16>>,
    tags: Vec<(String, Words)>,
}

impl HeaderTests {
    pub(super) fn read(conditions: &Conditions) -> Result<Self> {
        let Conditions { players, white, black, winner, year, tags, .. } = conditions;
        let names = (players.iter().map(|name| (name, BOTH_SIDES)))
            .chain(white.iter().map(|name| (name, &BOTH_SIDES[..1])))
            .chain(black.iter().map(|name| (name, &BOTH_SIDES[1..])));
        if names.clone().any(|(name, _)| name.trim().is_empty()) {
            refuse!(Value, "the name of a player cannot be empty");
        }
        Ok(Self {
            names: names.map(|(name, sides)| (Words::new(name), sides)).collect(),
            winner: *winner,
            years: year.as_deref().map(read_years).transpose()?,
            tags: tags.iter().map(|(name, text)| (name.trim().into(), Words::new(text))).collect(),
        })
    }

    pub(super) fn accept(&self, tags: &Tags, terminator: Option<&str>, opener: Color) -> bool {
        let has_name = |(words, sides): &(Words, &[Color])| {
            sides
                .iter()
                .any(|&side| player_in(tags, side, opener).is_some_and(|it| words.are_in(it)))
        };
        let has_tag = |(name, words): &(String, Words)| {
            words.are_a_phrase_in(tags.get(name).unwrap_or_default())
        };
        let winner = || winner_by(opener, result_in(tags, terminator)?);
        self.names.iter().all(has_name)
            && self.tags.iter().all(has_tag)
            && self.winner.is_none_or(|wanted| winner() == Some(wanted))
            && self
                .years
                .as_ref()
                .is_none_or(|years| year_in(tags).is_some_and(|it| years.contains(&it)))
    }
}

fn read_years(text: &str) -> Result<RangeInclusive<u16>> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let year = |part: &str, open_end| match part.trim() {
        "" => Some(open_end),
        digits => digits.parse().ok().filter(|_| digits.len() == 4),
    };
    match (year(first, 0), year(last, u16::MAX)) {
        (Some(first), Some(last)) if first <= last && (first, last) != (0, u16::MAX) => {
            Ok(first..=last)
        }
        _ => refuse!(Value, "bad years {}; they look like 1990, 1990-2005 or 1990-", quote(text)),
    }
}
