//! A searcher for each of rayon's threads, for work that is many separate searches.

use std::sync::Mutex;

use super::{Options, Searcher};
use crate::error::Result;

pub(crate) struct SearcherPool(Vec<Mutex<Searcher>>);

impl SearcherPool {
    /// Each has one thread and one line, and no book.
    pub(crate) fn new(options: &Options) -> Result<Self> {
        options.check(options.variant)?;
        let options = Options { threads: 1, multi_pv: 1, book: false, ..options.clone() };
        let searcher = |_| Searcher::new(options.clone()).map(Mutex::new);
        (0..rayon::current_num_threads()).map(searcher).collect::<Result<_>>().map(Self)
    }

    /// Lends this thread's searcher, which remembers nothing.
    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Searcher) -> T) -> T {
        let own = &self.0[rayon::current_thread_index().unwrap_or(0)];
        let mut searcher = own.lock().expect("no thread panics");
        searcher.clear();
        work(&mut searcher)
    }
}
