//! Finding combinations in games.
//!
//! They are found by trying every forcing line, with no pruning and no net, so that the search's
//! blind spots do not decide which ones it is tested on.

use std::path::PathBuf;

use anyhow::Result;

use super::{Combination, SOLVED_SCORE};
use crate::board::{Bitboard, Color};
use crate::engine::{Options, Searcher};
use crate::rules::{Game, Move, Position, Ruleset, capture, quiet, with_rules};
use crate::search::{Limits, Mode};
use crate::train::{games_files, read_games};

/// A combination may have this many sacrifices more than were asked for. Each one makes the search
/// for them several times as slow.
const SPARE_SACRIFICES: u32 = 1;
/// The nodes of each search that checks a combination.
const CHECK_NODES: u64 = 100_000;
/// The key move has to score at least this many men.
const MIN_KEY_SCORE: f64 = 1.0;

/// Looks for up to `count` combinations in self-play games, and passes each to `found` as a line for
/// a list. It takes at most one from a game, since a missed combination often stays on the board.
pub fn find(
    games: &[PathBuf],
    options: &Options,
    mut count: u64,
    min_sacrifices: u32,
    mut found: impl FnMut(String) -> Result<()>,
) -> Result<()> {
    let mut searcher = Searcher::new(options.clone())?;
    for file in games_files(games)? {
        for played in read_games(&file)? {
            let Some((Combination { game, key }, sacrifices)) =
                first_in(&played, min_sacrifices, &mut searcher)?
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

/// The first combination that a game offered, or would have offered after any other move, and how
/// many sacrifices that takes. Long combinations are too rare in the positions that were played.
fn first_in(
    played: &Game,
    min_sacrifices: u32,
    searcher: &mut Searcher,
) -> Result<Option<(Combination, u32)>> {
    let variant = played.variant();
    for (position, _) in played.history() {
        for other in variant.legal_moves(&position) {
            let next = variant.after(&position, other);
            // A FEN has to describe the position fully.
            let game = next.is_plain().then(|| Game::starting_from(variant, next));
            let found = game.map(|game| confirmed(game, min_sacrifices, searcher));
            if let Some(found) = found.transpose()?.flatten() {
                return Ok(Some(found));
            }
        }
    }
    Ok(None)
}

fn confirmed(
    game: Game,
    min_sacrifices: u32,
    searcher: &mut Searcher,
) -> Result<Option<(Combination, u32)>> {
    let Some((key, sacrifices)) = shortest_gain(&game, min_sacrifices + SPARE_SACRIFICES)
        .filter(|&(_, count)| count >= min_sacrifices)
    else {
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
    Ok(is_the_only_win.then_some((Combination { game, key }, sacrifices)))
}

/// Returns the first move of the shortest forcing line that gains material, and the line's number
/// of sacrifices. The material has to be level at the start, with no capture due.
pub(super) fn shortest_gain(game: &Game, max_sacrifices: u32) -> Option<(Move, u32)> {
    let (position, moves) = (game.position(), game.legal_moves());
    if lead(position, position.turn) != 0 || moves.first()?.is_capture() {
        return None;
    }
    with_rules!(game.variant(), |rules| {
        let mut lines = ForcingLines { rules, attacker: position.turn, moves: Vec::new() };
        (1..=max_sacrifices).find_map(|count| {
            let gains = |&&first: &&Move| {
                lines.gain(&position.cast().after(rules, first.cast()), count - 1)
            };
            Some((*moves.iter().find(gains)?, count))
        })
    })
}

/// The lines in which the defender never has anything but captures to play.
struct ForcingLines<R: Ruleset> {
    rules: R,
    attacker: Color,
    /// A stack with the moves of every position on the present line.
    moves: Vec<Move<R::Word>>,
}

impl<R: Ruleset> ForcingLines<R> {
    /// Whether the attacker can force a lead with at most so many more sacrifices.
    fn gain(&mut self, position: &Position<R::Word>, mut sacrifices: u32) -> bool {
        let (rules, first, is_attacker) =
            (self.rules, self.moves.len(), position.turn == self.attacker);
        if capture::generate(rules, position, &mut self.moves) == 0 {
            let is_ahead = lead(&position.cast(), self.attacker) > 0;
            if is_ahead || !is_attacker || sacrifices == 0 {
                return is_ahead;
            }
            quiet::generate(rules, position, |step| self.moves.push(step));
            sacrifices -= 1;
        }
        let mut indices = first..self.moves.len();
        let gains = |index: usize| self.gain(&position.after(rules, self.moves[index]), sacrifices);
        let gains = if is_attacker { indices.any(gains) } else { indices.all(gains) };
        self.moves.truncate(first);
        gains
    }
}

/// The lead of `side` in men, counting a king as two.
fn lead(position: &Position, side: Color) -> i32 {
    let worth = |pieces: Bitboard| (pieces.len() + (pieces & position.kings).len()) as i32;
    worth(position.pieces(side)) - worth(position.pieces(!side))
}
