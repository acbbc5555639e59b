//! `damengine book show`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use damengine::book::listing::{Listing, scored_moves};
use damengine::book::{Book, BookMove};
use damengine::{Game, Notation, Variant};

use crate::commands::options::{RuleOptions, Setup};
use crate::output::{columns, print, print_json};

/// List the book's moves in a position, with our scores and the counts of imported games
#[derive(clap::Args)]
pub(in crate::commands) struct Show {
    /// The book [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book_file: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    rules: RuleOptions,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn built_in(variant: Variant) -> Result<Arc<Book>> {
    let missing = || format!("{} has no built-in book; `book build` makes one", variant.label());
    Book::built_in(variant).with_context(missing)
}

impl Show {
    pub(super) fn run(self) -> Result<()> {
        let variant = self.rules.variant()?;
        let book = match &self.book_file {
            Some(path) => {
                let book = Book::load(path)?;
                let checked = variant.map_or(Ok(()), |variant| book.check(variant));
                checked.with_context(|| path.display().to_string())?;
                Arc::new(book)
            }
            None => built_in(variant.unwrap_or(Variant::NORMAL))?,
        };
        let game = self.setup.game(book.variant())?;
        if self.json {
            return print_json(Listing::new(&book, &game));
        }
        let moves = scored_moves(&book, &game);
        if moves.is_empty() {
            return print(format_args!("The book has no move in {}.", game.fen()));
        }
        let header = ["Move", "Score", "Games", "Won", "Drawn", "Lost", "Points"].map(String::from);
        let shown = if book.games() > 0 { header.len() } else { 2 };
        let rows = [header].into_iter().chain(moves.iter().map(|known| row(&game, known)));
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
