//! The inflated blocks that were used last, shared between threads.

use std::sync::Mutex;

use crate::error::Result;

/// A block takes 5 KB, or 10 if it has very long wins.
const SLOTS: usize = 4096;

/// A slice's id, and a block's number within it.
type BlockId = (usize, usize);

type CachedBlock = Mutex<Option<(BlockId, Vec<u8>)>>;

pub(super) struct BlockCache(Vec<CachedBlock>);

impl Default for BlockCache {
    fn default() -> Self {
        Self((0..SLOTS).map(|_| Mutex::default()).collect())
    }
}

impl BlockCache {
    /// Passes a block to `read`. It comes from `load` unless it is still here.
    pub(super) fn with<T>(
        &self,
        id: BlockId,
        load: impl FnOnce() -> Result<Vec<u8>>,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (slice, block) = id;
        let mut slot = self.0[(slice * 1231 + block) % SLOTS].lock().expect("no thread panics");
        Ok(read(match &mut *slot {
            Some((held, bytes)) if *held == id => bytes,
            slot => &slot.insert((id, load()?)).1,
        }))
    }
}
