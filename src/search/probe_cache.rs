//! One thread's recent answers from the tablebase. A probe takes several trips to memory, and
//! deepening asks for most of them again.

use crate::tablebase::Wdl;

const ENTRIES: usize = 1 << 17;
const ANSWERS: [Option<Wdl>; 4] = [Some(Wdl::Draw), Some(Wdl::Win), Some(Wdl::Loss), None];

/// Each entry is a key with an answer in its two lowest bits. It is empty until the first probe.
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
