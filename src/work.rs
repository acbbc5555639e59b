//! Splitting a job into numbered, independent pieces. That lets threads and machines share it, and
//! lets it resume, with the same result.

use std::ops::Range;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::error::{Error, refuse};

pub type Random = Xoshiro256PlusPlus;

/// The random numbers of one game, opening or epoch.
pub fn random_stream(seed: u64, number: u64) -> Random {
    Random::seed_from_u64(Random::seed_from_u64(seed).next_u64() ^ number)
}

/// One of several equal parts of a job. It parses from text such as `2/8`, and the default is the
/// whole job.
///
/// ```
/// let second: damengine::Shard = "2/3".parse()?;
/// assert!(second.blocks(45, 10).eq([10..20, 40..45]));
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shard {
    /// Its index from 0, and the number of other shards. Both are 0 for the whole job.
    index: u32,
    others: u32,
}

impl Shard {
    pub(crate) fn count(self) -> u64 {
        u64::from(self.others) + 1
    }

    /// Whether the piece of work with this number belongs to this shard.
    pub(crate) fn has(self, number: u64) -> bool {
        number % self.count() == u64::from(self.index)
    }

    /// Cuts `0..total` into blocks of `size`, deals them out, and returns this shard's.
    pub fn blocks(self, total: u64, size: u32) -> impl Iterator<Item = Range<u64>> + Send {
        let [index, others, size] = [self.index, self.others, size.max(1)].map(u64::from);
        let firsts = (index * size..total).step_by(((others + 1) * size) as usize);
        firsts.map(move |first| first..total.min(first.saturating_add(size)))
    }
}

impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('/').map(|(part, count)| (part.parse::<u32>(), count.parse::<u32>()))
        {
            Some((Ok(part), Ok(count))) if (1..=count).contains(&part) => {
                Ok(Self { index: part - 1, others: count - 1 })
            }
            _ => refuse!(Value, "a shard looks like 2/8, and counts from 1"),
        }
    }
}
