//! Copy-make: the position after a move.

use super::streak::Streak;
use super::{Move, Position, Ruleset, Spent, capture, quiet};
use crate::board::Bitboard;

impl Position {
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn has_move<R: Ruleset>(&self, rules: R) -> bool {
        quiet::exists(rules, self) || capture::exists(rules, self)
    }

    /// The position after a legal move, which may end where it began or on a victim's square.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn after<R: Ruleset>(&self, rules: R, played: Move) -> Self {
        let (from, to) = (played.from.bit(), played.to.bit());
        let zone = rules.promotion_zone(self.turn);
        let is_king = (self.kings & from).any()
            || rules.table().crowns_in_passing && passes_through(zone, played);
        let crowned = to.only_if(is_king) | to & zone;
        let mut next = Self {
            own: self.enemy ^ played.captured,
            enemy: (self.own ^ from) | to,
            kings: self.kings & !(from | played.captured) | crowned,
            turn: !self.turn,
            spent: Spent::NONE,
            streaks: [Streak::NONE; 2],
        };
        if R::RULES.limits_streaks {
            next.streaks = streaks_after(self, played, &next);
        }
        if (self.own & rules.hill()).any() && !self.is_mid_turn() {
            let again = Self { spent: Spent::on(played.to), ..next.passed() };
            if again.enemy.any() && again.has_move(rules) {
                return again;
            }
        }
        next
    }
}

/// Whether a man's capture touches the last row, as it must to take a piece next to that row.
#[inline(always)]
fn passes_through(last_row: Bitboard, played: Move) -> bool {
    (played.captured.neighbours() & last_row).any()
}

/// The streaks of `after`, to which `played` leads from `before`.
#[inline(always)]
fn streaks_after(before: &Position, played: Move, after: &Position) -> [Streak; 2] {
    let [mover, waiter] = before.streaks;
    let has_men = |side: Bitboard| (side & !after.kings).any();
    let length = if mover.king() == played.from { mover.length() + 1 } else { 1 };
    let extends =
        !played.is_capture() && before.kings.contains(played.from) && has_men(after.enemy);
    let lasts = after.own.contains(waiter.king()) && has_men(after.own);
    [
        if lasts { waiter } else { Streak::NONE },
        if extends { Streak(length << 6 | played.to.index() as u8) } else { Streak::NONE },
    ]
}
