//! Merges books, and lets several processes share one book's file.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::Book;
use super::graph::Graph;
use crate::error::{Error, Result, refuse};
use crate::store;

impl Book {
    /// Adds the scores of another book of the same variant. It also takes that book's game counts,
    /// if its games include all of ours. It fails if each book has games that the other lacks,
    /// because the games that they share would be counted twice.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        other.check(self.variant)?;
        let takes_counts = !self.has_games_of(&other);
        if takes_counts && !other.has_games_of(self) {
            refuse!(Mismatch, "both books have counted games of their own; import them into one");
        }
        for (key, theirs) in other.entries {
            let entry = self.entries.entry(key).or_insert_with(|| theirs.clone());
            for their in theirs.moves {
                let own = entry.move_mut(their.played);
                own.score = own.score.or(their.score);
                if takes_counts {
                    (own.games, own.results) = (their.games, their.results);
                }
            }
            entry.ply = entry.ply.min(theirs.ply);
            entry.sort();
        }
        if takes_counts {
            (self.counted_plies, self.counted_games) = (other.counted_plies, other.counted_games);
        }
        let mut known: std::collections::HashSet<_> = self.roots.iter().copied().collect();
        self.roots.extend(other.roots.into_iter().filter(|&root| known.insert(root)));
        self.nodes = if self.nodes == 0 { other.nodes } else { self.nodes };
        self.searched = self.entries.values().filter(|entry| entry.score().is_some()).count();
        Ok(())
    }

    fn has_games_of(&self, other: &Self) -> bool {
        let mut own = self.counted_games.iter();
        other.counted_games.iter().all(|theirs| own.any(|game| game == theirs))
    }

    /// [Merges](Self::merge) the book at `path`, if there is one, into this one, and saves the
    /// result there. Nothing in the file is lost, even if another process is adding to it.
    pub fn sync(&mut self, path: &Path) -> Result<()> {
        LockedFile::open(path)?.sync(self)
    }
}

/// A lock on a book's file, which keeps other processes from saving it. An import holds the lock
/// from reading the book until saving it, because the counts of two imports cannot be merged.
///
/// ```
/// use damengine::book::{Book, LockedFile};
///
/// let folder = tempfile::tempdir()?;
/// let file = LockedFile::open(&folder.path().join("club.book"))?;
/// file.sync(&mut Book::new(damengine::Variant::NORMAL))?;
/// assert_eq!(Book::load(&folder.path().join("club.book"))?.games(), 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LockedFile {
    book: PathBuf,
    /// A separate lock file. The book's own file cannot be locked, because each save replaces it.
    lock: PathBuf,
    _holder: File,
}

impl LockedFile {
    /// Takes the lock, and waits if another process holds it. The book need not exist yet.
    pub fn open(path: &Path) -> Result<Self> {
        let mut name = store::link_target(path).into_os_string();
        name.push(".lock");
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&name);
            let file = file.map_err(|error| Error::io("write", path, error))?;
            // The process that we waited for removes its lock file. If we have locked a removed
            // file, try again.
            let is_in_place = |file: &File| {
                let handle = file.try_clone().and_then(same_file::Handle::from_file).ok();
                handle.is_some() && handle == same_file::Handle::from_path(&name).ok()
            };
            if file.lock().is_err() || is_in_place(&file) {
                return Ok(Self { book: path.into(), lock: name.into(), _holder: file });
            }
        }
    }

    /// [`Book::sync`] with this file.
    pub fn sync(&self, book: &mut Book) -> Result<()> {
        let path = &self.book;
        if path.exists() {
            book.merge(Book::load(path)?).map_err(|error| error.within(path.display()))?;
        }
        Graph::of(book, &book.roots).back_up(book);
        store::save(path, &book.to_bytes()?)
    }
}

/// Removes the lock file before the lock is released.
impl Drop for LockedFile {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.lock);
    }
}
