//! Finding the route of a capture. A [`Move`] stores only its effect, so notation has to work the
//! route out again.

mod hops;

use std::collections::HashSet;

use super::ruleset::{Landing, Priority, Range, Removal};
use super::{Game, Move, Position, Rules};
use crate::board::{Bitboard, Direction, Square};

/// The landing squares of a route that plays the legal move `capture` and lands on every one of
/// `stops` in that order. Further landings may come between them.
pub(crate) fn find(game: &Game, capture: Move, stops: &[Square]) -> Option<Vec<Square>> {
    if !capture.is_capture() {
        return None;
    }
    let (rules, position) = (game.variant().rules(), game.position());
    let mut finder = RouteFinder::new(game, capture, Route::new());
    let flies = position.kings.contains(capture.from) && rules.king_captures == Range::Flying;
    finder.extend(Leg { at: capture.from, flies, taken: Bitboard::EMPTY, barred: None }, stops);
    finder.best.map(|route| route.into_iter().map(|(landing, _)| landing).collect())
}

/// Each landing, with whether a king was taken on the way to it.
type Route = Vec<(Square, bool)>;

/// The state of the capturing piece between two jumps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Leg {
    at: Square,
    flies: bool,
    taken: Bitboard,
    /// The direction in which it may not jump next.
    barred: Option<Direction>,
}

struct RouteFinder<'a> {
    rules: &'a Rules,
    position: &'a Position,
    capture: Move,
    /// Where a man becomes a king on its way.
    crowning: Bitboard,
    route: Route,
    best: Option<Route>,
    dead_ends: HashSet<(Leg, usize)>,
}

impl<'a> RouteFinder<'a> {
    /// `route` is the part that has been made already.
    fn new(game: &'a Game, capture: Move, route: Route) -> Self {
        let (rules, position) = (game.variant().rules(), game.position());
        let crowning =
            game.variant().promotion_zone(position.turn).only_if(rules.crowns_in_passing);
        Self { rules, position, capture, crowning, route, best: None, dead_ends: HashSet::new() }
    }

    /// Tries every way to go on from `leg`, and returns whether the final route has been found.
    fn extend(&mut self, leg: Leg, stops: &[Square]) -> bool {
        // If the order of the captured kings matters, one route of a move can be legal and another
        // not, so all routes have to be compared.
        let order_matters = self.rules.priority == Priority::EarliestKings;
        if leg.taken == self.capture.captured {
            let kings = |route: &Route| route.iter().map(|&(_, king)| king).collect::<Vec<_>>();
            let fits = leg.at == self.capture.to && stops.is_empty();
            if fits && self.best.as_ref().map(kings) < Some(kings(&self.route)) {
                self.best = Some(self.route.clone());
            }
            return fits && !order_matters;
        }
        if !order_matters && !self.dead_ends.insert((leg, stops.len())) {
            return false;
        }
        for &direction in self.rules.capture_directions {
            let victim = self.victim(leg, direction) & self.capture.captured;
            for next in self.legs_behind(leg, victim, direction) {
                self.route.push((next.at, (victim & self.position.kings).any()));
                if self.extend(next, stops.strip_prefix(&[next.at]).unwrap_or(stops)) {
                    return true;
                }
                self.route.pop();
            }
        }
        false
    }

    fn empty(&self, leg: Leg) -> Bitboard {
        let freed = leg.taken.only_if(self.rules.removal == Removal::AtOnce);
        (self.rules.board.squares ^ self.position.occupied()) | self.capture.from.bit() | freed
    }

    /// The piece that can be taken in `direction`, or the empty set.
    fn victim(&self, leg: Leg, direction: Direction) -> Bitboard {
        let run_up = leg.at.bit() | leg.at.slide(direction, self.empty(leg)).only_if(leg.flies);
        let has_room = self.empty(leg).step(direction.reversed());
        let targets = (self.position.enemy ^ leg.taken).only_if(leg.barred != Some(direction));
        run_up.step(direction) & targets & has_room
    }

    /// The ways to land behind `victim`.
    fn legs_behind(&self, leg: Leg, victim: Bitboard, direction: Direction) -> Vec<Leg> {
        let taken = leg.taken | victim;
        let halts = self.rules.lands_short()
            || self.rules.king_landing == Landing::BehindLastKing
                && taken == self.capture.captured
                && (victim & self.position.kings).any();
        let landings = match victim.squares().next() {
            Some(victim) if leg.flies && !halts => victim.slide(direction, self.empty(leg)),
            _ => victim.step(direction),
        };
        let barred = self.rules.barred_after(direction);
        let land = |at| Leg { at, flies: leg.flies || self.crowning.contains(at), taken, barred };
        let mut legs: Vec<_> = landings.squares().map(land).collect();
        let goes_on = |leg: &Leg| {
            self.rules.capture_directions.iter().any(|&next| self.victim(*leg, next).any())
        };
        if legs.iter().any(goes_on) {
            legs.retain(goes_on);
        }
        legs
    }
}
