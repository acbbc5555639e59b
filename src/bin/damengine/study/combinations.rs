//! Combinations: finding them in games, and timing how long the search takes to see them.
//!
//! They are found by trying every forcing line, with no pruning and no net, so that the search's
//! blind spots do not decide which ones it is tested on.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::board::Color;
use crate::error::{Result, quote, refuse};
use crate::eval::Score;
use crate::rules::{Game, Move, Position, Variant, capture, with_rules};
use crate::search::{Info, Limits, Request, Searcher, Settings, Signals};

/// The list that `tactics` solves unless it is given another. It is for `normal`.
pub(crate) const BUILT_IN: &str = include_str!("combinations.txt");

/// Shorter ones are too easy to tell searches apart, and longer ones too slow to find.
const SACRIFICES: std::ops::RangeInclusive<u32> = 3..=5;
/// The searches that check a find.
const CHECK_NODES: u64 = 100_000;
/// A combination scores at least this,
const WINNING: Score = Score(Score::MAN);
/// and every other move less than this, which is what the search has to pass to solve it.
const SEEN: Score = Score(Score::MAN / 2);

/// A position, and the one move that wins in it.
pub(crate) struct Combination {
    pub(crate) game: Game,
    pub(crate) key: Move,
}

impl Combination {
    /// Reads a FEN and a move from each line. `#` starts a comment.
    pub(crate) fn read_list(variant: Variant, text: &str) -> Result<Vec<Self>> {
        let read = |line: &str| {
            let Some((fen, key)) = line.rsplit_once(char::is_whitespace) else {
                refuse!("{} is not a FEN and a move", quote(line));
            };
            let game = Game::from_fen(variant, fen)?;
            Ok(Self { key: game.parse_move(key)?, game })
        };
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
        lines
            .zip(1..)
            .filter(|(line, _)| !line.is_empty())
            .map(|(line, number)| read(line).map_err(|e| e.within(format!("line {number}"))))
            .collect()
    }

    /// The combination in this position, if it has one, and how many sacrifices that takes.
    pub(crate) fn find(
        game: &Game,
        searcher: &mut Searcher,
        settings: &Settings,
    ) -> Option<(Self, u32)> {
        let game = Game::starting_from(game.variant(), *game.position());
        let forcing = ForcingLines { variant: game.variant(), attacker: game.turn() };
        let (key, sacrifices) = forcing.shortest_gain(game.position())?;
        let mut score_of = |played: Move| {
            let mut next = game.clone();
            next.play_legal(played);
            searcher.clear();
            let limits = Limits::new().nodes(CHECK_NODES).mode(crate::Mode::Analyze);
            let score = searcher.best_line(&next, settings, limits).score;
            if next.turn() == game.turn() { score } else { -score }
        };
        let mut others = game.legal_moves().into_iter().filter(|&other| other != key);
        let is_the_only_win =
            score_of(key) >= WINNING && others.all(|other| score_of(other) < SEEN);
        is_the_only_win.then_some((Self { game, key }, sacrifices))
    }

    /// The first iteration that plays the key move and knows why, unless `nodes` run out before.
    pub(crate) fn solve(
        &self,
        searcher: &mut Searcher,
        settings: &Settings,
        nodes: u64,
    ) -> Option<Info> {
        let (signals, solution) = (&Signals::default(), RefCell::new(None));
        let watch = |info: Info| {
            if info.pv[0] == self.key && info.score >= SEEN {
                solution.borrow_mut().get_or_insert(info);
                signals.stop.store(true, Relaxed);
            }
        };
        searcher.clear();
        let (game, limits, start) = (&self.game, Limits::new().nodes(nodes), Instant::now());
        searcher.search(&Request { game, settings, limits, signals, start }, Some(&watch));
        solution.into_inner()
    }
}

/// The lines in which the defender never has anything but captures to play.
struct ForcingLines {
    variant: Variant,
    attacker: Color,
}

impl ForcingLines {
    /// From level material with no capture due, the first move of the shortest line that gains
    /// some, and its number of sacrifices.
    fn shortest_gain(&self, position: &Position) -> Option<(Move, u32)> {
        let moves = self.variant.legal_moves(position);
        if self.lead(position) != 0 || moves.first()?.is_capture() {
            return None;
        }
        let gain_with = |sacrifices: u32| {
            let gains = |first: &&Move| self.gains(&self.after(position, **first), sacrifices - 1);
            moves.iter().find(gains).map(|&first| (first, sacrifices))
        };
        gain_with(*SACRIFICES.end())?;
        (1..=*SACRIFICES.end()).find_map(gain_with).filter(|(_, count)| SACRIFICES.contains(count))
    }

    /// Whether the attacker can force a lead with at most so many more sacrifices.
    fn gains(&self, position: &Position, sacrifices: u32) -> bool {
        let must_capture = with_rules!(self.variant, |rules| capture::exists(rules, position));
        let moves = || self.variant.legal_moves(position).into_iter();
        let then = |left: u32| move |played: Move| self.gains(&self.after(position, played), left);
        match (position.turn == self.attacker, must_capture) {
            (true, true) => moves().any(then(sacrifices)),
            (true, false) => {
                self.lead(position) > 0 || sacrifices > 0 && moves().any(then(sacrifices - 1))
            }
            (false, true) => moves().all(then(sacrifices)),
            (false, false) => self.lead(position) > 0,
        }
    }

    fn after(&self, position: &Position, played: Move) -> Position {
        with_rules!(self.variant, |rules| position.after(rules, played))
    }

    /// In men, with a king as two.
    fn lead(&self, position: &Position) -> i32 {
        let [own, enemy] = [self.attacker, !self.attacker].map(|color| {
            (position.pieces(color).len() + (position.pieces(color) & position.kings).len()) as i32
        });
        own - enemy
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Params;

    fn built_in() -> Vec<Combination> {
        Combination::read_list(Variant::NORMAL, BUILT_IN).unwrap()
    }

    #[test]
    fn each_listed_move_starts_the_shortest_forcing_gain() {
        for Combination { game, key } in built_in() {
            let forcing = ForcingLines { variant: game.variant(), attacker: game.turn() };
            assert_eq!(forcing.shortest_gain(game.position()).unwrap().0, key, "{}", game.fen());
        }
    }

    #[test]
    fn pruning_hides_none_of_them_for_long() {
        let params = Params::default();
        let (mut searcher, settings) =
            (params.searcher().unwrap(), params.settings(Variant::NORMAL));
        for combination in built_in() {
            let solution = combination.solve(&mut searcher, &settings, 3_000_000);
            assert!(solution.is_some(), "{}", combination.game.fen());
        }
    }
}
