//! Some tables of one variant, with the caches of their blocks.

use std::sync::atomic::AtomicBool;

use super::cache::BlockCache;
use super::slice::IDS;
use super::table::Table;

pub(super) struct CachedTables {
    /// Indexed by the slice's id. The flag is set once the table is disabled.
    pub(super) tables: Vec<Option<Box<(Table, AtomicBool)>>>,
    pub(super) values: BlockCache,
    pub(super) distances: BlockCache<Vec<u8>>,
}

impl CachedTables {
    /// Takes the number of blocks that each cache holds.
    pub(super) fn new([values, distances]: [usize; 2]) -> Self {
        Self {
            tables: (0..IDS).map(|_| None).collect(),
            values: BlockCache::new(values),
            distances: BlockCache::new(distances),
        }
    }

    pub(super) fn insert(&mut self, table: Table) {
        let id = table.source().slice.id();
        self.tables[id] = Some(Box::new((table, AtomicBool::new(false))));
    }
}
