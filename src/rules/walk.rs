//! Following every route of the pieces that can capture, and keeping the moves that rank highest.

use std::collections::HashSet;

use super::capture::{men_may_capture, victim, victims};
use super::ruleset::{Priority, Removal};
use super::{Move, Position, Ruleset};
use crate::board::{Bitboard, Square};

/// What a route has taken so far.
#[derive(Clone, Copy)]
struct Haul {
    captured: Bitboard,
    /// A 1, and then a bit for each victim in turn. It is set for a king, if the game cares.
    kinds: u32,
}

impl Haul {
    const EMPTY: Self = Self { captured: Bitboard::EMPTY, kinds: 1 };

    /// Only the captures of the highest rank are legal.
    #[inline(always)]
    fn rank(self, priority: Priority, is_by_king: bool) -> u64 {
        let [pieces, kings, by_king] =
            [self.kinds.ilog2(), self.kinds.count_ones() - 1, is_by_king.into()].map(u64::from);
        match priority {
            Priority::FreeChoice => 0,
            Priority::ByKing => by_king,
            Priority::MostPieces => self.kinds.into(),
            Priority::MostKings => pieces << 8 | kings,
            Priority::EarliestKings => {
                pieces << 48 | by_king << 40 | kings << 32 | u64::from(self.kinds)
            }
            Priority::HighestValue => (32 * (pieces + kings) - kings) << 1 | by_king,
        }
    }
}

/// A depth-first walk along the routes of one piece after another.
pub(super) struct Walk<'a, R> {
    rules: R,
    position: &'a Position,
    from: Square,
    /// Includes the square that the piece has left.
    empty: Bitboard,
    moves: &'a mut Vec<Move>,
    /// Where this position's captures start in `moves`.
    first: usize,
    best_rank: u64,
}

impl<'a, R: Ruleset> Walk<'a, R> {
    #[inline(always)]
    pub(super) fn new(rules: R, position: &'a Position, moves: &'a mut Vec<Move>) -> Self {
        let (from, empty, first) = (Square::default(), Bitboard::EMPTY, moves.len());
        Self { rules, position, from, empty, moves, first, best_rank: 0 }
    }

    /// Appends the legal captures of these pieces, and returns how many there are.
    #[inline(always)]
    pub(super) fn run(mut self, jumpers: Bitboard, flyers: Bitboard) -> usize {
        for from in jumpers.squares() {
            self.lift(from);
            self.jump(from, self.landings(from, Haul::EMPTY), Haul::EMPTY);
        }
        for from in flyers.squares() {
            self.lift(from);
            self.fly(from, Haul::EMPTY, &mut Visited::default());
        }
        self.moves.len() - self.first
    }

    fn lift(&mut self, from: Square) {
        self.from = from;
        self.empty = self.position.empty::<R>() | from.bit();
    }

    #[inline(always)]
    fn is_king(&self) -> bool {
        self.position.kings.contains(self.from)
    }

    #[inline(always)]
    fn take(&self, haul: Haul, victim: Bitboard) -> Haul {
        let cares = !matches!(
            R::RULES.priority,
            Priority::FreeChoice | Priority::ByKing | Priority::MostPieces
        );
        let is_king = cares && (victim & self.position.kings).any();
        Haul { captured: haul.captured | victim, kinds: haul.kinds << 1 | u32::from(is_king) }
    }

    /// A short jump never lands where a victim stood, so [`Removal`] makes no difference here.
    #[inline(always)]
    fn landings(&self, at: Square, haul: Haul) -> Bitboard {
        let immune = self.position.kings.only_if(!R::RULES.men_capture_kings && !self.is_king());
        let targets = (self.position.enemy ^ haul.captured) & !immune;
        let mut landings = Bitboard::EMPTY;
        for &direction in R::RULES.capture_directions {
            let allowed = self.is_king() | men_may_capture::<R>(self.position, direction);
            landings |= (at.bit().step(direction) & targets).step(direction).only_if(allowed);
        }
        landings & self.empty
    }

    /// Follows the route to each of `landings`. Only a fork in it takes another call.
    fn jump(&mut self, start: Square, landings: Bitboard, haul: Haul) {
        let crowning =
            self.rules.promotion_zone(self.position.turn).only_if(R::RULES.crowns_in_passing);
        for first in landings.squares() {
            let (mut at, mut haul) = (first, self.take(haul, start.midway_to(first).bit()));
            loop {
                if crowning.contains(at) && self.can_fly_on(at, haul) {
                    break self.fly(at, haul, &mut Visited::default());
                }
                let next = self.landings(at, haul);
                if next.is_empty() {
                    break self.finish(at, haul);
                }
                if next.without_first().any() {
                    break self.jump(at, next, haul);
                }
                (at, haul) = (next.first(), self.take(haul, at.midway_to(next.first()).bit()));
            }
        }
    }

    #[inline(always)]
    fn empty_after(&self, haul: Haul) -> Bitboard {
        self.empty | haul.captured.only_if(R::RULES.removal == Removal::AtOnce)
    }

    #[inline(always)]
    fn can_fly_on(&self, at: Square, haul: Haul) -> bool {
        victims::<R>(at, self.position.enemy ^ haul.captured, self.empty_after(haul)).any()
    }

    /// Follows a flying king that can capture. It has to land where it can go on, if it can anywhere.
    fn fly(&mut self, at: Square, haul: Haul, seen: &mut Visited) {
        if seen.again(at, haul.captured) {
            return;
        }
        let (targets, empty) = (self.position.enemy ^ haul.captured, self.empty_after(haul));
        for &direction in R::RULES.capture_directions {
            let victim = victim(at, direction, targets, empty);
            if victim.any() {
                let halts = R::RULES.halts_behind_king && (victim & self.position.kings).any();
                let landings = victim.first().slide(direction, empty);
                let ends = if halts { victim.step(direction) } else { landings };
                self.land(landings, ends, self.take(haul, victim), seen);
            }
        }
    }

    /// Goes on from each of `landings` that allows it, or else stops on each of `ends`.
    #[inline(never)]
    fn land(&mut self, landings: Bitboard, mut ends: Bitboard, haul: Haul, seen: &mut Visited) {
        for landing in landings.squares() {
            if self.can_fly_on(landing, haul) {
                ends = Bitboard::EMPTY;
                self.fly(landing, haul, seen);
            }
        }
        ends.squares().for_each(|end| self.finish(end, haul));
    }

    #[inline(always)]
    fn finish(&mut self, to: Square, haul: Haul) {
        let rank = haul.rank(R::RULES.priority, self.is_king());
        if rank > self.best_rank {
            self.best_rank = rank;
            self.moves.truncate(self.first);
        }
        let found = Move { captured: haul.captured, from: self.from, to };
        let has_one_route = haul.captured.without_first().is_empty();
        if rank == self.best_rank && (has_one_route || !self.moves[self.first..].contains(&found)) {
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
