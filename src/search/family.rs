//! Groups the variants into families that play alike and so share their pruning parameters.

use crate::board::Board;
use crate::rules::{Goal, Range, Rules};

/// Each family is named after the variant in which its [parameters](super::tuning) were tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Normal,
    Losing,
    English,
    Russian,
}

impl Family {
    /// The family depends on the rules and not on the variant's name, so that a game with house
    /// rules has one too.
    #[inline(always)]
    pub(super) fn of(rules: &Rules) -> Self {
        let is_small = rules.board == Board::EIGHT;
        match rules.goal {
            Goal::NoMove => Self::Losing,
            Goal::LastMove if is_small && rules.king_moves == Range::Short => Self::English,
            Goal::LastMove if is_small => Self::Russian,
            Goal::LastMove | Goal::FirstKing => Self::Normal,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Variant;

    #[test]
    fn the_rules_decide_the_family() {
        let family = |name: &str| Family::of(name.parse::<Variant>().unwrap().rules());
        assert_eq!(["english", "italian"].map(family), [Family::English; 2]);
        assert_eq!(family("losing"), Family::Losing);
        assert_eq!(["pool", "spanish"].map(family), [Family::Russian; 2]);
        // `continental` has short kings but the large board.
        assert_eq!(["continental", "bt"].map(family), [Family::Normal; 2]);
    }
}
