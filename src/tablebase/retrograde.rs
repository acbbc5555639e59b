//! Retrograde analysis of a slice and its mirror, between which the quiet moves go.
//!
//! Captures and promotions lead to finished slices, so a first pass settles what they give. Then,
//! for 0 plies, 1 ply and so on, each position with that distance tells those that lead to it. One
//! with a move to a loss is won. One whose moves have all turned out to lead to wins is lost. What is
//! never settled is a draw.

use std::sync::atomic::{AtomicU16, Ordering};

use rayon::prelude::*;

use super::Distance;
use super::index::{InverseIndex, SliceIndex, as_white};
use super::loaded::{LoadedSlices, filled};
use crate::board::Color;
use crate::cpu::Isa;
use crate::error::Result;
use crate::rules::{Move, Position, Ruleset, capture, quiet};

/// A cell below this holds plies. Above it, it counts the moves that may yet avoid a loss.
const UNSETTLED: u16 = 0x8000;
/// The cells that share one note of the next distance among them.
const GROUP: usize = 256;

/// The state of one slice.
pub(super) struct SliceSolution {
    pub(super) index: SliceIndex,
    positions: InverseIndex,
    cells: Vec<AtomicU16>,
    /// For each group, the least distance in it that has not been passed on. Most rounds concern
    /// few positions, and this spares them a sweep of all cells.
    pending: Vec<AtomicU16>,
}

impl SliceSolution {
    pub(super) fn new(index: SliceIndex) -> Result<Self> {
        let cells = filled(index.len() as usize, || AtomicU16::new(u16::MAX))?;
        let pending = filled(cells.len().div_ceil(GROUP), || AtomicU16::new(0))?;
        Ok(Self { index, positions: InverseIndex::new(index), cells, pending })
    }

    /// The solution, in pieces of `size`.
    pub(super) fn distances(
        &self,
        size: usize,
    ) -> impl IndexedParallelIterator<Item = Vec<Distance>> {
        let settled = |cell: &AtomicU16| match cell.load(Ordering::Relaxed) {
            plies if plies < UNSETTLED => Distance(plies),
            _ => Distance::DRAW,
        };
        self.cells.par_chunks(size).map(move |cells| cells.iter().map(settled).collect())
    }

    #[inline(always)]
    fn settle(&self, number: usize, plies: u16) {
        self.cells[number].store(plies, Ordering::Relaxed);
        // Releases the cell to whoever takes this note.
        self.pending[number / GROUP].fetch_min(plies, Ordering::AcqRel);
    }
}

/// `pair` is a slice and its mirror, or one slice that is its own.
pub(super) fn solve(solver: &dyn RetrogradeSteps, pair: &[SliceSolution]) {
    for work in pair {
        (0..work.pending.len()).into_par_iter().for_each(|group| solver.start(work, group));
    }
    let notes =
        || pair.par_iter().flat_map(|work| &work.pending).map(|note| note.load(Ordering::Relaxed));
    while let Some(plies) = notes().min().filter(|&plies| plies < UNSETTLED) {
        for (work, mirror) in pair.iter().zip(pair.iter().rev()) {
            let due = |(_, note): &(usize, &AtomicU16)| note.load(Ordering::Relaxed) == plies;
            let groups = work.pending.par_iter().enumerate().filter(due);
            groups.for_each(|(group, _)| solver.advance(work, mirror, group, plies));
        }
    }
}

/// The work on one group of cells, which is all that is compiled for each game.
pub(super) trait RetrogradeSteps: Sync {
    fn start(&self, work: &SliceSolution, group: usize);
    fn advance(&self, work: &SliceSolution, mirror: &SliceSolution, group: usize, plies: u16);
}

pub(super) struct Retrograde<'a, R, I> {
    pub(super) rules: R,
    pub(super) isa: I,
    pub(super) finished: &'a LoadedSlices<'a>,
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
        let (promotions, best) = self.promotions(position);
        let others = quiet::count(self.rules, position) as u16 - promotions;
        if promotions + others == 0 {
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
        let distance =
            self.finished.distance(self.rules, &position.after(self.rules, played)).one_earlier();
        if distance.merit() > best.merit() { distance } else { best }
    }

    /// How many quiet moves crown a man, and the best distance among them.
    #[inline(always)]
    fn promotions(&self, position: &Position) -> (u16, Distance) {
        let (mut count, mut best) = (0, Distance::LOST);
        quiet::promotions(
            self.rules,
            position,
            #[inline(always)]
            |step| (count, best) = (count + 1, self.better(best, position, step)),
        );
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
                        self.update_predecessor(
                            mirror,
                            &moved.after(self.rules, back).passed(),
                            plies,
                        )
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
                work.settle(number, self.promotions(earlier).1.0.max(plies + 1));
            }
            _ => {}
        }
    }
}
