//! House rules as text.

use super::Notation;
use crate::board::{Bitboard, Square};
use crate::error::{Error, Result, choose, name_of, quote, refuse};
use crate::rules::ruleset::Priority;
use crate::rules::{Goal, Kings, Variant};
use crate::values::integer;

pub(crate) const HILL: &str = "hill";
pub(crate) const PROMOTION_ROWS: &str = "promotion-rows";

pub(crate) const GOALS: &[(&str, Goal)] =
    &[("last-move", Goal::LastMove), ("first-king", Goal::FirstKing), ("no-move", Goal::NoMove)];
pub(crate) const WAYS: &[(&str, bool)] = &[("forward", false), ("both", true)];
pub(crate) const KINGS: &[(&str, Kings)] = &[
    ("short", Kings::Short),
    ("flying", Kings::Flying),
    ("continental", Kings::Continental),
    ("thai", Kings::Thai),
];
pub(crate) const CHOICES: &[(&str, Priority)] = &[
    ("free", Priority::FreeChoice),
    ("most", Priority::MostPieces),
    ("czech", Priority::ByKing),
    ("spanish", Priority::MostKings),
    ("italian", Priority::EarliestKings),
    ("frisian", Priority::HighestValue),
];
pub(crate) const MAX_DRAW_MOVES: u64 = 1000;

impl Variant {
    /// The names of the house rules. Any valid combination can be set one by one in this order.
    pub const HOUSE_RULES: &[&str] = &[
        "goal",
        "men-rows",
        "men-move",
        "men-capture",
        "kings",
        "capture-choice",
        "draw-moves",
        HILL,
        PROMOTION_ROWS,
    ];

    /// The same game with one of the [`Self::HOUSE_RULES`] set, as `docs/rules.md` describes them. It
    /// fails if the rules would then make no sense.
    ///
    /// ```
    /// use damengine::Variant;
    /// let hills = Variant::CONTINENTAL.with_house_rule("hill", "23,28")?;
    /// assert_eq!(hills.house_rules(), [("hill", "23,28".to_owned())]);
    /// assert_eq!((Variant::from_label(&hills.label())?, hills.hill().count()), (hills, 2));
    /// assert_eq!(Variant::NORMAL.with_house_rule("kings", "short")?.base(), Variant::NORMAL);
    /// assert!(Variant::FRISIAN.with_house_rule(Variant::HOUSE_RULES[0], "no-move").is_err());
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn with_house_rule(self, name: &str, value: &str) -> std::result::Result<Self, Error> {
        let names = Vec::from_iter(Self::HOUSE_RULES.iter().map(|&name| (name, name)));
        let (name, value, mut new) =
            (choose("house rule", name, &names)?, value.trim(), self.rule_values());
        match name {
            "goal" => new.goal = choose(name, value, GOALS)?,
            "men-rows" => new.men_rows = integer(name, value, 0..=u32::MAX)?,
            "men-move" => new.men_move_backward = choose(name, value, WAYS)?,
            "men-capture" => new.men_capture_backward = choose(name, value, WAYS)?,
            "kings" => new.kings = choose(name, value, KINGS)?,
            "capture-choice" => new.priority = choose(name, value, CHOICES)?,
            "draw-moves" => {
                new.reversible_moves = Some(integer(name, value, 0..=MAX_DRAW_MOVES)? as u16)
                    .filter(|&moves| moves > 0);
            }
            HILL => new.zones.hill = self.read_hill(value).map_err(|error| error.within(HILL))?,
            _ => {
                new.zones.promotion_rows =
                    choose("number of promotion-rows", value, &[("1", 1), ("2", 2)])?
            }
        }
        self.with_rule_values(new)
    }

    /// The value of one of the [`Self::HOUSE_RULES`], whether or not it has been changed.
    pub(crate) fn house_rule(self, name: &str) -> String {
        let now = self.rule_values();
        match name {
            "goal" => name_of(now.goal, GOALS).into(),
            "men-rows" => now.men_rows.to_string(),
            "men-move" => name_of(now.men_move_backward, WAYS).into(),
            "men-capture" => name_of(now.men_capture_backward, WAYS).into(),
            "kings" => name_of(now.kings, KINGS).into(),
            "capture-choice" => name_of(now.priority, CHOICES).into(),
            "draw-moves" => now.reversible_moves.unwrap_or(0).to_string(),
            HILL => self.hill_text(),
            _ => now.zones.promotion_rows.to_string(),
        }
    }

    /// The squares of the hill rule, if it is in force.
    pub fn hill(self) -> impl Iterator<Item = Square> {
        self.zones.hill.squares()
    }

    fn hill_text(self) -> String {
        let number = |square| Notation::standard(self).number(square).to_string();
        let numbers: Vec<_> = self.zones.hill.squares().map(number).collect();
        if numbers.is_empty() { "none".into() } else { numbers.join(",") }
    }

    /// The name and value of each rule that differs from its [base](Self::base).
    pub fn house_rules(self) -> Vec<(&'static str, String)> {
        let all = Self::HOUSE_RULES
            .iter()
            .filter(|_| self != self.base())
            .map(|&name| (name, self.house_rule(name)));
        all.filter(|(name, value)| *value != self.base().house_rule(name)).collect()
    }

    /// The name with the house rules, as in `continental hill=23,28`. This is how it prints.
    pub fn label(self) -> String {
        let add = |label, (name, value)| format!("{label} {name}={value}");
        self.house_rules().into_iter().fold(self.name().into(), add)
    }

    /// Like `parse`, but the name of the game may be left out. The game is then `continental` if
    /// only `hill` and `promotion-rows` are given, and otherwise `normal`.
    pub fn from_label(label: &str) -> Result<Self> {
        let (name, rules) = split_label(label);
        let is_zone = |word: &&str| word.starts_with(HILL) || word.starts_with(PROMOTION_ROWS);
        let base = match name.as_str() {
            "" if rules.iter().all(is_zone) => Self::CONTINENTAL,
            "" => Self::NORMAL,
            name => Self::from_name(name)?,
        };
        base.with_house_rules(rules.into_iter())
    }

    /// Takes words such as `hill=23,28`, in any order.
    pub(crate) fn with_house_rules<'a>(self, words: impl Iterator<Item = &'a str>) -> Result<Self> {
        let (goals, others): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with("goal="));
        goals.into_iter().chain(others).try_fold(self, |variant, word| match word.split_once('=') {
            Some((name, value)) => variant.with_house_rule(name, value),
            None => refuse!(Value, "{} is not a house rule such as hill=23,28", quote(word)),
        })
    }

    fn read_hill(self, text: &str) -> Result<Bitboard> {
        if text.trim().eq_ignore_ascii_case("none") {
            return Ok(Bitboard::EMPTY);
        }
        let squares = text.split([',', ' ']).filter(|square| !square.is_empty());
        match squares.map(|square| Notation::standard(self).square(square)).collect() {
            Ok(Bitboard::EMPTY) => refuse!(Value, "give none, or squares such as 23,28"),
            Ok(hill) => Ok(hill),
            Err(error) => refuse!(Value, "{error}; give none, or squares such as 23,28"),
        }
    }
}

/// Splits text into the name of a game, which may be several words as in `american pool`, and the
/// words from the first house rule on.
fn split_label(text: &str) -> (String, Vec<&str>) {
    let mut words: Vec<_> = text.split_whitespace().collect();
    let first_rule = words.iter().position(|word| word.contains('=')).unwrap_or(words.len());
    let rules = words.split_off(first_rule);
    (words.join(" "), rules)
}

impl std::str::FromStr for Variant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, rules) = split_label(text);
        Self::from_name(&name)?.with_house_rules(rules.into_iter())
    }
}

impl std::fmt::Display for Variant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.label())
    }
}
