//! Guessing the variant of some games from their squares and moves alone.

use super::boards::replay_for_guess;
use super::game_text::{GameText, Item};
use crate::notation::SquareForm;
use crate::rules::Variant;
use crate::rules::ruleset::Naming;

/// A variant in which this many more plies are legal fits better by more than chance.
const CONVINCING_PLIES: usize = 10;

/// Small numbers and names fit these games too, so they are guessed only from moves that fit no other.
const RARE: [Variant; 5] =
    [Variant::TURKISH, Variant::CANADIAN, Variant::THAI, Variant::SPANTSIRETTI, Variant::PODDAVKI];

/// How well the games fit one variant.
#[derive(Clone, Copy)]
struct Fit {
    variant: Variant,
    /// How many games have a valid first position, how many are legal throughout, and how many are not.
    starts: usize,
    legal: usize,
    bad: usize,
    plies: usize,
}

impl Fit {
    fn of(variant: Variant, records: &[&GameText]) -> Self {
        let mut fit = Self { variant, starts: 0, legal: 0, bad: 0, plies: 0 };
        for replay in records.iter().filter_map(|record| replay_for_guess(record, variant).ok()) {
            fit.starts += 1;
            fit.legal += usize::from(replay.error.is_none());
            fit.plies += replay.steps.len();
        }
        Self { bad: records.len() - fit.legal, ..fit }
    }

    /// On the same board it has to do clearly better, so that one typo in a file does not turn it
    /// into a rarer game. Positions that fit both boards go to the smaller one.
    fn beats(self, earlier: Self, has_positions: bool) -> bool {
        let [size, earlier_size] = [self, earlier].map(|fit| fit.variant.size());
        if size == earlier_size || RARE.contains(&self.variant) {
            let plays_far_more = self.bad <= earlier.bad && self.plies > 2 * earlier.plies;
            let least_gain = if earlier.legal == 0 { 2 } else { CONVINCING_PLIES };
            self.plies >= earlier.plies + least_gain
                && (2 * self.bad < earlier.bad || plays_far_more)
        } else if self.plies + earlier.plies > 0
            && (self.plies, self.bad) != (earlier.plies, earlier.bad)
        {
            (self.plies, earlier.bad) > (earlier.plies, self.bad)
        } else {
            let suits_better = has_positions && self.starts > 0 && size < earlier_size;
            self.starts > earlier.starts || self.starts == earlier.starts && suits_better
        }
    }
}

/// The variant in which the records are legal. Ties go by the order of [`Variant::ALL`], but if the
/// moves have a1-style squares, the games that are written so come first.
pub(super) fn best_fit(records: &[&GameText]) -> Variant {
    let is_setup = |item: &Item| matches!(item, Item::Setup { .. });
    let has_positions = records
        .iter()
        .any(|record| record.tags.fen().is_some() || record.items.iter().any(is_setup));
    let has_letters =
        records.iter().find_map(|record| record.square_form()) == Some(SquareForm::Algebraic);
    let mut variants = Variant::ALL.to_vec();
    variants.sort_by_key(|variant| {
        (RARE.contains(variant), has_letters && variant.rules().naming != Naming::Letters)
    });
    let mut best = Fit::of(variants[0], records);
    for &variant in &variants[1..] {
        if best.bad == 0 && RARE.contains(&variant) {
            break;
        }
        let fit = Fit::of(variant, records);
        if fit.beats(best, has_positions) {
            best = fit;
        }
    }
    best.variant
}
