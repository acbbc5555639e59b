//! Importing whole files of games. A game that is bad or has other rules is counted and left out.

use serde::Serialize;

use super::import::{DEFAULT_PLIES, PreparedGame};
use super::{Book, Importer};
use crate::error::{ErrorKind, Result};
use crate::pdn::Record;

/// What became of the games.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "kebab-case")]
pub struct ImportCounts {
    pub added: u64,
    /// The games that the book had already.
    pub known: u64,
    pub bad: u64,
    pub other_rules: u64,
}

pub struct BatchImport {
    /// `None` until the first good game has decided the variant of a new book.
    importer: Option<Importer>,
    plies: Option<u16>,
    counts: ImportCounts,
}

impl BatchImport {
    /// Adds to `book`, or else to a new book for the rules of the first good game.
    pub fn new(book: Option<Book>, plies: Option<u16>) -> Result<Self> {
        let importer = book.map(|book| Importer::new(book, plies)).transpose()?;
        Ok(Self { importer, plies, counts: ImportCounts::default() })
    }

    /// See [`Importer::start_file`]. Returns what prepares that file's games for [`Self::add`].
    pub fn start_file(&mut self) -> impl Fn(&Record) -> Result<PreparedGame> + Send + Sync + use<> {
        self.importer.iter_mut().for_each(Importer::start_file);
        let of_new_book = (self.plies.unwrap_or(DEFAULT_PLIES), false);
        let (plies, may_be_known) = self.importer.as_ref().map_or(of_new_book, Importer::needs);
        move |record| PreparedGame::of(record, plies, may_be_known)
    }

    /// Adds a game, or returns why it is left out. Among the games with other rules, only the first
    /// gets a reason, since a collection may have thousands.
    pub fn add(&mut self, game: Result<PreparedGame>) -> Result<Option<String>> {
        let game = match game {
            Ok(game) => game,
            Err(error) => {
                self.counts.bad += 1;
                return Ok(Some(error.to_string()));
            }
        };
        let importer = match &mut self.importer {
            Some(importer) => importer,
            none => none.insert(Importer::new(Book::new(game.variant()), self.plies)?),
        };
        match importer.add_prepared(game) {
            Ok(true) => self.counts.added += 1,
            Ok(false) => self.counts.known += 1,
            Err(error) if error.kind() == ErrorKind::Mismatch => {
                self.counts.other_rules += 1;
                return Ok((self.counts.other_rules == 1).then(|| error.to_string()));
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// Returns the book and the counts, or `None` if no game was fit for this book.
    pub fn finish(self) -> Option<(Book, ImportCounts)> {
        let importer = self.importer.filter(|_| self.counts.added + self.counts.known > 0)?;
        Some((importer.finish(), self.counts))
    }
}
