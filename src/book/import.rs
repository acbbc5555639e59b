//! Counting the moves and results of recorded games.

use std::collections::HashMap;

use super::file::MOST_MOVES;
use super::{Book, Entry, order};
use crate::error::{Result, refuse};
use crate::notation::pdn::{Record, read_result};
use crate::rules::Game;

const USUAL_PLIES: u16 = 24;

/// Adds games to a book. Those that an earlier import has counted are passed over, so a file that has
/// grown can be imported again.
///
/// ```
/// use damengine::book::{Book, Importer};
/// use damengine::{Game, Variant, pdn::Reader};
///
/// let mut importer = Importer::new(Book::new(Variant::NORMAL), Some(10))?;
/// for record in Reader::new(&b"1. 32-28 19-23 2-0  1. 32-28 18-23 1-1"[..], Some(Variant::NORMAL), None) {
///     assert!(importer.add(&record?)?);
/// }
/// let book = importer.finish();
/// let first = book.moves(&Game::new(Variant::NORMAL))[0];
/// assert_eq!((book.games(), first.games, first.results, first.score), (2, 2, [1, 1, 0], None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Importer {
    book: Book,
    /// How often each game of the earlier imports may still come up.
    earlier: HashMap<u64, u32>,
}

impl Importer {
    /// Counts the first `plies` of each game: by default as many as before, or 24.
    pub fn new(mut book: Book, plies: Option<u16>) -> Result<Self> {
        let before = Some(book.counted_plies).filter(|_| book.games() > 0);
        if let Some((before, plies)) = before.zip(plies).filter(|(before, plies)| before != plies) {
            refuse!(Mismatch, "the book has counted {before} plies of each game, not {plies}");
        }
        book.counted_plies = plies.or(before).unwrap_or(USUAL_PLIES);
        let mut earlier = HashMap::new();
        book.counted_games.iter().for_each(|&game| *earlier.entry(game).or_default() += 1);
        Ok(Self { book, earlier })
    }

    /// Returns whether the game is new. It fails if the game has an error, or has other rules.
    pub fn add(&mut self, record: &Record) -> Result<bool> {
        let (Some(game), None) = (record.game(), record.error()) else {
            refuse!(Syntax, "{}", record.error().expect("a game with no start has an error"));
        };
        self.book.check(game.variant())?;
        if self.book.entries.len() >= MOST_MOVES {
            refuse!(Resources, "a book holds {MOST_MOVES} moves at most");
        }
        let hash = hash(record, game);
        if let Some(left @ 1..) = self.earlier.get_mut(&hash) {
            *left -= 1;
            return Ok(false);
        }
        self.book.counted_games.push(hash);

        let winner = record.result().and_then(|text| read_result(game.variant(), text));
        let plies: Vec<_> = game.history().take(self.book.counted_plies.into()).collect();
        plies.first().into_iter().for_each(|(start, _)| self.book.start_at(start));
        for (ply, &(position, played)) in plies.iter().enumerate() {
            if plies[..ply].contains(&(position, played)) {
                continue;
            }
            let fresh = || Entry { moves: Vec::new(), ply: ply as u16 };
            let entry = self.book.entries.entry(position.key()).or_insert_with(fresh);
            let known = entry.of(played);
            known.games = known.games.saturating_add(1);
            if let Some(winner) = winner {
                let count = &mut known.results
                    [winner.map_or(1, |side| 2 * usize::from(side != position.turn))];
                *count = count.saturating_add(1);
            }
            entry.sort();
        }
        Ok(true)
    }

    /// The book with all those games.
    pub fn finish(mut self) -> Book {
        self.book.counted_games.sort_unstable();
        self.book
    }
}

/// It is stored, so it may depend on nothing that a release could change.
fn hash(record: &Record, game: &Game) -> u64 {
    let [mut tags, mut moves] = [(); 2].map(|()| crc32fast::Hasher::new());
    for name in ["Event", "Site", "Date", "Round", "White", "Black", "FEN"] {
        tags.update(record.tag(name).unwrap_or_default().as_bytes());
        tags.update(&[0]);
    }
    tags.update(record.result().unwrap_or_default().as_bytes());
    for (_, played) in game.history() {
        let (from, to, captured) = order(played);
        moves.update(&[from as u8, to as u8]);
        moves.update(&captured.to_le_bytes());
    }
    u64::from(tags.finalize()) << 32 | u64::from(moves.finalize())
}
