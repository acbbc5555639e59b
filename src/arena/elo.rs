//! From results to strength: Elo with its error, and the sequential probability ratio test.
//!
//! Both count pairs of games from one opening, because the two results of a pair are not
//! independent.

use anyhow::{Result, bail};

use super::key_values;
use super::statistics::Ratio;
use crate::values::real;

/// How many pairs gave 0, ½, 1, 1½ and 2 points.
pub(super) type Pentanomial = [u64; 5];

/// The share of the points for each kind of pair.
const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

fn elo(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

fn share(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

/// A difference in strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct EloEstimate {
    pub elo: f64,
    /// Half the width of the 95% interval. `None` while the pairs are too few or too alike to tell.
    pub error: Option<f64>,
}

impl EloEstimate {
    /// `points` is the share of the points over all games, including any whose pair is not
    /// complete. There is no estimate if one side took all the points.
    pub(super) fn new(points: f64, pairs: Pentanomial) -> Option<Self> {
        let mut shares = Ratio::default();
        for (count, share) in pairs.into_iter().zip(SHARES) {
            shares.add_many(count as f64, share, 1.0);
        }
        let margin = shares.margin();
        let error = (elo(points + margin) - elo(points - margin)) / 2.0;
        let error = (error.is_finite() && error > 0.0).then_some(error);
        elo(points).is_finite().then(|| Self { elo: elo(points), error })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Hypothesis {
    /// The first engine is stronger by `elo0` or less.
    H0,
    /// It is stronger by `elo1` or more.
    H1,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    pub(super) elo0: f64,
    pub(super) elo1: f64,
    /// The chances of accepting H1 when H0 is true, and the reverse.
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// Reads `elo0=0 elo1=5 alpha=0.05 beta=0.05`, which are also the defaults.
    pub fn read(text: &str) -> Result<Self> {
        let [elo0, elo1, alpha, beta] =
            key_values::values(text, ["elo0", "elo1", "alpha", "beta"])?;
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
        Ok(Self { elo0, elo1, alpha, beta })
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
        best_log_likelihood(counts, share(self.elo1))
            - best_log_likelihood(counts, share(self.elo0))
    }

    pub(super) fn verdict(&self, pairs: Pentanomial) -> Option<Hypothesis> {
        let ((lower, upper), ratio) = (self.bounds(), self.log_likelihood_ratio(pairs));
        (ratio <= lower).then_some(Hypothesis::H0).or((ratio >= upper).then_some(Hypothesis::H1))
    }
}

/// The maximum log-likelihood, up to a constant, among the distributions with this `mean`. The best
/// one gives each result its observed frequency divided by `1 + lambda * (share - mean)`, and
/// bisection finds that Lagrange multiplier.
fn best_log_likelihood(counts: [f64; 5], mean: f64) -> f64 {
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        counts.iter().zip(SHARES).map(|(count, share)| count * term(share - mean)).sum()
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..48 {
        let lambda = (low + high) / 2.0;
        if sum(&|gap| gap / (1.0 + lambda * gap)) > 0.0 { low = lambda } else { high = lambda }
    }
    -sum(&|gap| (1.0 + (low + high) / 2.0 * gap).ln())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::work::{Random, random_stream};

    /// The half points of a pair between engines `difference` Elo apart. The opening favours one
    /// colour, which ties the two games together, and half of all games are drawn.
    fn simulated_pair(difference: f64, random: &mut Random) -> usize {
        let bias = random.random_range(0.0..0.15);
        let game = |expected: f64| match random.random::<f64>() {
            roll if roll < 0.5 => 1,
            roll if roll < 0.25 + expected => 2,
            _ => 0,
        };
        [share(difference) + bias, share(difference) - bias].map(game).iter().sum()
    }

    #[test]
    fn the_interval_holds_the_true_elo_19_times_in_20() {
        for difference in [-60.0, 0.0, 25.0] {
            let covers = |&run: &u64| {
                let (mut random, mut pairs) = (random_stream(1, run), [0; 5]);
                (0..200).for_each(|_| pairs[simulated_pair(difference, &mut random)] += 1);
                let points = pairs
                    .iter()
                    .zip(SHARES)
                    .map(|(&count, share)| count as f64 * share)
                    .sum::<f64>();
                let estimate = EloEstimate::new(points / 200.0, pairs).unwrap();
                (estimate.elo - difference).abs() <= estimate.error.unwrap()
            };
            let covered = (0..2000).filter(covers).count();
            assert!((1870..=1930).contains(&covered), "{covered} of 2000 at {difference}");
        }
    }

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

    #[test]
    fn known_scores_have_known_ratings() {
        assert!((EloEstimate::new(0.75, [0, 0, 5, 10, 5]).unwrap().elo - 190.85).abs() < 0.01);
        assert_eq!(
            EloEstimate::new(0.5, [0, 0, 9, 0, 0]),
            Some(EloEstimate { elo: 0.0, error: None })
        );
        assert_eq!(EloEstimate::new(1.0, [0, 0, 0, 0, 9]), None);
    }
}
