//! Everything that it takes to play: the options, the choice between the book and a search, and
//! the ways to run searches, which are on the caller's thread, on another thread, or in a pool.

mod adjudicator;
mod book;
mod options;
mod params;
mod pool;
mod searcher;
mod threaded;

pub use adjudicator::Adjudicator;
#[cfg(feature = "arena")]
pub use adjudicator::ScoreRule;
pub use options::Options;
pub use params::{Domain, Parameter};
pub(crate) use pool::SearcherPool;
pub use searcher::Searcher;
pub use threaded::{Engine, Event, Search};
