//! Numbered pieces of work that depend on nothing before them. That is what lets a job be shared
//! between threads and machines, and resumed, with the same result.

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
    /// The parts before this one, and all the others.
    earlier: u32,
    others: u32,
}

impl Shard {
    pub(crate) fn count(self) -> u64 {
        u64::from(self.others) + 1
    }

    /// Whether the piece of work with this number is its own.
    pub(crate) fn has(self, number: u64) -> bool {
        number % self.count() == u64::from(self.earlier)
    }

    /// Cuts `0..total` into blocks of `size`, deals them out, and returns this shard's.
    pub fn blocks(self, total: u64, size: u32) -> impl Iterator<Item = Range<u64>> + Send {
        let [earlier, others, size] = [self.earlier, self.others, size.max(1)].map(u64::from);
        let firsts = (earlier * size..total).step_by(((others + 1) * size) as usize);
        firsts.map(move |first| first..total.min(first.saturating_add(size)))
    }
}

impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.split_once('/').map(|(part, count)| (part.parse::<u32>(), count.parse::<u32>()))
        {
            Some((Ok(part), Ok(count))) if (1..=count).contains(&part) => {
                Ok(Self { earlier: part - 1, others: count - 1 })
            }
            _ => refuse!(Value, "a shard looks like 2/8, and counts from 1"),
        }
    }
}
