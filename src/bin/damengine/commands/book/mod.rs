//! `damengine book`.

mod build;
mod export;
mod import;
mod show;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use damengine::Variant;
use damengine::book::Book;
use serde::Serialize;

use crate::files::stored_parser;
use crate::output::{print, print_json};

/// Build an opening book, count your games into one, and look inside
#[derive(clap::Subcommand)]
pub(super) enum BookCommand {
    Build(build::Build),
    Import(import::Import),
    Show(show::Show),
    Export(export::Export),
    /// Merge books of one game, such as those of several shards
    Merge {
        #[arg(required = true, value_name = "BOOK")]
        books: Vec<PathBuf>,
        /// The book to write, or to add to
        #[arg(long, value_name = "FILE", value_parser = stored_parser())]
        out: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

impl BookCommand {
    pub(super) fn run(self) -> Result<()> {
        match self {
            Self::Build(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Merge { books, out, json } => {
                let mut book = Book::load(&books[0])?;
                for path in &books[1..] {
                    book.merge(Book::load(path)?).with_context(|| path.display().to_string())?;
                }
                book.sync(&out)?;
                let summary = BookSummary::new(&book, &out);
                if json { print_json(summary) } else { print(summary) }
            }
        }
    }
}

fn built_in(variant: Variant) -> Result<Arc<Book>> {
    let missing = || format!("{} has no built-in book; `book build` makes one", variant.label());
    Book::built_in(variant).with_context(missing)
}

/// Loads a book, or returns `None` if the file does not exist yet.
fn existing(path: &Path) -> Result<Option<Book>> {
    Ok(path.exists().then(|| Book::load(path)).transpose()?)
}

/// What each command that writes a book prints about it.
#[derive(Serialize)]
struct BookSummary {
    book: String,
    variant: &'static str,
    #[serde(skip)]
    rules: String,
    positions: usize,
    games: usize,
}

impl BookSummary {
    fn new(book: &Book, path: &Path) -> Self {
        Self {
            book: path.display().to_string(),
            variant: book.variant().name(),
            rules: book.variant().label(),
            positions: book.positions(),
            games: book.games(),
        }
    }
}

impl std::fmt::Display for BookSummary {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { book, rules, positions, games, .. } = self;
        write!(f, "{book} has {positions} searched positions and {games} games of {rules}")
    }
}
