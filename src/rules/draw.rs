//! The counters for the draws by move count.

use super::move_limit::{Condition, Diagonal, MoveLimit};
use super::position::fold;
use super::{Position, Ruleset};
use crate::board::Bitboard;

const MAX_LIMITS: usize = 6;

impl MoveLimit {
    /// How many positions in a row, up to this one, have met the condition. `earlier` is that count
    /// one ply ago.
    #[inline(always)]
    fn count<R: Ruleset>(
        &self,
        earlier: u8,
        position: &Position<R::Word>,
        is_new_material: bool,
    ) -> u8 {
        let Position { own, enemy, kings, .. } = *position;
        let (applies, earlier) = match &self.condition {
            Condition::LoneKing { attackers, min_kings, diagonal } => {
                let (lone, others) = if own.len() == 1 { (own, enemy) } else { (enemy, own) };
                let is_on_it = |side: Bitboard<R::Word>| {
                    (side & const { R::RULES.board.long_diagonal() }.cast()).any()
                };
                let applies = lone.len() == 1
                    && (lone & kings).any()
                    && attackers.contains(&others.len())
                    && (others & kings).len() >= *min_kings
                    && match diagonal {
                        Diagonal::Ignored => true,
                        Diagonal::Defender => is_on_it(lone),
                        Diagonal::Attacker => earlier > 0 || is_on_it(others),
                    };
                (applies, earlier)
            }
            Condition::SameMaterial { pieces, min_kings } => {
                let applies = pieces.contains(&position.occupied().len())
                    && (own & kings).len().min((enemy & kings).len()) >= *min_kings;
                (applies, if is_new_material { 0 } else { earlier })
            }
        };
        if applies { earlier.saturating_add(1) } else { 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DrawClocks {
    /// The plies since the last irreversible move. No position before that move can arise again.
    pub(crate) reversible: u16,
    /// For each of the game's limits, its [`MoveLimit::count`].
    counts: [u8; MAX_LIMITS],
}

impl DrawClocks {
    /// The counts of a game that starts from `position`.
    pub(crate) fn start<R: Ruleset>(rules: R, position: &Position<R::Word>) -> Self {
        Self { reversible: 0, counts: counts(rules, [0; _], position, true) }
    }

    /// The counts after the move from `before` to `after`.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn after<R: Ruleset>(
        self,
        rules: R,
        before: &Position<R::Word>,
        after: &Position<R::Word>,
    ) -> Self {
        // Most of a game has no kings and too many pieces for any limit, and then nothing counts.
        let has_many = after.occupied().len() > rules.max_limited_pieces();
        if after.kings.is_empty() & has_many & !rules.table().men_can_return() {
            return Self { reversible: 0, counts: [0; _] };
        }
        let keeps_pieces = before.occupied().len() == after.occupied().len();
        let keeps_kings = before.kings.len() == after.kings.len();
        let moved_men = before.occupied() ^ before.kings ^ after.occupied() ^ after.kings;
        let is_along = |&direction| (moved_men.step(direction) & moved_men).any();
        let keeps_rows = moved_men.is_empty() | R::RULES.board.sideways().iter().any(is_along);
        let can_be_undone =
            keeps_pieces & if rules.table().men_move_backward { keeps_kings } else { keeps_rows };
        Self {
            reversible: self.reversible.saturating_add(1) * u16::from(can_be_undone),
            counts: counts(rules, self.counts, after, !(keeps_pieces & keeps_kings)),
        }
    }

    /// The longest win, in plies, that is sure to end before any count draws the game. It allows
    /// for counts that have not started yet.
    pub(crate) fn longest_safe_win<R: Ruleset>(self, rules: R) -> u16 {
        let reversible =
            rules.table().reversible_moves.map(|moves| (2 * moves).saturating_sub(self.reversible));
        let limits = rules.table().move_limits.iter().zip(self.counts);
        let left = limits
            .filter(|(limit, count)| *count > 0 || !limit.outlasts_every_win)
            .map(|(limit, count)| (2 * limit.moves + 1).saturating_sub(count).into());
        left.chain(reversible).min().unwrap_or(u16::MAX)
    }

    /// The plies until a running count draws the game, if nothing resets it.
    #[inline(always)]
    pub(crate) fn plies_left<R: Ruleset>(self, rules: R) -> u16 {
        let reversible =
            rules.table().reversible_moves.map(|moves| (2 * moves).saturating_sub(self.reversible));
        self.plies_left_by_material(rules).min(reversible.unwrap_or(u16::MAX))
    }

    /// [`Self::plies_left`] for the limits that depend on the material, which a man's move does not
    /// reset.
    #[inline(always)]
    pub(crate) fn plies_left_by_material<R: Ruleset>(self, rules: R) -> u16 {
        let mut left = u16::MAX;
        for (limit, count) in rules.table().move_limits.iter().zip(self.counts) {
            if count > 0 {
                left = left.min((2 * limit.moves + 1).saturating_sub(count).into());
            }
        }
        left
    }

    /// A hash of the counts that matter under these rules.
    pub(crate) fn key<R: Ruleset>(self, rules: R) -> u64 {
        let reversible = rules.table().reversible_moves.map_or(0, |_| self.reversible);
        let bits = self
            .counts
            .iter()
            .fold(u64::from(reversible), |bits, &count| bits << 8 | u64::from(count));
        fold(bits ^ 0xa076_1d64_78bd_642f, 0xe703_7ed1_a0b4_28db)
    }

    #[inline(always)]
    pub(crate) fn have_run_out<R: Ruleset>(self, rules: R) -> bool {
        let is_over =
            rules.table().reversible_moves.is_some_and(|moves| self.reversible >= 2 * moves);
        let limits = rules.table().move_limits.iter().zip(self.counts);
        limits.fold(is_over, |is_over, (limit, count)| is_over | (count > 2 * limit.moves))
    }
}

#[inline(always)]
fn counts<R: Ruleset>(
    rules: R,
    earlier: [u8; MAX_LIMITS],
    position: &Position<R::Word>,
    is_new_material: bool,
) -> [u8; MAX_LIMITS] {
    let mut counts = [0; _];
    if position.occupied().len() <= rules.max_limited_pieces() {
        for (index, limit) in rules.table().move_limits.iter().enumerate() {
            counts[index] = limit.count::<R>(earlier[index], position, is_new_material);
        }
    }
    counts
}
