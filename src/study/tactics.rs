//! Combinations: finding them in games, and timing how long the search takes to see them.
//!
//! They are found by trying every forcing line, with no pruning and no net, so that the search's
//! blind spots do not decide which ones it is tested on.

use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::Advance;
use crate::board::{Color, Piece};
use crate::engine::{Options, Searcher};
use crate::error::quote;
use crate::pdn::decoded;
use crate::rules::{Game, Move, Variant};
use crate::search::{Info, Limits, Mode, Monitor};
use crate::train::{games_files, read_games};

/// The list that `tactics` solves unless it is given another. It is for `normal`.
const BUILT_IN: &str = include_str!("tactics.txt");
const MAX_LIST_LEN: usize = 16 << 20;

/// Combinations with fewer sacrifices are too easy to tell searches apart, and those with more take
/// too long to find.
const SACRIFICES: std::ops::RangeInclusive<u32> = 3..=5;
/// The nodes of each search that checks a combination.
const CHECK_NODES: u64 = 100_000;
/// The key move has to score at least this many men.
const MIN_KEY_SCORE: f64 = 1.0;
/// A search has solved a combination when it gives the key move this score. Every other move has to
/// score less.
const SOLVED_SCORE: f64 = 0.5;

/// The form that `tactics --json` prints.
#[derive(Serialize)]
pub struct TacticsReport {
    pub solved: usize,
    pub combinations: Vec<Attempt>,
}

/// What it took to solve one combination. The figures are `None` if it was not solved.
#[derive(Serialize)]
pub struct Attempt {
    fen: String,
    #[serde(rename = "move")]
    key: String,
    depth: Option<u32>,
    nodes: Option<u64>,
    time: Option<f64>,
}

impl TacticsReport {
    /// Tries to solve each combination within `nodes`.
    pub fn run(
        list: &[Combination],
        options: &Options,
        nodes: u64,
        advance: Advance,
    ) -> Result<Self> {
        let mut searcher = Searcher::new(options.clone())?;
        searcher.warm_up();
        let attempt = |combination: &Combination| {
            let solution = combination.solve(&mut searcher, nodes)?;
            advance();
            Ok(Attempt {
                fen: combination.game.fen(),
                key: combination.game.move_text(combination.key),
                depth: solution.as_ref().map(|info| info.depth),
                nodes: solution.as_ref().map(|info| info.statistics.nodes),
                time: solution.as_ref().map(|info| info.time.as_secs_f64()),
            })
        };
        let combinations: Vec<_> = list.iter().map(attempt).collect::<Result<_>>()?;
        let solved = combinations.iter().filter(|attempt| attempt.nodes.is_some()).count();
        Ok(Self { solved, combinations })
    }

    /// The nodes and the seconds that are enough for `percent` of the combinations, or `None` if
    /// fewer were solved.
    pub fn percentile(&self, percent: usize) -> Option<(u64, f64)> {
        let index = (self.combinations.len() * percent).div_ceil(100).checked_sub(1)?;
        let mut nodes: Vec<_> =
            self.combinations.iter().filter_map(|attempt| attempt.nodes).collect();
        let mut times: Vec<_> =
            self.combinations.iter().filter_map(|attempt| attempt.time).collect();
        nodes.sort_unstable();
        times.sort_by(f64::total_cmp);
        Some((*nodes.get(index)?, *times.get(index)?))
    }
}

/// Looks for up to `count` combinations in self-play games, and passes each to `found` as a line for
/// a list. It takes at most one from a game, since a missed combination often stays on the board.
pub fn find(
    games: &[PathBuf],
    options: &Options,
    mut count: u64,
    mut found: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    let mut searcher = Searcher::new(options.clone())?;
    for file in games_files(games)? {
        for played in read_games(&file)? {
            let Some((Combination { game, key }, sacrifices)) =
                Combination::first_in(&played, &mut searcher)?
            else {
                continue;
            };
            found(format!("{} {} # {sacrifices} sacrifices", game.fen(), game.move_text(key)))?;
            count = count.saturating_sub(1);
            if count == 0 {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// A position, and the one move that wins in it.
pub struct Combination {
    game: Game,
    key: Move,
}

impl Combination {
    pub fn built_in(variant: Variant) -> Result<Vec<Self>> {
        ensure!(variant == Variant::NORMAL, "name a list for {variant}; --find makes one");
        Self::parse_list(variant, BUILT_IN)
    }

    /// Reads a FEN and a move from each line. `#` starts a comment.
    pub fn read_list(variant: Variant, source: impl Read) -> Result<Vec<Self>> {
        let mut bytes = Vec::new();
        decoded(source, None)
            .take(MAX_LIST_LEN as u64)
            .read_to_end(&mut bytes)
            .context("cannot read it")?;
        ensure!(bytes.len() < MAX_LIST_LEN, "a list has {} MB at most", MAX_LIST_LEN >> 20);
        let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
        let list = Self::parse_list(variant, &text.replace("\r\n", "\n").replace('\r', "\n"))?;
        ensure!(!list.is_empty(), "it holds no combination");
        Ok(list)
    }

    fn parse_list(variant: Variant, text: &str) -> Result<Vec<Self>> {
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
    fn first_in(played: &Game, searcher: &mut Searcher) -> Result<Option<(Self, u32)>> {
        let find =
            |(position, _)| Self::find(Game::starting_from(played.variant(), position), searcher);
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
        let mut is_the_only_win = men_after(key)? >= MIN_KEY_SCORE;
        for other in game.legal_moves().into_iter().filter(|&other| other != key) {
            is_the_only_win = is_the_only_win && men_after(other)? < SOLVED_SCORE;
        }
        Ok(is_the_only_win.then_some((Self { game, key }, sacrifices)))
    }

    /// Returns the first iteration that gives the key move a winning score, or `None` if `nodes`
    /// run out.
    fn solve(&self, searcher: &mut Searcher, nodes: u64) -> Result<Option<Info>> {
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
        if info.pv[0] == self.key && info.score.men() >= SOLVED_SCORE {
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

    /// Returns the first move of the shortest line that gains material, and the line's number of
    /// sacrifices. The material has to be level at the start, with no capture due.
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

    /// The attacker's lead in men, counting a king as two.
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
        Combination::built_in(Variant::NORMAL).unwrap()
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
