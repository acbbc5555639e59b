//! Retrograde analysis of a slice and its mirror, between which the quiet moves go.
//!
//! Captures and promotions lead to finished slices, so a first pass settles what they give. Then,
//! for 0 plies, 1 ply and so on, each position with that distance tells those that lead to it. One
//! with a move to a loss is won. One whose moves have all turned out to lead to wins is lost. What is
//! never settled is a draw.

use std::sync::atomic::{AtomicU16, Ordering};

use rayon::prelude::*;

use super::file::{self, BLOCK};
use super::loaded::{LoadedSlices, filled};
use crate::board::Color;
use crate::cpu::{Cpu, Isa, with_bit_isa};
use crate::error::Result;
use crate::rules::{Move, Position, Ruleset, Variant, capture, quiet, with_rules};
use crate::tablebase::Distance;
use crate::tablebase::index::{InverseIndex, SliceIndex, as_white};
use crate::tablebase::slice::Slice;

/// A cell below this holds plies. Above it, it counts the moves that may yet avoid a loss.
const UNSETTLED: u16 = 0x8000;
/// The cells that share one note of the next distance among them.
const GROUP: usize = 256;

/// The state of one slice.
pub(in crate::tablebase) struct SliceSolution {
    pub(in crate::tablebase) index: SliceIndex,
    positions: InverseIndex,
    cells: Vec<AtomicU16>,
    /// For each group, the least distance in it that has not been passed on. Most rounds concern
    /// few positions, and this spares them a sweep of all cells.
    pending: Vec<AtomicU16>,
}

impl SliceSolution {
    pub(in crate::tablebase) fn new(index: SliceIndex) -> Result<Self> {
        let cells = filled(index.len() as usize, || AtomicU16::new(u16::MAX))?;
        let pending = filled(cells.len().div_ceil(GROUP), || AtomicU16::new(0))?;
        Ok(Self { index, positions: InverseIndex::new(index), cells, pending })
    }

    /// The solution, in pieces of `size`.
    pub(in crate::tablebase) fn distances(
        &self,
        size: usize,
    ) -> impl IndexedParallelIterator<Item = Vec<Distance>> {
        self.cells.par_chunks(size).map(move |cells| cells.iter().map(settled).collect())
    }

    /// The solution for one position.
    pub(in crate::tablebase) fn distance(&self, position: &Position) -> Distance {
        settled(&self.cells[self.index.number(position) as usize])
    }

    pub(in crate::tablebase) fn into_file(self, variant: Variant) -> Vec<u8> {
        let blocks: Vec<_> = self.distances(BLOCK).map(|entries| file::pack(&entries)).collect();
        let slice = self.index.slice;
        drop(self);
        file::to_bytes(variant, slice, &blocks)
    }

    pub(in crate::tablebase) fn groups(&self) -> usize {
        self.pending.len()
    }

    /// The least distance in a group that has not been passed on.
    pub(in crate::tablebase) fn pending(&self, group: usize) -> Option<u16> {
        Some(self.pending[group].load(Ordering::Relaxed)).filter(|&plies| plies < UNSETTLED)
    }

    #[inline(always)]
    fn settle(&self, number: usize, plies: u16) {
        self.cells[number].store(plies, Ordering::Relaxed);
        // Releases the cell to whoever takes this note.
        self.pending[number / GROUP].fetch_min(plies, Ordering::AcqRel);
    }
}

fn settled(cell: &AtomicU16) -> Distance {
    match cell.load(Ordering::Relaxed) {
        plies if plies < UNSETTLED => Distance(plies),
        _ => Distance::DRAW,
    }
}

/// Solves a slice and its mirror, on the threads of rayon's pool.
pub(in crate::tablebase) fn solve(
    variant: Variant,
    slice: Slice,
    finished: &LoadedSlices,
) -> Result<Vec<SliceSolution>> {
    let pair = slice.pair().map(|slice| SliceSolution::new(SliceIndex::new(variant, slice)));
    let pair: Vec<_> = pair.collect::<Result<_>>()?;
    let solver = solver(variant, Finished::Slices(finished));
    let groups = |work: &SliceSolution| (0..work.groups()).into_par_iter();
    for work in &pair {
        groups(work).for_each(|group| solver.start(work, group));
    }
    let least = |work| groups(work).filter_map(|group| work.pending(group)).min();
    while let Some(plies) = pair.iter().filter_map(least).min() {
        for (work, mirror) in pair.iter().zip(pair.iter().rev()) {
            let due = groups(work).filter(|&group| work.pending(group) == Some(plies));
            due.for_each(|group| solver.advance(work, mirror, group, plies));
        }
    }
    Ok(pair)
}

/// The positions whose distances are known from the start.
#[derive(Clone, Copy)]
pub(in crate::tablebase) enum Finished<'a> {
    /// Those after a capture or a promotion.
    Slices(&'a LoadedSlices<'a>),
    /// Those after any move that cannot be undone.
    Conversions(&'a (dyn Fn(&Position) -> Distance + Sync)),
}

pub(in crate::tablebase) fn solver<'a>(
    variant: Variant,
    finished: Finished<'a>,
) -> Box<dyn RetrogradeSteps + 'a> {
    with_rules!(variant, |rules| with_bit_isa!(Cpu::fastest(), |isa| {
        Box::new(Retrograde { rules, isa, finished }) as Box<dyn RetrogradeSteps>
    }))
}

/// The work on one group of cells, which is all that is compiled for each game.
pub(in crate::tablebase) trait RetrogradeSteps: Sync {
    fn start(&self, work: &SliceSolution, group: usize);
    fn advance(&self, work: &SliceSolution, mirror: &SliceSolution, group: usize, plies: u16);
}

struct Retrograde<'a, R, I> {
    rules: R,
    isa: I,
    finished: Finished<'a>,
}

impl<R: Ruleset, I: Isa> RetrogradeSteps for Retrograde<'_, R, I> {
    fn start(&self, work: &SliceSolution, group: usize) {
        let (mut captures, first) = (Vec::new(), group * GROUP);
        self.isa.run(
            #[inline(always)]
            || {
                for (cell, number) in work.cells[first..].iter().take(GROUP).zip(first as u64..) {
                    if let Some(position) = work.positions.get(number) {
                        cell.store(self.initial_cell(&position, &mut captures), Ordering::Relaxed);
                    }
                }
            },
        );
    }

    fn advance(&self, work: &SliceSolution, mirror: &SliceSolution, group: usize, plies: u16) {
        self.isa.run(
            #[inline(always)]
            || self.propagate(work, mirror, group, plies),
        );
    }
}

impl<R: Ruleset, I: Isa> Retrograde<'_, R, I> {
    /// A position's cell before anything within the pair is known.
    #[inline(always)]
    fn initial_cell(&self, position: &Position, captures: &mut Vec<Move>) -> u16 {
        captures.clear();
        if capture::generate(self.rules, position, captures) > 0 {
            let mut best = Distance::LOST;
            for &played in captures.iter() {
                best = self.better(best, position, played);
            }
            return best.0;
        }
        let (exits, best) = self.quiet_exits(position);
        let others = quiet::count(self.rules, position) as u16 - exits;
        if exits + others == 0 {
            return Distance::at_the_end(R::RULES.goal).0;
        }
        match best.steps() {
            // A quiet move may still prove to win sooner.
            Some(plies) if plies % 2 == 1 || others == 0 => plies,
            Some(_) => UNSETTLED + others,
            None => UNSETTLED + others + 1,
        }
    }

    /// `best`, or the distance of a move to a finished slice if that is better.
    #[inline(always)]
    fn better(&self, best: Distance, position: &Position, played: Move) -> Distance {
        let next = position.after(self.rules, played);
        let distance = match self.finished {
            Finished::Slices(slices) => slices.distance(self.rules, &next),
            Finished::Conversions(distance_of) => distance_of(&next),
        };
        let distance = distance.one_earlier();
        if distance.merit() > best.merit() { distance } else { best }
    }

    #[inline(always)]
    fn men_stay(&self) -> bool {
        matches!(self.finished, Finished::Conversions(_)) && !self.rules.table().men_move_backward
    }

    /// How many quiet moves lead to what is finished, and the best distance among them.
    #[inline(always)]
    fn quiet_exits(&self, position: &Position) -> (u16, Distance) {
        let (mut count, mut best) = (0, Distance::LOST);
        let mut exit = |step| (count, best) = (count + 1, self.better(best, position, step));
        match self.men_stay() {
            true => quiet::of_men(self.rules, position, &mut exit),
            false => quiet::promotions(self.rules, position, &mut exit),
        }
        (count, best)
    }

    /// Tells the predecessors of a group's positions that are `plies` from the end.
    #[inline(always)]
    fn propagate(&self, work: &SliceSolution, mirror: &SliceSolution, group: usize, plies: u16) {
        work.pending[group].swap(u16::MAX, Ordering::AcqRel);
        let mut next = u16::MAX;
        for (cell, number) in
            work.cells[group * GROUP..].iter().take(GROUP).zip((group * GROUP) as u64..)
        {
            let found = cell.load(Ordering::Relaxed);
            next = next.min(if found > plies { found } else { u16::MAX });
            if found == plies {
                let position = work.positions.get(number).expect("a gap is never settled");
                let moved = as_white(R::RULES.board, &position.passed());
                quiet::origins(
                    self.rules,
                    &moved,
                    #[inline(always)]
                    |back| {
                        let earlier = moved.after(self.rules, back);
                        if !self.men_stay() || earlier.kings != moved.kings {
                            self.update_predecessor(mirror, &earlier.passed(), plies);
                        }
                    },
                );
            }
        }
        work.pending[group].fetch_min(next, Ordering::AcqRel);
    }

    /// `earlier` has a quiet move to a position that is `plies` from the end. Within one round all
    /// news is of one kind, so the threads cannot disagree about a cell.
    #[inline(always)]
    fn update_predecessor(&self, work: &SliceSolution, earlier: &Position, plies: u16) {
        debug_assert_eq!(earlier.turn, Color::White);
        if capture::exists(self.rules, earlier) {
            return;
        }
        let number = work.index.number(earlier) as usize;
        let (cell, is_loss) = (&work.cells[number], plies.is_multiple_of(2));
        match cell.load(Ordering::Relaxed) {
            known if is_loss && known > plies + 1 => work.settle(number, plies + 1),
            known if is_loss || known < UNSETTLED => {}
            _ if cell.fetch_sub(1, Ordering::Relaxed) == UNSETTLED + 1 => {
                work.settle(number, self.quiet_exits(earlier).1.0.max(plies + 1));
            }
            _ => {}
        }
    }
}
