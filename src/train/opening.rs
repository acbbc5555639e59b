//! Random starts for games, so that no two are alike.

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::board::{Bitboard, Color};
use crate::eval::Score;
use crate::rules::{Game, Position, Variant};
use crate::search::{Info, Limits, Searcher};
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

/// A game after some random moves, few of which lose anything. It may be over already.
pub(super) fn varied(variant: Variant, random: &mut Random, searcher: &mut Searcher) -> Game {
    let start = variant.start_position();
    let start = if random.random_bool(THINNED_SHARE) { thinned(&start, random) } else { start };
    let mut game = Game::starting_from(variant, start);
    let mut plies = random.random_range(RANDOM_PLIES);
    while plies > 0 || game.position().is_mid_turn() {
        plies = plies.saturating_sub(1);
        let moves = game.legal_moves();
        for attempts_left in (0..ATTEMPTS.min(moves.len())).rev() {
            let next = game.after(*moves.choose(random).expect("there are moves"));
            let mut deficit = || {
                let score = searcher
                    .run(&next, Limits::new().nodes(CHECK_NODES), &mut |_: &Info| {})
                    .info
                    .score;
                if next.turn() == game.turn() { -score } else { score }
            };
            if attempts_left == 0 || random.random_bool(BLUNDER_SHARE) || deficit() <= TOLERANCE {
                game = next;
                break;
            }
        }
    }
    game.restarted()
}

/// The start with as many men taken from one side as from the other.
fn thinned(start: &Position, random: &mut Random) -> Position {
    const FEWEST_MEN: u32 = 3;
    let kept = random.random_range(FEWEST_MEN..start.own.len());
    let [white, black] = [Color::White, Color::Black].map(|color| {
        let mut men = start.pieces(color);
        while men.len() > kept {
            men = men ^ men.squares().choose(random).expect("men are left").bit();
        }
        men
    });
    Position::new(white, black, Bitboard::EMPTY, start.turn)
}
