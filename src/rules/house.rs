//! House rules, and how they change the [`Rules`] of a game.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

use super::ruleset::Priority;
use super::{Code, Goal, Landing, Range, Removal, Rules, Variant, Zones};
use crate::error::{Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kings {
    Short,
    Flying,
    /// A king moves one step, but captures from any distance. Each captured piece leaves the board
    /// at once.
    Continental,
    /// A king flies, but lands right behind each piece that it takes. Each of those leaves the board
    /// at once.
    Thai,
}

/// The value of every rule that a user can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HouseRules {
    pub(crate) goal: Goal,
    pub(crate) men_rows: u32,
    pub(crate) men_move_backward: bool,
    pub(crate) men_capture_backward: bool,
    pub(crate) kings: Kings,
    pub(crate) priority: Priority,
    pub(crate) reversible_moves: Option<u16>,
    pub(crate) zones: Zones,
}

impl Variant {
    pub(crate) fn rule_values(self) -> HouseRules {
        let rules = self.rules();
        HouseRules {
            goal: rules.goal,
            men_rows: rules.start_rows,
            men_move_backward: rules.men_move_backward,
            men_capture_backward: rules.men_capture_backward,
            kings: match (rules.king_moves, rules.king_captures) {
                // The kings of `bt` never move. Its `Rules` call them short only to save code.
                _ if self == Self::BREAKTHROUGH => Kings::Flying,
                _ if rules.lands_short() => Kings::Thai,
                (Range::Flying, _) => Kings::Flying,
                (_, Range::Flying) => Kings::Continental,
                _ => Kings::Short,
            },
            priority: rules.priority,
            reversible_moves: rules.reversible_moves,
            zones: self.zones,
        }
    }

    pub(crate) fn with_rule_values(self, new: HouseRules) -> Result<Self> {
        let (base, usual) = (self.base(), self.base().rule_values());
        let zones = if base == Self::CONTINENTAL { new.zones } else { usual.zones };
        if new == (HouseRules { zones, ..usual }) {
            return Ok(Self { zones: new.zones, ..base });
        }
        let (rules, max_rows) = (base.rules(), self.rows() / 2 - 1);
        if rules.limits_streaks || !rules.board.is_diagonal() {
            refuse!(Value, "{} takes no house rules", self.name());
        }
        if !(1..=max_rows).contains(&new.men_rows) {
            refuse!(
                Value,
                "men-rows must be from 1 to {max_rows} in {}, so that the sides start apart",
                self.name()
            );
        }
        if new.goal == Goal::FirstKing && new.kings != usual.kings {
            refuse!(
                Value,
                "kings makes no sense with goal=first-king, under which no king ever moves"
            );
        }
        let range = |flies| if flies { Range::Flying } else { Range::Short };
        let keeps_endings = (new.kings, new.goal, new.men_move_backward)
            == (usual.kings, usual.goal, usual.men_move_backward);
        let custom = Rules {
            goal: new.goal,
            start_rows: new.men_rows,
            men_move_backward: new.men_move_backward,
            men_capture_backward: new.men_capture_backward,
            king_moves: range(matches!(new.kings, Kings::Flying | Kings::Thai)),
            king_captures: range(new.kings != Kings::Short),
            king_landing: match (new.kings, rules.king_landing) {
                (Kings::Thai, _) => Landing::BehindEachVictim,
                (_, Landing::BehindEachVictim) => Landing::Anywhere,
                (_, usual) => usual,
            },
            removal: if matches!(new.kings, Kings::Continental | Kings::Thai) {
                Removal::AtOnce
            } else {
                Removal::AfterMove
            },
            priority: new.priority,
            reversible_moves: new.reversible_moves,
            crowns_in_passing: rules.crowns_in_passing
                && new.kings == usual.kings
                && new.zones.promotion_rows == 1,
            move_limits: if keeps_endings { rules.move_limits } else { &[] },
            ..*rules
        };
        Ok(Self {
            zones: new.zones,
            code: Code::custom(rules.board),
            custom: Some(interned(custom)),
            ..base
        })
    }

    /// How differently another game plays, as a sum of weights for the rules that differ. It is
    /// `None` if the boards differ, or if one game is won by what loses the other.
    pub(crate) fn distance_to(self, other: Self) -> Option<u32> {
        let ([own, their], [rules, others]) =
            ([self, other].map(Self::rule_values), [self, other].map(Self::rules));
        let differences = [
            (64, rules.limits_streaks != others.limits_streaks),
            (32, own.goal != their.goal),
            (16, own.men_move_backward != their.men_move_backward),
            (4, own.kings != their.kings),
            (4, own.men_capture_backward != their.men_capture_backward),
            (2, own.priority != their.priority),
            (1, self.kind != other.kind),
        ];
        let is_comparable = self.board() == other.board()
            && (own.goal == Goal::NoMove) == (their.goal == Goal::NoMove);
        is_comparable
            .then(|| differences.iter().map(|&(weight, differs)| weight * u32::from(differs)).sum())
    }
}

/// Stores each distinct set of rules once and never frees it, so that a [`Variant`] stays small and
/// `Copy`.
fn interned(rules: Rules) -> &'static Rules {
    static ALL: LazyLock<Mutex<HashSet<&'static Rules>>> = LazyLock::new(Mutex::default);
    let mut all = ALL.lock().expect("no thread panics");
    all.get(&rules).copied().unwrap_or_else(|| {
        let new = &*Box::leak(Box::new(rules));
        all.insert(new);
        new
    })
}
