//! The four hand-written rating functions. In `losing` each is negated.

use super::Score;
use crate::board::{Bitboard, Board, Color};
use crate::rules::{Goal, Position, Ruleset};

/// A man is worth 3 points and a king 5.
const POINT: i32 = Score::MAN / 3;
const MAN: i32 = 3 * POINT;
const KING: i32 = 5 * POINT;
/// Five of these are worth less than a man, so no side gives one up to keep its back rank.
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
}

impl std::fmt::Display for Rating {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(crate::error::name_of(Some(*self), Self::NAMES))
    }
}

impl Rating {
    /// The values of the parameter `eval`.
    pub(crate) const NAMES: &[(&str, Option<Self>)] = &[
        ("net", None),
        ("basic", Some(Self::Basic)),
        ("defensive", Some(Self::Defensive)),
        ("central", Some(Self::Central)),
        ("weighted", Some(Self::Weighted)),
    ];

    #[inline(always)]
    pub(super) fn rate<R: Ruleset>(self, position: &Position) -> i32 {
        let lead = |squares: Bitboard| {
            (position.own & squares).len() as i32 - (position.enemy & squares).len() as i32
        };
        let men = position.occupied() ^ position.kings;
        let basic = MAN * lead(men) + KING * lead(position.kings);
        // A man never stands on the far row, so both back ranks can be counted at once.
        let back_ranks = const { back_ranks(R::RULES.board) };
        let defensive = || basic + BACK_RANK_BONUS * lead(men & back_ranks);
        let rating = match self {
            Self::Basic => basic,
            Self::Defensive => defensive(),
            Self::Central => defensive() + CENTRE_BONUS * lead(const { centre(R::RULES.board) }),
            Self::Weighted => {
                let pieces = position.occupied().len().max(1);
                defensive() * R::RULES.start_pieces() as i32 / pieces as i32
            }
        };
        if R::RULES.goal == Goal::NoMove { -rating } else { rating }
    }
}

const fn back_ranks(board: Board) -> Bitboard {
    Bitboard(board.home_rows(Color::White, 1).0 | board.home_rows(Color::Black, 1).0)
}

/// The eight playable squares of the middle four rows and columns.
const fn centre(board: Board) -> Bitboard {
    let corner = board.size / 2 - 2;
    let (mut bits, mut cell) = (0, 0);
    while cell < 16 {
        if let Some(square) = board.square_at(corner + cell / 4, corner + cell % 4) {
            bits |= square.bit().0;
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
        rating.rate::<English>(Game::from_fen(Variant::ENGLISH, fen).unwrap().position())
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
