//! `damengine book show`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use damengine::book::{Book, BookMove};
use damengine::{Game, Notation, Variant};
use serde_json::{Value, json};

use crate::commands::options::{RuleOptions, Setup};
use crate::output::{columns, print};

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
        let mut moves = book.moves(&game).to_vec();
        // A book of games alone borrows the scores of the built-in one.
        if let Some(ours) =
            (book.positions() == 0).then(|| Book::built_in(book.variant())).flatten()
        {
            let score = |played| ours.moves(&game).iter().find(|own| own.played == played)?.score;
            moves.iter_mut().for_each(|known| known.score = score(known.played));
        }

        if self.json {
            let moves: Vec<_> =
                moves.iter().map(|known| object(&game, known, book.games() > 0)).collect();
            return print(
                json!({ "variant": game.variant().name(), "fen": game.fen(), "moves": moves }),
            );
        }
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

fn object(game: &Game, known: &BookMove, has_games: bool) -> Value {
    let [wins, draws, losses] = known.results.map(|count| has_games.then_some(count));
    json!({
        "move": game.move_text(known.played),
        "score": known.score.map(damengine::analysis::wording::men),
        "games": has_games.then_some(known.games),
        "wins": wins,
        "draws": draws,
        "losses": losses,
    })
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
