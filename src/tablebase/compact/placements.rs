//! Lists all placements of one side's pieces, with the look-up tables that the builder needs for
//! them.

use rayon::prelude::*;

use super::grid::{Bits, LANES};
use super::material::{Material, SideIndex};
use crate::board::{Bitboard, Color};
use crate::rules::{Range, Rules, Streak, Variant};
use crate::tablebase::index::for_each_placement;

/// The bits of the largest board, and one more.
const BITS: usize = 78;
/// No square uses this bit, so it marks the lanes past the last placement.
const PADDING: usize = BITS - 1;

pub(super) struct Placements {
    pub(super) index: SideIndex,
    /// The occupied squares of each placement, indexed by its number.
    pub(super) occupied: Vec<Bitboard>,
    men: Vec<Bitboard>,
    rules: &'static Rules,
    /// For each strip and square: the lanes that have a piece on the square, and those that have a
    /// king on it.
    on_square: Vec<[[Bits; 2]; BITS]>,
    /// `joined[is_king][square][n]` is the number of the placement that results from adding a man
    /// or a king on `square` to placement `n` of the other pieces.
    pub(super) joined: [Vec<Vec<u32>>; 2],
    /// Capturing a piece can also end a streak. `also_joined[is_king][square]` lists each placement
    /// whose streak ends with the capture of that piece, after the placement that is then left.
    pub(super) also_joined: [Vec<Vec<[u32; 2]>>; 2],
    /// The placements with a king on the far row, to which a promotion can lead.
    pub(super) just_crowned: Vec<u32>,
}

impl Placements {
    /// `smaller` holds the placements with one man fewer and with one king fewer.
    pub(super) fn new(variant: Variant, material: Material, smaller: [Option<&Self>; 2]) -> Self {
        let (index, mut men) = (SideIndex::new(variant, material), Vec::new());
        let mut occupied = Vec::with_capacity(index.len);
        for_each_placement(material.men, index.men_squares, Bitboard::EMPTY, &mut |placed| {
            men.push(placed);
            for_each_placement(material.kings, index.board.squares ^ placed, placed, &mut |all| {
                occupied.extend(std::iter::repeat_n(all, index.streaks))
            });
        });
        let by_square = |(strip, lanes): (usize, &[Bitboard])| {
            let mut on_square = [[Bits::NONE; 2]; BITS];
            (lanes.len()..LANES).for_each(|lane| on_square[PADDING][0].set(lane));
            for (lane, &pieces) in lanes.iter().enumerate() {
                let kings = pieces ^ men[(strip * LANES + lane) / index.king_ways];
                pieces.squares().for_each(|square| on_square[square.index()][0].set(lane));
                kings.squares().for_each(|square| on_square[square.index()][1].set(lane));
            }
            on_square
        };
        let on_square = occupied.par_chunks(LANES).enumerate().map(by_square).collect();
        let [(men_joined, men_also), (kings_joined, kings_also)] = [false, true].map(|is_king| {
            let allowed = if is_king { index.board.squares } else { index.men_squares };
            let with = |square: usize| {
                let new = Bitboard(1 << square) & allowed;
                let others = smaller[usize::from(is_king)].filter(|_| new.any());
                others.map(|others| others.joined_by(new, is_king, index)).unwrap_or_default()
            };
            (0..BITS).into_par_iter().map(with).unzip()
        });
        let (joined, also_joined) = ([men_joined, kings_joined], [men_also, kings_also]);
        let far_row = variant.promotion_zone(Color::White);
        let just_crowned = (0..)
            .zip(&occupied)
            .step_by(index.streaks)
            .filter(|(_, pieces)| (**pieces & far_row).any())
            .map(|(number, _)| number)
            .collect();
        Self {
            index,
            occupied,
            men,
            rules: variant.rules(),
            on_square,
            joined,
            also_joined,
            just_crowned,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.index.len
    }

    pub(super) fn strips(&self) -> usize {
        self.on_square.len()
    }

    /// The men and the kings of a placement.
    #[inline(always)]
    pub(super) fn get(&self, number: usize) -> [Bitboard; 2] {
        let men = self.men[number / self.index.king_ways];
        [men, self.occupied[number] ^ men]
    }

    /// The streak of a placement.
    #[inline(always)]
    pub(super) fn streak(&self, number: usize) -> Streak {
        let [men, kings] = self.get(number);
        Streak::all(self.rules, men, kings).nth(number % self.index.streaks).unwrap_or_default()
    }

    /// The entries of [`Self::joined`] and [`Self::also_joined`] for adding the piece `new` to these
    /// placements. `larger` numbers the results.
    fn joined_by(
        &self,
        new: Bitboard,
        is_king: bool,
        larger: SideIndex,
    ) -> (Vec<u32>, Vec<[u32; 2]>) {
        let (mut joined, mut also) = (vec![0; self.len()], Vec::new());
        let groups = self.men.iter().zip(self.occupied.chunks(self.index.king_ways));
        let all =
            groups.flat_map(|(&men, group)| group.iter().map(move |&pieces| (men, pieces ^ men)));
        for (number, (men, kings)) in all.enumerate().step_by(self.index.streaks) {
            if ((men | kings) & new).any() {
                continue;
            }
            let (all_men, all_kings) = (men | new.only_if(!is_king), kings | new.only_if(is_king));
            let first = larger.number(all_men, all_kings) as u32;
            joined[number] = first;
            for (streak, whole) in Streak::all(self.rules, all_men, all_kings).zip(first..).skip(1)
            {
                match men.any() && kings.contains(streak.king()) {
                    true => joined[number + streak.number(kings)] = whole,
                    false => also.push([number as u32, whole]),
                }
            }
        }
        (joined, also)
    }

    /// The lanes of a strip that share a square with the other side's `pieces`, which are given
    /// from that side's point of view.
    #[inline(always)]
    pub(super) fn gaps(&self, strip: usize, pieces: Bitboard) -> Bits {
        let on_square = &self.on_square[strip];
        pieces.squares().fold(on_square[PADDING][0], |gaps, square| {
            gaps | on_square[self.index.board.turned(square).index()][0]
        })
    }

    /// The lanes of a strip that form a valid position without a capture against placement `number`
    /// of `enemy`.
    #[inline(always)]
    pub(super) fn quiet(&self, strip: usize, enemy: &Self, number: usize) -> Bits {
        let (Rules { board, men_capture_backward, men_capture_kings, .. }, on_square) =
            (*self.rules, &self.on_square[strip]);
        let victims = board.turned_set(enemy.occupied[number]);
        let immune = if men_capture_kings {
            Bitboard::EMPTY
        } else {
            board.turned_set(enemy.get(number)[1])
        };
        let (open, mut captures) =
            (board.squares ^ victims, self.gaps(strip, enemy.occupied[number]));
        for &direction in self.rules.capture_directions {
            let (back, men_go) = (
                direction.reversed(),
                men_capture_backward || !direction.is_backward_for(Color::White),
            );
            for victim in (victims & open.step(direction) & open.step(back)).squares() {
                let (mut from, mut is_clear) =
                    (victim.behind(direction), !on_square[victim.behind(back).index()][0]);
                let [pieces, kings] = on_square[from.index()];
                captures = captures
                    | is_clear & if men_go && !immune.contains(victim) { pieces } else { kings };
                while self.rules.king_captures == Range::Flying
                    && (from.bit().step(back) & open).any()
                {
                    (is_clear, from) =
                        (is_clear & !on_square[from.index()][0], from.behind(direction));
                    captures = captures | is_clear & on_square[from.index()][1];
                }
            }
        }
        !captures
    }
}
