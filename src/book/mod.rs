//! Opening books. For each move, a book can hold the score of our search and the move's results in
//! imported games.
//!
//! ```
//! use damengine::book::Book;
//! use damengine::{Game, Limits, Options, Searcher, Variant};
//!
//! let (game, book) = (Game::new(Variant::ENGLISH), Book::built_in(Variant::ENGLISH).unwrap());
//! let best = book.moves(&game)[0];
//! assert!(best.score.is_some() && best.games == 0 && book.positions() > 1000);
//!
//! let mut options = Options::default();
//! (options.book, options.book_margin) = (true, Some(0));
//! let answer = Searcher::new(options)?.search(&game, Limits::new().depth(20))?;
//! assert!(answer.info.is_book && Some(answer.info.score) == best.score);
//! # Ok::<(), damengine::Error>(())
//! ```

#[cfg(feature = "build")]
#[doc(hidden)]
pub mod batch;
mod file;
#[cfg(feature = "build")]
mod graph;
#[cfg(feature = "build")]
mod grow;
#[cfg(feature = "build")]
mod identity;
#[cfg(feature = "build")]
mod import;
#[doc(hidden)]
pub mod listing;
#[cfg(feature = "build")]
mod merge;
#[cfg(all(test, feature = "build"))]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::error::{Result, refuse};
use crate::eval::Score;
use crate::rules::{Game, Move, Position, Variant};
#[cfg(feature = "build")]
pub(crate) use grow::SearchAmong;
#[cfg(feature = "build")]
pub use {grow::Grower, import::DEFAULT_PLIES, import::Importer, merge::LockedFile};

const BUILT_IN: [(Variant, &[u8]); 6] = [
    (Variant::NORMAL, include_bytes!("../../books/normal.book")),
    (Variant::ENGLISH, include_bytes!("../../books/english.book")),
    (Variant::RUSSIAN, include_bytes!("../../books/russian.book")),
    (Variant::BRAZILIAN, include_bytes!("../../books/brazilian.book")),
    (Variant::FRISIAN, include_bytes!("../../books/frisian.book")),
    (Variant::TURKISH, include_bytes!("../../books/turkish.book")),
];

/// A book keeps its scores in hundredths of a man.
pub(crate) const HUNDREDTH: i32 = Score::MAN / 100;
/// With such a lead the opening is over, and a search sees further than the book.
pub(crate) const DECISIVE: Score = Score(3 * Score::MAN);

/// What a book knows about one move. The score and the results are from the point of view of the
/// side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub played: Move,
    /// The move's score, or `None` if it comes only from imported games.
    pub score: Option<Score>,
    /// The number of imported games with this move, including those without a result.
    pub games: u32,
    /// How many of those games were won, drawn and lost.
    pub results: [u32; 3],
}

/// An opening book for one variant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    variant: Variant,
    /// The positions from which the book's moves reach all the others. The first is the variant's
    /// start.
    roots: Vec<Position>,
    /// Indexed by the position's key.
    entries: HashMap<u64, Entry>,
    /// How many entries have a score.
    searched: usize,
    /// The node limit of each search when the book last grew.
    nodes: u64,
    /// How many plies of each imported game are counted.
    counted_plies: u16,
    /// The hashes of the imported games, sorted.
    counted_games: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Entry {
    /// Sorted by score, best first, and then by the number of games.
    moves: Vec<BookMove>,
    /// The distance from the nearest root.
    ply: u16,
}

impl Entry {
    fn score(&self) -> Option<Score> {
        self.moves.first()?.score
    }

    fn sort(&mut self) {
        self.moves
            .sort_by_key(|known| (Reverse((known.score, known.games)), move_order(known.played)));
    }

    /// The entry's record of `played`, which is added if it is new.
    fn move_mut(&mut self, played: Move) -> &mut BookMove {
        let index =
            self.moves.iter().position(|known| known.played == played).unwrap_or_else(|| {
                // Most positions of an imported book have one move.
                self.moves.reserve_exact(1);
                self.moves.push(BookMove { played, score: None, games: 0, results: [0; 3] });
                self.moves.len() - 1
            });
        &mut self.moves[index]
    }
}

/// A sort key for moves that does not depend on the move generator's order, so that files can rely
/// on it.
fn move_order(played: Move) -> (usize, usize, u128) {
    (played.from.index(), played.to.index(), played.captured.0)
}

/// Converts a score between the point of view of `child` and that of its parent. It is negated,
/// except when the same side moves in both positions, as under the hill rule.
fn flip_view(child: &Position, score: Score) -> Score {
    if child.is_mid_turn() { score } else { -score }
}

impl Book {
    /// A book with nothing in it.
    pub fn new(variant: Variant) -> Self {
        Self {
            variant,
            roots: vec![variant.start_position()],
            entries: HashMap::new(),
            searched: 0,
            nodes: 0,
            counted_plies: 0,
            counted_games: Vec::new(),
        }
    }

    /// The book that comes with the program, for `normal` and `english`.
    pub fn built_in(variant: Variant) -> Option<Arc<Self>> {
        static BOOKS: [OnceLock<Arc<Book>>; BUILT_IN.len()] = [const { OnceLock::new() }; _];
        if cfg!(feature = "unbundled") {
            return None;
        }
        let index = BUILT_IN.iter().position(|&(own, _)| own == variant)?;
        let unpack = || Self::from_bytes(BUILT_IN[index].1).expect("the built-in books are tested");
        Some(Arc::clone(BOOKS[index].get_or_init(|| Arc::new(unpack()))))
    }

    /// The variant that the book is for, with its house rules.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Fails unless the book is for exactly these rules.
    pub fn check(&self, variant: Variant) -> Result<()> {
        if self.variant != variant {
            let (own, wanted) = (self.variant.label(), variant.label());
            refuse!(Mismatch, "the book is for {own}, and the game is {wanted}");
        }
        Ok(())
    }

    /// How many positions have been searched.
    pub fn positions(&self) -> usize {
        self.searched
    }

    /// How many games have been imported.
    pub fn games(&self) -> usize {
        self.counted_games.len()
    }

    /// The book's moves in the position of `game`, sorted by score and then by the number of games.
    pub fn moves(&self, game: &Game) -> &[BookMove] {
        let entry = self.entry(game.position()).filter(|_| game.variant() == self.variant);
        let legal = game.legal_moves();
        // Two positions might share a key, so check that the moves are legal.
        let fits = |entry: &&Entry| entry.moves.iter().all(|known| legal.contains(&known.played));
        entry.filter(fits).map_or(&[], |entry| &entry.moves)
    }

    /// How many plies a position of the book lies from the nearest root.
    pub(crate) fn ply_of(&self, position: &Position) -> Option<u16> {
        Some(self.entry(position)?.ply)
    }

    fn entry(&self, position: &Position) -> Option<&Entry> {
        self.entries.get(&position.key())
    }

    fn is_searched(&self, position: &Position) -> bool {
        self.entry(position).and_then(Entry::score).is_some()
    }

    /// Makes `start` a root, unless the book already reaches it.
    fn start_at(&mut self, start: &Position) {
        if self.entry(start).is_none() && *start != self.roots[0] {
            self.roots.push(*start);
        }
    }
}
