//! Counting move sequences, to check the generator and to time it.

use std::sync::atomic::{AtomicBool, Ordering};

use super::capture::{self, Captures};
use super::{Game, Move, Position, Ruleset, quiet, with_rules};
use crate::cpu::{Cpu, Isa, with_bit_isa};

/// Deeper counts would take years, or else overflow the stack in a position with forced moves.
pub(crate) const DEEPEST: u32 = 100;

/// The number of move sequences of exactly `depth` plies, ignoring every draw rule, or `None` if
/// `stop` was set. The last ply is counted in bulk, and nothing is cached.
pub(crate) fn perft(game: &Game, depth: u32, cpu: Cpu, stop: &AtomicBool) -> Option<u64> {
    if depth == 0 {
        return Some(1);
    }
    with_rules!(game.variant(), |rules| with_bit_isa!(cpu, |isa| {
        let mut counter = Perft { rules, isa, captures: Vec::new(), stop, stopped: false };
        let nodes = counter.count(game.position(), depth);
        (!counter.stopped).then_some(nodes)
    }))
}

struct Perft<'a, R, I> {
    rules: R,
    isa: I,
    /// The captures of every position on the present path.
    captures: Vec<Move>,
    stop: &'a AtomicBool,
    stopped: bool,
}

impl<R: Ruleset, I: Isa> Perft<'_, R, I> {
    #[inline(always)]
    fn count(&mut self, position: &Position, depth: u32) -> u64 {
        if depth == 1 { self.count_moves(position) } else { self.count_deeper(position, depth) }
    }

    #[inline(always)]
    fn count_moves(&mut self, position: &Position) -> u64 {
        match capture::find(self.rules, position) {
            Captures::None => quiet::count(self.rules, position).into(),
            Captures::Single(_) => 1,
            Captures::Several(capturers) => {
                capturers.count(self.rules, position, &mut self.captures) as u64
            }
        }
    }

    fn count_deeper(&mut self, position: &Position, depth: u32) -> u64 {
        self.isa.run(
            #[inline(always)]
            || self.expand(position, depth),
        )
    }

    #[inline(always)]
    fn expand(&mut self, position: &Position, depth: u32) -> u64 {
        // Shallow counts take no time, so they are never cut short.
        if depth > 4 && self.stop.load(Ordering::Relaxed) {
            self.stopped = true;
            return 0;
        }
        let (rules, first) = (self.rules, self.captures.len());
        let mut nodes = 0;
        let captures = capture::generate(rules, position, &mut self.captures);
        if captures == 0 {
            quiet::generate(
                rules,
                position,
                #[inline(always)]
                |step| nodes += self.count(&position.after(rules, step), depth - 1),
            );
        }
        for index in first..first + captures {
            nodes += self.count(&position.after(rules, self.captures[index]), depth - 1);
        }
        self.captures.truncate(first);
        nodes
    }
}
