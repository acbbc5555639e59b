//! A slice is the set of all positions with given numbers of men and kings. Each slice has one
//! table, which is one file.

use std::fmt;

use crate::board::Word;
use crate::rules::{Goal, Position, Variant};

/// The maximum number of pieces that the file formats and the index have room for.
pub const MOST_PIECES: u32 = 8;
/// Every slice has a [`Slice::id`] below this.
pub(super) const IDS: usize = 1 << 12;

/// The numbers of men and kings of the side to move, and then those of the other side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slice(pub(super) [u8; 4]);

impl Slice {
    /// The position must have at most [`MOST_PIECES`] pieces.
    #[inline(always)]
    pub(super) fn of<W: Word>(position: &Position<W>) -> Self {
        let Position { own, enemy, kings, .. } = *position;
        Self([own & !kings, own & kings, enemy & !kings, enemy & kings].map(|set| set.len() as u8))
    }

    /// All slices with up to `pieces` pieces. Each comes after every slice that its moves lead to,
    /// except its mirror.
    pub(super) fn up_to(pieces: u32) -> Vec<Self> {
        let all = (0..IDS).map(|id| Self([9, 6, 3, 0].map(|shift| (id >> shift & 7) as u8)));
        let mut slices: Vec<_> =
            all.filter(|slice| slice.is_valid() && slice.pieces() <= pieces).collect();
        slices.sort_by_key(|slice| {
            (slice.pieces(), slice.larger_side(), slice.0[0] + slice.0[2], *slice)
        });
        slices
    }

    /// The slices of [`Self::up_to`] that have a table in `variant`.
    pub(super) fn of_game(variant: Variant, pieces: u32) -> Vec<Self> {
        Self::up_to(pieces).into_iter().filter(|slice| slice.has_table(variant)).collect()
    }

    /// Like [`Self::of_game`], but with only one of each slice and its mirror.
    pub(super) fn pairs_of_game(variant: Variant, pieces: u32) -> Vec<Self> {
        Self::of_game(variant, pieces).into_iter().filter(|&it| it <= it.mirror()).collect()
    }

    /// Whether `variant` can have a table for this slice.
    pub(super) fn has_table(self, variant: Variant) -> bool {
        let is_over = variant.rules().goal == Goal::FirstKing && self.0[1] + self.0[3] > 0;
        self.is_valid() && variant == variant.base() && !is_over && !self.is_drawn_outright(variant)
    }

    /// Whether the rules call every position of this slice a draw.
    pub(super) fn is_drawn_outright(self, variant: Variant) -> bool {
        variant.rules().draws_one_against_one && self.pieces() == 2
    }

    pub(super) fn is_valid(self) -> bool {
        let [men, kings, enemy_men, enemy_kings] = self.0;
        men | kings > 0 && enemy_men | enemy_kings > 0 && self.pieces() <= MOST_PIECES
    }

    #[inline(always)]
    pub(super) fn id(self) -> usize {
        self.0.iter().fold(0, |id, &count| id << 3 | usize::from(count & 7))
    }

    pub(crate) fn pieces(self) -> u32 {
        self.0.iter().copied().map(u32::from).sum()
    }

    /// The same pieces with the other side to move.
    pub(super) fn mirror(self) -> Self {
        let [men, kings, enemy_men, enemy_kings] = self.0;
        Self([enemy_men, enemy_kings, men, kings])
    }

    /// This slice, and its mirror if that is a different slice.
    pub(super) fn pair(self) -> impl Iterator<Item = Self> {
        [self].into_iter().chain(Some(self.mirror()).filter(|&mirror| mirror != self))
    }

    pub(super) fn larger_side(self) -> u32 {
        (self.0[0] + self.0[1]).max(self.0[2] + self.0[3]).into()
    }

    /// The slices that one move can lead to, including the mirror.
    pub(super) fn successors(self, variant: Variant) -> Vec<Self> {
        let [men, kings, enemy_men, enemy_kings] = self.0;
        let mut successors = Vec::new();
        for crowned in 0..=men.min(1) {
            for men_left in 0..=enemy_men {
                successors.extend(
                    (0..=enemy_kings)
                        .map(|left| Self([men_left, left, men - crowned, kings + crowned])),
                );
            }
        }
        successors.retain(|slice| slice.has_table(variant));
        successors
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|count| write!(f, "{count}"))
    }
}
