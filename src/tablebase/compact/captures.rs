//! Solves every position of a slice in which the side to move has a capture.
//!
//! Generating the captures of each position in turn would take most of the building time. Instead,
//! the capturing side's placement is fixed, and each route that one of its pieces could take is
//! followed once for all placements of the enemy together. The solver assumes a victim on each
//! square in turn, and continues with a shorter vector: one entry for each placement of the enemy's
//! remaining pieces.

use rayon::prelude::*;

use super::grid::{Bits, Cell, Grid, LANES, Strip, transpose};
use super::placements::Placements;
use crate::board::{Bitboard, Color, Direction, Square};
use crate::cpu::Isa;
use crate::rules::{Goal, Landing, Range, Removal, Rules};

/// A capture's priority under the rules in the upper bits, and its value in the lowest two: 1
/// loses, 2 draws and 3 wins. The highest score is therefore that of the best legal capture. Zero
/// means that there is no capture.
type CaptureScore = u16;
const LOSS: CaptureScore = 1;
const WIN: CaptureScore = 3;

/// The pieces that the waiting side has left after some have been captured.
pub(super) struct RemainingPieces<'a> {
    pub(super) placements: &'a Placements,
    /// The values with these pieces to move: against the capturing side as it was, and against that
    /// side with one man crowned.
    pub(super) values: [Option<&'a Grid>; 2],
    /// What is left after one more man is captured, and after one more king.
    pub(super) next: [Option<Box<Self>>; 2],
}

pub(super) struct CaptureSolver<'a, I> {
    pub(super) isa: I,
    pub(super) rules: &'static Rules,
    /// The placements of the capturing side, and of that side with one man crowned.
    pub(super) mover: &'a Placements,
    pub(super) crowned: Option<&'a Placements>,
    pub(super) waiting: RemainingPieces<'a>,
    /// The result of [`ranks`], indexed by whether a king captures and by [`PartialCapture::kinds`].
    pub(super) ranks: [[CaptureScore; 256]; 2],
}

/// A capture that is in progress.
#[derive(Clone, Copy)]
struct PartialCapture {
    /// The capturing side's other men and kings.
    men: Bitboard,
    kings: Bitboard,
    at: Square,
    was_king: bool,
    is_king: bool,
    /// The squares that the piece may cross: all but those of its own side, and those of victims
    /// that stay on the board until the move ends.
    open: Bitboard,
    /// A leading 1, followed by one bit for each victim, which is set if the victim is a king.
    kinds: u8,
    /// The direction in which it may not jump next.
    barred: Option<Direction>,
}

/// Two buffers for each jump of a route: the scores of capturing further, and of stopping.
type Scratch = [[Vec<CaptureScore>; 2]];

/// The priority of every kind of capture under `rules`, shifted left to leave room for a value.
pub(super) fn ranks(rules: &Rules) -> [[CaptureScore; 256]; 2] {
    let rank = |by_king, kinds: usize| {
        let kinds = kinds.max(1) as u32;
        rules
            .priority
            .rank(if rules.priority.ranks_kings() { kinds } else { 1 << kinds.ilog2() }, by_king)
    };
    let all =
        [false, true].map(|by_king| std::array::from_fn::<_, 256, _>(|kinds| rank(by_king, kinds)));
    all.map(|ranks| {
        ranks.map(|rank| {
            4 * all.as_flattened().iter().filter(|&&other| other < rank).count() as CaptureScore
        })
    })
}

impl<I: Isa> CaptureSolver<'_, I> {
    /// A grid of the slice with its gaps and captures filled in. Each strip has capacity for
    /// `spare` more rows.
    pub(super) fn grid(&self, spare: usize) -> Grid {
        Grid {
            strips: (0..self.mover.strips())
                .into_par_iter()
                .map(|strip| self.strip(strip, spare))
                .collect(),
        }
    }

    fn strip(&self, strip: usize, spare: usize) -> Strip {
        let (waiting, first) = (self.waiting.placements, strip * LANES);
        let width = waiting.strips();
        // The low and the high bit of each value, with a row for each placement of the mover.
        let mut planes = vec![[Bits::NONE; 2]; width * LANES.min(self.mover.len() - first)];
        let buffers = || (vec![0; width * LANES], <[[Vec<CaptureScore>; 2]; 7]>::default());
        let rows =
            planes.par_chunks_mut(width).enumerate().with_min_len((1 << 20) / (width * LANES));
        // The mover's streak has no effect on a capture, so placements that differ only in it share a row.
        let solved_lane =
            |lane: usize| lane.saturating_sub((first + lane) % self.mover.index.streaks);
        let rows = rows.filter(|&(lane, _)| solved_lane(lane) == lane);
        rows.for_each_init(buffers, |(scores, scratch), (lane, row)| {
            self.isa.run(
                #[inline(always)]
                || self.solve_row(first + lane, scores, scratch, row),
            );
        });
        let rows_of_lanes: Vec<_> =
            (0..planes.len() / width).map(|lane| solved_lane(lane) * width).collect();
        let mut cells = Vec::with_capacity(waiting.len() + spare);
        self.isa.run(
            #[inline(always)]
            || {
                for (column, enemies) in waiting.occupied.chunks(LANES).enumerate() {
                    let [mut low, mut high] = [[Bits::NONE; LANES]; 2];
                    for (lane, row) in rows_of_lanes.iter().enumerate() {
                        [low[lane], high[lane]] = planes[row + column];
                    }
                    transpose(&mut low);
                    transpose(&mut high);
                    for ((&pieces, low), high) in enemies.iter().zip(low).zip(high) {
                        let gaps = self.mover.gaps(strip, pieces);
                        cells.push(Cell { won: low & high | gaps, lost: low & !high | gaps });
                    }
                }
            },
        );
        cells
    }

    #[inline(always)]
    fn solve_row(
        &self,
        number: usize,
        scores: &mut [CaptureScore],
        scratch: &mut Scratch,
        row: &mut [[Bits; 2]],
    ) {
        let ([men, kings], board) = (self.mover.get(number), self.rules.board);
        for at in (men | kings).squares() {
            let (is_king, men, kings) = (kings.contains(at), men & !at.bit(), kings & !at.bit());
            let partial = PartialCapture {
                men,
                kings,
                at,
                was_king: is_king,
                is_king,
                open: board.squares ^ men ^ kings,
                kinds: 1,
                barred: None,
            };
            self.capture(&partial, &self.waiting, scores, scratch);
        }
        let words =
            scores[..self.waiting.placements.len().next_multiple_of(64)].as_chunks_mut::<64>().0;
        for (word_index, scores) in words.iter_mut().enumerate() {
            let values = std::mem::replace(scores, [0; 64]).map(|score| score as u8);
            for (bit, plane) in row[word_index / 4].iter_mut().enumerate() {
                // The multiplication gathers one bit from each of eight bytes into the top byte.
                let gather = |bytes: &[u8; 8]| {
                    (u64::from_le_bytes(*bytes) >> bit & 0x0101_0101_0101_0101)
                        .wrapping_mul(0x0102_0408_1020_4080)
                        >> 56
                };
                plane.0[word_index % 4] = values
                    .as_chunks()
                    .0
                    .iter()
                    .rev()
                    .fold(0, |word, bytes| word << 8 | gather(bytes));
            }
        }
    }

    /// Tries every next jump of `partial`, and raises the score of each placement of `enemy` that
    /// allows the jump.
    #[inline(always)]
    fn capture(
        &self,
        partial: &PartialCapture,
        enemy: &RemainingPieces,
        scores: &mut [CaptureScore],
        scratch: &mut Scratch,
    ) {
        self.isa.run(
            #[inline(always)]
            || {
                let Rules { men_capture_backward, men_capture_kings, .. } = *self.rules;
                for &direction in self.rules.capture_directions {
                    let may_go_back = partial.is_king || men_capture_backward;
                    if partial.barred == Some(direction)
                        || !may_go_back && direction.is_backward_for(Color::White)
                    {
                        continue;
                    }
                    let (mut run_up, mut victim) =
                        (Bitboard::EMPTY, partial.at.bit().step(direction) & partial.open);
                    while (victim.step(direction) & partial.open).any() {
                        run_up |= victim;
                        let seen = self.rules.board.turned(victim.first()).index();
                        for (is_king, rest) in [false, true].into_iter().zip(&enemy.next) {
                            let joined = &enemy.placements.joined[usize::from(is_king)][seen];
                            let Some(rest) = rest.as_deref().filter(|_| !joined.is_empty()) else {
                                continue;
                            };
                            if is_king && !partial.is_king && !men_capture_kings {
                                continue;
                            }
                            let stays = victim.only_if(self.rules.removal == Removal::AfterMove);
                            let taken = PartialCapture {
                                at: victim.first(),
                                open: partial.open ^ stays,
                                kinds: partial.kinds << 1 | u8::from(is_king),
                                barred: self.rules.barred_after(direction),
                                ..*partial
                            };
                            if rest.placements.len() == 1 {
                                let value =
                                    if self.rules.goal == Goal::NoMove { LOSS } else { WIN };
                                let score = &mut scores[joined[0] as usize];
                                *score = (*score).max(self.rank(&taken) | value);
                                continue;
                            }
                            let (found, needed) = (
                                self.land(&taken, direction, rest, scratch),
                                self.rules.board.turned_set(run_up),
                            );
                            let mut raise = |number: u32, found: CaptureScore, pieces: Bitboard| {
                                let score = &mut scores[number as usize];
                                *score = (*score)
                                    .max(found * CaptureScore::from((pieces & needed).is_empty()));
                            };
                            let occupied = &rest.placements.occupied;
                            for ((&found, &number), &pieces) in
                                found.iter().zip(joined).zip(occupied)
                            {
                                raise(number, found, pieces);
                            }
                            for &[left, number] in
                                &enemy.placements.also_joined[usize::from(is_king)][seen]
                            {
                                raise(number, found[left as usize], occupied[left as usize]);
                            }
                        }
                        victim = victim.step(direction).only_if(self.flies(partial));
                    }
                }
            },
        );
    }

    /// The score for each placement of `rest`, after the piece has jumped the victim on `taken.at`.
    /// If the piece can capture further from any landing square, it must land on such a square.
    #[inline(always)]
    fn land<'s>(
        &self,
        taken: &PartialCapture,
        direction: Direction,
        rest: &RemainingPieces,
        scratch: &'s mut Scratch,
    ) -> &'s [CaptureScore] {
        let ([going_on, stopping], deeper) =
            scratch.split_first_mut().expect("a side has seven pieces at most");
        let length = rest.placements.len().next_multiple_of(64);
        for scores in [&mut *going_on, &mut *stopping] {
            scores.clear();
            scores.resize(length, 0);
        }
        let (rank, far_row) = (self.rank(taken), self.rules.board.home_rows(Color::Black, 1));
        let halts = self.rules.king_landing == Landing::BehindLastKing && taken.kinds & 1 == 1;
        let first = taken.at.bit().step(direction);
        let landings = if self.flies(taken) && !self.rules.lands_short() {
            taken.at.slide(direction, taken.open)
        } else {
            first
        };
        // Start at the far end, so that a piece on a landing square cancels the squares behind it.
        let mut order: arrayvec::ArrayVec<_, 10> = landings.squares().collect();
        if order[0].bit() == first {
            order.reverse();
        }
        for at in order {
            let is_king = taken.is_king || self.rules.crowns_in_passing && far_row.contains(at);
            let landed = PartialCapture { at, is_king, ..*taken };
            self.capture(&landed, rest, going_on, deeper);

            let (values, row) = self.after(&landed, rest, is_king || far_row.contains(at));
            let may_stop = if halts && at.bit() != first { 0 } else { CaptureScore::MAX };
            let words =
                going_on.as_chunks_mut::<64>().0.iter_mut().zip(stopping.as_chunks_mut::<64>().0);
            for (word_index, (going_on, stopping)) in words.enumerate() {
                let Cell { won, lost } = &values.strips[word_index / 4][row];
                let sixteens =
                    going_on.as_chunks_mut().0.iter_mut().zip(stopping.as_chunks_mut().0);
                for (shift, (going_on, stopping)) in [0, 16, 32, 48].into_iter().zip(sixteens) {
                    let reply = [won, lost].map(|bits| (bits.0[word_index % 4] >> shift) as u16);
                    stop_here(going_on, stopping, reply, rank, may_stop);
                }
            }
        }
        for (score, &stopping) in going_on.iter_mut().zip(&*stopping) {
            *score = if *score == 0 { stopping } else { *score };
        }
        going_on
    }

    /// The grid and the row that hold the enemy's values if the move ends here.
    #[inline(always)]
    fn after<'r>(
        &self,
        partial: &PartialCapture,
        rest: &RemainingPieces<'r>,
        ends_as_king: bool,
    ) -> (&'r Grid, usize) {
        let piece = partial.at.bit();
        let (men, kings) = (
            partial.men | piece.only_if(!ends_as_king),
            partial.kings | piece.only_if(ends_as_king),
        );
        let crowned = self.crowned.filter(|_| ends_as_king && !partial.was_king);
        let number = crowned.unwrap_or(self.mover).index.number(men, kings);
        (rest.values[usize::from(crowned.is_some())].expect("the smaller slices are held"), number)
    }

    #[inline(always)]
    fn rank(&self, partial: &PartialCapture) -> CaptureScore {
        self.ranks[usize::from(partial.was_king)][usize::from(partial.kinds)]
    }

    #[inline(always)]
    fn flies(&self, partial: &PartialCapture) -> bool {
        partial.is_king && self.rules.king_captures == Range::Flying
    }
}

/// Updates 16 scores for one landing square, given the enemy's wins and losses after a move that
/// ends on it. A lane with both bits set is a gap, which means that the square is occupied.
#[inline(always)]
fn stop_here(
    going_on: &mut [CaptureScore; 16],
    stopping: &mut [CaptureScore; 16],
    [won, lost]: [u16; 2],
    rank: CaptureScore,
    may_stop: CaptureScore,
) {
    const LANE: [u16; 16] =
        [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
    for lane in 0..16 {
        let [won, lost] = [won, lost]
            .map(|bits| CaptureScore::from(bits & LANE[lane] == LANE[lane]).wrapping_neg());
        let (is_free, score) = (!(won & lost), (rank + 2).wrapping_add(won).wrapping_sub(lost));
        stopping[lane] = stopping[lane].max(score & may_stop) & is_free;
        going_on[lane] &= is_free;
    }
}
