//! Searchers for work that consists of many separate searches, on any number of threads.

use std::sync::Mutex;

use super::{Options, Searcher};
#[cfg(feature = "build")]
use crate::book::Grower;
use crate::error::Result;
use crate::search::Info;

/// Lends out searchers, and makes a new one whenever all are in use. Each has one thread, reports
/// one line and ignores the book.
pub(crate) struct SearcherPool {
    options: Options,
    idle: Mutex<Vec<Searcher>>,
}

impl SearcherPool {
    pub(crate) fn new(options: &Options) -> Self {
        let options = Options { threads: 1, multi_pv: 1, book: false, ..options.clone() };
        Self { options, idle: Mutex::default() }
    }

    /// Lends `work` a searcher that remembers nothing, so that results depend neither on the number
    /// of threads nor on the order of the work.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Searcher) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().expect("no thread panics").pop();
        let mut searcher = idle.map_or_else(|| Searcher::new(self.options.clone()), Ok)?;
        searcher.clear();
        searcher.options = self.options.clone();
        let result = work(&mut searcher);
        self.idle.lock().expect("no thread panics").push(searcher);
        result
    }
}

#[cfg(feature = "build")]
impl Grower {
    /// Grows a book for [`Options::variant`], by searches with these options.
    pub fn new(options: &Options) -> Self {
        let pool = options.check(options.variant).map(|()| SearcherPool::new(options));
        let search = pool.map(|pool| -> Box<crate::book::SearchAmong> {
            Box::new(move |game, moves, limits| {
                pool.with(|own| own.search_among(game, moves, limits, &mut |_: &Info| {}))
            })
        });
        Self::with_search(options.variant, search)
    }
}
