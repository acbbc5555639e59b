//! All the ways to place one side's pieces, and what the builder has to look up about them.

use rayon::prelude::*;

use super::grid::{Bits, LANES};
use super::material::{Material, SideIndex};
use crate::board::{Bitboard, Color};
use crate::rules::Variant;
use crate::tablebase::index::place;

/// No square has this bit, so it can stand for the lanes past the last placement.
const PADDING: usize = 63;

pub(super) struct Placements {
    pub(super) index: SideIndex,
    /// The squares of each one, by its number.
    pub(super) occupied: Vec<Bitboard>,
    men: Vec<Bitboard>,
    /// For each strip and square, the placements that have a piece there.
    on_square: Vec<[Bits; 64]>,
    /// For a man and a king on each square: the number of each placement of the other pieces, once
    /// that one has joined them.
    pub(super) joined: [Vec<Vec<u32>>; 2],
    /// The placements with a king on the far row, to which a promotion can lead.
    pub(super) just_crowned: Vec<u32>,
}

impl Placements {
    /// `smaller` are those with a man less and with a king less.
    pub(super) fn new(variant: Variant, material: Material, smaller: [Option<&Self>; 2]) -> Self {
        let (index, mut men) = (SideIndex::new(variant, material), Vec::new());
        let mut occupied = Vec::with_capacity(index.len);
        place(material.men, index.men_squares, Bitboard::EMPTY, &mut |placed| {
            men.push(placed);
            place(material.kings, index.board.squares ^ placed, placed, &mut |all| {
                occupied.push(all)
            });
        });
        let by_square = |strip: &[Bitboard]| {
            let mut on_square = [Bits::NONE; 64];
            (strip.len()..LANES).for_each(|lane| on_square[PADDING].set(lane));
            for (lane, pieces) in strip.iter().enumerate() {
                pieces.squares().for_each(|square| on_square[square.index()].set(lane));
            }
            on_square
        };
        let on_square = occupied.par_chunks(LANES).map(by_square).collect();
        let joined = [false, true].map(|is_king| {
            let allowed = if is_king { index.board.squares } else { index.men_squares };
            let with = |square: usize| {
                let new = Bitboard(1 << square) & allowed;
                let others = smaller[usize::from(is_king)]
                    .filter(|_| new.any())
                    .into_iter()
                    .flat_map(Self::iter);
                let number = |[men, kings]: [Bitboard; 2]| match ((men | kings) & new).any() {
                    true => 0,
                    false => {
                        index.number(men | new.only_if(!is_king), kings | new.only_if(is_king))
                            as u32
                    }
                };
                others.map(number).collect()
            };
            (0..64).into_par_iter().map(with).collect()
        });
        let far_row = variant.promotion_zone(Color::White);
        let just_crowned = (0..)
            .zip(&occupied)
            .filter(|(_, pieces)| (**pieces & far_row).any())
            .map(|(number, _)| number)
            .collect();
        Self { index, occupied, men, on_square, joined, just_crowned }
    }

    pub(super) fn len(&self) -> usize {
        self.index.len
    }

    pub(super) fn strips(&self) -> usize {
        self.on_square.len()
    }

    /// The men and the kings.
    #[inline(always)]
    pub(super) fn get(&self, number: usize) -> [Bitboard; 2] {
        let men = self.men[number / self.index.king_ways];
        [men, self.occupied[number] ^ men]
    }

    fn iter(&self) -> impl Iterator<Item = [Bitboard; 2]> {
        let groups = self.men.iter().zip(self.occupied.chunks(self.index.king_ways));
        groups.flat_map(|(&men, group)| group.iter().map(move |&pieces| [men, pieces ^ men]))
    }

    /// The lanes of a strip that cannot go with the other side's `pieces`, as that side sees them.
    #[inline(always)]
    pub(super) fn gaps(&self, strip: usize, pieces: Bitboard) -> Bits {
        let on_square = &self.on_square[strip];
        pieces.squares().fold(on_square[PADDING], |gaps, square| {
            gaps | on_square[self.index.board.turned(square).index()]
        })
    }
}
