//! The captures of a piece with too many routes to follow: dynamic programming over sets of victims.
//! Each set is visited once, with all the squares on which the piece can stand after taking it.

use std::collections::BTreeMap;

use super::{Taken, Walk};
use crate::board::{Bitboard, Square};
use crate::rules::ruleset::Removal;
use crate::rules::{Move, Position, Ruleset};

/// How many sets are visited between two calls of `gives_up`. They take well under a millisecond.
const SETS_PER_CHECK: usize = 1024;

/// One bit for each enemy piece, in the order of their squares.
type Victims = u32;

fn members(set: Victims) -> impl Iterator<Item = usize> {
    Bitboard(set.into()).squares().map(Square::index)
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

    /// Each set that the piece can take, with where it may then stand. Smaller sets come first.
    fn reachable_sets(
        &self,
        victims: &[Square],
        flies: bool,
        gives_up: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<(Victims, Bitboard)>> {
        const UNSEEN: u32 = u32::MAX;
        let jumps_over = |&victim: &Square| self.jumps_over(victim, self.empty, flies);
        let mut jumps: Vec<_> = victims.iter().map(jumps_over).collect();
        let (mut sets, mut visited) = (vec![(0, self.from.bit())], 0);
        let (mut indices, all) = (vec![UNSEEN; 1 << victims.len()], (1 << victims.len()) - 1);
        while let Some(&(set, standing)) = sets.get(visited) {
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
                let mut landings = Bitboard::EMPTY;
                for &(starts, behind) in &jumps[victim][..R::RULES.capture_directions.len()] {
                    landings |= behind.only_if((starts & standing).any());
                }
                if landings.any() {
                    let index = &mut indices[(set | 1 << victim) as usize];
                    if *index == UNSEEN {
                        *index = sets.len() as u32;
                        sets.push((set | 1 << victim, Bitboard::EMPTY));
                    }
                    sets[*index as usize].1 |= landings;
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
        sets: &[(Victims, Bitboard)],
        flies: bool,
    ) -> BTreeMap<Bitboard, Bitboard> {
        let Position { enemy, kings, .. } = *self.position;
        let is_ranked_king = |victim: &Square| self.ranks_kings() && kings.contains(*victim);
        let ranked_kings: Victims = victims
            .iter()
            .rev()
            .fold(0, |set, victim| set << 1 | u32::from(is_ranked_king(victim)));
        let mut ends = BTreeMap::<_, Bitboard>::new();
        for &(set, standing) in sets.iter().rev() {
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
                    if (starts & standing).any()
                        && !landings.squares().any(|at| flies && self.can_fly_on(at, taken))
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

    /// For each direction, the squares from which `victim` can be taken, and those behind it.
    #[inline(always)]
    fn jumps_over(
        &self,
        victim: Square,
        empty: Bitboard,
        flies: bool,
    ) -> [(Bitboard, Bitboard); 8] {
        let run =
            |way| if flies { victim.slide(way, empty) } else { victim.bit().step(way) & empty };
        let mut jumps = [Default::default(); _];
        for (jump, &way) in jumps.iter_mut().zip(R::RULES.capture_directions) {
            *jump = (run(way.reversed()).only_if(run(way).any()), run(way));
        }
        jumps
    }
}
