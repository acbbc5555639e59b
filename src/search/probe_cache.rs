//! A per-thread cache of tablebase probes. A probe costs several cache misses, and iterative
//! deepening repeats most probes.

use crate::tablebase::Wdl;

const ENTRIES: usize = 1 << 17;
const ANSWERS: [Option<Wdl>; 4] = [Some(Wdl::Draw), Some(Wdl::Win), Some(Wdl::Loss), None];

/// Each entry is a key whose two lowest bits are replaced by an index into [`ANSWERS`]. The cache
/// is allocated at the first probe.
#[derive(Default)]
pub(super) struct ProbeCache(Vec<u64>);

impl ProbeCache {
    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        self.0.get(key as usize % ENTRIES).into_iter().for_each(crate::cpu::prefetch);
    }

    #[inline(always)]
    pub(super) fn get_or(&mut self, key: u64, probe: impl FnOnce() -> Option<Wdl>) -> Option<Wdl> {
        self.0.resize(ENTRIES, 0);
        let entry = &mut self.0[key as usize % ENTRIES];
        if (*entry ^ key) >> 2 != 0 {
            *entry = key & !3 | probe().map_or(3, |value| value as u64);
        }
        ANSWERS[*entry as usize & 3]
    }
}
