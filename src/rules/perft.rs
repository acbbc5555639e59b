//! Counting move sequences, to check the generator and to time it.

use super::capture::{self, Captures};
use super::{Game, Move, Position, Ruleset, quiet, with_rules_and_isa};
use crate::cpu::{Cpu, Isa};
use crate::error::{Result, error, refuse};

impl Game {
    /// The largest depth that [`Self::perft`] accepts. A deeper count would take years, or overflow
    /// the stack if the moves are forced.
    pub const DEEPEST_PERFT: u32 = 100;

    /// The number of move sequences of exactly `depth` plies, ignoring every draw rule. The last ply
    /// is counted in bulk, and nothing is cached.
    ///
    /// ```
    /// use damengine::{Game, Variant};
    /// assert_eq!(Game::new(Variant::NORMAL).perft(3), Ok(658));
    /// assert!(Game::new(Variant::NORMAL).perft(Game::DEEPEST_PERFT + 1).is_err());
    /// ```
    pub fn perft(&self, depth: u32) -> Result<u64> {
        self.perft_unless(depth, Cpu::fastest(), &mut || false)
    }

    /// [`Self::perft`], which fails once `must_stop` says so.
    pub(crate) fn perft_unless(
        &self,
        depth: u32,
        cpu: Cpu,
        must_stop: &mut dyn FnMut() -> bool,
    ) -> Result<u64> {
        if depth > Self::DEEPEST_PERFT {
            refuse!(Value, "the deepest perft is {}, not {depth}", Self::DEEPEST_PERFT);
        }
        with_rules_and_isa!(self.variant(), cpu, |rules, isa| {
            let mut perft = Perft { rules, isa, captures: Vec::new(), must_stop, stopped: false };
            let nodes = if depth == 0 { 1 } else { perft.count(&self.position().cast(), depth) };
            if perft.stopped {
                Err(error!(Value, "perft of depth {depth} was stopped"))
            } else {
                Ok(nodes)
            }
        })
    }
}

struct Perft<'a, R: Ruleset, I> {
    rules: R,
    isa: I,
    /// The captures of every position on the present path.
    captures: Vec<Move<R::Word>>,
    must_stop: &'a mut dyn FnMut() -> bool,
    stopped: bool,
}

impl<R: Ruleset, I: Isa> Perft<'_, R, I> {
    #[inline(always)]
    fn count(&mut self, position: &Position<R::Word>, depth: u32) -> u64 {
        if depth == 1 { self.count_moves(position) } else { self.count_deeper(position, depth) }
    }

    #[inline(always)]
    fn count_moves(&mut self, position: &Position<R::Word>) -> u64 {
        match capture::find(self.rules, position) {
            Captures::None => quiet::count(self.rules, position).into(),
            Captures::Single(_) => 1,
            Captures::Several(capturers) => {
                capturers.count(self.rules, position, &mut self.captures) as u64
            }
        }
    }

    fn count_deeper(&mut self, position: &Position<R::Word>, depth: u32) -> u64 {
        self.isa.run(
            #[inline(always)]
            || self.expand(position, depth),
        )
    }

    #[inline(always)]
    fn expand(&mut self, position: &Position<R::Word>, depth: u32) -> u64 {
        // Shallow counts take no time, so they are never cut short.
        if depth > 4 && (self.must_stop)() {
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
