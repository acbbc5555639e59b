//! Following every route of the pieces that can capture, and keeping the moves that rank highest.

mod sweep;

use super::jump::{for_capture_directions, men_may_capture, victim, victims};
use super::ruleset::{Landing, Priority, Removal};
use super::{Move, Position, Rules, Ruleset};
use crate::board::{Bitboard, Direction, Square, Word};

/// A piece among many enemies can have billions of routes. After this many forks, [`Walk::sweep`]
/// takes over, which does not follow them one by one.
const MAX_FORKS: u32 = 150;

/// What a route has taken so far.
#[derive(Clone, Copy)]
struct Taken<W: Word> {
    captured: Bitboard<W>,
    /// A leading 1 bit, and then one bit for each captured piece in order. It is set for a king if
    /// the rules rank captures by kings.
    kinds: u32,
}

impl<W: Word> Taken<W> {
    const EMPTY: Self = Self { captured: Bitboard::EMPTY, kinds: 1 };
}

/// A depth-first walk along the routes of one piece after another.
pub(super) struct Walk<'a, R: Ruleset> {
    rules: R,
    position: &'a Position<R::Word>,
    from: Square,
    /// The empty squares, including the one that the capturing piece has left.
    empty: Bitboard<R::Word>,
    moves: &'a mut Vec<Move<R::Word>>,
    /// Where this position's captures start in `moves`.
    first: usize,
    best_rank: u64,
    /// The forks on the routes of the present piece, and on those of the earlier pieces.
    forks: u32,
    earlier_forks: u32,
}

impl<'a, R: Ruleset> Walk<'a, R> {
    #[inline(always)]
    fn ranks_kings(&self) -> bool {
        self.rules.table().priority.ranks_kings()
    }

    #[inline(always)]
    pub(super) fn new(
        rules: R,
        position: &'a Position<R::Word>,
        moves: &'a mut Vec<Move<R::Word>>,
    ) -> Self {
        let (from, empty, first) = (Square::default(), Bitboard::EMPTY, moves.len());
        Self {
            rules,
            position,
            from,
            empty,
            moves,
            first,
            best_rank: 0,
            forks: 0,
            earlier_forks: 0,
        }
    }

    /// Appends the legal captures of these pieces, and returns how many there are. Where that is
    /// slow, `gives_up` is asked now and then, and may end the walk with no result.
    #[inline(always)]
    pub(super) fn run(
        mut self,
        jumpers: Bitboard<R::Word>,
        flyers: Bitboard<R::Word>,
        gives_up: &mut dyn FnMut() -> bool,
    ) -> Option<usize> {
        for from in jumpers.squares() {
            self.lift(from);
            self.jump(from, self.landings(from, Taken::EMPTY), Taken::EMPTY);
            if self.forks > MAX_FORKS {
                self.sweep(false, gives_up)?;
            }
        }
        for from in flyers.squares() {
            self.lift(from);
            self.fly(from, Taken::EMPTY, None);
            if self.forks > MAX_FORKS {
                self.sweep(true, gives_up)?;
            }
        }
        let is_late = self.earlier_forks > MAX_FORKS && gives_up();
        (!is_late).then_some(self.moves.len() - self.first)
    }

    /// Counts a fork, and tells whether there have been too many.
    #[inline(always)]
    fn is_exhausted(&mut self) -> bool {
        self.forks += 1;
        self.forks > MAX_FORKS
    }

    fn lift(&mut self, from: Square) {
        self.earlier_forks += std::mem::take(&mut self.forks);
        self.from = from;
        self.empty = self.position.empty::<R>() | from.bit();
    }

    #[inline(always)]
    fn is_king(&self) -> bool {
        self.position.kings.contains(self.from)
    }

    #[inline(always)]
    fn take(&self, taken: Taken<R::Word>, victim: Bitboard<R::Word>) -> Taken<R::Word> {
        let is_king = self.ranks_kings() && (victim & self.position.kings).any();
        Taken { captured: taken.captured | victim, kinds: taken.kinds << 1 | u32::from(is_king) }
    }

    /// A short jump never lands where a victim stood, so [`Removal`] makes no difference here.
    #[inline(always)]
    fn landings(&self, at: Square, taken: Taken<R::Word>) -> Bitboard<R::Word> {
        let immune =
            self.position.kings.only_if(!self.rules.table().men_capture_kings && !self.is_king());
        let targets = (self.position.enemy ^ taken.captured) & !immune;
        let mut landings = Bitboard::EMPTY;
        for &direction in R::RULES.capture_directions {
            let allowed = self.is_king() | men_may_capture(self.rules, self.position, direction);
            landings |= (at.bit().step(direction) & targets).step(direction).only_if(allowed);
        }
        landings & self.empty
    }

    /// Follows the route through each of `landings`. It loops along a route, and recurses only at a
    /// fork.
    fn jump(&mut self, start: Square, landings: Bitboard<R::Word>, taken: Taken<R::Word>) {
        // For short jumps, the sweep supports only backward captures with these two priorities.
        // Under other rules, and on 8x8, there are few routes anyway.
        let Rules { men_capture_backward, priority, .. } = *self.rules.table();
        let may_sweep = R::RULES.board.columns > 8
            && men_capture_backward
            && matches!(priority, Priority::MostPieces | Priority::HighestValue);
        if may_sweep && self.is_exhausted() {
            return;
        }
        let crowning = self
            .rules
            .promotion_zone(self.position.turn)
            .only_if(self.rules.table().crowns_in_passing);
        for first in landings.squares() {
            let (mut at, mut taken) = (first, self.take(taken, start.midway_to(first).bit()));
            loop {
                if crowning.contains(at) && self.can_fly_on(at, taken, None) {
                    break self.fly(at, taken, None);
                }
                let next = self.landings(at, taken);
                if next.is_empty() {
                    break self.finish(at, taken);
                }
                if next.without_first().any() {
                    break self.jump(at, next, taken);
                }
                (at, taken) = (next.first(), self.take(taken, at.midway_to(next.first()).bit()));
            }
        }
    }

    #[inline(always)]
    fn empty_after(&self, taken: Taken<R::Word>) -> Bitboard<R::Word> {
        self.empty | taken.captured.only_if(self.rules.table().removal == Removal::AtOnce)
    }

    #[inline(always)]
    fn can_fly_on(&self, at: Square, taken: Taken<R::Word>, barred: Option<Direction>) -> bool {
        victims::<R>(at, self.position.enemy ^ taken.captured, self.empty_after(taken), barred)
            .any()
    }

    /// Follows a flying king that can capture. It has to land where it can go on, if it can anywhere.
    fn fly(&mut self, at: Square, taken: Taken<R::Word>, barred: Option<Direction>) {
        // A sweep does not track the order of the captured pieces, which the Italian rule needs.
        let may_sweep = self.rules.table().priority != Priority::EarliestKings;
        if may_sweep && self.is_king() && self.is_exhausted() {
            return;
        }
        let (targets, empty) = (self.position.enemy ^ taken.captured, self.empty_after(taken));
        for_capture_directions!(R, |direction| {
            let victim = victim(at, direction, targets, empty);
            // The test of a constant spares the games in which nothing is ever barred.
            if victim.any() && (R::RULES.kings_turn_back || barred != Some(direction)) {
                let landings = self.behind(victim.first(), direction, empty);
                self.land(
                    landings,
                    self.ends(victim, direction, landings),
                    self.take(taken, victim),
                    direction,
                );
            }
        });
    }

    /// The squares on which a flying king may land after it has jumped `victim`.
    #[inline(always)]
    fn behind(
        &self,
        victim: Square,
        direction: Direction,
        empty: Bitboard<R::Word>,
    ) -> Bitboard<R::Word> {
        match self.rules.table().lands_short() {
            true => victim.bit().step(direction) & empty,
            false => victim.slide(direction, empty),
        }
    }

    /// Those of `landings` on which a move may end.
    #[inline(always)]
    fn ends(
        &self,
        victim: Bitboard<R::Word>,
        direction: Direction,
        landings: Bitboard<R::Word>,
    ) -> Bitboard<R::Word> {
        let halts = self.rules.table().king_landing == Landing::BehindLastKing
            && (victim & self.position.kings).any();
        if halts { victim.step(direction) } else { landings }
    }

    /// Goes on from each of `landings` that allows it, or else stops on each of `ends`.
    #[inline(never)]
    fn land(
        &mut self,
        landings: Bitboard<R::Word>,
        mut ends: Bitboard<R::Word>,
        taken: Taken<R::Word>,
        direction: Direction,
    ) {
        let barred = R::RULES.barred_after(direction);
        for landing in landings.squares() {
            if self.can_fly_on(landing, taken, barred) {
                ends = Bitboard::EMPTY;
                self.fly(landing, taken, barred);
            }
        }
        ends.squares().for_each(|end| self.finish(end, taken));
    }

    /// Whether a capture ranks at least as high as the best so far. If it ranks higher, the earlier
    /// ones are dropped.
    #[inline(always)]
    fn ranks_highest(&mut self, taken: Taken<R::Word>) -> bool {
        let rank = self.rules.table().priority.rank(taken.kinds, self.is_king());
        if rank > self.best_rank {
            self.best_rank = rank;
            self.moves.truncate(self.first);
        }
        rank == self.best_rank
    }

    #[inline(always)]
    fn finish(&mut self, to: Square, taken: Taken<R::Word>) {
        let found = Move { captured: taken.captured, from: self.from, to };
        let has_one_route = taken.captured.without_first().is_empty();
        if self.ranks_highest(taken)
            && (has_one_route || !self.moves[self.first..].contains(&found))
        {
            self.moves.push(found);
        }
    }
}
