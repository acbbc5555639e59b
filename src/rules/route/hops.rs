//! A move hop by hop, for a board that shows it or lets a person enter it that way.

use super::{Leg, Route, RouteFinder};
use crate::board::{Bitboard, Square};
use crate::rules::ruleset::{Priority, Range};
use crate::rules::{Game, Move};

impl Game {
    /// Follows a legal move along its first `landings`. Returns the piece that each of those hops
    /// takes, and the squares on which the next hop may land, or `None` if no route starts that way.
    ///
    /// ```
    /// use damengine::{Game, Variant};
    ///
    /// // This man can go round the four pieces in either direction.
    /// let game = Game::from_fen(Variant::NORMAL, "W:W33:B18,19,28,29")?;
    /// let round = game.legal_moves()[0];
    /// let (_, firsts) = game.follow(round, &[]).unwrap();
    /// assert_eq!(firsts.len(), 2);
    /// for first in firsts {
    ///     let (victims, next) = game.follow(round, &[first]).unwrap();
    ///     assert_eq!((victims.len(), next.len()), (1, 1));
    ///     assert_eq!(game.follow(round, &next), None);
    /// }
    /// assert_eq!(game.follow(round, &game.route(round)).unwrap().1, []);
    /// # Ok::<(), damengine::Error>(())
    /// ```
    #[doc(hidden)]
    pub fn follow(&self, played: Move, landings: &[Square]) -> Option<(Vec<Square>, Vec<Square>)> {
        if !played.is_capture() {
            let rest = [played.to].strip_prefix(landings)?.to_vec();
            return Some((Vec::new(), rest));
        }
        let (rules, position) = (self.variant().rules(), self.position());
        let finder = |route| RouteFinder::new(self, played, route);
        let flies = position.kings.contains(played.from) && rules.king_captures == Range::Flying;
        let start = Leg { at: played.from, flies, taken: Bitboard::EMPTY, barred: None };
        let (mut leg, mut route, mut victims) = (start, Route::new(), Vec::new());
        let hops = |leg: Leg| finder(Route::new()).hops(leg);
        for &landing in landings {
            let (next, victim) = hops(leg).into_iter().find(|(next, _)| next.at == landing)?;
            route.push((landing, position.kings.contains(victim)));
            victims.push(victim);
            leg = next;
        }

        // Where the order of the captured kings matters, only a route with the best order is legal.
        let order_after = |route: Route, leg: Leg| {
            let mut ahead = finder(route);
            ahead.extend(leg, &[]);
            Some(Vec::from_iter(ahead.best?.into_iter().map(|(_, takes_king)| takes_king)))
        };
        let order_matters = rules.priority == Priority::EarliestKings;
        let best = order_matters.then(|| order_after(Route::new(), start)).flatten();
        let is_legal = |route: Route, leg: Leg| {
            order_after(route, leg).is_some_and(|order| best.iter().all(|best| *best == order))
        };
        if leg.taken == played.captured {
            return is_legal(route, leg).then_some((victims, Vec::new()));
        }
        let onward = hops(leg).into_iter().filter(|&(next, victim)| {
            is_legal([&route[..], &[(next.at, position.kings.contains(victim))]].concat(), next)
        });
        let onward = Vec::from_iter(onward.map(|(next, _)| next.at));
        (!onward.is_empty()).then_some((victims, onward))
    }
}

impl RouteFinder<'_> {
    /// Each way to jump one of the capture's victims from `leg`, with that victim.
    fn hops(&self, leg: Leg) -> Vec<(Leg, Square)> {
        let in_direction = |&direction| {
            let victim = self.victim(leg, direction) & self.capture.captured;
            let legs = self.legs_behind(leg, victim, direction);
            legs.into_iter().map(move |next| (next, victim.first()))
        };
        self.rules.capture_directions.iter().flat_map(in_direction).collect()
    }
}
