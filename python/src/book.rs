//! `Book`.

use std::path::PathBuf;
use std::sync::Arc;

use damengine::analysis::wording::men;
use damengine::book::{self, listing::scored_moves};
use pyo3::prelude::*;

use crate::game::Game;
use crate::{file_error, refusal};

/// An opening book: the one in a file, or else the built-in one of each game.
#[pyclass(module = "damengine", frozen)]
pub(crate) struct Book(Option<Arc<book::Book>>);

/// What a book knows about a move, for the side that plays it. The counts are of imported games.
#[pyclass(module = "damengine", frozen, get_all)]
pub(crate) struct BookMove {
    r#move: String,
    score: Option<f64>,
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
}

#[pymethods]
impl Book {
    #[new]
    #[pyo3(signature = (path = None))]
    fn new(py: Python, path: Option<PathBuf>) -> PyResult<Self> {
        let load = |path: PathBuf| {
            py.detach(|| book::Book::load(&path)).map_err(|it| file_error(&path, it))
        };
        Ok(Self(path.map(load).transpose()?.map(Arc::new)))
    }

    /// The moves that `damengine book show` lists, with the best or the most played first.
    fn moves(&self, game: PyRef<Game>) -> PyResult<Vec<BookMove>> {
        let game = &game.game;
        let Some(book) = self.0.clone().or_else(|| book::Book::built_in(game.variant())) else {
            return Ok(Vec::new());
        };
        book.check(game.variant()).map_err(refusal)?;
        let convert =
            |book::BookMove { played, score, games, results: [wins, draws, losses], .. }| {
                BookMove {
                    r#move: game.move_text(played),
                    score: score.map(men),
                    games,
                    wins,
                    draws,
                    losses,
                }
            };
        Ok(scored_moves(&book, game).into_iter().map(convert).collect())
    }
}

#[pymethods]
impl BookMove {
    fn __repr__(&self) -> String {
        let score = self.score.map_or("None".into(), |score| score.to_string());
        format!("<BookMove {} score={score} games={}>", self.r#move, self.games)
    }
}
