//! Converts a score into the probabilities of a win, a draw and a loss.

use super::Score;
use crate::rules::{Game, Variant};

/// The model's parameters for each variant, as `scripts/fit_chances.py` fits and writes them. The
/// chance of a win is a logistic function of the score. The first pair is the lead in men that wins
/// half of the games, and the second is the width of the curve. Each pair has the value for an
/// empty board and that for a full one.
#[rustfmt::skip]
#[allow(clippy::approx_constant, reason = "a fitted number may come near one by chance")]
const FITTED: &[(&str, [f64; 2], [f64; 2])] = &[
    ("normal", [1.671, 0.186], [0.390, 0.116]),
    ("english", [2.876, 0.303], [0.567, 0.158]),
    ("continental", [2.943, 0.132], [1.234, 0.051]),
    ("killer", [1.368, 0.058], [0.417, 0.188]),
    ("bt", [0.002, 0.002], [0.245, 0.300]),
    ("losing", [0.142, 0.002], [0.220, 0.145]),
    ("frisian", [1.292, 0.075], [0.463, 0.133]),
    ("frysk", [3.857, 0.415], [0.739, 0.181]),
    ("russian", [3.562, 0.268], [0.519, 0.123]),
    ("brazilian", [2.853, 0.258], [0.422, 0.124]),
    ("pool", [3.806, 0.207], [0.650, 0.120]),
    ("italian", [3.246, 0.257], [0.471, 0.148]),
    ("spanish", [3.364, 0.338], [0.538, 0.123]),
    ("czech", [4.061, 0.300], [0.709, 0.111]),
    ("turkish", [0.676, 0.352], [0.151, 0.221]),
    ("canadian", [1.007, 0.386], [0.288, 0.384]),
    ("thai", [1.246, 0.254], [0.135, 0.294]),
    ("spantsiretti", [2.456, 0.184], [0.430, 0.150]),
    ("poddavki", [1.682, 0.003], [0.272, 0.200]),
];

/// The highest chance of a win that has not been proved.
const MAX_UNPROVEN: f64 = 0.999;

/// The probabilities, for one side, of each result of a game between two equal engines. They add up
/// to 1.
///
/// ```
/// use damengine::{Chances, Game, Score, Variant};
///
/// let game = Game::new(Variant::NORMAL);
/// let level = Chances::of(&game, Score::DRAW);
/// assert!(level.win == level.loss && level.draw > 0.5 && level.points() == 0.5);
/// assert_eq!(Chances::of(&game, Score::WON).thousandths(), [1000, 0, 0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Chances {
    pub win: f64,
    pub draw: f64,
    pub loss: f64,
}

impl Chances {
    /// The chances in a proven draw.
    pub const DRAWN: Self = Self { win: 0.0, draw: 1.0, loss: 0.0 };

    /// The chances of the side that has `score` in `game`. A game with house rules uses the model
    /// of the nearest variant.
    pub fn of(game: &Game, score: Score) -> Self {
        let (variant, name) =
            (game.variant(), game.variant().nearest_with_net().unwrap_or(Variant::LOSING).name());
        let (_, lead, spread) = FITTED.iter().find(|row| row.0 == name).expect("all are fitted");
        let pieces = f64::from(game.position().occupied().len());
        let fullness = (pieces / f64::from(variant.rules().start_pieces())).min(1.0);
        let [lead, spread] =
            [lead, spread].map(|[empty, full]| empty * (full / empty).powf(fullness));
        let max_chance = if score.is_forced() { 1.0 } else { MAX_UNPROVEN };
        let wins = |men: f64| max_chance.min(1.0 / (1.0 + ((lead - men) / spread).exp()));
        let (win, loss) = (wins(score.men()), wins(-score.men()));
        Self { win, draw: (1.0 - win - loss).max(0.0), loss }
    }

    /// The expected score, from 0 for a loss to 1 for a win.
    pub fn points(self) -> f64 {
        0.5 + (self.win - self.loss) / 2.0
    }

    /// Win, draw and loss, rounded so that they add up to 1,000.
    pub fn thousandths(self) -> [u32; 3] {
        let win = (self.win * 1000.0).round() as u32;
        let loss = ((self.loss * 1000.0).round() as u32).min(1000 - win);
        [win, 1000 - win - loss, loss]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{played_game, seeded};

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_higher_score_is_never_worse(game in played_game(), units in -3000..3000, more in 0..500) {
            let [low, high] = [units, units + more].map(|units| Chances::of(&game, Score(units)));
            prop_assert!(low.win <= high.win && low.loss >= high.loss);
            prop_assert!((low.win + low.draw + low.loss - 1.0).abs() < 1e-9);
            prop_assert_eq!(low.win, Chances::of(&game, Score(-units)).loss);
        }
    }
}
