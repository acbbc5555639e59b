//! Which pieces a single jump can capture.

use super::{Position, Ruleset};
use crate::board::{Bitboard, Direction, Square};

#[inline(always)]
pub(super) fn men_may_capture<R: Ruleset>(
    rules: R,
    position: &Position,
    direction: Direction,
) -> bool {
    rules.table().men_capture_backward || direction.is_forward_for(position.turn)
}

/// Those of `targets` that a flying king can take first.
#[inline(always)]
pub(super) fn victims<R: Ruleset>(king: Square, targets: Bitboard, empty: Bitboard) -> Bitboard {
    let mut victims = Bitboard::EMPTY;
    for &direction in R::RULES.capture_directions {
        victims |= victim(king, direction, targets, empty);
    }
    victims
}

/// The one of `targets` that a flying king can take in `direction`, if any.
#[inline(always)]
pub(super) fn victim(
    king: Square,
    direction: Direction,
    targets: Bitboard,
    empty: Bitboard,
) -> Bitboard {
    let run_up = king.slide(direction, empty) | king.bit();
    run_up.step(direction) & targets & empty.step(direction.reversed())
}
