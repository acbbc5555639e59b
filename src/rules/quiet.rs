//! Moves that capture nothing. They are legal only when no capture is.

use super::ruleset::Range;
use super::{Move, Position, Ruleset};
use crate::board::{Bitboard, Board, Direction, Square, Word};

/// An upper bound on the quiet moves of a position: each empty square can be reached from four
/// directions.
pub(crate) const MAX_MOVES: usize = 4 * Board::MAX_SQUARES;

/// Calls `add` with every quiet move.
#[inline(always)]
pub(crate) fn generate<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    add: impl FnMut(Move<R::Word>),
) {
    let empty = position.empty::<R>();
    generate_onto(
        rules,
        position,
        #[inline(always)]
        |_| empty,
        add,
    );
}

/// [`generate`], except that a step in a direction has to end on one of its `targets`, which must
/// be empty. A flying king may go anywhere.
#[inline(always)]
pub(crate) fn generate_onto<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    targets: impl Fn(Direction) -> Bitboard<R::Word>,
    mut add: impl FnMut(Move<R::Word>),
) {
    let movers = Movers::of(rules, position);
    for direction in R::RULES.board.forward() {
        let direction = direction.seen_by(position.turn);
        for to in (movers.forward.advance(direction) & targets(direction)).squares() {
            add(Move::quiet(to.behind(direction), to));
        }
    }
    for &direction in R::RULES.board.sideways() {
        for to in (movers.forward.step(direction) & targets(direction)).squares() {
            add(Move::quiet(to.behind(direction), to));
        }
    }
    if movers.any_way.any() {
        for direction in R::RULES.board.directions() {
            for to in (movers.any_way.step(direction) & targets(direction)).squares() {
                add(Move::quiet(to.behind(direction), to));
            }
        }
    }
    for from in movers.flying.squares() {
        for to in flight::<R>(from, position.empty::<R>()).squares() {
            add(Move::quiet(from, to));
        }
    }
}

/// How many moves [`generate`] would give.
#[inline(always)]
pub(crate) fn count<R: Ruleset>(rules: R, position: &Position<R::Word>) -> u32 {
    let empty = position.empty::<R>();
    let movers = Movers::of(rules, position);
    let mut count = 0;
    for direction in R::RULES.board.forward() {
        let direction = direction.seen_by(position.turn);
        count += (movers.forward.advance(direction) & empty).len();
    }
    for &direction in R::RULES.board.sideways() {
        count += (movers.forward.step(direction) & empty).len();
    }
    for direction in R::RULES.board.directions() {
        count += (movers.any_way.step(direction) & empty).len();
    }
    for from in movers.flying.squares() {
        count += flight::<R>(from, empty).len();
    }
    count
}

/// Whether [`generate`] would give any move.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn exists<R: Ruleset>(rules: R, position: &Position<R::Word>) -> bool {
    let empty = position.empty::<R>();
    let movers = Movers::of(rules, position);
    (steps_of_men::<R>(position, movers.forward) & empty).any()
        || (R::RULES.board.neighbours(movers.any_way | movers.flying) & empty).any()
}

/// Whether [`generate`] would give this move. Its squares may be any bits, even ghost bits.
#[inline(always)]
pub(crate) fn allows<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    step: Move<R::Word>,
) -> bool {
    let empty = position.empty::<R>();
    let movers = Movers::of(rules, position);
    let man = movers.forward & step.from.bit();
    let reach = if man.any() {
        steps_of_men::<R>(position, man)
    } else if movers.flying.contains(step.from) {
        flight::<R>(step.from, empty)
    } else {
        R::RULES.board.neighbours(movers.any_way & step.from.bit())
    };
    (reach & empty).contains(step.to)
}

/// Where `men` of the side to move can step without going backward, whether it is empty or not.
#[inline(always)]
fn steps_of_men<R: Ruleset>(
    position: &Position<R::Word>,
    men: Bitboard<R::Word>,
) -> Bitboard<R::Word> {
    let mut reach = Bitboard::EMPTY;
    for direction in R::RULES.board.forward() {
        reach |= men.advance(direction.seen_by(position.turn));
    }
    for &direction in R::RULES.board.sideways() {
        reach |= men.step(direction);
    }
    reach
}

/// Calls `add` with those quiet moves that crown a man.
#[inline(always)]
pub(crate) fn promotions<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    add: impl FnMut(Move<R::Word>),
) {
    men_to(rules, position, rules.promotion_zone(position.turn), add);
}

/// Calls `add` with the forward steps of men.
#[inline(always)]
pub(crate) fn of_men<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    add: impl FnMut(Move<R::Word>),
) {
    men_to(rules, position, R::squares(), add);
}

#[inline(always)]
fn men_to<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    zone: Bitboard<R::Word>,
    mut add: impl FnMut(Move<R::Word>),
) {
    let men = position.movable(rules) & !position.kings;
    let targets = position.empty::<R>() & zone;
    for direction in R::RULES.board.forward() {
        let direction = direction.seen_by(position.turn);
        for to in (men.advance(direction) & targets).squares() {
            add(Move::quiet(to.behind(direction), to));
        }
    }
}

/// Calls `add` with each quiet move that the side to move could have just made, reversed.
/// Promotions are left out.
#[inline(always)]
pub(crate) fn origins<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    mut add: impl FnMut(Move<R::Word>),
) {
    let (empty, movers) = (position.empty::<R>(), Movers::of(rules, position));
    for direction in R::RULES.board.directions() {
        let going_back = movers.any_way
            | movers.forward.only_if(!direction.reversed().is_backward_for(position.turn));
        let too_far =
            (going_back & !position.kings).step(direction) & rules.promotion_zone(position.turn);
        for to in (going_back.step(direction) & empty & !too_far).squares() {
            add(Move::quiet(to.behind(direction), to));
        }
    }
    for from in movers.flying.squares() {
        for to in flight::<R>(from, empty).squares() {
            add(Move::quiet(from, to));
        }
    }
}

/// The pieces of the side to move, by how they move.
struct Movers<W: Word> {
    /// These also move sideways, on a board that allows it.
    forward: Bitboard<W>,
    any_way: Bitboard<W>,
    flying: Bitboard<W>,
}

impl<W: Word> Movers<W> {
    #[inline(always)]
    fn of<R: Ruleset<Word = W>>(rules: R, position: &Position<R::Word>) -> Self {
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
fn flight<R: Ruleset>(from: Square, empty: Bitboard<R::Word>) -> Bitboard<R::Word> {
    let [a, b, c, d] = R::RULES.board.directions();
    from.slide(a, empty) | from.slide(b, empty) | from.slide(c, empty) | from.slide(d, empty)
}
