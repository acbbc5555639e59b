//! Moves that capture nothing. They are legal only when no capture is.

use super::ruleset::Range;
use super::{Move, Position, Ruleset};
use crate::board::{Bitboard, Direction, Square};

/// An upper bound on the quiet moves of a position: each of at most 49 empty squares can be reached
/// from four directions.
pub(crate) const MAX_MOVES: usize = 4 * 49;

/// Calls `add` with every quiet move.
#[inline(always)]
pub(crate) fn generate<R: Ruleset>(rules: R, position: &Position, mut add: impl FnMut(Move)) {
    let empty = position.empty::<R>();
    let movers = Movers::of(rules, position);
    for direction in Direction::forward(position.turn) {
        for to in (movers.forward.advance(direction) & empty).squares() {
            add(Move::quiet(to.behind(direction), to));
        }
    }
    if movers.any_way.any() {
        for direction in Direction::DIAGONAL {
            for to in (movers.any_way.step(direction) & empty).squares() {
                add(Move::quiet(to.behind(direction), to));
            }
        }
    }
    for from in movers.flying.squares() {
        for to in flight(from, empty).squares() {
            add(Move::quiet(from, to));
        }
    }
}

/// How many moves [`generate`] would give.
#[inline(always)]
pub(crate) fn count<R: Ruleset>(rules: R, position: &Position) -> u32 {
    let empty = position.empty::<R>();
    let movers = Movers::of(rules, position);
    let mut count = 0;
    for direction in Direction::forward(position.turn) {
        count += (movers.forward.advance(direction) & empty).len();
    }
    for direction in Direction::DIAGONAL {
        count += (movers.any_way.step(direction) & empty).len();
    }
    for from in movers.flying.squares() {
        count += flight(from, empty).len();
    }
    count
}

/// Whether [`generate`] would give any move.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn exists<R: Ruleset>(rules: R, position: &Position) -> bool {
    let empty = position.empty::<R>();
    let movers = Movers::of(rules, position);
    let [left, right] = Direction::forward(position.turn);
    ((movers.forward.advance(left) | movers.forward.advance(right)) & empty).any()
        || ((movers.any_way | movers.flying).neighbours() & empty).any()
}

/// Whether [`generate`] would give this move. Its squares may be any bits, even ghost bits.
#[inline(always)]
pub(crate) fn allows<R: Ruleset>(rules: R, position: &Position, step: Move) -> bool {
    let empty = position.empty::<R>();
    let movers = Movers::of(rules, position);
    let [left, right] = Direction::forward(position.turn);
    let man = movers.forward & step.from.bit();
    let reach = if man.any() {
        man.advance(left) | man.advance(right)
    } else if movers.flying.contains(step.from) {
        flight(step.from, empty)
    } else {
        (movers.any_way & step.from.bit()).neighbours()
    };
    (reach & empty).contains(step.to)
}

/// Calls `add` with those quiet moves that crown a man.
#[inline(always)]
pub(crate) fn promotions<R: Ruleset>(rules: R, position: &Position, add: impl FnMut(Move)) {
    men_to(rules, position, rules.promotion_zone(position.turn), add);
}

/// Calls `add` with the forward steps of men.
#[inline(always)]
pub(crate) fn of_men<R: Ruleset>(rules: R, position: &Position, add: impl FnMut(Move)) {
    men_to(rules, position, R::RULES.board.squares, add);
}

#[inline(always)]
fn men_to<R: Ruleset>(rules: R, position: &Position, zone: Bitboard, mut add: impl FnMut(Move)) {
    let men = position.movable(rules) & !position.kings;
    let targets = position.empty::<R>() & zone;
    for direction in Direction::forward(position.turn) {
        for to in (men.advance(direction) & targets).squares() {
            add(Move::quiet(to.behind(direction), to));
        }
    }
}

/// Calls `add` with each quiet move that the side to move could have just made, reversed.
/// Promotions are left out.
#[inline(always)]
pub(crate) fn origins<R: Ruleset>(rules: R, position: &Position, mut add: impl FnMut(Move)) {
    let (empty, movers) = (position.empty::<R>(), Movers::of(rules, position));
    for direction in Direction::DIAGONAL {
        let going_back =
            movers.any_way | movers.forward.only_if(!direction.is_forward_for(position.turn));
        let too_far =
            (going_back & !position.kings).step(direction) & rules.promotion_zone(position.turn);
        for to in (going_back.step(direction) & empty & !too_far).squares() {
            add(Move::quiet(to.behind(direction), to));
        }
    }
    for from in movers.flying.squares() {
        for to in flight(from, empty).squares() {
            add(Move::quiet(from, to));
        }
    }
}

/// The pieces of the side to move, by how they move.
struct Movers {
    forward: Bitboard,
    any_way: Bitboard,
    flying: Bitboard,
}

impl Movers {
    #[inline(always)]
    fn of<R: Ruleset>(rules: R, position: &Position) -> Self {
        let resting = position.streaks[0].resting_king().only_if(R::RULES.limits_streaks);
        let own = position.movable(rules) ^ resting;
        let forward = (own & !position.kings).only_if(!rules.table().men_move_backward);
        let flying = (own & position.kings).only_if(rules.table().king_moves == Range::Flying);
        let some_go_any_way =
            rules.table().men_move_backward || rules.table().king_moves == Range::Short;
        let any_way = (own ^ forward ^ flying).only_if(some_go_any_way);
        Self { forward, any_way, flying }
    }
}

#[inline(always)]
fn flight(from: Square, empty: Bitboard) -> Bitboard {
    let [a, b, c, d] = Direction::DIAGONAL;
    from.slide(a, empty) | from.slide(b, empty) | from.slide(c, empty) | from.slide(d, empty)
}
