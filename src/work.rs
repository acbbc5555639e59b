//! Numbered pieces of work that depend on nothing before them. That is what lets a job be shared
//! between threads and machines, and resumed, with the same result.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) type Random = Xoshiro256PlusPlus;

/// The random numbers of one game, opening or epoch.
pub(crate) fn random_stream(seed: u64, number: u64) -> Random {
    Random::seed_from_u64(Random::seed_from_u64(seed).next_u64() ^ number)
}

/// One of several equal parts of a job, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// Cuts `0..total` into blocks of `size`, deals them out, and returns this shard's.
    pub(crate) fn blocks(self, total: u64, size: u64) -> impl Iterator<Item = Range<u64>> + Send {
        let firsts = (self.index * size..total).step_by((self.count * size) as usize);
        firsts.map(move |first| first..total.min(first + size))
    }
}
