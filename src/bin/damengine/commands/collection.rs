//! Reading large files of games on every core.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::value_parser;
use damengine::pdn::{LazyRecord, ParallelReader};

use super::options::{RuleOptions, every_core};
use crate::input::{Decoding, FileSummary, GameStatus, open, up_to_failure};
use crate::output::progress;

/// PDN files, and how they are read.
#[derive(clap::Args)]
pub(super) struct Collection {
    /// The PDN files; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    pub(super) files: Vec<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    /// How many threads work on the games [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    #[command(flatten)]
    pub(super) rules: RuleOptions,
}

impl Collection {
    pub(super) fn threads(&self) -> usize {
        self.threads.map_or_else(every_core, usize::from)
    }

    /// Calls `work` on the games of one file, on all threads, and then `visit` on each result in
    /// order, with the number of its game. A game counts as bad only if `work` has replayed it.
    pub(super) fn read<T: Send + 'static>(
        &self,
        file: &Path,
        work: impl Fn(&mut LazyRecord) -> T + Send + Sync + 'static,
        mut visit: impl FnMut(u64, T) -> Result<()>,
    ) -> Result<FileSummary> {
        let (variant, encoding) = (self.rules.variant()?, self.decoding.encoding);
        let work = move |mut game| (work(&mut game), GameStatus::of_lazy(&game), game.offset());
        let reader = open(file)
            .map(|source| ParallelReader::new(source, variant, encoding, self.threads(), work));
        let bar = progress("Reading", file.metadata().map_or(0, |metadata| metadata.len()));
        let mut summary = FileSummary::new(file);
        for game in up_to_failure(file, reader) {
            let Some((result, status, offset)) = summary.unless_failed(game) else { break };
            summary.count(status);
            // The bar reads the clock, which takes too long to do for every game.
            if summary.games.is_multiple_of(64) {
                bar.set_position(offset);
            }
            visit(summary.games, result)?;
        }
        Ok(summary)
    }
}
