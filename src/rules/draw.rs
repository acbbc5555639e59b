//! The counts behind the move-count draws.

use super::{Position, Ruleset};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct DrawClocks {
    /// Plies since the last move that cannot be undone. No earlier position can recur.
    pub(crate) reversible: u16,
    /// The plies that the present material is allowed, or 0 if it has no limit of its own.
    ending_limit: u8,
    /// Plies since that material arose.
    ending: u8,
}

impl DrawClocks {
    /// The counts of a game that starts from `position`.
    pub(crate) fn start<R: Ruleset>(_: R, position: &Position) -> Self {
        Self { reversible: 0, ending_limit: ending_limit::<R>(position), ending: 0 }
    }

    /// The counts after the move from `before` to `after`.
    #[inline(always)]
    pub(crate) fn after<R: Ruleset>(self, _: R, before: &Position, after: &Position) -> Self {
        let unchanged = |measure: fn(&Position) -> u64| measure(before) == measure(after);
        let can_be_undone = unchanged(|position| position.occupied().len().into())
            & if R::RULES.men_move_backward {
                unchanged(|position| position.kings.len().into())
            } else {
                unchanged(|position| (position.occupied() ^ position.kings).0)
            };
        let ending_limit = ending_limit::<R>(after);
        let same_ending = ending_limit != 0 && ending_limit == self.ending_limit;
        Self {
            reversible: self.reversible.saturating_add(1) * u16::from(can_be_undone),
            ending_limit,
            ending: if same_ending { self.ending.saturating_add(1) } else { 0 },
        }
    }

    /// The plies that can surely be played before one of the counts that are running ends the game.
    pub(crate) fn plies_left<R: Ruleset>(self, _: R) -> u16 {
        let of_ending =
            (self.ending_limit != 0).then(|| self.ending_limit.saturating_sub(self.ending));
        (2 * R::RULES.reversible_moves)
            .saturating_sub(self.reversible)
            .min(of_ending.map_or(u16::MAX, u16::from))
    }

    #[inline(always)]
    pub(crate) fn have_run_out<R: Ruleset>(self, _: R) -> bool {
        self.reversible >= 2 * R::RULES.reversible_moves
            || self.ending_limit != 0 && self.ending >= self.ending_limit
    }
}

#[inline(always)]
fn ending_limit<R: Ruleset>(position: &Position) -> u8 {
    let limits = R::RULES.lone_king_limits;
    let pieces = position.occupied().len();
    if limits.last().is_none_or(|widest| pieces > widest.most_attackers + 1) {
        return 0;
    }
    let sides = [position.own, position.enemy];
    let both_have_a_king = sides.iter().all(|&side| (side & position.kings).any());
    if !both_have_a_king || sides.iter().all(|side| side.len() > 1) {
        return 0;
    }
    limits
        .iter()
        .find(|limit| pieces - 1 <= limit.most_attackers)
        .map_or(0, |limit| 2 * limit.moves)
}
