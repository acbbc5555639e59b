//! Random numbers that depend on a seed and a number alone, so that threads and shards agree.

use rand::{Rng, SeedableRng};

pub(crate) type Generator = rand_xoshiro::Xoshiro256PlusPlus;

/// The random numbers of one game or opening.
pub(crate) fn random_stream(seed: u64, number: u64) -> Generator {
    Generator::seed_from_u64(Generator::seed_from_u64(seed).next_u64() ^ number)
}
