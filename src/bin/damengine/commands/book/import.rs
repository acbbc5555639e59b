//! `damengine book import`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use damengine::book::batch::{BatchImport, ImportCounts};
use damengine::book::{Book, LockedFile};

use super::{BookSummary, existing};
use crate::commands::collection::Collection;
use crate::files::stored_parser;
use crate::input::FileSummary;
use crate::output::{print, print_json, warn};

/// Count the games and results after each move. Games that the book has already are skipped
#[derive(clap::Args)]
pub(in crate::commands) struct Import {
    /// The book to write, or to add to
    #[arg(long, value_name = "FILE", value_parser = stored_parser())]
    out: PathBuf,
    /// How many plies of each game to count [default: as before, or 24]
    #[arg(long, visible_alias = "depth", value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    plies: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    games: Collection,
}

#[derive(serde::Serialize)]
struct ImportReport {
    #[serde(flatten)]
    summary: BookSummary,
    #[serde(flatten)]
    counts: ImportCounts,
}

impl Import {
    pub(super) fn run(self) -> Result<()> {
        let (variant, named) = (self.games.rules.variant()?, || self.out.display().to_string());
        let out = LockedFile::open(&self.out)?;
        let book = existing(&self.out)?.or(variant.map(Book::new));
        if let Some((book, variant)) = book.as_ref().zip(variant) {
            book.check(variant).with_context(named)?;
        }
        let mut import = BatchImport::new(book, self.plies).with_context(named)?;
        let summaries = import_games(&self.games, &mut import)?;
        let mut imported = import.finish();
        if let Some((book, counts)) = &mut imported {
            out.sync(book)?;
            self.print(BookSummary::new(book, &self.out), *counts)?;
        }
        FileSummary::verdict(&summaries)?;
        ensure!(imported.is_some(), "the files hold no game for this book");
        Ok(())
    }

    fn print(&self, summary: BookSummary, counts: ImportCounts) -> Result<()> {
        if self.json {
            return print_json(ImportReport { summary, counts });
        }
        let ImportCounts { added, known, bad, other_rules } = counts;
        print(format_args!(
            "{summary}: {added} are new, {known} were in it already, {bad} are bad, {other_rules} have other rules"
        ))
    }
}

/// Counts the games of every file, and names those that are left out.
pub(super) fn import_games(
    games: &Collection,
    import: &mut BatchImport,
) -> Result<Vec<FileSummary>> {
    let import_file = |file: &PathBuf| {
        let prepare = import.start_file();
        let add = |number, game| {
            let left_out = |cause| {
                warn(format_args!("{}: game {number} is left out: {cause}", file.display()))
            };
            import.add(game)?.into_iter().for_each(left_out);
            Ok(())
        };
        games
            .read(file, move |game| prepare(game.record()), add)
            .inspect(FileSummary::warn_of_guesses)
    };
    games.files.iter().map(import_file).collect()
}
