//! The captures of a piece with too many routes to follow: dynamic programming over sets of victims.
//! Each set is visited once, with all the squares on which the piece can stand after taking it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{Taken, Walk};
use crate::board::{Bitboard, Direction, Square, Word};
use crate::rules::ruleset::Removal;
use crate::rules::{Move, Position, Ruleset};

/// How many sets are visited between two calls of `gives_up`. They take well under a millisecond.
const SETS_PER_CHECK: usize = 1024;

/// One bit for each enemy piece, in the order of their squares.
type Victims = u32;

/// The squares from which a victim can be taken in one direction, and those behind it.
type JumpEnds<W> = (Bitboard<W>, Bitboard<W>);

/// A set that the piece can take, and where it may then stand.
#[derive(Clone, Copy)]
struct Reached<W: Word> {
    set: Victims,
    /// The direction in which it may not go on. In a game that has one, a set is listed once for each.
    barred: Option<Direction>,
    standing: Bitboard<W>,
}

fn members(set: Victims) -> impl Iterator<Item = usize> {
    Bitboard::<u64>(set.into()).squares().map(Square::index)
}

impl<R: Ruleset> Walk<'_, R> {
    /// Finds all captures of the present piece, and replaces those that the walk had found for it.
    #[cold]
    #[inline(never)]
    pub(super) fn sweep(&mut self, flies: bool, gives_up: &mut dyn FnMut() -> bool) -> Option<()> {
        let victims: Vec<_> = self.position.enemy.squares().collect();
        let sets = self.reachable_sets(&victims, flies, gives_up)?;
        let (from, ends) = (self.from, self.best_ends(&victims, &sets, flies));
        self.moves.extract_if(self.first.., |found| found.from == from).for_each(drop);
        for (captured, ends) in ends {
            self.moves.extend(ends.squares().map(|to| Move { captured, from, to }));
        }
        Some(())
    }

    /// Everything that the piece can reach. Smaller sets come first.
    fn reachable_sets(
        &self,
        victims: &[Square],
        flies: bool,
        gives_up: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Reached<R::Word>>> {
        let jumps_over = |&victim: &Square| self.jumps_over(victim, self.empty, flies);
        let mut jumps: Vec<_> = victims.iter().map(jumps_over).collect();
        let (mut sets, mut visited) =
            (vec![Reached { set: 0, barred: None, standing: self.from.bit() }], 0);
        let (mut indices, all) = (FxHashMap::default(), (1 << victims.len()) - 1);
        while let Some(&Reached { set, barred, standing }) = sets.get(visited) {
            if visited % SETS_PER_CHECK == 0 && gives_up() {
                return None;
            }
            visited += 1;
            if self.rules.table().removal == Removal::AtOnce {
                let empty = self.empty | members(set).map(|victim| victims[victim]).collect();
                for victim in members(all ^ set) {
                    jumps[victim] = self.jumps_over(victims[victim], empty, flies);
                }
            }
            for victim in members(all ^ set) {
                for (&(starts, behind), &way) in
                    jumps[victim].iter().zip(R::RULES.capture_directions)
                {
                    if (starts & standing).any() && barred != Some(way) {
                        let (set, barred) = (set | 1 << victim, R::RULES.barred_after(way));
                        let index = *indices.entry((set, barred)).or_insert_with(|| {
                            sets.push(Reached { set, barred, standing: Bitboard::EMPTY });
                            sets.len() as u32 - 1
                        });
                        sets[index as usize].standing |= behind;
                    }
                }
            }
        }
        Some(sets)
    }

    /// The captured pieces of each capture of the highest rank, and the squares on which it may
    /// end. Those depend on the last jump, so each last jump is made again.
    fn best_ends(
        &mut self,
        victims: &[Square],
        sets: &[Reached<R::Word>],
        flies: bool,
    ) -> BTreeMap<Bitboard<R::Word>, Bitboard<R::Word>> {
        let Position { enemy, kings, .. } = *self.position;
        let is_ranked_king = |victim: &Square| self.ranks_kings() && kings.contains(*victim);
        let ranked_kings: Victims = victims
            .iter()
            .rev()
            .fold(0, |set, victim| set << 1 | u32::from(is_ranked_king(victim)));
        let mut ends = BTreeMap::<_, Bitboard<_>>::new();
        for &Reached { set, barred, standing } in sets.iter().rev() {
            let kinds = 1 << set.count_ones() | ((1 << (set & ranked_kings).count_ones()) - 1);
            let with_a_king = self.take(Taken { kinds, ..Taken::EMPTY }, kings);
            if self.rules.table().priority.rank(with_a_king.kinds, self.is_king()) < self.best_rank
            {
                continue;
            }
            let before =
                Taken { captured: members(set).map(|index| victims[index]).collect(), kinds };
            for victim in (enemy ^ before.captured).squares() {
                let taken = self.take(before, victim.bit());
                let jumps = self.jumps_over(victim, self.empty_after(before), flies);
                for ((starts, landings), &way) in jumps.into_iter().zip(R::RULES.capture_directions)
                {
                    let best_rank = self.best_rank;
                    let can_go_on =
                        |at| flies && self.can_fly_on(at, taken, R::RULES.barred_after(way));
                    if (starts & standing).any()
                        && barred != Some(way)
                        && !landings.squares().any(can_go_on)
                        && self.ranks_highest(taken)
                    {
                        if self.best_rank > best_rank {
                            ends.clear();
                        }
                        *ends.entry(taken.captured).or_default() |=
                            self.ends(victim.bit(), way, landings);
                    }
                }
            }
        }
        ends
    }

    /// The jumps over `victim`, by direction.
    #[inline(always)]
    fn jumps_over(
        &self,
        victim: Square,
        empty: Bitboard<R::Word>,
        flies: bool,
    ) -> [JumpEnds<R::Word>; 8] {
        let run =
            |way| if flies { victim.slide(way, empty) } else { victim.bit().step(way) & empty };
        let mut jumps = [Default::default(); _];
        for (jump, &way) in jumps.iter_mut().zip(R::RULES.capture_directions) {
            let landings = if flies { self.behind(victim, way, empty) } else { run(way) };
            *jump = (run(way.reversed()).only_if(landings.any()), landings);
        }
        jumps
    }
}
