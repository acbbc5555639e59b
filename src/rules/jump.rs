//! Which pieces a single jump can capture.

use super::{Position, Ruleset};
use crate::board::{Bitboard, Direction, Square, Word};

#[inline(always)]
pub(super) fn men_may_capture<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    direction: Direction,
) -> bool {
    rules.table().men_capture_backward || !direction.is_backward_for(position.turn)
}

/// Those of `targets` that a flying king can take first, in any direction but `barred`.
#[inline(always)]
pub(super) fn victims<R: Ruleset>(
    king: Square,
    targets: Bitboard<R::Word>,
    empty: Bitboard<R::Word>,
    barred: Option<Direction>,
) -> Bitboard<R::Word> {
    let mut victims = Bitboard::EMPTY;
    for &direction in R::RULES.capture_directions {
        victims |= victim(king, direction, targets, empty).only_if(barred != Some(direction));
    }
    victims
}

/// The one of `targets` that a flying king can take in `direction`, if any.
#[inline(always)]
pub(super) fn victim<W: Word>(
    king: Square,
    direction: Direction,
    targets: Bitboard<W>,
    empty: Bitboard<W>,
) -> Bitboard<W> {
    let run_up = king.slide(direction, empty) | king.bit();
    run_up.step(direction) & targets & empty.step(direction.reversed())
}
