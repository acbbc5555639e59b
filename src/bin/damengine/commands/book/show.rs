//! `damengine book show`.

use anyhow::Result;
use damengine::book::listing::{Listing, scored_moves};
use damengine::book::{Book, BookMove, DEFAULT_PLIES};
use damengine::{Game, Notation};
use rayon::prelude::*;

use super::source::{BookSource, Opened};
use crate::commands::options::on_threads;
use crate::input::FileSummary;
use crate::output::{columns, print, print_json};

/// List the book's moves in a position, with our scores and the counts of imported games
#[derive(clap::Args)]
pub(in crate::commands) struct Show {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: BookSource,
}

impl Show {
    pub(super) fn run(self) -> Result<()> {
        let Opened { book, game, summaries } = self.source.open(DEFAULT_PLIES)?;
        let mut moves = scored_moves(&book, &game);
        if let Some(analyst) = self.source.analyst() {
            let unscored = moves.par_iter_mut().filter(|known| known.score.is_none());
            let score = |known: &mut BookMove| {
                known.score = Some(analyst.score_move(&game, known.played)?);
                Ok(())
            };
            on_threads(self.source.games.threads(), || unscored.try_for_each(score))?;
        }
        self.print(&book, &game, moves)?;
        FileSummary::verdict(&summaries)
    }

    fn print(&self, book: &Book, game: &Game, moves: Vec<BookMove>) -> Result<()> {
        if self.json {
            return print_json(Listing::new(book, game, moves));
        }
        if moves.is_empty() {
            return print(format_args!("The book has no move in {}.", game.fen()));
        }
        let header = ["Move", "Score", "Games", "Won", "Drawn", "Lost", "Points"].map(String::from);
        let shown = if book.games() > 0 { header.len() } else { 2 };
        let rows = [header].into_iter().chain(moves.iter().map(|known| row(game, known)));
        print(format_args!(
            "With {0} to move. Scores are in men, and all is as {0} sees it.",
            game.turn()
        ))?;
        print(columns(rows.map(|row| row[..shown].to_vec())))
    }
}

fn row(game: &Game, known: &BookMove) -> [String; 7] {
    let [wins, draws, losses] = known.results.map(f64::from);
    let points = 100.0 * (wins + draws / 2.0) / (wins + draws + losses);
    [
        Notation::printed(game.variant()).write_path(game, known.played),
        known.score.map_or("-".into(), |score| format!("{score:+}")),
        known.games.to_string(),
        wins.to_string(),
        draws.to_string(),
        losses.to_string(),
        if points.is_nan() { "-".into() } else { format!("{points:.0}%") },
    ]
}
