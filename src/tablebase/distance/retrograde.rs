//! Solves a slice and its mirror by retrograde analysis. They are solved together because quiet
//! moves lead from each to the other.
//!
//! Captures and promotions lead to finished slices, so a first pass settles what follows from them.
//! Then each round takes the positions with one distance (0 plies, 1 ply and so on), and updates
//! their predecessors. A position with a move to a loss is won. A position whose moves all lead to
//! wins is lost. A position that is never settled is a draw.

use std::sync::atomic::{AtomicU16, Ordering};

use rayon::prelude::*;

use super::file::{self, BLOCK};
use super::loaded::{LoadedSlices, try_filled_vec};
use crate::board::Color;
use crate::cpu::{Cpu, Isa};
use crate::error::Result;
use crate::rules::{Move, Position, Ruleset, Streak, Variant, capture, quiet, with_rules_and_isa};
use crate::tablebase::Distance;
use crate::tablebase::index::{InverseIndex, SliceIndex, as_white};
use crate::tablebase::slice::Slice;

/// A cell below this value holds a distance in plies. A cell above it holds this value plus the
/// number of moves that may still avoid a loss.
const UNSETTLED: u16 = 0x8000;
/// How many cells share one entry of [`SliceSolution::pending`].
const GROUP: usize = 256;

/// The cells of one slice, while it is being solved and afterwards.
pub(in crate::tablebase) struct SliceSolution {
    pub(in crate::tablebase) index: SliceIndex,
    positions: InverseIndex,
    cells: Vec<AtomicU16>,
    /// For each group of cells, the smallest distance that has not been propagated yet. Most rounds
    /// concern few positions, and this saves them a sweep over all cells.
    pending: Vec<AtomicU16>,
}

impl SliceSolution {
    pub(in crate::tablebase) fn new(index: SliceIndex) -> Result<Self> {
        let cells = try_filled_vec(index.len() as usize, || AtomicU16::new(u16::MAX))?;
        let pending = try_filled_vec(cells.len().div_ceil(GROUP), || AtomicU16::new(0))?;
        Ok(Self { index, positions: InverseIndex::new(index), cells, pending })
    }

    /// The solved distances, in chunks of `size`.
    fn distances(&self, size: usize) -> impl IndexedParallelIterator<Item = Vec<Distance>> {
        self.cells.par_chunks(size).map(move |cells| cells.iter().map(settled).collect())
    }

    pub(in crate::tablebase) fn all_distances(&self) -> Vec<Distance> {
        self.distances(BLOCK).flatten_iter().collect()
    }

    /// The solved distance of one position.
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

    /// The smallest distance in `group` that has not been propagated yet.
    pub(in crate::tablebase) fn pending(&self, group: usize) -> Option<u16> {
        Some(self.pending[group].load(Ordering::Relaxed)).filter(|&plies| plies < UNSETTLED)
    }

    #[inline(always)]
    fn settle(&self, number: usize, plies: u16) {
        self.cells[number].store(plies, Ordering::Relaxed);
        // The release ordering makes the cell visible to the thread that takes this group.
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
    let min_pending = |work| groups(work).filter_map(|group| work.pending(group)).min();
    while let Some(plies) = pair.iter().filter_map(min_pending).min() {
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
    /// The positions after a capture or a promotion, for the distance to the end of the game.
    Slices(&'a LoadedSlices<'a>),
    /// The positions after any irreversible move, for the distance to a conversion.
    Conversions(&'a (dyn Fn(&Position) -> Distance + Sync)),
}

pub(in crate::tablebase) fn solver<'a>(
    variant: Variant,
    finished: Finished<'a>,
) -> Box<dyn RetrogradeSteps + 'a> {
    with_rules_and_isa!(variant, Cpu::fastest(), |rules, isa| {
        Box::new(Retrograde { rules, isa, finished }) as Box<dyn RetrogradeSteps>
    })
}

/// The steps on one group of cells. They are the only part of the solver that is compiled once for
/// each variant.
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
    /// The value of a position's cell before any other position of the two slices is solved.
    #[inline(always)]
    fn initial_cell(&self, position: &Position<R::Word>, captures: &mut Vec<Move<R::Word>>) -> u16 {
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
            return Distance::at_the_end(self.rules.table().goal).0;
        }
        match best.steps() {
            // A win is not final yet, because another quiet move may turn out to win sooner.
            Some(plies) if plies % 2 == 1 || others == 0 => plies,
            Some(_) => UNSETTLED + others,
            None => UNSETTLED + others + 1,
        }
    }

    /// `best`, or the distance of a move to a finished slice if that is better.
    #[inline(always)]
    fn better(
        &self,
        best: Distance,
        position: &Position<R::Word>,
        played: Move<R::Word>,
    ) -> Distance {
        let next = position.after(self.rules, played);
        let distance = match self.finished {
            Finished::Slices(slices) => slices.distance(self.rules, &next),
            Finished::Conversions(distance_of) => distance_of(&next.cast()),
        };
        let distance = distance.one_earlier();
        if distance.preference() > best.preference() { distance } else { best }
    }

    #[inline(always)]
    fn men_stay(&self) -> bool {
        matches!(self.finished, Finished::Conversions(_)) && !self.rules.table().men_move_backward
    }

    /// How many quiet moves lead to a [`Finished`] position, and the best distance among them.
    #[inline(always)]
    fn quiet_exits(&self, position: &Position<R::Word>) -> (u16, Distance) {
        let (mut count, mut best) = (0, Distance::LOST);
        let mut exit = |step| (count, best) = (count + 1, self.better(best, position, step));
        match self.men_stay() {
            true => quiet::of_men(self.rules, position, &mut exit),
            false => quiet::promotions(self.rules, position, &mut exit),
        }
        (count, best)
    }

    /// Updates the predecessors of each position in `group` whose distance is `plies`.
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
                    &Position { streaks: Default::default(), ..moved },
                    #[inline(always)]
                    |back| {
                        let is_sideways = R::RULES
                            .board
                            .sideways()
                            .iter()
                            .any(|&it| back.from.behind(it) == back.to);
                        if !self.men_stay() || moved.kings.contains(back.from) || is_sideways {
                            self.take_back(mirror, &moved, back, plies);
                        }
                    },
                );
            }
        }
        work.pending[group].fetch_min(next, Ordering::AcqRel);
    }

    /// Updates the positions from which the reverse of `back` leads to `moved`. Under Frisian rules
    /// there is one for each earlier streak that allows the move and results in the present streak.
    #[inline(always)]
    fn take_back(
        &self,
        work: &SliceSolution,
        moved: &Position<R::Word>,
        back: Move<R::Word>,
        plies: u16,
    ) {
        let earlier =
            Position { streaks: Default::default(), ..*moved }.after(self.rules, back).passed();
        if capture::exists(self.rules, &earlier) {
            return;
        }
        if !R::RULES.limits_streaks {
            return self.update_predecessor(work, &earlier, plies);
        }
        let (played, kings) = (Move::quiet(back.to, back.from), earlier.own & earlier.kings);
        for streak in Streak::all(&R::RULES, earlier.own ^ kings, kings) {
            let earlier = Position { streaks: [streak, moved.streaks[1]], ..earlier };
            if !streak.resting_king::<R::Word>().contains(played.from)
                && earlier.after(self.rules, played).streaks[1] == moved.streaks[0]
            {
                self.update_predecessor(work, &earlier, plies);
            }
        }
    }

    /// Updates `earlier`, which has a quiet move to a position at distance `plies`. A round
    /// propagates either only wins or only losses, so threads cannot disagree about a cell.
    #[inline(always)]
    fn update_predecessor(&self, work: &SliceSolution, earlier: &Position<R::Word>, plies: u16) {
        debug_assert_eq!(earlier.turn, Color::White);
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
