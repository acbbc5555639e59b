//! A game's tags.

use std::fmt::Display;

use crate::notation::house;

/// The house rules that have a tag of their own.
pub(super) const HOUSE_TAGS: [(&str, &str); 2] =
    [("Hill", house::HILL), ("PromotionRows", house::PROMOTION_ROWS)];

/// The tag for all other house rules. Other programs put words such as `FMJD` in it, which we ignore.
pub(super) const RULES_TAG: &str = "Rules";

/// Names and values in the order written. Names are compared without regard to case, and where one
/// is repeated the first counts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tags(pub(super) Vec<(String, String)>);

impl Tags {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value.trim())
    }

    pub(super) fn fen(&self) -> Option<&str> {
        self.get("FEN").filter(|fen| !fen.is_empty())
    }

    pub(super) fn set(&mut self, name: &str, value: impl Display) {
        match self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(old) => *old = (name.into(), value.to_string()),
            None => self.0.push((name.into(), value.to_string())),
        }
    }

    pub(super) fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
    }
}
