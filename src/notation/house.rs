//! House rules as text.

use super::Notation;
use crate::board::{Bitboard, Square};
use crate::error::{Error, Result, choose, quote, refuse};
use crate::rules::{HouseRules, Variant};

pub(crate) const HILL: &str = "hill";
pub(crate) const PROMOTION_ROWS: &str = "promotion-rows";

impl Variant {
    /// The same game with one of its house rules set, which only [`Self::CONTINENTAL`] has.
    ///
    /// `promotion-rows` is 1 or 2. `hill` is `none`, or squares separated by commas: a side that
    /// starts its turn with a piece on one of them moves two pieces.
    ///
    /// ```
    /// use damengine::Variant;
    /// let hills = Variant::CONTINENTAL.with_house_rule("hill", "23,28")?;
    /// assert_eq!(hills.house_rules(), [("hill", "23,28".to_owned())]);
    /// assert_eq!((Variant::from_label(&hills.label())?, hills.hill().count()), (hills, 2));
    /// assert!(Variant::NORMAL.with_house_rule("hill", "23,28").is_err());
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn with_house_rule(self, name: &str, value: &str) -> std::result::Result<Self, Error> {
        let mut house = self.house;
        match choose("house rule", name, &[(HILL, HILL), (PROMOTION_ROWS, PROMOTION_ROWS)])? {
            HILL => house.hill = read_hill(value).map_err(|error| error.within(HILL))?,
            _ => {
                house.promotion_rows =
                    choose("number of promotion-rows", value.trim(), &[("1", 1), ("2", 2)])?
            }
        }
        if house != HouseRules::NONE && !self.rules().has_house_rules {
            refuse!(
                Value,
                "{name} is a house rule of continental, and the variant is {self}; set that first"
            );
        }
        Ok(Self { house, ..self })
    }

    /// The squares of the hill rule, if it is in force.
    pub fn hill(self) -> impl Iterator<Item = Square> {
        self.house.hill.squares()
    }

    pub(crate) fn hill_text(self) -> String {
        let number = |square| Notation::standard(self).number(square).to_string();
        let numbers: Vec<_> = self.house.hill.squares().map(number).collect();
        if numbers.is_empty() { "none".into() } else { numbers.join(",") }
    }

    /// The name and value of each house rule that is in force.
    pub fn house_rules(self) -> Vec<(&'static str, String)> {
        let HouseRules { promotion_rows, hill } = self.house;
        let rows = (promotion_rows > 1).then(|| (PROMOTION_ROWS, promotion_rows.to_string()));
        hill.any().then(|| (HILL, self.hill_text())).into_iter().chain(rows).collect()
    }

    /// The name with the house rules, as in `continental hill=23,28`.
    pub fn label(self) -> String {
        self.house_rules()
            .iter()
            .fold(self.to_string(), |label, (name, value)| format!("{label} {name}={value}"))
    }

    /// The inverse of [`Self::label`]. House rules with no name before them are `continental`'s.
    pub fn from_label(label: &str) -> Result<Self> {
        let mut words = label.split_whitespace().peekable();
        let named = words.next_if(|word| !word.contains('=')).map(str::parse);
        words.try_fold(named.unwrap_or(Ok(Self::CONTINENTAL))?, |variant, word| {
            match word.split_once('=') {
                Some((name, value)) => variant.with_house_rule(name, value),
                None => refuse!(Value, "{} is not a house rule such as hill=23,28", quote(word)),
            }
        })
    }
}

fn read_hill(text: &str) -> Result<Bitboard> {
    if text.trim().eq_ignore_ascii_case("none") {
        return Ok(Bitboard::EMPTY);
    }
    let squares = text.split([',', ' ']).filter(|square| !square.is_empty());
    match squares.map(|square| Notation::standard(Variant::CONTINENTAL).square(square)).collect() {
        Ok(Bitboard::EMPTY) => refuse!(Value, "give none, or squares such as 23,28"),
        Ok(hill) => Ok(hill),
        Err(error) => refuse!(Value, "{error}; give none, or squares such as 23,28"),
    }
}
