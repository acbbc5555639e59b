//! Combinations: finding them in games, and timing how long the search takes to see them.
//!
//! They are found by trying every forcing line, with no pruning and no net, so that the search's
//! blind spots do not decide which ones it is tested on.

use crate::{Color, Game, Info, Limits, Mode, Monitor, Move, Piece, Searcher, Variant};
use anyhow::{Context, Result, bail};

use crate::values::quote;

/// The list that `tactics` solves unless it is given another. It is for `normal`.
pub const BUILT_IN: &str = include_str!("combinations.txt");

/// Shorter ones are too easy to tell searches apart, and longer ones too slow to find.
const SACRIFICES: std::ops::RangeInclusive<u32> = 3..=5;
/// The searches that check a find.
const CHECK_NODES: u64 = 100_000;
/// A combination scores at least this many men,
const WINNING: f64 = 1.0;
/// and every other move less than this, which is what the search has to pass to solve it.
const SEEN: f64 = 0.5;

/// A position, and the one move that wins in it.
pub struct Combination {
    pub game: Game,
    pub key: Move,
}

impl Combination {
    /// Reads a FEN and a move from each line. `#` starts a comment.
    pub fn read_list(variant: Variant, text: &str) -> Result<Vec<Self>> {
        let read = |line: &str| {
            let Some((fen, key)) = line.rsplit_once(char::is_whitespace) else {
                bail!("{} is not a FEN and a move", quote(line));
            };
            let game = Game::from_fen(variant, fen)?;
            Ok(Self { key: game.parse_move(key)?, game })
        };
        let lines = text.lines().map(|line| line.split('#').next().unwrap_or_default().trim());
        lines
            .zip(1..)
            .filter(|(line, _)| !line.is_empty())
            .map(|(line, number)| read(line).with_context(|| format!("line {number}")))
            .collect()
    }

    /// The first combination that a game offered, and how many sacrifices that takes.
    pub fn first_in(played: &Game, searcher: &mut Searcher) -> Result<Option<(Self, u32)>> {
        let find =
            |(position, _)| Self::find(Game::from_position(played.variant(), position)?, searcher);
        played.history().map(find).find_map(Result::transpose).transpose()
    }

    fn find(game: Game, searcher: &mut Searcher) -> Result<Option<(Self, u32)>> {
        let Some((key, sacrifices)) = ForcingLines::from(&game).shortest_gain() else {
            return Ok(None);
        };
        let mut men_after = |played: Move| {
            let next = game.after(played);
            searcher.clear();
            let score = searcher
                .search(&next, Limits::new().nodes(CHECK_NODES).mode(Mode::Analyze))?
                .info
                .score;
            anyhow::Ok(if next.turn() == game.turn() { score } else { -score }.men())
        };
        let mut is_the_only_win = men_after(key)? >= WINNING;
        for other in game.legal_moves().into_iter().filter(|&other| other != key) {
            is_the_only_win = is_the_only_win && men_after(other)? < SEEN;
        }
        Ok(is_the_only_win.then_some((Self { game, key }, sacrifices)))
    }

    /// The first iteration that plays the key move and knows why, unless `nodes` run out before.
    pub fn solve(&self, searcher: &mut Searcher, nodes: u64) -> Result<Option<Info>> {
        let mut solver = Solver { key: self.key, solution: None };
        searcher.clear();
        searcher.search_with(&self.game, Limits::new().nodes(nodes), &mut solver)?;
        Ok(solver.solution)
    }
}

struct Solver {
    key: Move,
    solution: Option<Info>,
}

impl Monitor for Solver {
    fn report(&mut self, info: &Info) {
        if info.pv[0] == self.key && info.score.men() >= SEEN {
            self.solution.get_or_insert_with(|| info.clone());
        }
    }

    fn should_stop(&mut self) -> bool {
        self.solution.is_some()
    }
}

/// The lines in which the defender never has anything but captures to play.
struct ForcingLines {
    game: Game,
    attacker: Color,
}

impl ForcingLines {
    fn from(game: &Game) -> Self {
        Self { game: game.clone(), attacker: game.turn() }
    }

    /// From level material with no capture due, the first move of the shortest line that gains
    /// some, and its number of sacrifices.
    fn shortest_gain(mut self) -> Option<(Move, u32)> {
        let moves = self.game.legal_moves();
        if self.lead() != 0 || moves.first()?.is_capture() {
            return None;
        }
        let mut gain_with = |sacrifices: u32| {
            moves
                .iter()
                .find(|&&first| self.gains_after(first, sacrifices - 1))
                .map(|&first| (first, sacrifices))
        };
        gain_with(*SACRIFICES.end())?;
        (1..=*SACRIFICES.end()).find_map(gain_with).filter(|(_, count)| SACRIFICES.contains(count))
    }

    /// Whether the attacker can force a lead with at most so many more sacrifices.
    fn gains_after(&mut self, played: Move, sacrifices: u32) -> bool {
        self.game.play(played).expect("the move is legal");
        let mut moves = self.game.legal_moves().into_iter().peekable();
        let must_capture = moves.peek().is_some_and(|any| any.is_capture());
        let gains = match (self.game.turn() == self.attacker, must_capture) {
            (true, true) => moves.any(|next| self.gains_after(next, sacrifices)),
            (true, false) => {
                self.lead() > 0
                    || sacrifices > 0 && moves.any(|next| self.gains_after(next, sacrifices - 1))
            }
            (false, true) => moves.all(|next| self.gains_after(next, sacrifices)),
            (false, false) => self.lead() > 0,
        };
        self.game.undo();
        gains
    }

    /// In men, with a king as two.
    fn lead(&self) -> i32 {
        let position = self.game.position();
        let worth =
            |square| if matches!(position.piece(square), Some(Piece::King(_))) { 2 } else { 1 };
        let material = |side| position.squares(side).map(worth).sum::<i32>();
        material(self.attacker) - material(!self.attacker)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built_in() -> Vec<Combination> {
        Combination::read_list(Variant::NORMAL, BUILT_IN).unwrap()
    }

    #[test]
    fn each_listed_move_starts_the_shortest_forcing_gain() {
        for Combination { game, key } in built_in() {
            assert_eq!(ForcingLines::from(&game).shortest_gain().unwrap().0, key, "{}", game.fen());
        }
    }

    #[test]
    fn pruning_hides_none_of_them_for_long() {
        let mut searcher = Searcher::new(Default::default()).unwrap();
        for combination in built_in() {
            let solution = combination.solve(&mut searcher, 3_000_000).unwrap();
            assert!(solution.is_some(), "{}", combination.game.fen());
        }
    }
}
