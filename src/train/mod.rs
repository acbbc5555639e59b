//! Making a net: playing games against ourselves, and fitting weights to them.

mod checkpoint;
pub(crate) mod fit;
pub(crate) mod games;
mod model;
pub(crate) mod opening;
pub(crate) mod samples;
pub(crate) mod selfplay;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub(crate) type Random = Xoshiro256PlusPlus;

/// The random numbers of one game or epoch, which depend on nothing that came before it. That is
/// what lets work be shared between threads and machines, and resumed, with the same result.
pub(crate) fn random_stream(seed: u64, stream: u64) -> Random {
    use rand::Rng;
    Random::seed_from_u64(Random::seed_from_u64(seed).next_u64() ^ stream)
}
