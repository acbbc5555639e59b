//! `damengine book import`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use damengine::ErrorKind;
use damengine::book::{Book, Importer, LockedFile};
use damengine::pdn::Record;

use super::{existing, facts, summary};
use crate::commands::options::RuleOptions;
use crate::files::stored_parser;
use crate::input::{Decoding, FileSummary};
use crate::output::{print, progress, warn};

/// Count the games and results after each move. Games that the book has already are passed over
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

#[derive(Default)]
struct Tally {
    added: u64,
    known: u64,
    bad: u64,
    of_other_rules: u64,
}

impl Import {
    pub(super) fn run(self) -> Result<()> {
        let (variant, named) = (self.rules.variant()?, || self.out.display().to_string());
        let out = LockedFile::open(&self.out)?;
        let book = existing(&self.out)?.or(variant.map(Book::new));
        if let Some((book, variant)) = book.as_ref().zip(variant) {
            book.check(variant).with_context(named)?;
        }
        let mut importer =
            book.map(|book| Importer::new(book, self.plies)).transpose().with_context(named)?;
        let (mut tally, mut summaries) = (Tally::default(), Vec::new());
        for file in &self.files {
            let bar = progress("Reading", file.metadata().map_or(0, |metadata| metadata.len()));
            let mut summary = FileSummary::new(file);
            importer.iter_mut().for_each(Importer::start_file);
            for game in self.decoding.games(file, variant) {
                let Some(game) = summary.take(game) else { break };
                bar.set_position(game.offset());
                let place = || format!("{}: game {} is left out", file.display(), summary.games);
                if let Some(cause) = self.add(&game, &mut importer, &mut tally)? {
                    bar.suspend(|| warn(format_args!("{}: {cause}", place())));
                }
            }
            drop(bar);
            summary.warn_of_guesses();
            summaries.push(summary);
        }
        if let Some(importer) = importer.filter(|_| tally.added + tally.known > 0) {
            let mut book = importer.finish();
            out.sync(&mut book)?;
            self.report(&book, &tally)?;
        }
        FileSummary::verdict(&summaries)?;
        ensure!(tally.added + tally.known > 0, "the files hold no game for this book");
        Ok(())
    }

    /// Returns why a game is left out. Of those with other rules, only the first is named.
    fn add(
        &self,
        game: &Record,
        importer: &mut Option<Importer>,
        tally: &mut Tally,
    ) -> Result<Option<String>> {
        let (Some(variant), None) = (game.variant(), game.error()) else {
            tally.bad += 1;
            return Ok(game.error().map(ToString::to_string));
        };
        let importer = match importer {
            Some(importer) => importer,
            None => importer.insert(Importer::new(Book::new(variant), self.plies)?),
        };
        match importer.add(game) {
            Ok(true) => tally.added += 1,
            Ok(false) => tally.known += 1,
            Err(error) if error.kind() == ErrorKind::Mismatch => {
                tally.of_other_rules += 1;
                return Ok((tally.of_other_rules == 1).then(|| error.to_string()));
            }
            Err(error) => return Err(error.into()),
        }
        Ok(None)
    }

    fn report(
        &self,
        book: &Book,
        Tally { added, known, bad, of_other_rules }: &Tally,
    ) -> Result<()> {
        if !self.json {
            let left_out = format!(
                "{known} were in it already, {bad} are bad, {of_other_rules} have other rules"
            );
            return print(format_args!(
                "{}: {added} are new, {left_out}",
                summary(book, &self.out)
            ));
        }
        let mut facts = facts(book, &self.out);
        for (key, &count) in
            [("added", added), ("known", known), ("bad", bad), ("other-rules", of_other_rules)]
        {
            facts[key] = count.into();
        }
        print(facts)
    }
}
