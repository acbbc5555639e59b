//! Makes random starting positions for self-play, so that the games differ.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::board::{Bitboard, Color};
use crate::engine::Searcher;
use crate::eval::Score;
use crate::rules::{Game, Position, Variant};
use crate::search::{Info, Limits};
use crate::work::Random;

/// The share of games that start with men missing, to reach more kinds of ending.
const THINNED_SHARE: f64 = 0.3;
/// The share of random moves that are kept even if they lose material, so that the net also sees
/// such positions.
const BLUNDER_SHARE: f64 = 0.04;
const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 6..=20;
const ATTEMPTS: usize = 4;
const CHECK_NODES: u64 = 150;
/// A random move that leaves its player further behind than this is replaced by another.
const TOLERANCE: Score = Score(Score::MAN * 2 / 3);

/// The share of games that start from a later position in which one side is close to a win. Most
/// other games are drawn, and teach the net little about the boundary between a draw and a win.
const LATE_SHARE: f64 = 0.6;
/// The lead in men that such a position must have.
const LATE_LEAD: std::ops::RangeInclusive<f64> = 0.15..=1.2;
const MIN_LATE_PIECES: u32 = 6;
/// The share of random moves on the way to such a position.
const LATE_RANDOM_SHARE: f64 = 0.2;
/// The search for such a position is given up after this many plies.
const MAX_LATE_PLIES: usize = 200;

/// A starting position after some random moves, few of which lose material. The game may be over
/// already.
pub(super) fn random_start(variant: Variant, random: &mut Random, searcher: &mut Searcher) -> Game {
    let start = variant.start_position();
    let start = if random.random_bool(THINNED_SHARE) { thinned(&start, random) } else { start };
    let mut game = Game::starting_from(variant, start);
    let mut plies = random.random_range(RANDOM_PLIES);
    while plies > 0 || game.position().is_mid_turn() {
        plies = plies.saturating_sub(1);
        play_at_random(&mut game, random, searcher);
    }
    let attempts = if random.random_bool(LATE_SHARE) { ATTEMPTS } else { 0 };
    let late = (0..attempts).find_map(|_| late_start(game.clone(), random, searcher));
    late.unwrap_or(game).restarted()
}

fn quick_search(game: &Game, searcher: &mut Searcher) -> Info {
    searcher.run(game, Limits::new().nodes(CHECK_NODES), &mut |_: &Info| {}).info
}

fn play_at_random(game: &mut Game, random: &mut Random, searcher: &mut Searcher) {
    let moves = game.legal_moves();
    for attempts_left in (0..ATTEMPTS.min(moves.len())).rev() {
        let next = game.after(*moves.choose(random).expect("there are moves"));
        let mut deficit = || {
            let score = quick_search(&next, searcher).score;
            if next.turn() == game.turn() { -score } else { score }
        };
        if attempts_left == 0 || random.random_bool(BLUNDER_SHARE) || deficit() <= TOLERANCE {
            *game = next;
            return;
        }
    }
}

/// Plays on with shallow searches and some random moves, until the pieces are down to a random
/// number and the lead is within [`LATE_LEAD`]. Returns `None` if that does not happen.
fn late_start(mut game: Game, random: &mut Random, searcher: &mut Searcher) -> Option<Game> {
    let pieces = |game: &Game| game.position().occupied().len();
    let max_pieces = random.random_range(MIN_LATE_PIECES.min(pieces(&game))..=pieces(&game));
    while game.outcome().is_none() && game.history().len() < MAX_LATE_PLIES {
        let line = quick_search(&game, searcher);
        let lead = line.score.men().abs();
        if lead > 2.0 * LATE_LEAD.end() || pieces(&game) < MIN_LATE_PIECES {
            return None;
        }
        if pieces(&game) <= max_pieces
            && LATE_LEAD.contains(&lead)
            && !game.position().is_mid_turn()
        {
            return Some(game);
        }
        // A side that is already behind plays no random moves.
        if line.score.men() > -LATE_LEAD.start() && random.random_bool(LATE_RANDOM_SHARE) {
            play_at_random(&mut game, random, searcher);
        } else {
            game.play(line.pv[0]).expect("the search plays legal moves");
        }
    }
    None
}

/// The starting position with the same number of random men removed from each side.
fn thinned(start: &Position, random: &mut Random) -> Position {
    const MIN_MEN: u32 = 3;
    let kept = random.random_range(MIN_MEN..start.own.len().max(MIN_MEN + 1));
    let [white, black] = [Color::White, Color::Black].map(|color| {
        let mut men = start.pieces(color);
        while men.len() > kept {
            men = men ^ men.squares().choose(random).expect("men are left").bit();
        }
        men
    });
    Position::new(white, black, Bitboard::EMPTY, start.turn)
}
