//! The sequential probability ratio test, on the results of pairs of games.

use std::f64::consts::{LN_10, SQRT_2};

use anyhow::{Result, bail};

use super::elo::{Pentanomial, SHARES, share};
use super::key_values;
use crate::error::choose;
use crate::values::real;

/// The scale of a test's bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EloModel {
    /// The usual Elo, which stands for a share of the points.
    Logistic,
    /// That share's lead over a half, divided by its standard deviation. The same bounds then take
    /// about as many games whatever the rate of draws.
    Normalized,
}

impl EloModel {
    const NAMES: &[(&str, Self)] = &[
        ("logistic", Self::Logistic),
        ("normalized", Self::Normalized),
        ("normalised", Self::Normalized),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, model)| *model == self).expect("each has a name").0
    }

    /// The likeliest distribution of pairs among those that are worth `elo`.
    fn fit(self, seen: Distribution, elo: f64) -> Distribution {
        match self {
            Self::Logistic => with_zero_mean(seen, SHARES.map(|points| points - share(elo))),
            // A pair's share varies less than a game's, by the root of two.
            Self::Normalized => with_lead(seen, SQRT_2 * elo * LN_10 / 800.0),
        }
    }
}

/// The probability of each kind of pair.
type Distribution = [f64; 5];

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Hypothesis {
    /// The first engine is stronger by `elo0` or less.
    H0,
    /// It is stronger by `elo1` or more.
    H1,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub(super) model: EloModel,
    pub(super) elo0: f64,
    pub(super) elo1: f64,
    /// The chances of accepting H1 when H0 is true, and the reverse.
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// Reads `elo0=0 elo1=5 alpha=0.05 beta=0.05 model=logistic`, which are also the defaults.
    pub fn read(text: &str) -> Result<Self> {
        let [elo0, elo1, alpha, beta, model] =
            key_values::values(text, ["elo0", "elo1", "alpha", "beta", "model"])?;
        let model = choose("model", model.unwrap_or("logistic"), EloModel::NAMES)?;
        let number =
            |name, text: Option<&str>, default| text.map_or(Ok(default), |text| real(name, text));
        let (elo0, elo1) = (number("elo0", elo0, 0.0)?, number("elo1", elo1, 5.0)?);
        let (alpha, beta) = (number("alpha", alpha, 0.05)?, number("beta", beta, 0.05)?);
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            bail!("elo0 must be below elo1, and both within 1000 of zero");
        }
        if [alpha, beta].iter().any(|&chance| chance <= 0.0 || chance >= 0.5) {
            bail!("alpha and beta must lie between 0 and 0.5");
        }
        Ok(Self { model, elo0, elo1, alpha, beta })
    }

    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub(super) fn bounds(&self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The log of how much likelier the pairs are under H1 than under H0.
    pub fn log_likelihood_ratio(&self, pairs: Pentanomial) -> f64 {
        if pairs == [0; 5] {
            return 0.0;
        }
        // A result that has not been seen yet is still possible, so it gets a small count.
        let counts = pairs.map(|count| (count as f64).max(1e-3));
        let total: f64 = counts.iter().sum();
        let seen = counts.map(|count| count / total);
        let [null, other] = [self.elo0, self.elo1].map(|elo| self.model.fit(seen, elo));
        total * mean(seen, std::array::from_fn(|kind| (other[kind] / null[kind]).ln()))
    }

    pub(super) fn verdict(&self, pairs: Pentanomial) -> Option<Hypothesis> {
        let ((lower, upper), ratio) = (self.bounds(), self.log_likelihood_ratio(pairs));
        (ratio <= lower).then_some(Hypothesis::H0).or((ratio >= upper).then_some(Hypothesis::H1))
    }
}

fn mean(distribution: Distribution, values: [f64; 5]) -> f64 {
    distribution.iter().zip(values).map(|(probability, value)| probability * value).sum()
}

/// The likeliest distribution under which `values` have a mean of zero. It gives each result its
/// observed frequency divided by `1 + lambda * value`, and bisection finds that Lagrange multiplier.
fn with_zero_mean(seen: Distribution, values: [f64; 5]) -> Distribution {
    let tilted =
        |lambda: f64| std::array::from_fn(|kind| seen[kind] / (1.0 + lambda * values[kind]));
    let [mut low, mut high] =
        [f64::max, f64::min].map(|extreme| -1.0 / values.into_iter().fold(0.0, extreme));
    for _ in 0..48 {
        let lambda = (low + high) / 2.0;
        if mean(tilted(lambda), values) > 0.0 { low = lambda } else { high = lambda }
    }
    tilted((low + high) / 2.0)
}

/// The likeliest distribution whose mean lies `lead` standard deviations above a half. That condition
/// is not linear, so it is made linear at the last estimate, again and again.
fn with_lead(seen: Distribution, lead: f64) -> Distribution {
    const MAX_ROUNDS: usize = 100;
    // The first estimate meets the condition with only the two extreme results.
    let mut deviation = 0.5 / (1.0 + lead * lead).sqrt();
    let (mut centre, mut estimate) = (0.5 + lead * deviation, seen);
    for _ in 0..MAX_ROUNDS {
        let spread = |share: f64| (deviation + (share - centre).powi(2) / deviation) / 2.0;
        let next = with_zero_mean(seen, SHARES.map(|share| share - 0.5 - lead * spread(share)));
        let change: f64 = next.iter().zip(estimate).map(|(new, old)| (new - old).abs()).sum();
        estimate = next;
        centre = mean(estimate, SHARES);
        deviation = mean(estimate, SHARES.map(|share| (share - centre).powi(2))).sqrt();
        if change < 1e-9 {
            break;
        }
    }
    estimate
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::elo::tests::simulated_pair;
    use crate::work::random_stream;

    #[test]
    fn the_test_errs_as_often_as_it_promises() {
        let test = Sprt::read("elo0=0 elo1=20").unwrap();
        for (difference, wrong) in [(0.0, Hypothesis::H1), (20.0, Hypothesis::H0)] {
            let errs = |&run: &u64| {
                let (mut random, mut pairs) = (random_stream(2, run), [0; 5]);
                let mut verdicts = std::iter::repeat_with(|| {
                    pairs[simulated_pair(difference, &mut random)] += 1;
                    test.verdict(pairs)
                });
                verdicts.find_map(|verdict| verdict) == Some(wrong)
            };
            let errors = (0..1000).filter(errs).count();
            assert!((25..=70).contains(&errors), "{errors} of 1000 at {difference}");
        }
    }

    /// The ratios are those of fastchess.
    #[test]
    fn both_models_agree_with_another_referee() {
        for (bounds, pairs, ratios) in [
            ("elo0=0 elo1=5", [3, 210, 4500, 290, 6], [3.822, 4.322]),
            ("elo0=0 elo1=5", [120, 1500, 3400, 1620, 150], [3.832, 3.253]),
            ("elo0=-3 elo1=1", [0, 12, 380, 9, 0], [-0.309, -0.187]),
            ("elo0=0 elo1=50", [0, 0, 6, 9, 4], [2.537, 2.228]),
            ("elo0=0 elo1=10", [0, 0, 40, 0, 0], [-1.160, -0.062]),
            ("elo0=0 elo1=100", [5, 9, 11, 2, 0], [-8.873, -8.041]),
        ] {
            for (model, expected) in ["logistic", "normalized"].into_iter().zip(ratios) {
                let test = Sprt::read(&format!("{bounds} model={model}")).unwrap();
                let ratio = test.log_likelihood_ratio(pairs);
                assert!((ratio - expected).abs() < 0.01, "{model} {pairs:?}: {ratio}");
            }
        }
    }

    #[test]
    fn the_widest_bounds_and_the_fewest_pairs_give_a_number() {
        let test = Sprt::read("elo0=-1000 elo1=1000 model=normalized").unwrap();
        for (kind, sign) in [(0, -1.0), (1, -1.0), (3, 1.0), (4, 1.0)] {
            for count in [1, 1_000_000] {
                let pairs = std::array::from_fn(|index| if index == kind { count } else { 0 });
                let ratio = test.log_likelihood_ratio(pairs);
                assert!(ratio.is_finite() && ratio.signum() == sign, "{pairs:?}: {ratio}");
            }
        }
    }
}
