//! The hand-written evaluation functions: four fixed ones, and one with the user's own weights. In
//! `losing` each is negated.

use super::Score;
use crate::board::{Bitboard, Board, Color};
use crate::error::{Error, choose, quote, refuse};
use crate::rules::{Goal, Position, Ruleset};
use crate::values::real;

/// A man is worth 3 points and a king 5.
const POINT: i32 = Score::MAN / 3;
const MAN: i32 = 3 * POINT;
const KING: i32 = 5 * POINT;
/// Five of these bonuses are worth less than a man, so no side gives up a man to keep its back
/// rank.
const BACK_RANK_BONUS: i32 = POINT / 2;
const CENTRE_BONUS: i32 = POINT / 4;

/// A hand-written evaluation, in place of the net. It prints as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rating {
    /// Material.
    Basic,
    /// `Basic`, plus a bonus for men on their own back rank.
    Defensive,
    /// `Defensive`, plus a bonus for pieces in the centre.
    Central,
    /// `Defensive`, scaled up as pieces leave the board.
    Weighted,
    /// The terms of the other four, with weights that the user chooses.
    Custom(Terms),
}

/// The weights of a [`Rating::Custom`], in points. In the fixed ratings a man is worth three
/// points. The weights parse from, and print as, a list. A term that is left out is zero, except
/// that men and kings keep their usual values.
///
/// ```
/// let terms: damengine::Terms = "king=4, centre=0.25".parse()?;
/// assert_eq!(terms.to_string(), "man=3,king=4,back-rank=0,centre=0.25,scaled=0");
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terms {
    /// In score units, in the order of [`Self::NAMES`].
    weights: [i32; 4],
    is_scaled: bool,
}

impl Terms {
    pub(crate) const BASIC: Self = Self { weights: [MAN, KING, 0, 0], is_scaled: false };
    const NAMES: &[(&str, usize)] =
        &[("man", 0), ("king", 1), ("back-rank", 2), ("centre", 3), ("scaled", 4)];
}

impl std::str::FromStr for Terms {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        const MAX_POINTS: f64 = 100.0;
        let mut terms = Self::BASIC;
        for pair in text.split([',', ' ']).filter(|pair| !pair.is_empty()) {
            let Some((name, value)) = pair.split_once(['=', ':']) else {
                refuse!(Value, "{} is not a weight such as king=5 or centre=0.25", quote(pair))
            };
            match terms.weights.get_mut(choose("term", name, Self::NAMES)?) {
                None => terms.is_scaled = choose(name, value, &[("0", false), ("1", true)])?,
                Some(_) if real(name, value)?.abs() > MAX_POINTS => {
                    refuse!(Value, "{name} must be from -{MAX_POINTS} to {MAX_POINTS}")
                }
                Some(weight) => *weight = (real(name, value)? * f64::from(POINT)).round() as i32,
            }
        }
        Ok(terms)
    }
}

impl std::fmt::Display for Terms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for ((name, _), weight) in Self::NAMES.iter().zip(self.weights) {
            write!(f, "{name}={},", f64::from(weight) / f64::from(POINT))?;
        }
        write!(f, "scaled={}", u8::from(self.is_scaled))
    }
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let terms = if let Self::Custom(terms) = *self { terms } else { Terms::BASIC };
        f.pad(crate::error::name_of(Some(*self), &Self::names(terms)))
    }
}

impl Rating {
    /// The values of the parameter `eval`.
    pub(crate) fn names(custom: Terms) -> [(&'static str, Option<Self>); 6] {
        [
            ("net", None),
            ("basic", Some(Self::Basic)),
            ("defensive", Some(Self::Defensive)),
            ("central", Some(Self::Central)),
            ("weighted", Some(Self::Weighted)),
            ("custom", Some(Self::Custom(custom))),
        ]
    }

    #[inline(always)]
    pub(super) fn rate<R: Ruleset>(self, rules: R, position: &Position<R::Word>) -> i32 {
        let lead = |squares: Bitboard<R::Word>| {
            (position.own & squares).len() as i32 - (position.enemy & squares).len() as i32
        };
        let men = position.occupied() ^ position.kings;
        let basic = MAN * lead(men) + KING * lead(position.kings);
        // A man never stands on the opponent's back rank, so one mask serves both sides.
        let back_ranks = const { back_ranks(R::RULES.board) }.cast();
        let defensive = || basic + BACK_RANK_BONUS * lead(men & back_ranks);
        let central = || lead(const { centre(R::RULES.board) }.cast());
        let scaled = |rating| {
            rating * rules.table().start_pieces() as i32 / position.occupied().len().max(1) as i32
        };
        let rating = match self {
            Self::Basic => basic,
            Self::Defensive => defensive(),
            Self::Central => defensive() + CENTRE_BONUS * central(),
            Self::Weighted => scaled(defensive()),
            Self::Custom(Terms { weights: [man, king, back_rank, centre], is_scaled }) => {
                let sum = man * lead(men)
                    + king * lead(position.kings)
                    + back_rank * lead(men & back_ranks)
                    + centre * central();
                if is_scaled { scaled(sum) } else { sum }
            }
        };
        if rules.table().goal == Goal::NoMove { -rating } else { rating }
    }
}

const fn back_ranks(board: Board) -> Bitboard {
    Bitboard(board.home_rows(Color::White, 1).0 | board.home_rows(Color::Black, 1).0)
}

/// The playable squares of the middle four rows and columns.
const fn centre(board: Board) -> Bitboard {
    let (top, left) = (board.rows() / 2 - 2, board.columns() / 2 - 2);
    let (mut bits, mut cell) = (0, 0);
    while cell < 16 {
        if let Some(square) = board.square_at(top + cell / 4, left + cell % 4) {
            bits |= 1 << square.index();
        }
        cell += 1;
    }
    Bitboard(bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::games::English;
    use crate::rules::{Game, Variant};

    fn rate(rating: Rating, fen: &str) -> i32 {
        rating.rate(English, &Game::from_fen(Variant::ENGLISH, fen).unwrap().position().cast())
    }

    #[test]
    fn a_man_is_three_points_and_a_king_five() {
        assert_eq!(rate(Rating::Basic, "W:W21,22:B5"), Score::MAN);
        assert_eq!(rate(Rating::Basic, "B:W21,22:B5"), -Score::MAN);
        assert_eq!(rate(Rating::Basic, "W:WK21-23:B5-9"), 0);
    }

    #[test]
    fn only_men_earn_the_back_rank_bonus() {
        assert_eq!(rate(Rating::Defensive, "W:W29,30:B1,5"), BACK_RANK_BONUS);
        assert_eq!(rate(Rating::Defensive, "W:WK29,K2:BK5,K6"), 0);
    }

    #[test]
    fn the_centre_is_eight_squares() {
        assert_eq!(
            rate(Rating::Central, "W:W10,11,14,15,18,19,22,23:B5-9,12,13,16"),
            8 * CENTRE_BONUS
        );
        assert_eq!(centre(Board::TEN).len(), 8);
    }

    #[test]
    fn two_against_one_beats_ten_against_nine() {
        assert_eq!(rate(Rating::Weighted, "W:W21,22:B5"), 8 * Score::MAN);
        assert_eq!(rate(Rating::Weighted, "W:W19-28:B5-13"), Score::MAN * 24 / 19);
    }
}
