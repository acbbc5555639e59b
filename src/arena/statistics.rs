//! Averages over games, with 95% intervals.

use crate::arena::DEVIATIONS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub value: f64,
    /// Half its width, before it is cut to the values that are possible.
    pub error: f64,
    /// The least and the most that is possible.
    pub bounds: (f64, f64),
}

impl Interval {
    pub fn unbounded(value: f64, error: f64) -> Self {
        Self { value, error, bounds: (f64::NEG_INFINITY, f64::INFINITY) }
    }

    pub fn low(&self) -> f64 {
        (self.value - self.error).max(self.bounds.0)
    }

    pub fn high(&self) -> f64 {
        (self.value + self.error).min(self.bounds.1)
    }

    pub fn times(self, scale: f64) -> Self {
        let Self { value, error, bounds: (least, most) } = self;
        Self { value: value * scale, error: error * scale, bounds: (least * scale, most * scale) }
    }
}

/// One total over another, such as multiple captures over captures. Each game adds to both, and
/// the games, not the moves within them, are what is independent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    games: f64,
    amount: f64,
    base: f64,
    /// The sums of amount², amount × base and base².
    products: [f64; 3],
}

impl Ratio {
    /// A game with no base says nothing about the ratio.
    pub fn add(&mut self, amount: f64, base: f64) {
        if base > 0.0 {
            (self.games, self.amount, self.base) =
                (self.games + 1.0, self.amount + amount, self.base + base);
            let terms = [amount * amount, amount * base, base * base];
            self.products = std::array::from_fn(|term| self.products[term] + terms[term]);
        }
    }

    /// `None` for fewer than two games.
    pub fn interval(&self) -> Option<Interval> {
        let (value, [amounts, mixed, bases]) = (self.amount / self.base, self.products);
        let scatter = (amounts - 2.0 * value * mixed + value * value * bases).max(0.0);
        let error = DEVIATIONS * (scatter * self.games / (self.games - 1.0)).sqrt() / self.base;
        // What never happened in these games could still have happened three times.
        let error = if error > 1e-9 { error } else { 3.0 / self.base };
        (self.games >= 2.0).then_some(Interval { value, error, bounds: (0.0, f64::INFINITY) })
    }

    /// [`Self::interval`] for a ratio that cannot exceed 1.
    pub fn share(&self) -> Option<Interval> {
        let Interval { value, error, .. } = self.interval()?;
        Some(Interval { value, error: error.min(value.max(1.0 - value)), bounds: (0.0, 1.0) })
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::work::random_stream;

    #[test]
    fn the_interval_allows_for_moves_that_are_alike_within_a_game() {
        let covers = |&run: &u64| {
            let (mut random, mut ratio) = (random_stream(3, run), Ratio::default());
            for _ in 0..200 {
                let (moves, share) =
                    (random.random_range(0.0..100.0), random.random_range(0.0..0.6));
                ratio.add(moves * share, moves);
            }
            let Interval { value, error, .. } = ratio.interval().unwrap();
            (value - 0.3).abs() <= error
        };
        let covered = (0..2000).filter(covers).count();
        assert!((1870..=1930).contains(&covered), "{covered} of 2000");
    }

    #[test]
    fn nothing_seen_is_not_certainty() {
        let mut ratio = Ratio::default();
        assert_eq!(ratio.interval(), None);
        (0..100).for_each(|_| ratio.add(0.0, 1.0));
        assert_eq!(ratio.interval().map(|seen| (seen.low(), seen.high())), Some((0.0, 0.03)));
    }

    #[test]
    fn a_share_stays_between_nothing_and_all() {
        let mut ratio = Ratio::default();
        (0..2).for_each(|_| ratio.add(1.0, 1.0));
        assert_eq!(
            ratio.share().map(|all| (all.low(), all.high(), all.error)),
            Some((0.0, 1.0, 1.0))
        );
    }
}
