//! A direct-mapped cache of table blocks, which threads share.

use std::sync::{Mutex, OnceLock};

use super::page::Page;
use crate::error::Result;

/// A slice's id, and a block's number within it.
type BlockId = (usize, usize);

type CachedBlock<B> = Mutex<Option<(BlockId, B)>>;

pub(super) struct BlockCache<B = Page> {
    size: usize,
    /// Allocated on first use, so that a game that never reaches the tables uses no memory for
    /// them.
    slots: OnceLock<Vec<CachedBlock<B>>>,
}

impl<B: From<Vec<u8>> + AsRef<[u8]>> BlockCache<B> {
    /// `size` is a power of two.
    pub(super) fn new(size: usize) -> Self {
        Self { size, slots: OnceLock::new() }
    }

    /// Passes the block `id` to `read`. If the block is not in the cache, `load` supplies it.
    #[inline(always)]
    pub(super) fn with<T>(
        &self,
        id: BlockId,
        load: impl FnOnce() -> Result<Vec<u8>>,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T> {
        let (slice, block) = id;
        let slots = self.slots.get_or_init(|| (0..self.size).map(|_| Mutex::default()).collect());
        let mut slot =
            slots[(slice * 40_503 + block) & (self.size - 1)].lock().expect("no thread panics");
        Ok(read(match &mut *slot {
            Some((held, bytes)) if *held == id => B::as_ref(bytes),
            slot => slot.insert((id, load()?.into())).1.as_ref(),
        }))
    }
}
