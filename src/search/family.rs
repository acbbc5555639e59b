//! Games that play alike, and so are pruned alike.

use crate::board::Board;
use crate::rules::{Goal, Range, Rules};

/// Each is named after the game in which its [numbers](super::tuning) were tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Normal,
    Losing,
    English,
}

impl Family {
    /// It goes by the rules and not by the name, so that a user's own rules find a family too.
    #[inline(always)]
    pub(super) fn of(rules: &Rules) -> Self {
        let is_small = rules.board.size == Board::EIGHT.size;
        match rules.goal {
            Goal::NoMove => Self::Losing,
            Goal::LastMove if is_small && rules.king_moves == Range::Short => Self::English,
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
        // The first has short kings on the large board, and the second long ones on the small.
        assert_eq!(["continental", "pool", "bt"].map(family), [Family::Normal; 3]);
    }
}
