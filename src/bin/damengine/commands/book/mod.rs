//! `damengine book`.

mod build;
mod import;
mod show;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use damengine::book::Book;
use serde_json::{Value, json};

use crate::files::stored_parser;
use crate::output::print;

/// Build an opening book, count your games into one, and look inside
#[derive(clap::Subcommand)]
pub(super) enum BookCommand {
    Build(build::Build),
    Import(import::Import),
    Show(show::Show),
    /// Unite books of one game, such as those of several shards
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
            Self::Merge { books, out, json } => {
                let mut book = Book::load(&books[0])?;
                for path in &books[1..] {
                    book.merge(Book::load(path)?).with_context(|| path.display().to_string())?;
                }
                book.sync(&out)?;
                if json { print(facts(&book, &out)) } else { print(summary(&book, &out)) }
            }
        }
    }
}

/// `None` if the file does not exist yet.
fn existing(path: &Path) -> Result<Option<Book>> {
    Ok(path.exists().then(|| Book::load(path)).transpose()?)
}

fn facts(book: &Book, path: &Path) -> Value {
    json!({
        "book": path.display().to_string(),
        "variant": book.variant().name(),
        "positions": book.positions(),
        "games": book.games(),
    })
}

fn summary(book: &Book, path: &Path) -> String {
    let (name, rules) = (path.display(), book.variant().label());
    format!(
        "{name} has {} searched positions and {} games of {rules}",
        book.positions(),
        book.games()
    )
}
