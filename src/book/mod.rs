//! Opening books: what our search thinks of each move, and how it has done in games.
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

mod file;
#[cfg(feature = "build")]
mod graph;
#[cfg(feature = "build")]
mod grow;
#[cfg(feature = "build")]
mod identity;
#[cfg(feature = "build")]
mod import;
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
pub use {grow::Grower, import::Importer, merge::LockedFile};

const BUILT_IN: [(Variant, &[u8]); 2] = [
    (Variant::NORMAL, include_bytes!("../../books/normal.book")),
    (Variant::ENGLISH, include_bytes!("../../books/english.book")),
];

/// A book keeps its scores in hundredths of a man.
pub(crate) const HUNDREDTH: i32 = Score::MAN / 100;
/// With such a lead the opening is over, and a search sees further than the book.
pub(crate) const DECISIVE: Score = Score(3 * Score::MAN);

/// What a book knows of one move. The score and the results are the mover's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BookMove {
    /// The move.
    pub played: Move,
    /// `None` if no search has chosen it.
    pub score: Option<Score>,
    /// The imported games that have it, with or without a result.
    pub games: u32,
    /// Those of them that were won, drawn and lost.
    pub results: [u32; 3],
}

/// The moves of many positions of one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Book {
    variant: Variant,
    /// Every position can be reached from these by the book's moves. The first is the game's start.
    roots: Vec<Position>,
    /// By the position's key.
    entries: HashMap<u64, Entry>,
    /// How many entries have a score.
    searched: usize,
    /// The nodes of each search, when it last grew.
    nodes: u64,
    /// How far into each game the counts go, and a sorted hash of each of those games.
    counted_plies: u16,
    counted_games: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Entry {
    /// The best first, and then the most played.
    moves: Vec<BookMove>,
    /// From the nearest root.
    ply: u16,
}

impl Entry {
    fn score(&self) -> Option<Score> {
        self.moves.first()?.score
    }

    fn sort(&mut self) {
        self.moves.sort_by_key(|known| (Reverse((known.score, known.games)), order(known.played)));
    }

    /// Adds the move if it is new.
    fn of(&mut self, played: Move) -> &mut BookMove {
        let place =
            self.moves.iter().position(|known| known.played == played).unwrap_or_else(|| {
                // Most positions of an imported book have one move.
                self.moves.reserve_exact(1);
                self.moves.push(BookMove { played, score: None, games: 0, results: [0; 3] });
                self.moves.len() - 1
            });
        &mut self.moves[place]
    }
}

/// An order of moves that owes nothing to the generator, so that files can rely on it.
fn order(played: Move) -> (usize, usize, u64) {
    (played.from.index(), played.to.index(), played.captured.0)
}

/// Carries a score between a position and the next. Under the hill rule one side may move in both.
fn across(child: &Position, score: Score) -> Score {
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
        let place = BUILT_IN.iter().position(|&(own, _)| own == variant)?;
        let unpack = || Self::from_bytes(BUILT_IN[place].1).expect("the built-in books are tested");
        Some(Arc::clone(BOOKS[place].get_or_init(|| Arc::new(unpack()))))
    }

    /// The game that it was made for, with its house rules.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// Fails unless it was made for exactly these rules.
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

    /// The moves that it has here: the best first, and then the most played.
    pub fn moves(&self, game: &Game) -> &[BookMove] {
        let entry = self.entry(game.position()).filter(|_| game.variant() == self.variant);
        let legal = game.legal_moves();
        // Two positions might share a key.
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

    /// Makes sure that what is added from `start` on can be reached.
    fn start_at(&mut self, start: &Position) {
        if self.entry(start).is_none() && *start != self.roots[0] {
            self.roots.push(*start);
        }
    }
}
