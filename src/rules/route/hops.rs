//! A move hop by hop, for a board that shows it or lets a person enter it that way.

use std::collections::HashSet;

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
        let flies = self.position().kings.contains(played.from)
            && self.variant().rules().king_captures == Range::Flying;
        let mut leg = Leg { at: played.from, flies, taken: Bitboard::EMPTY };
        let (mut route, mut victims) = (Route::new(), Vec::new());
        for &landing in landings {
            let hops = self.hops(played, &route, leg);
            let (next, victim) = hops.into_iter().find(|(next, _)| next.at == landing)?;
            route.push((landing, self.position().kings.contains(victim)));
            victims.push(victim);
            leg = next;
        }
        let next = self.hops(played, &route, leg).into_iter().map(|(next, _)| next.at);
        Some((victims, next.collect()))
    }

    /// The hops from `leg` after which `capture` can still be completed, each with its victim.
    fn hops(&self, capture: Move, route: &Route, leg: Leg) -> Vec<(Leg, Square)> {
        let (rules, position) = (self.variant().rules(), self.position());
        let finder = |route: Route| RouteFinder {
            rules,
            position,
            capture,
            crowning: self.variant().promotion_zone(position.turn).only_if(rules.crowns_in_passing),
            route,
            best: None,
            dead_ends: HashSet::new(),
        };
        let (here, mut hops) = (finder(Route::new()), Vec::new());
        for &direction in rules.capture_directions {
            let victim = here.victim(leg, direction) & capture.captured;
            for next in here.legs_behind(leg, victim, direction) {
                let takes_king = (victim & position.kings).any();
                let mut ahead = finder([route.as_slice(), &[(next.at, takes_king)]].concat());
                ahead.extend(next, &[]);
                // Where the order of the captured kings matters, only the best order is legal.
                let order_matters = rules.priority == Priority::EarliestKings;
                let order = |whole: Route| {
                    Vec::from_iter(whole.iter().map(|&(_, king)| king && order_matters))
                };
                hops.extend(ahead.best.map(|whole| (order(whole), next, victim.first())));
            }
        }
        let best = hops.iter().map(|(order, ..)| order.clone()).max();
        hops.retain(|(order, ..)| Some(order) == best.as_ref());
        hops.into_iter().map(|(_, next, victim)| (next, victim)).collect()
    }
}
