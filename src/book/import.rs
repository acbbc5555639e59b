//! Imports recorded games into a book, by counting their moves and results.

use std::collections::HashMap;

use super::file::MAX_MOVES;
use super::identity::GameHasher;
use super::{Book, Entry};
use crate::error::{Result, refuse};
use crate::pdn::{Record, Winner};
use crate::rules::{Game, Move, Position, Variant};

/// How many plies of each game are counted, unless another number is asked for.
pub const DEFAULT_PLIES: u16 = 24;

/// What a book needs of one game. Making it is most of the work, and can be done on any thread.
pub struct PreparedGame {
    variant: Variant,
    hash: u64,
    older_hashes: Vec<u64>,
    winner: Option<Winner>,
    plies: Vec<(Position, Move)>,
}

impl PreparedGame {
    /// `may_be_known` says whether the book has games of an earlier import or file. This fails if the
    /// game has an error.
    pub(super) fn of(record: &Record, max_plies: u16, may_be_known: bool) -> Result<Self> {
        let (Some(game), None) = (record.game(), record.error()) else {
            refuse!(Syntax, "{}", record.error().expect("a game with no start has an error"));
        };
        let hasher = GameHasher::of(record, game);
        Ok(Self {
            variant: game.variant(),
            hash: hasher.hash(),
            older_hashes: if may_be_known { hasher.older_hashes().collect() } else { Vec::new() },
            winner: record.winner(),
            plies: opening(record, game, max_plies),
        })
    }

    pub(super) fn variant(&self) -> Variant {
        self.variant
    }
}

/// Adds games to a book. It skips games that an earlier import has counted, so a file that has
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
    /// How often each hash occurs among the games of earlier imports and files.
    earlier: HashMap<u64, u32>,
    /// How often each of those hashes has occurred in the current file. Identical games within one
    /// file count as different games, because many files have no tags to tell them apart.
    matched: HashMap<u64, u32>,
    /// How many of the book's games are in `earlier`.
    settled: usize,
}

impl Importer {
    /// An importer that counts the first `plies` of each game. The default is the number that the
    /// book has used before, or 24.
    pub fn new(mut book: Book, plies: Option<u16>) -> Result<Self> {
        let before = Some(book.counted_plies).filter(|_| book.games() > 0);
        if let Some((before, plies)) = before.zip(plies).filter(|(before, plies)| before != plies) {
            refuse!(Mismatch, "the book has counted {before} plies of each game, not {plies}");
        }
        book.counted_plies = plies.or(before).unwrap_or(DEFAULT_PLIES);
        let mut importer =
            Self { book, earlier: HashMap::new(), matched: HashMap::new(), settled: 0 };
        importer.start_file();
        Ok(importer)
    }

    /// Starts another file. Its games are skipped if an earlier file had them.
    pub fn start_file(&mut self) {
        for &game in &self.book.counted_games[self.settled..] {
            *self.earlier.entry(game).or_default() += 1;
        }
        self.settled = self.book.counted_games.len();
        self.matched.clear();
    }

    /// Whether this hash matches an earlier game that no other game of the current file has matched
    /// yet.
    fn match_earlier(&mut self, hash: u64) -> bool {
        let Some(&counted) = self.earlier.get(&hash) else { return false };
        let matched = self.matched.entry(hash).or_default();
        *matched += 1;
        *matched <= counted
    }

    /// Counts a game unless the book has it already, and returns whether it was new. It fails if
    /// the game has an error or other rules than the book.
    pub fn add(&mut self, record: &Record) -> Result<bool> {
        let (plies, may_be_known) = self.needs();
        self.add_prepared(PreparedGame::of(record, plies, may_be_known)?)
    }

    /// The arguments of [`PreparedGame::of`] for the games of the current file.
    pub(super) fn needs(&self) -> (u16, bool) {
        (self.book.counted_plies, self.settled > 0)
    }

    pub(super) fn add_prepared(&mut self, game: PreparedGame) -> Result<bool> {
        let PreparedGame { variant, hash, older_hashes, winner, plies } = game;
        self.book.check(variant)?;
        if self.book.entries.len() >= MAX_MOVES {
            refuse!(Resources, "a book holds {MAX_MOVES} moves at most");
        }
        if [hash].into_iter().chain(older_hashes).any(|hash| self.match_earlier(hash)) {
            return Ok(false);
        }
        self.book.counted_games.push(hash);

        plies.first().into_iter().for_each(|(start, _)| self.book.start_at(start));
        for (ply, &(position, played)) in plies.iter().enumerate() {
            if plies[..ply].contains(&(position, played)) {
                continue;
            }
            let fresh = || Entry { moves: Vec::new(), ply: ply as u16 };
            let entry = self.book.entries.entry(position.key()).or_insert_with(fresh);
            let known = entry.move_mut(played);
            known.games = known.games.saturating_add(1);
            if let Some(winner) = winner {
                let count = &mut known.results
                    [winner.side().map_or(1, |side| 2 * usize::from(side != position.turn))];
                *count = count.saturating_add(1);
            }
            entry.sort();
        }
        Ok(true)
    }

    /// Returns the book with the imported games.
    pub fn finish(mut self) -> Book {
        self.book.counted_games.sort_unstable();
        self.book
    }
}

/// The first plies of the main line, up to any point at which a new position is set up.
fn opening(record: &Record, game: &Game, max_plies: u16) -> Vec<(Position, Move)> {
    if game.history().len() == record.ply_count() {
        return game.history().take(max_plies.into()).collect();
    }
    // The game's history starts at a position that was set up in mid-game, so use the record's
    // plies.
    let mut reached = None;
    let plies = record.plies().into_iter().map(|ply| (*ply.before.position(), ply.played));
    let follows = |(position, played): &(Position, Move)| {
        reached
            .replace(game.variant().after(position, *played))
            .is_none_or(|last| last == *position)
    };
    plies.take_while(follows).take(max_plies.into()).collect()
}
