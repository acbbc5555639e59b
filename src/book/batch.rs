//! Importing whole files of games. A game that is bad or has other rules is counted and left out.

use serde::Serialize;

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

    /// See [`Importer::start_file`].
    pub fn start_file(&mut self) {
        self.importer.iter_mut().for_each(Importer::start_file);
    }

    /// Adds a game, or returns why it is left out. Among the games with other rules, only the first
    /// gets a reason, since a collection may have thousands.
    pub fn add(&mut self, game: &Record) -> Result<Option<String>> {
        let (Some(variant), None) = (game.variant(), game.error()) else {
            self.counts.bad += 1;
            return Ok(game.error().map(ToString::to_string));
        };
        let importer = match &mut self.importer {
            Some(importer) => importer,
            none => none.insert(Importer::new(Book::new(variant), self.plies)?),
        };
        match importer.add(game) {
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
