//! The positions of self-play games as bytes, which `damengine/_selfplay.py` turns into arrays.

use std::path::PathBuf;

use damengine::train::{self, ScoredGame};
use damengine::{Color, Notation};
use pyo3::prelude::*;

use crate::file_error;

/// The games files at a path, which may be a folder.
#[pyfunction]
pub(crate) fn games_files(path: PathBuf) -> PyResult<Vec<PathBuf>> {
    train::games_files(std::slice::from_ref(&path)).map_err(|error| file_error(&path, error))
}

/// The variant of one file, its number of squares, and the bytes of each array. The games are
/// numbered from `first_game`, and the last item is the number for the next file.
#[pyfunction]
pub(crate) fn selfplay_columns(
    py: Python,
    path: PathBuf,
    first_game: u32,
) -> PyResult<(String, usize, [Vec<u8>; 6], u32)> {
    py.detach(|| {
        let (variant, games) =
            train::read_scored_games(&path).map_err(|error| file_error(&path, error))?;
        let (notation, squares) = (Notation::standard(variant), variant.squares().len());
        let mut columns: [Vec<u8>; 6] = Default::default();
        let [pieces, turns, moves, scores, results, numbers] = &mut columns;
        let sign = |is_positive| if is_positive { 1_i8 } else { -1 };
        for (ScoredGame { game, scores: searched, winner }, number) in
            games.iter().zip(first_game..)
        {
            for ((position, played), score) in game.history().zip(searched) {
                let row = pieces.len();
                pieces.resize(row + squares, 0);
                for side in [Color::White, Color::Black] {
                    for square in position.squares(side) {
                        let rank = 1 + i8::from(position.kings(side).contains(square));
                        pieces[row + notation.number(square) as usize - 1] =
                            (sign(side == Color::White) * rank) as u8;
                    }
                }
                turns.push(sign(position.turn() == Color::White) as u8);
                moves.extend([played.from(), played.to()].map(|end| notation.number(end) as u8));
                scores.extend((score.men() as f32).to_ne_bytes());
                results.push(winner.map_or(0, |winner| sign(winner == position.turn())) as u8);
                numbers.extend(number.to_ne_bytes());
            }
        }
        Ok((variant.label(), squares, columns, first_game + games.len() as u32))
    })
}
