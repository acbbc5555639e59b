//! The way that a capture goes. A [`Move`] keeps only its effect, so notation works this out again.

use std::collections::HashSet;

use super::table::{Range, Removal};
use super::{Game, Move};
use crate::board::{Bitboard, Direction, Square};

/// The landing squares of a route that plays the legal move `capture` and lands on every one of
/// `stops` in that order. Further landings may come between them.
pub(crate) fn find(game: &Game, capture: Move, stops: &[Square]) -> Option<Vec<Square>> {
    let (rules, position) = (game.variant().rules(), game.position());
    let mut finder = Finder {
        capture,
        flies: position.kings.contains(capture.from) && rules.king_captures == Range::Flying,
        removal: rules.removal,
        empty: (rules.board.squares ^ position.occupied()) | capture.from.bit(),
        landings: Vec::new(),
        dead_ends: HashSet::new(),
    };
    let found = capture.is_capture() && finder.extend(capture.from, capture.captured, stops);
    found.then_some(finder.landings)
}

struct Finder {
    capture: Move,
    flies: bool,
    removal: Removal,
    empty: Bitboard,
    landings: Vec<Square>,
    dead_ends: HashSet<(Square, Bitboard, usize)>,
}

impl Finder {
    fn extend(&mut self, at: Square, victims: Bitboard, stops: &[Square]) -> bool {
        if victims.is_empty() {
            return at == self.capture.to && stops.is_empty();
        }
        if self.dead_ends.contains(&(at, victims, stops.len())) {
            return false;
        }
        let taken = self.capture.captured ^ victims;
        let empty = self.empty | taken.only_if(self.removal == Removal::AtOnce);
        for direction in Direction::ALL {
            let run_up = at.bit() | at.slide(direction, empty).only_if(self.flies);
            let Some(victim) = (run_up.step(direction) & victims).squares().next() else {
                continue;
            };
            let behind = victim.bit().step(direction) & empty;
            let landings = if self.flies { victim.slide(direction, empty) } else { behind };
            for landing in landings.squares() {
                self.landings.push(landing);
                let stops = stops.strip_prefix(&[landing]).unwrap_or(stops);
                if self.extend(landing, victims ^ victim.bit(), stops) {
                    return true;
                }
                self.landings.pop();
            }
        }
        self.dead_ends.insert((at, victims, stops.len()));
        false
    }
}
