//! Playing a move other than the best: to be weaker for `skill`, and less predictable for
//! `variety`.
//!
//! Both add a random bonus to the score of each root move. A weak level also searches less deep, so
//! it walks into combinations. It still sees the captures that are on the board, and every bonus is
//! less than a man.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Mode, Request};
use crate::board::Color;
use crate::eval::Score;
use crate::rules::Game;

/// The level at which nothing is held back.
pub(crate) const FULL_SKILL: u32 = 10;
/// For each level from 1, the depth in half plies and the largest bonus. An odd number of half
/// plies is rounded up or down at random for each move.
const LEVELS: [(u32, i32); FULL_SKILL as usize - 1] =
    [(2, 240), (3, 130), (4, 100), (6, 70), (8, 45), (12, 30), (16, 15), (22, 0), (30, 0)];
const VARIETY_BONUS: i32 = Score::MAN / 50;

fn level(request: &Request) -> Option<(u32, i32)> {
    let level = LEVELS.get(request.options.skill as usize - 1);
    level.copied().filter(|_| request.limits.mode != Mode::Analyze)
}

/// If the level is below full strength, limits the depth, takes away the helper threads and the
/// tables, and returns true.
pub(super) fn handicap(request: &mut Request) -> bool {
    let Some((halves, _)) = level(request) else { return false };
    let depth = (halves + random_for(request).random_range(0..=1)) / 2;
    request.limits.depth = Some(depth.min(request.limits.depth.unwrap_or(depth)));
    (request.threads, request.knowledge.tables, request.knowledge.table_pieces) = (1, None, 0);
    true
}

/// A function that gives the bonus of each root move in turn.
pub(super) fn bonuses(request: &Request) -> impl FnMut() -> Bonus + use<> {
    let Request { game, options, limits, .. } = request;
    let varies = options.variety && limits.mode != Mode::Analyze && is_opening(game);
    let largest = level(request).map_or(0, |(_, bonus)| bonus).max(VARIETY_BONUS * varies as i32);
    let mut random = random_for(request);
    move || Bonus(random.random_range(0..=largest))
}

fn random_for(request: &Request) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(!request.seed ^ request.game.position().key())
}

/// Whether at least three quarters of the starting squares still hold a piece of their side. The
/// move number is no guide, because a client need not send the game's moves.
fn is_opening(game: &Game) -> bool {
    let (start, now) = (game.variant().start_position(), game.position());
    let at_home = |color| (start.pieces(color) & now.pieces(color)).len();
    4 * (at_home(Color::White) + at_home(Color::Black)) >= 3 * start.occupied().len()
}

/// A bonus for a root move. It does not apply to decided scores, so that the shortest win is still
/// the best.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bonus(i32);

impl Bonus {
    pub(super) fn added_to(self, score: Score) -> Score {
        if score.is_decided() { score } else { score + self.0 }
    }

    pub(super) fn taken_from(self, score: Score) -> Score {
        Self(-self.0).added_to(score)
    }
}
