//! Choosing a move from the opening book.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use rand::seq::IndexedRandom;

use super::Options;
use crate::book::{Book, BookMove, DECISIVE, HUNDREDTH};
use crate::error::{Error, Result, error};
use crate::rules::{Game, Move, Variant};
use crate::search::{Info, Statistics};
use crate::work::random_stream;

/// The book does not know the draws by move count, so the engine leaves it after this many
/// reversible plies.
const MAX_REVERSIBLE_PLIES: u16 = 6;

/// The value of the parameter `book-file`. If the file cannot be read, the engine plays without a
/// book.
#[derive(Clone)]
pub(crate) struct BookFile {
    pub(crate) path: String,
    book: Result<Arc<Book>>,
}

impl BookFile {
    pub(crate) fn load(path: &str) -> Self {
        Self { path: path.into(), book: Book::load(Path::new(path)).map(Arc::new) }
    }

    fn book_for(&self, variant: Variant) -> Result<&Arc<Book>> {
        let book = self.book.as_ref().map_err(Error::clone)?;
        let named =
            |error: Error| if self.path.is_empty() { error } else { error.within(&self.path) };
        book.check(variant).map_err(named)?;
        if book.positions() == 0 {
            return Err(named(error!(Mismatch, "the book has no scores, which `book build` adds")));
        }
        Ok(book)
    }
}

impl Options {
    /// Puts a book in place of the built-in one, as `book-file` does.
    pub fn set_book(&mut self, book: Book) {
        self.book_file = Some(BookFile { path: String::new(), book: Ok(Arc::new(book)) });
    }

    /// The reason why the user's book cannot be used in this game, if there is one.
    pub fn book_problem(&self, variant: Variant) -> Option<Error> {
        let error = self.book_file.as_ref()?.book_for(variant).err()?;
        Some(Error::new(error.kind(), format!("{error}; play goes on without a book")))
    }

    /// A message for the user if `book` is on and the game has no book.
    pub fn book_notice(&self, variant: Variant) -> Option<String> {
        let has_none = self.book && self.book_file.is_none() && Book::built_in(variant).is_none();
        has_none.then(|| {
            "these rules have no built-in book, so every move is searched; `book build` makes one for book-file".into()
        })
    }

    /// The default margin is wider on eight rows and in `frisian`. The scores of opening moves differ
    /// more there, so a narrow margin would leave no choice.
    pub(crate) fn book_margin_or_default(&self) -> u32 {
        let is_sharp = self.variant.rows() == 8 || self.variant == Variant::FRISIAN;
        self.book_margin.unwrap_or(if is_sharp { 16 } else { 4 })
    }

    pub(crate) fn book_for(&self, variant: Variant) -> Option<Arc<Book>> {
        match &self.book_file {
            _ if !self.book => None,
            Some(file) => file.book_for(variant).ok().cloned(),
            None => Book::built_in(variant),
        }
    }
}

impl Book {
    /// A move to play with the book's line after it, or `None` if it is time to search.
    pub(crate) fn choose(&self, game: &Game, options: &Options) -> Option<Info> {
        let moves = self.moves(game);
        let best = moves.first()?.score.filter(|best| best.0.abs() < DECISIVE.0)?;
        let repeats = |known: &BookMove| {
            let next = self.variant().after(game.position(), known.played);
            game.earlier_positions().any(|earlier| *earlier == next)
        };
        if game.clocks().reversible > MAX_REVERSIBLE_PLIES || moves.iter().any(repeats) {
            return None;
        }
        let is_early = u32::from(self.ply_of(game.position())?) < options.book_ply;
        let hundredths = if is_early { options.book_margin_or_default().min(10_000) } else { 0 };
        let margin = hundredths as i32 * HUNDREDTH;
        let candidates: Vec<_> = moves
            .iter()
            .filter_map(|known| Some((known.score?, self.line(game, known.played))))
            .filter(|(score, line)| *score >= best - margin && line.len() > self.untried_plies())
            .collect();
        // If the best move was dropped because its line is too short, search instead of playing a
        // worse one.
        candidates.first().filter(|(score, _)| *score == best)?;

        let seed = if options.seed == 0 { RandomState::new().hash_one(()) } else { options.seed };
        let among = if is_early { &candidates[..] } else { &candidates[..1] };
        let (score, pv) = among.choose(&mut random_stream(seed, game.position().key()))?.clone();
        let (depth, time, statistics) = (pv.len() as u32, Duration::ZERO, Statistics::default());
        Some(Info {
            depth,
            score,
            pv,
            rank: None,
            time,
            statistics,
            is_book: true,
            is_proven_draw: false,
        })
    }

    /// How many plies at the end of a book line are not played. They rest on little more than one
    /// short search, and a large book can afford to drop up to two.
    fn untried_plies(&self) -> usize {
        self.positions().max(1).ilog10().saturating_sub(2).min(2) as usize
    }

    /// `first`, and then the best moves for as long as the book has any.
    fn line(&self, game: &Game, first: Move) -> Vec<Move> {
        let (mut game, mut line) = (game.after(first), vec![first]);
        while let Some(best) = self.moves(&game).first().filter(|best| best.score.is_some())
            && game.outcome().is_none()
        {
            line.push(best.played);
            game.play_unchecked(best.played);
        }
        line
    }
}
