//! Which pieces a single jump can capture.

use super::{Position, Ruleset};
use crate::board::{Bitboard, Direction, Square, Word};

/// Runs the body once for each direction in which the rules `$R` capture. The compiler does not
/// unroll a loop over eight of them, and would then work out each line's mask at run time. Eight is the
/// most that a board has.
macro_rules! for_capture_directions {
    ($R:ty, |$direction:ident| $body:block) => {
        for_capture_directions!($R, $direction, $body, 0 1 2 3 4 5 6 7)
    };
    ($R:ty, $direction:ident, $body:block, $($index:literal)*) => {
        $(if const { <$R>::RULES.capture_directions.split_at_checked($index + 1).is_some() } {
            let $direction = <$R>::RULES.capture_directions[$index];
            $body
        })*
    };
}
pub(super) use for_capture_directions;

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
    for_capture_directions!(R, |direction| {
        victims |= victim(king, direction, targets, empty).only_if(barred != Some(direction));
    });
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
