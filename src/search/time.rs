//! Time management: how much of the clock to spend on one move.

use std::time::Duration;

use super::limits::TimeLeft;
use super::tuning::*;
use super::{Request, SearchOptions};

/// The plan counts on only this share of the future increments.
const INCREMENT_SHARE: f64 = 0.6;
/// The plan holds back this many times the move overhead.
const CUSHION_OVERHEADS: u32 = 2;
/// No move takes more than this many times an even share of the clock.
const MAX_EVEN_SHARES: f64 = 4.0;
/// No move takes more than this share of the remaining time.
const MAX_SHARE: f64 = 0.5;
/// Replaces [`MAX_SHARE`] on the last move before a time control.
const LAST_MOVE_SHARE: f64 = 0.9;
/// A pondering engine can plan with this much more time, because ponder hits save some.
const PONDER_GAIN: f64 = 1.25;
/// The bounds of the factor by which a rising score shortens a move and a falling one lengthens it.
const MIN_FOR_RISE: f64 = 0.85;
const MAX_FOR_FALL: f64 = 1.8;

fn percent(number: i32) -> f64 {
    f64::from(number) / 100.0
}

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Budget {
    /// The soft limit: in a timed game, a move of ordinary difficulty starts no iteration after
    /// this.
    pub(super) soft: Option<Duration>,
    /// The hard limit, at which the search stops even in the middle of an iteration.
    pub(super) hard: Option<Duration>,
}

impl Budget {
    pub(super) fn of(request: &Request) -> Self {
        let pieces = request.game.position().occupied().len();
        let shares = request.limits.clock.map(|clock| time_limits(clock, pieces, request.options));
        let hard = [shares.map(|(_, hard)| hard), request.limits.move_time];
        Self { soft: shares.map(|(soft, _)| soft), hard: hard.into_iter().flatten().min() }
    }
}

/// The soft and the hard limit for one move.
fn time_limits(clock: TimeLeft, pieces: u32, options: &SearchOptions) -> (Duration, Duration) {
    /// Longer times are capped at this, so that the arithmetic cannot overflow.
    const A_YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let spendable = clock.left.saturating_sub(options.move_overhead).min(A_YEAR);
    let expected_moves =
        (time_moves() + time_moves_per_pieces() * pieces as i32 / 10).max(2) as u32;
    let moves = clock.moves_to_go.map_or(expected_moves, |moves| moves.clamp(1, expected_moves));
    // On a busy machine a move can cost more than its increment. The plan leaves a cushion above the
    // overhead, so that a run of such moves does not drain the clock.
    let cushion = (options.move_overhead * CUSHION_OVERHEADS).min(spendable / 2);
    let coming = (clock.increment.min(A_YEAR) * (moves - 1)).mul_f64(INCREMENT_SHARE);
    let mut even = (spendable - cushion + coming) / moves;
    if options.ponder {
        even = even.mul_f64(PONDER_GAIN);
    }
    let safe = spendable.mul_f64(if moves == 1 { LAST_MOVE_SHARE } else { MAX_SHARE });
    (even.min(safe).mul_f64(percent(time_usual())), even.mul_f64(MAX_EVEN_SHARES).min(safe))
}

/// Collects signs that a move is hard to choose, over the iterations of one search.
#[derive(Default)]
pub(super) struct Difficulty {
    /// How often the best move changed, with older changes counting less.
    changes: f64,
    /// How far the score fell, in men, with older falls counting less.
    fall: f64,
}

impl Difficulty {
    /// Records an iteration, and returns the factor on the soft limit. `best_share` is the share of
    /// all nodes that went to the best move. It is small when the other moves are hard to refute.
    pub(super) fn update(&mut self, best_changed: bool, fall: f64, best_share: f64) -> f64 {
        self.changes = self.changes / 2.0 + f64::from(u8::from(best_changed));
        self.fall = self.fall / 2.0 + fall;
        (1.0 + percent(time_per_change()) * self.changes)
            * (1.0 + percent(time_per_fall()) * self.fall).clamp(MIN_FOR_RISE, MAX_FOR_FALL)
            * (1.0 + percent(time_per_doubt()) * (0.5 - best_share))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn no_move_touches_the_overhead(
            left in 0..100_000_u64, increment in 0..20_000_u64, moves_to_go: Option<u32>,
            pieces in 1..=40_u32, ponder: bool,
        ) {
            let [left, increment] = [left, increment].map(Duration::from_millis);
            let options = SearchOptions { ponder, ..SearchOptions::default() };
            let (soft, hard) = time_limits(TimeLeft { left, increment, moves_to_go }, pieces, &options);
            prop_assert!(soft <= hard && hard <= left.saturating_sub(options.move_overhead));
        }
    }

    #[test]
    fn the_clock_survives_a_game_of_nothing_but_longest_moves() {
        let (increment, delay) = (Duration::from_millis(10), Duration::from_millis(5));
        let mut left = Duration::from_secs(1);
        for _ in 0..500 {
            left += increment;
            left -= time_limits(
                TimeLeft { left, increment, moves_to_go: None },
                10,
                &SearchOptions::default(),
            )
            .1 + delay;
            assert!(left > Duration::from_millis(40));
        }
    }

    #[test]
    fn a_long_game_keeps_a_cushion_above_the_overhead() {
        let (increment, mut left) = (Duration::from_millis(10), Duration::from_secs(1));
        for _ in 0..500 {
            left += increment;
            let (soft, _) = time_limits(
                TimeLeft { left, increment, moves_to_go: None },
                6,
                &SearchOptions::default(),
            );
            left -= soft.div_f64(percent(time_usual()));
        }
        assert!(left > 2 * SearchOptions::default().move_overhead, "{left:?}");
    }

    #[test]
    fn fewer_moves_to_go_get_more_time_each() {
        let soft = |moves_to_go| {
            let clock =
                TimeLeft { left: Duration::from_secs(60), increment: Duration::ZERO, moves_to_go };
            time_limits(clock, 40, &SearchOptions::default()).0
        };
        assert!(soft(Some(1)) > soft(Some(5)) && soft(Some(5)) > soft(None));
    }

    #[test]
    fn hard_moves_get_more_time() {
        let factor = |changed, fall, share| Difficulty::default().update(changed, fall, share);
        let ordinary = factor(false, 0.0, 0.5);
        assert!(factor(true, 0.0, 0.5) > ordinary);
        assert!(factor(false, 0.2, 0.5) > ordinary);
        assert!(factor(false, 0.0, 0.2) > ordinary && factor(false, 0.0, 0.9) < ordinary);
    }
}
