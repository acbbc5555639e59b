//! The book that `book show` and `book export` look into.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use damengine::analysis::Analyst;
use damengine::book::Book;
use damengine::book::batch::BatchImport;
use damengine::{Game, Limits, Variant};

use super::built_in;
use super::import::import_games;
use crate::commands::collection::Collection;
use crate::commands::options::{Effort, Setup, with_default_tables};
use crate::input::FileSummary;

/// The built-in books were searched with these, so their scores and the new ones can be compared.
const NODES: u64 = 50_000;
const TT_SIZE: u32 = 18;

#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(false).conflicts_with("book_file")
    .help("PDN games to count in place of a book; - is the standard input")))]
#[command(after_help = "A move that has no score is searched if a limit is named. \
    With FILE it always is, by default with 50,000 nodes.")]
pub(super) struct BookSource {
    /// The book [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book_file: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    pub(super) games: Collection,
}

pub(super) struct Opened {
    pub(super) book: Arc<Book>,
    /// The position that was asked for.
    pub(super) game: Game,
    /// What was wrong with the games is reported last, since it stops nothing.
    pub(super) summaries: Vec<FileSummary>,
}

impl BookSource {
    /// The files that are read.
    pub(super) fn inputs(&self) -> Vec<PathBuf> {
        self.games.files.iter().chain(&self.book_file).cloned().collect()
    }

    /// Games are counted up to `plies` beyond the moves that were given.
    pub(super) fn open(&self, plies: u16) -> Result<Opened> {
        let (variant, mut summaries) = (self.games.rules.variant()?, Vec::new());
        let book = match &self.book_file {
            Some(path) => {
                let book = Book::load(path)?;
                let checked = variant.map_or(Ok(()), |variant| book.check(variant));
                checked.with_context(|| path.display().to_string())?;
                Arc::new(book)
            }
            None if self.games.files.is_empty() => built_in(variant.unwrap_or(Variant::NORMAL))?,
            None => {
                let plies = plies.saturating_add(self.setup.max_plies());
                let mut import = BatchImport::new(variant.map(Book::new), Some(plies))?;
                summaries = import_games(&self.games, &mut import)?;
                let Some((book, _)) = import.finish() else {
                    FileSummary::verdict(&summaries)?;
                    anyhow::bail!("the files hold no game");
                };
                Arc::new(book)
            }
        };
        Ok(Opened { game: self.setup.game(book.variant())?, book, summaries })
    }

    /// `None` if the moves that have no score are to stay so.
    pub(super) fn analyst(&self) -> Option<Analyst> {
        let usual = (!self.games.files.is_empty()).then_some(Limits::new().nodes(NODES));
        let mut options = with_default_tables();
        options.tt_size = TT_SIZE;
        self.effort.limits().or(usual).map(|limits| Analyst::new(&options, limits))
    }
}
