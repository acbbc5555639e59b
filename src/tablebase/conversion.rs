//! Finds the way to win in a compact table, which only says who wins.
//!
//! A conversion is a capture or a move of a man. It cannot be undone, so a winning side that keeps
//! reaching conversions must reach the end of the game. Between two conversions only the kings
//! move, and they have few enough placements to be solved during a game. A retrograde analysis
//! gives each placement its distance to a conversion (DTC) that keeps the win.
//!
//! In a variant where men can move backward, a man's step can be undone. Men are then treated like
//! kings here, and only captures and promotions are conversions. A step sideways is no conversion
//! either.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use super::distance::retrograde::{Finished, SliceSolution, solver};
use super::index::SliceIndex;
use super::slice::Slice;
use super::{Distance, Wdl};
use crate::rules::{Position, Variant};

/// The largest number of placements that is solved, for each side to move. It allows for four kings
/// on every board, and five on 8x8.
fn max_placements(variant: Variant) -> u64 {
    SliceIndex::new(variant, Slice([0, 2, 0, 2])).len().max(2_200_000)
}

/// How many solutions are kept. Each takes at most 9 MB, or 25 MB on 12x12.
const MAX_SOLUTIONS: usize = 8;

/// The most recent solutions, some of which may be unfinished.
#[derive(Default)]
pub(super) struct Conversions(Mutex<VecDeque<([SliceIndex; 2], SharedSolution)>>);

type SharedSolution = Arc<Mutex<Solution>>;

/// Looks up the position after a conversion in the tables.
type ValueOf<'a> = &'a (dyn Fn(&Position) -> Option<Wdl> + Sync);

/// The distances of all placements of the kings around fixed men, with either side to move.
struct Solution {
    sides: [SliceSolution; 2],
    /// How many groups of cells have had their first pass.
    started: usize,
    /// Whether some conversion leads to a position that no table has. The solution is then
    /// unusable.
    leaves_tables: AtomicBool,
}

impl Conversions {
    /// The distance to a conversion for each of `positions`, which must have the same side to move
    /// and differ only by reversible moves. Returns `None` if there are too many kings or if
    /// `may_go_on` returns false. In the second case, the next call resumes the work.
    pub(super) fn distances(
        &self,
        variant: Variant,
        value_of: ValueOf,
        positions: &[Position],
        may_go_on: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Distance>> {
        let first = positions.first()?;
        let wanted = [*first, first.passed()].map(|side| SliceIndex::around(variant, &side));
        let solution = self.solution_for(variant, wanted)?;
        let mut solution = solution.lock().expect("no thread panics");
        solution.finish(variant, value_of, may_go_on)?;
        let side = solution.sides.iter().find(|side| side.index == wanted[0])?;
        Some(positions.iter().map(|position| side.distance(position)).collect())
    }

    fn solution_for(&self, variant: Variant, wanted: [SliceIndex; 2]) -> Option<SharedSolution> {
        let mut kept = self.0.lock().expect("no thread panics");
        if let Some((_, found)) = kept.iter().find(|(sides, _)| sides.contains(&wanted[0])) {
            return Some(found.clone());
        }
        if wanted[0].len() > max_placements(variant) {
            return None;
        }
        let sides = [SliceSolution::new(wanted[0]).ok()?, SliceSolution::new(wanted[1]).ok()?];
        let new = Arc::new(Mutex::new(Solution { sides, started: 0, leaves_tables: false.into() }));
        kept.push_front((wanted, new.clone()));
        kept.truncate(MAX_SOLUTIONS);
        Some(new)
    }
}

impl Solution {
    fn finish(
        &mut self,
        variant: Variant,
        value_of: ValueOf,
        may_go_on: &mut dyn FnMut() -> bool,
    ) -> Option<()> {
        let Self { sides: [own, other], started, leaves_tables } = self;
        let converted = |position: &Position| match value_of(position) {
            Some(Wdl::Loss) => Distance::LOST,
            Some(Wdl::Win) => Distance::LOST.one_earlier(),
            Some(Wdl::Draw) => Distance::DRAW,
            None => {
                leaves_tables.store(true, Relaxed);
                Distance::DRAW
            }
        };
        let solver = solver(variant, Finished::Conversions(&converted));
        let groups = || {
            let pairs = [(&*own, &*other), (other, own)].into_iter();
            pairs.flat_map(|(work, mirror)| (0..work.groups()).map(move |it| (work, mirror, it)))
        };
        for (work, _, group) in groups().skip(*started) {
            (may_go_on() && !leaves_tables.load(Relaxed)).then(|| solver.start(work, group))?;
            *started += 1;
        }
        while let Some(plies) = groups().filter_map(|(work, _, group)| work.pending(group)).min() {
            for (work, mirror, group) in groups() {
                if work.pending(group) == Some(plies) {
                    may_go_on().then(|| solver.advance(work, mirror, group, plies))?;
                }
            }
        }
        (!leaves_tables.load(Relaxed)).then_some(())
    }
}
