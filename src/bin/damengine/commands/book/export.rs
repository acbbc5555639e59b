//! `damengine book export`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::value_parser;
use damengine::analysis::book_tree::BookTree;
use damengine::book::DEFAULT_PLIES;
use damengine::files::appender::Appender;

use super::source::{BookSource, Opened};
use crate::commands::options::on_threads;
use crate::input::{FileSummary, check_output};
use crate::output::{print, print_json, progress, warn};

/// Write the book from a position on as one game with variations, for other programs to open
#[derive(clap::Args)]
pub(in crate::commands) struct Export {
    /// The PDN file to write; - is the standard output
    #[arg(long, value_name = "OUT")]
    pdn: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    overwrite: bool,
    /// Only so many plies from the position [default: all of a book, or 24 of games]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    plies: Option<u16>,
    /// Only the moves that were played in at least so many games
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_games: u32,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: BookSource,
}

#[derive(serde::Serialize)]
struct ExportReport {
    pdn: String,
    moves: usize,
    complete: bool,
}

impl Export {
    pub(super) fn run(self) -> Result<()> {
        check_output(&self.pdn, &self.source.inputs(), self.overwrite)?;
        let counted = self.plies.unwrap_or(DEFAULT_PLIES);
        let Opened { book, game, summaries } = self.source.open(counted)?;
        let plies = if self.source.games.files.is_empty() { self.plies } else { Some(counted) };
        let mut tree =
            BookTree::new(&book, &game, plies.map_or(u32::MAX, u32::from), self.min_games);
        let often = (self.min_games > 0).then(|| format!(" from {} games or more", self.min_games));
        ensure!(
            tree.moves() > 0,
            "the book has no move{} in {}",
            often.unwrap_or_default(),
            game.fen()
        );

        let mut out = Appender::create(&self.pdn, self.overwrite)?;
        if let Some(analyst) = self.source.analyst() {
            let bar = progress("Searching", tree.unscored() as u64);
            on_threads(self.source.games.threads(), || Ok(tree.score(&analyst, &|| bar.inc(1))?))?;
        }
        out.append_record(&tree.record()?)?;
        if tree.is_cut {
            warn(
                "a game of PDN holds only the most important of these moves; --moves chooses a part",
            );
        }
        let (pdn, moves) = (self.pdn.display().to_string(), tree.moves());
        if self.json {
            print_json(ExportReport { pdn, moves, complete: !tree.is_cut })?;
        } else if !damengine::files::is_stream(&self.pdn) {
            print(format_args!("{pdn}: {moves} moves"))?;
        }
        FileSummary::verdict(&summaries)
    }
}
