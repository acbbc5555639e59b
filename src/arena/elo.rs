//! From results to strength: Elo with its error.
//!
//! It counts pairs of games from one opening, because the two results of a pair are not
//! independent.

use super::statistics::Ratio;

/// How many pairs gave 0, ½, 1, 1½ and 2 points.
pub(super) type Pentanomial = [u64; 5];

/// The share of the points for each kind of pair.
pub(super) const SHARES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

fn elo(share: f64) -> f64 {
    400.0 * (share / (1.0 - share)).log10()
}

pub(super) fn share(elo: f64) -> f64 {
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

#[cfg(test)]
pub(super) mod tests {
    use rand::RngExt;

    use super::*;
    use crate::work::{Random, random_stream};

    /// The half points of a pair between engines `difference` Elo apart. The opening favours one
    /// colour, which ties the two games together, and half of all games are drawn.
    pub fn simulated_pair(difference: f64, random: &mut Random) -> usize {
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
    fn known_scores_have_known_ratings() {
        assert!((EloEstimate::new(0.75, [0, 0, 5, 10, 5]).unwrap().elo - 190.85).abs() < 0.01);
        assert_eq!(
            EloEstimate::new(0.5, [0, 0, 9, 0, 0]),
            Some(EloEstimate { elo: 0.0, error: None })
        );
        assert_eq!(EloEstimate::new(1.0, [0, 0, 0, 0, 9]), None);
    }
}
