//! A per-thread cache of static evaluations. Transpositions and iterative deepening evaluate many
//! positions more than once.

use crate::eval::Score;

/// The cache is small enough to stay in the CPU's cache together with the net.
const ENTRIES: usize = 1 << 14;

/// Each entry holds the upper 48 bits of a key and a 16-bit score. The lower bits of the key are
/// the entry's index.
pub(super) struct EvalCache(Box<[u64; ENTRIES]>);

impl Default for EvalCache {
    fn default() -> Self {
        Self(vec![0; ENTRIES].try_into().expect("the length is right"))
    }
}

impl EvalCache {
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        crate::cpu::prefetch(&self.0[key as usize % ENTRIES]);
    }

    #[inline(always)]
    pub(super) fn get_or(&mut self, key: u64, evaluate: impl FnOnce() -> Score) -> Score {
        let entry = &mut self.0[key as usize % ENTRIES];
        if (*entry ^ key) >> 16 == 0 {
            return Score((*entry as i16).into());
        }
        let score = evaluate();
        *entry = key >> 16 << 16 | u64::from(score.0 as u16);
        score
    }
}
