//! `damengine book import`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use damengine::book::batch::{BatchImport, ImportCounts};
use damengine::book::{Book, LockedFile};

use super::{BookSummary, existing};
use crate::commands::options::RuleOptions;
use crate::files::stored_parser;
use crate::input::{Decoding, FileSummary};
use crate::output::{print, print_json, progress, warn};

/// Count the games and results after each move. Games that the book has already are skipped
#[derive(clap::Args)]
pub(in crate::commands) struct Import {
    /// The PDN files; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The book to write, or to add to
    #[arg(long, value_name = "FILE", value_parser = stored_parser())]
    out: PathBuf,
    /// How many plies of each game to count [default: as before, or 24]
    #[arg(long, visible_alias = "depth", value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    plies: Option<u16>,
    #[command(flatten)]
    decoding: Decoding,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleOptions,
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
        let (variant, named) = (self.rules.variant()?, || self.out.display().to_string());
        let out = LockedFile::open(&self.out)?;
        let book = existing(&self.out)?.or(variant.map(Book::new));
        if let Some((book, variant)) = book.as_ref().zip(variant) {
            book.check(variant).with_context(named)?;
        }
        let mut import = BatchImport::new(book, self.plies).with_context(named)?;
        let mut summaries = Vec::new();
        for file in &self.files {
            let bar = progress("Reading", file.metadata().map_or(0, |metadata| metadata.len()));
            let mut summary = FileSummary::new(file);
            import.start_file();
            for game in self.decoding.games(file, variant) {
                let Some(game) = summary.take(game) else { break };
                bar.set_position(game.offset());
                if let Some(cause) = import.add(&game)? {
                    let (file, number) = (file.display(), summary.games);
                    bar.suspend(|| {
                        warn(format_args!("{file}: game {number} is left out: {cause}"))
                    });
                }
            }
            drop(bar);
            summary.warn_of_guesses();
            summaries.push(summary);
        }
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
