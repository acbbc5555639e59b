//! Generating captures. A few shifts find the pieces that can capture, and only their routes are
//! followed.

use super::jump::{men_may_capture, victims};
use super::ruleset::{Priority, Range};
use super::walk::Walk;
use super::{Move, Position, Ruleset};
use crate::board::{Bitboard, Direction, Word};

/// Whether the side to move has to capture.
#[cfg_attr(optimised, inline(always))]
pub(crate) fn exists<R: Ruleset>(rules: R, position: &Position<R::Word>) -> bool {
    FirstJumps::of(rules, position).jumpers.any() || flying_capturers(rules, position).any()
}

/// Appends the legal captures to `moves` and returns how many there are. The list is a `Vec`
/// because a position with many kings has no useful bound on its number of captures.
#[inline(always)]
pub(crate) fn generate<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    moves: &mut Vec<Move<R::Word>>,
) -> usize {
    generate_unless(rules, position, moves, &mut || false).unwrap_or(0)
}

/// [`generate`] for a search with a deadline. A few positions take milliseconds. In those
/// `gives_up` is asked now and then, and if it returns true the result is `None`.
#[inline(always)]
pub(crate) fn generate_unless<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    moves: &mut Vec<Move<R::Word>>,
    gives_up: &mut dyn FnMut() -> bool,
) -> Option<usize> {
    match find(rules, position) {
        Captures::None => Some(0),
        Captures::Single(only) => {
            moves.push(only);
            Some(1)
        }
        Captures::Several(capturers) => capturers.walk(rules, position, moves, gives_up),
    }
}

/// What can be told about the captures without following any route.
pub(crate) enum Captures<W: Word> {
    None,
    /// One piece can take one piece: by far the commonest capture.
    Single(Move<W>),
    Several(Capturers<W>),
}

/// The pieces that can start a capture.
pub(crate) struct Capturers<W: Word> {
    jumpers: Bitboard<W>,
    flyers: Bitboard<W>,
    /// Whether every capture is one short jump, so that there is no route to follow.
    are_simple: bool,
}

#[cfg_attr(optimised, inline(always))]
pub(crate) fn find<R: Ruleset>(rules: R, position: &Position<R::Word>) -> Captures<R::Word> {
    let FirstJumps { jumpers, landings, jump_origins } = FirstJumps::of(rules, position);
    let flyers = flying_capturers(rules, position);
    if (jumpers | flyers).is_empty() {
        return Captures::None;
    }
    let crowning = rules.promotion_zone(position.turn).only_if(rules.table().crowns_in_passing);
    let routes = flyers | landings & (jump_origins | crowning);
    if (routes | jumpers.without_first() | landings.without_first()).any() {
        return Captures::Several(Capturers { jumpers, flyers, are_simple: routes.is_empty() });
    }
    let (from, to) = (jumpers.first(), landings.first());
    Captures::Single(Move { captured: from.midway_to(to).bit(), from, to })
}

impl<W: Word> Capturers<W> {
    /// How many captures there are. `scratch` is left as it was.
    #[inline(always)]
    pub(crate) fn count<R: Ruleset<Word = W>>(
        self,
        rules: R,
        position: &Position<R::Word>,
        scratch: &mut Vec<Move<R::Word>>,
    ) -> usize {
        if self.are_simple
            && matches!(rules.table().priority, Priority::FreeChoice | Priority::MostPieces)
        {
            let mut count = 0;
            for &direction in R::RULES.capture_directions {
                count += able_to_jump(rules, position, self.jumpers, direction).len();
            }
            return count as usize;
        }
        let count = self.walk(rules, position, scratch, &mut || false).unwrap_or(0);
        scratch.truncate(scratch.len() - count);
        count
    }

    /// Follows every route, as [`generate`] does.
    #[inline(never)]
    fn walk<R: Ruleset<Word = W>>(
        self,
        rules: R,
        position: &Position<R::Word>,
        moves: &mut Vec<Move<R::Word>>,
        gives_up: &mut dyn FnMut() -> bool,
    ) -> Option<usize> {
        Walk::new(rules, position, moves).run(self.jumpers, self.flyers, gives_up)
    }
}

/// The first jumps of the pieces that capture only adjacent pieces, which are men and short kings.
struct FirstJumps<W: Word> {
    jumpers: Bitboard<W>,
    landings: Bitboard<W>,
    /// Every square, occupied or not, from which a jump would be possible. A capture that lands on
    /// none of them cannot go on.
    jump_origins: Bitboard<W>,
}

impl<W: Word> FirstJumps<W> {
    #[inline(always)]
    fn of<R: Ruleset<Word = W>>(rules: R, position: &Position<R::Word>) -> Self {
        let short = position.movable(rules) ^ flying_kings(rules, position);
        let [mut jumpers, mut landings, mut jump_origins] = [Bitboard::EMPTY; 3];
        for &direction in R::RULES.capture_directions {
            let able = able_to_jump(rules, position, short, direction);
            jumpers |= able;
            landings |= able.step(direction).step(direction);
            jump_origins |= jump_starts::<R>(position, position.enemy, direction);
        }
        Self { jumpers, landings, jump_origins }
    }
}

/// The squares with one of `targets` next to them in `direction`, and an empty square behind that.
#[inline(always)]
fn jump_starts<R: Ruleset>(
    position: &Position<R::Word>,
    targets: Bitboard<R::Word>,
    direction: Direction,
) -> Bitboard<R::Word> {
    let back = direction.reversed();
    (position.empty::<R>().step(back) & targets).step(back)
}

/// Those of `pieces` that can take their neighbour in `direction`.
#[inline(always)]
fn able_to_jump<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    pieces: Bitboard<R::Word>,
    direction: Direction,
) -> Bitboard<R::Word> {
    let kings = position.kings;
    let allowed = pieces & kings | pieces.only_if(men_may_capture(rules, position, direction));
    let able = allowed & jump_starts::<R>(position, position.enemy, direction);
    let facing_a_king = kings.step(direction.reversed());
    if rules.table().men_capture_kings { able } else { able & (kings | !facing_a_king) }
}

#[inline(always)]
pub(super) fn flying_kings<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
) -> Bitboard<R::Word> {
    (position.movable(rules) & position.kings).only_if(rules.table().king_captures == Range::Flying)
}

#[inline(always)]
fn flying_capturers<R: Ruleset>(rules: R, position: &Position<R::Word>) -> Bitboard<R::Word> {
    let empty = position.empty::<R>();
    let mut capturers = Bitboard::EMPTY;
    for king in flying_kings(rules, position).squares() {
        capturers |= king.bit().only_if(victims::<R>(king, position.enemy, empty, None).any());
    }
    capturers
}
