//! Averages over games, with 95% intervals.

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// A 95% interval reaches this many standard errors to either side.
const Z_95: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub value: f64,
    /// Half the width of the interval, before it is clamped to `bounds`.
    pub error: f64,
    /// The lowest and the highest value that are possible.
    bounds: (f64, f64),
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
        let Self { value, error, bounds: (min, max) } = self;
        Self { value: value * scale, error: error * scale, bounds: (min * scale, max * scale) }
    }
}

impl Serialize for Interval {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Interval", 4)?;
        object.serialize_field("value", &self.value)?;
        object.serialize_field("error", &self.error)?;
        object.serialize_field("low", &self.low())?;
        object.serialize_field("high", &self.high())?;
        object.end()
    }
}

/// One total divided by another, such as multiple captures by captures. Each game adds to both
/// totals. The error is computed over games, because the moves within one game are not independent.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ratio {
    games: f64,
    numerator: f64,
    denominator: f64,
    /// The sums of amount², numerator × denominator and base².
    products: [f64; 3],
}

impl Ratio {
    /// Adds one game. If its denominator is zero it says nothing about the ratio, and is left out.
    pub fn add(&mut self, numerator: f64, denominator: f64) {
        self.add_many(1.0, numerator, denominator);
    }

    /// Adds `count` games that each have this numerator and denominator.
    pub(super) fn add_many(&mut self, count: f64, numerator: f64, denominator: f64) {
        if denominator > 0.0 {
            self.games += count;
            self.numerator += count * numerator;
            self.denominator += count * denominator;
            let terms = [numerator * numerator, numerator * denominator, denominator * denominator];
            self.products = std::array::from_fn(|term| self.products[term] + count * terms[term]);
        }
    }

    fn value(&self) -> f64 {
        self.numerator / self.denominator
    }

    /// Half the width of the 95% interval. It is zero if all games gave the same ratio, and not a
    /// number for fewer than two games.
    pub(super) fn margin(&self) -> f64 {
        let (value, [numerators, mixed, denominators]) = (self.value(), self.products);
        let squared_residuals =
            (numerators - 2.0 * value * mixed + value * value * denominators).max(0.0);
        Z_95 * (squared_residuals * self.games / (self.games - 1.0)).sqrt() / self.denominator
    }

    /// The ratio with its interval, or `None` for fewer than two games.
    pub fn interval(&self) -> Option<Interval> {
        let (value, margin) = (self.value(), self.margin());
        // The rule of three: an event that was not seen in n trials may still have a rate of 3/n.
        let error = if margin > 1e-9 { margin } else { 3.0 / self.denominator };
        (self.games >= 2.0).then_some(Interval { value, error, bounds: (0.0, f64::INFINITY) })
    }

    /// [`Self::interval`] for a ratio that cannot exceed 1.
    pub fn share(&self) -> Option<Interval> {
        let Interval { value, error, .. } = self.interval()?;
        Some(Interval { value, error: error.min(value.max(1.0 - value)), bounds: (0.0, 1.0) })
    }

    /// [`Self::share`] in percent.
    pub fn percent(&self) -> Option<Interval> {
        self.share().map(|share| share.times(100.0))
    }

    /// For a field that is to be serialized as a share, and not as a ratio of any size.
    pub fn serialize_share<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.share().serialize(serializer)
    }
}

impl Serialize for Ratio {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.interval().serialize(serializer)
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
    fn an_event_that_was_never_seen_still_has_an_error() {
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
