//! Random starts for games, so that no two are alike.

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
/// The share of random moves that stand even if they lose material, so that the net sees such play.
const BLUNDER_SHARE: f64 = 0.04;
const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 6..=20;
const ATTEMPTS: usize = 4;
const CHECK_NODES: u64 = 150;
/// A random move that leaves its player further behind than this is drawn again.
const TOLERANCE: Score = Score(Score::MAN * 2 / 3);

/// The share of games that start later on, where one side is near a win. Most others are drawn, and
/// say little about where that line lies.
const LATE_SHARE: f64 = 0.6;
const LATE_LEAD: std::ops::RangeInclusive<f64> = 0.15..=1.2;
const FEWEST_LATE_PIECES: u32 = 6;
/// On the way there, this share of the moves is random,
const LATE_RANDOM_SHARE: f64 = 0.2;
/// and so many plies are played at most.
const MAX_LATE_PLIES: usize = 200;

/// A game after some random moves, few of which lose anything. It may be over already.
pub(super) fn varied(variant: Variant, random: &mut Random, searcher: &mut Searcher) -> Game {
    let start = variant.start_position();
    let start = if random.random_bool(THINNED_SHARE) { thinned(&start, random) } else { start };
    let mut game = Game::starting_from(variant, start);
    let mut plies = random.random_range(RANDOM_PLIES);
    while plies > 0 || game.position().is_mid_turn() {
        plies = plies.saturating_sub(1);
        play_at_random(&mut game, random, searcher);
    }
    let attempts = if random.random_bool(LATE_SHARE) { ATTEMPTS } else { 0 };
    let late = (0..attempts).find_map(|_| undecided(game.clone(), random, searcher));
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

/// Plays on quickly and carelessly, until few enough pieces are left and the lead is of that size.
fn undecided(mut game: Game, random: &mut Random, searcher: &mut Searcher) -> Option<Game> {
    let pieces = |game: &Game| game.position().occupied().len();
    let most_pieces = random.random_range(FEWEST_LATE_PIECES.min(pieces(&game))..=pieces(&game));
    while game.outcome().is_none() && game.history().len() < MAX_LATE_PLIES {
        let line = quick_search(&game, searcher);
        let lead = line.score.men().abs();
        if lead > 2.0 * LATE_LEAD.end() || pieces(&game) < FEWEST_LATE_PIECES {
            return None;
        }
        if pieces(&game) <= most_pieces
            && LATE_LEAD.contains(&lead)
            && !game.position().is_mid_turn()
        {
            return Some(game);
        }
        // The side that is far behind makes no more mistakes.
        if line.score.men() > -LATE_LEAD.start() && random.random_bool(LATE_RANDOM_SHARE) {
            play_at_random(&mut game, random, searcher);
        } else {
            game.play(line.pv[0]).expect("the search plays legal moves");
        }
    }
    None
}

/// The start with as many men taken from one side as from the other.
fn thinned(start: &Position, random: &mut Random) -> Position {
    const FEWEST_MEN: u32 = 3;
    let kept = random.random_range(FEWEST_MEN..start.own.len().max(FEWEST_MEN + 1));
    let [white, black] = [Color::White, Color::Black].map(|color| {
        let mut men = start.pieces(color);
        while men.len() > kept {
            men = men ^ men.squares().choose(random).expect("men are left").bit();
        }
        men
    });
    Position::new(white, black, Bitboard::EMPTY, start.turn)
}
