//! Captures. One pass of shifts finds the pieces that can capture, and only those are walked.

use std::collections::HashSet;

use super::table::{Priority, Range, Removal};
use super::{Move, Position, Ruleset};
use crate::board::{Bitboard, Direction, Square};

/// Whether the side to move has to capture.
#[inline(always)]
pub(crate) fn exists<R: Ruleset>(_: R, position: &Position) -> bool {
    FirstJumps::of::<R>(position).jumpers.any() || flying_capturers::<R>(position).any()
}

/// Appends the legal captures to `moves` and returns how many there are. The list can grow, because
/// a crowd of kings has no useful bound on its captures.
#[inline(always)]
pub(crate) fn generate<R: Ruleset>(rules: R, position: &Position, moves: &mut Vec<Move>) -> usize {
    match find(rules, position) {
        Captures::None => 0,
        Captures::Single(only) => {
            moves.push(only);
            1
        }
        Captures::Tangled(capturers) => capturers.walk(rules, position, moves),
    }
}

/// What a glance at the position shows, before any route is followed.
pub(crate) enum Captures {
    None,
    /// One piece can take one piece: by far the commonest capture.
    Single(Move),
    Tangled(Capturers),
}

/// The pieces that can start a capture.
pub(crate) struct Capturers {
    jumpers: Bitboard,
    flyers: Bitboard,
    /// Whether every capture is one short jump, so that there is no route to follow.
    are_simple: bool,
}

#[inline(always)]
pub(crate) fn find<R: Ruleset>(_: R, position: &Position) -> Captures {
    let FirstJumps { jumpers, landings, springboards } = FirstJumps::of::<R>(position);
    let flyers = flying_capturers::<R>(position);
    if (jumpers | flyers).is_empty() {
        return Captures::None;
    }
    let routes = flyers | landings & springboards;
    if (routes | jumpers.without_first() | landings.without_first()).any() {
        return Captures::Tangled(Capturers { jumpers, flyers, are_simple: routes.is_empty() });
    }
    let (from, to) = (jumpers.first(), landings.first());
    Captures::Single(Move { captured: from.midway_to(to).bit(), from, to })
}

impl Capturers {
    /// How many captures there are. `scratch` is left as it was.
    #[inline(always)]
    pub(crate) fn count<R: Ruleset>(
        self,
        rules: R,
        position: &Position,
        scratch: &mut Vec<Move>,
    ) -> usize {
        if self.are_simple {
            let jumps = |direction| {
                let able = able_to_jump::<R>(position, self.jumpers, direction);
                (able & jump_starts::<R>(position, direction)).len() as usize
            };
            return Direction::ALL.map(jumps).iter().sum();
        }
        let count = self.walk(rules, position, scratch);
        scratch.truncate(scratch.len() - count);
        count
    }

    /// Follows every route, as [`generate`] does.
    #[inline(never)]
    pub(crate) fn walk<R: Ruleset>(
        self,
        _: R,
        position: &Position,
        moves: &mut Vec<Move>,
    ) -> usize {
        let first = moves.len();
        let mut walk = Walk {
            position,
            from: Square::default(),
            empty: Bitboard::EMPTY,
            moves,
            first,
            best_rank: 0,
        };
        for from in self.jumpers.squares() {
            walk.lift::<R>(from);
            walk.jump::<R>(from, walk.landings::<R>(from, Bitboard::EMPTY), Bitboard::EMPTY, 0);
        }
        for from in self.flyers.squares() {
            walk.lift::<R>(from);
            walk.fly::<R>(from, Bitboard::EMPTY, 0, &mut Visited::default());
        }
        moves.len() - first
    }
}

/// The first jumps of the pieces that capture only their neighbours.
struct FirstJumps {
    jumpers: Bitboard,
    landings: Bitboard,
    /// Every square, occupied or not, from which some jump is possible.
    springboards: Bitboard,
}

impl FirstJumps {
    #[inline(always)]
    fn of<R: Ruleset>(position: &Position) -> Self {
        let short = position.movable::<R>() ^ flying_kings::<R>(position);
        let [mut jumpers, mut landings, mut springboards] = [Bitboard::EMPTY; 3];
        for direction in Direction::ALL {
            let starts = jump_starts::<R>(position, direction);
            let able = starts & able_to_jump::<R>(position, short, direction);
            jumpers |= able;
            landings |= able.step(direction).step(direction);
            springboards |= starts;
        }
        Self { jumpers, landings, springboards }
    }
}

/// The squares with an enemy next to them in `direction`, and an empty square behind that.
#[inline(always)]
fn jump_starts<R: Ruleset>(position: &Position, direction: Direction) -> Bitboard {
    let back = direction.reversed();
    (position.empty::<R>().step(back) & position.enemy).step(back)
}

/// Those of `pieces` that may capture in `direction`.
#[inline(always)]
fn able_to_jump<R: Ruleset>(
    position: &Position,
    pieces: Bitboard,
    direction: Direction,
) -> Bitboard {
    let men_may = R::RULES.men_capture_backward || direction.is_forward_for(position.turn);
    pieces & position.kings | pieces.only_if(men_may)
}

#[inline(always)]
fn flying_kings<R: Ruleset>(position: &Position) -> Bitboard {
    (position.movable::<R>() & position.kings).only_if(R::RULES.king_captures == Range::Flying)
}

#[inline(always)]
fn flying_capturers<R: Ruleset>(position: &Position) -> Bitboard {
    let empty = position.empty::<R>();
    let mut capturers = Bitboard::EMPTY;
    for king in flying_kings::<R>(position).squares() {
        let mut victims = Bitboard::EMPTY;
        for direction in Direction::ALL {
            victims |= victim(king, direction, position.enemy, empty);
        }
        capturers |= king.bit().only_if(victims.any());
    }
    capturers
}

/// The one of `targets` that a flying king can take in `direction`, if any.
#[inline(always)]
fn victim(king: Square, direction: Direction, targets: Bitboard, empty: Bitboard) -> Bitboard {
    let run_up = king.slide(direction, empty) | king.bit();
    run_up.step(direction) & targets & empty.step(direction.reversed())
}

/// A depth-first walk along the routes of one piece after another.
struct Walk<'a> {
    position: &'a Position,
    from: Square,
    /// Includes the square that the piece has left.
    empty: Bitboard,
    moves: &'a mut Vec<Move>,
    /// Where this position's captures start in `moves`.
    first: usize,
    best_rank: u32,
}

impl Walk<'_> {
    fn lift<R: Ruleset>(&mut self, from: Square) {
        self.from = from;
        self.empty = self.position.empty::<R>() | from.bit();
    }

    /// A short jump never lands where a victim stood, so [`Removal`] makes no difference here.
    #[inline(always)]
    fn landings<R: Ruleset>(&self, at: Square, captured: Bitboard) -> Bitboard {
        let targets = self.position.enemy ^ captured;
        let mut landings = Bitboard::EMPTY;
        for direction in Direction::ALL {
            let allowed = able_to_jump::<R>(self.position, self.from.bit(), direction).any();
            landings |= (at.bit().step(direction) & targets).step(direction).only_if(allowed);
        }
        landings & self.empty
    }

    /// Follows the route to each of `landings`. Only a fork in it takes another call.
    fn jump<R: Ruleset>(
        &mut self,
        start: Square,
        landings: Bitboard,
        captured: Bitboard,
        taken: u32,
    ) {
        for first in landings.squares() {
            let (mut at, mut captured, mut taken) =
                (first, captured | start.midway_to(first).bit(), taken + 1);
            loop {
                let next = self.landings::<R>(at, captured);
                if next.is_empty() {
                    break self.finish::<R>(at, captured, taken);
                }
                if next.without_first().any() {
                    break self.jump::<R>(at, next, captured, taken);
                }
                (at, captured, taken) =
                    (next.first(), captured | at.midway_to(next.first()).bit(), taken + 1);
            }
        }
    }

    fn fly<R: Ruleset>(&mut self, at: Square, captured: Bitboard, taken: u32, seen: &mut Visited) {
        if seen.again(at, captured) {
            return;
        }
        let targets = self.position.enemy ^ captured;
        let empty = self.empty | captured.only_if(R::RULES.removal == Removal::AtOnce);
        let mut ends_here = true;
        for direction in Direction::ALL {
            let victim = victim(at, direction, targets, empty);
            if victim.any() {
                ends_here = false;
                for landing in victim.first().slide(direction, empty).squares() {
                    self.fly::<R>(landing, captured | victim, taken + 1, seen);
                }
            }
        }
        if ends_here {
            self.finish::<R>(at, captured, taken);
        }
    }

    #[inline(always)]
    fn finish<R: Ruleset>(&mut self, to: Square, captured: Bitboard, taken: u32) {
        let rank = match R::RULES.priority {
            Priority::FreeChoice => 0,
            Priority::MostPieces => taken,
        };
        if rank > self.best_rank {
            self.best_rank = rank;
            self.moves.truncate(self.first);
        }
        let found = Move { captured, from: self.from, to };
        if rank == self.best_rank && (taken == 1 || !self.moves[self.first..].contains(&found)) {
            self.moves.push(found);
        }
    }
}

/// The states that a king's walk has been through. A king among many men can reach the same state
/// by billions of routes, but ordinary walks are so short that they need no record.
#[derive(Default)]
struct Visited {
    steps: u32,
    states: Option<HashSet<(Square, Bitboard)>>,
}

impl Visited {
    const STEPS_WITHOUT_RECORD: u32 = 200;

    #[inline(always)]
    fn again(&mut self, at: Square, captured: Bitboard) -> bool {
        if self.steps < Self::STEPS_WITHOUT_RECORD {
            self.steps += 1;
            return false;
        }
        !self.states.get_or_insert_default().insert((at, captured))
    }
}
