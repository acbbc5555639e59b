//! Telling the variant of a game from its tags.

use super::game_text::Problem;
use super::tags::{HOUSE_TAGS, RULES_TAG, Tags};
use crate::error::{Result, quote, refuse};
use crate::notation::layout::Layout;
use crate::rules::Variant;

/// The `GameType` that lidraughts gives to `normal` from a set-up position.
const FROM_POSITION: u32 = 99;

/// The `GameType` of Portuguese draughts, which has the rules and the board of `spanish`.
const PORTUGUESE: u32 = 28;

fn has_type(variant: Variant, number: u32) -> bool {
    variant.rules().game_type == Some(number)
        || (variant.base(), number) == (Variant::SPANISH, PORTUGUESE)
}

/// Whether PDN itself has a `GameType` for the game. The numbers from 90 on are lidraughts's own.
pub(super) fn has_standard_type(variant: Variant) -> bool {
    variant.rules().game_type.is_some_and(|number| number < 90)
}

/// The variant with its house rules, or `None` if the tags name none. `chosen` overrides the tags. If
/// it is `continental`, or is the very variant that they name, their house rules still apply.
pub(super) fn variant_of(tags: &Tags, chosen: Option<Variant>) -> Result<Option<Variant>> {
    let is_tagged =
        |chosen| chosen == Variant::CONTINENTAL || named_variant(tags) == Ok(Some(chosen));
    if chosen.is_some_and(|chosen| !is_tagged(chosen)) {
        return Ok(chosen);
    }
    let mut named = if chosen.is_some() { chosen } else { named_variant(tags)? };
    if let Some(rules) = tags.get(RULES_TAG).filter(|rules| rules.contains('=')) {
        named = Some(named.unwrap_or(Variant::NORMAL).with_house_rules(rules.split_whitespace())?);
    }
    let mut given = HOUSE_TAGS.iter().filter_map(|&(tag, rule)| Some((rule, tags.get(tag)?)));
    given.try_fold(named, |variant, (rule, value)| {
        variant.unwrap_or(Variant::CONTINENTAL).with_house_rule(rule, value).map(Some)
    })
}

fn given<'a>(tags: &'a Tags, tag: &str) -> Option<&'a str> {
    tags.get(tag).filter(|value| !matches!(*value, "" | "?" | "-"))
}

/// The `Variant` tag, if it is meant to name a game.
pub(super) fn variant_name(tags: &Tags) -> Option<&str> {
    given(tags, "Variant").filter(|name| !name.eq_ignore_ascii_case("From Position"))
}

fn named_variant(tags: &Tags) -> Result<Option<Variant>> {
    let name = variant_name(tags);
    let unknown = |tag, value| {
        let (value, names) = (quote(value), Variant::names());
        refuse!(
            Value,
            "{tag} {value} is not one of our games; --variant reads it as one of: {names}"
        )
    };
    match (given(tags, "GameType"), name.and_then(by_name)) {
        (_, Some(variant)) if !has_standard_type(variant) => Ok(Some(variant)),
        (_, None) if name.is_some() => unknown("Variant", name.unwrap_or_default()),
        (None, named) => Ok(named),
        (Some(text), named) => match game_type(tags) {
            Some((FROM_POSITION, _)) => Ok(named.or(Some(Variant::NORMAL))),
            found => {
                let by_number =
                    |(number, _)| Variant::ALL.iter().find(|&&variant| has_type(variant, number));
                let variant = found.and_then(by_number).copied().or_else(|| by_name(text));
                variant.map_or_else(|| unknown("GameType", text), |variant| Ok(Some(variant)))
            }
        },
    }
}

/// Takes names such as `Russian draughts` and `American/English` too.
pub(super) fn by_name(name: &str) -> Option<Variant> {
    const FILLERS: [&str; 7] = ["draughts", "checkers", "dammen", "8x8", "10x8", "10x10", "12x12"];
    let parse = |part: &str| {
        let is_telling =
            |word: &&str| !FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word));
        let words: Vec<_> = part.split([' ', '(', ')']).filter(is_telling).collect();
        Variant::from_name(part.trim()).or_else(|_| Variant::from_name(words.join(" ").trim())).ok()
    };
    name.split('/').map(parse).reduce(|first, other| first.filter(|_| first == other))?
}

/// The number in the `GameType` tag, and the attributes after it.
pub(super) fn game_type(tags: &Tags) -> Option<(u32, &str)> {
    let tag = tags.get("GameType")?;
    let (number, attributes) = tag.split_once(',').unwrap_or((tag, ""));
    Some((number.trim().parse().ok()?, attributes))
}

pub(super) fn disagreement(tags: &Tags, line: u64, variant: Variant) -> Option<Problem> {
    let named = by_name(tags.get("Variant")?).filter(|named| named.kind != variant.kind)?;
    let message = format!(
        "GameType says {variant} and Variant says {named}; the first counts, unless --variant is given"
    );
    Some(Problem::new(line, message))
}

/// The layout that the `GameType` tag declares, unless that is the usual one.
pub(super) fn declared_layout(tags: &Tags, variant: Variant) -> Option<Layout> {
    game_type(tags)
        .filter(|&(number, _)| has_type(variant, number))
        .and_then(|(_, attributes)| Layout::read(variant, attributes))
        .filter(|&layout| layout != Layout::usual(variant))
}
