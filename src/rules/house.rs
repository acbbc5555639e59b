//! A user's own rules: the switches, and the table of constants that they come to.

use std::collections::HashSet;
use std::sync::{LazyLock, Mutex};

use super::ruleset::Priority;
use super::{Goal, HouseRules, Kind, Range, Removal, Rules, Variant};
use crate::error::{Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kings {
    Short,
    Flying,
    /// One step, but captures from afar, and each victim leaves the board at once.
    Continental,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Switches {
    pub(crate) goal: Goal,
    pub(crate) men_rows: u32,
    pub(crate) men_move_backward: bool,
    pub(crate) men_capture_backward: bool,
    pub(crate) kings: Kings,
    pub(crate) priority: Priority,
    pub(crate) reversible_moves: Option<u16>,
    pub(crate) house: HouseRules,
}

impl Variant {
    pub(crate) fn switches(self) -> Switches {
        let rules = self.rules();
        Switches {
            goal: rules.goal,
            men_rows: rules.start_rows,
            men_move_backward: rules.men_move_backward,
            men_capture_backward: rules.men_capture_backward,
            kings: match (rules.king_moves, rules.king_captures) {
                // Its kings never move, and are short only because that is less code.
                _ if self == Self::BREAKTHROUGH => Kings::Flying,
                (Range::Flying, _) => Kings::Flying,
                (_, Range::Flying) => Kings::Continental,
                _ => Kings::Short,
            },
            priority: rules.priority,
            reversible_moves: rules.reversible_moves,
            house: self.house,
        }
    }

    pub(crate) fn with_switches(self, new: Switches) -> Result<Self> {
        let (base, usual) = (self.base(), self.base().switches());
        let house = if self.kind == Kind::Continental { new.house } else { usual.house };
        if new == (Switches { house, ..usual }) {
            return Ok(Self { house: new.house, ..base });
        }
        let (rules, most_rows) = (base.rules(), self.size() / 2 - 1);
        if rules.limits_streaks {
            refuse!(Value, "{} takes no house rules", self.name());
        }
        if !(1..=most_rows).contains(&new.men_rows) {
            refuse!(
                Value,
                "men-rows must be from 1 to {most_rows} in {}, so that the sides start apart",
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
        let own = Rules {
            goal: new.goal,
            start_rows: new.men_rows,
            men_move_backward: new.men_move_backward,
            men_capture_backward: new.men_capture_backward,
            king_moves: range(new.kings == Kings::Flying),
            king_captures: range(new.kings != Kings::Short),
            removal: if new.kings == Kings::Continental {
                Removal::AtOnce
            } else {
                Removal::AfterMove
            },
            priority: new.priority,
            reversible_moves: new.reversible_moves,
            crowns_in_passing: rules.crowns_in_passing
                && new.kings == usual.kings
                && new.house.promotion_rows == 1,
            move_limits: if keeps_endings { rules.move_limits } else { &[] },
            ..*rules
        };
        Ok(Self { house: new.house, own: Some(kept(own)), ..base })
    }

    /// How far another game on the same board plays from this one. `None` if what is good in one is
    /// bad in the other.
    pub(crate) fn distance_to(self, other: Self) -> Option<u32> {
        let ([own, their], [rules, others]) =
            ([self, other].map(Self::switches), [self, other].map(Self::rules));
        let differences = [
            (64, rules.limits_streaks != others.limits_streaks),
            (32, own.goal != their.goal),
            (16, own.men_move_backward != their.men_move_backward),
            (4, own.kings != their.kings),
            (4, own.men_capture_backward != their.men_capture_backward),
            (2, own.priority != their.priority),
            (1, self.kind != other.kind),
        ];
        let is_comparable = self.size() == other.size()
            && (own.goal == Goal::NoMove) == (their.goal == Goal::NoMove);
        is_comparable
            .then(|| differences.iter().map(|&(weight, differs)| weight * u32::from(differs)).sum())
    }
}

/// Each table is kept once and for good, so that a [`Variant`] stays small and `Copy`.
fn kept(rules: Rules) -> &'static Rules {
    static ALL: LazyLock<Mutex<HashSet<&'static Rules>>> = LazyLock::new(Mutex::default);
    let mut all = ALL.lock().expect("no thread panics");
    all.get(&rules).copied().unwrap_or_else(|| {
        let new = &*Box::leak(Box::new(rules));
        all.insert(new);
        new
    })
}
