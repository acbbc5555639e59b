//! A report as one HTML file: the page with its style and script, and then the data of each game.
//!
//! Users' text is only ever in that data, which the script puts on the page as text.

use serde_json::{Value, json};

use super::{Judged, Review, expected_points};
use crate::board::{Color, Square};
use crate::notation::Notation;
use crate::notation::pdn::{Record, Replay};
use crate::rules::{Game, Move};

/// It needs no closing tags, so the report can be opened while it grows.
pub(crate) const PAGE: &str = concat!(
    include_str!("page.html"),
    "<style>\n",
    include_str!("page.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("page.js"),
    "</script>\n",
);

/// What is appended to [`PAGE`] for one game. `error` says why its moves end early.
pub(crate) fn game(record: &Record, main: &Replay, review: &Review, error: Option<&str>) -> String {
    let board = Drawn::new(main.notation);
    let (comments, numbers) = (record.comments(main), record.move_numbers(main));
    let moves =
        review.moves.iter().zip(numbers).zip(&comments[1..]).map(|((judged, number), comment)| {
            json!({
                "number": number,
                "comment": comment,
                "score": judged.score.signed(),
                "points": rounded(expected_points(judged.score)),
                "step": board.step(&judged.before, judged.played),
                "fault": board.fault(judged),
            })
        });
    let square = |&(row, column, square): &(u32, u32, Square)| json!({ "row": row, "column": column, "name": board.notation.name(square) });
    let data = json!({
        "tags": record.tags,
        "variant": main.start.variant().label() + if main.is_guess { ", which is a guess" } else { "" },
        "error": error,
        "size": main.start.variant().board().size,
        "squares": board.squares.iter().map(square).collect::<Vec<_>>(),
        "start": {
            "comment": comments[0],
            "score": review.start_score.signed(),
            "points": rounded(expected_points(review.start_score)),
            "step": { "pieces": board.pieces(&main.start), "touched": [] },
        },
        "moves": moves.collect::<Vec<_>>(),
    });
    // Without a `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"game\">{data}</script>\n")
}

fn rounded(points: f64) -> f64 {
    (points * 1000.0).round() / 1000.0
}

/// The squares as they are drawn, each with its row and column.
struct Drawn {
    notation: Notation,
    squares: Vec<(u32, u32, Square)>,
}

impl Drawn {
    fn new(notation: Notation) -> Self {
        let size = notation.variant.board().size;
        let places = (0..size * size).map(|place| (place / size, place % size));
        let played_on = |(row, column)| Some((row, column, notation.drawn_at(row, column)?));
        Self { notation, squares: places.filter_map(played_on).collect() }
    }

    fn pieces(&self, game: &Game) -> String {
        self.squares
            .iter()
            .map(|&(.., square)| game.position().letter(square).unwrap_or('e'))
            .collect()
    }

    fn step(&self, before: &Game, played: Move) -> Value {
        let touched = played.captured | played.from.bit() | played.to.bit();
        let places =
            (0..self.squares.len()).filter(|&place| touched.contains(self.squares[place].2));
        json!({
            "text": self.notation.write_path(before, played),
            "pieces": self.pieces(&before.after(played)),
            "touched": places.collect::<Vec<_>>(),
        })
    }

    fn fault(&self, judged: &Judged) -> Option<Value> {
        let (fault, mut game) = (judged.fault.as_ref()?, judged.before.clone());
        let step = |&played: &Move| {
            let step = self.step(&game, played);
            game.play_legal(played);
            step
        };
        Some(json!({
            "name": fault.name,
            "mark": fault.mark,
            "side": if judged.before.turn() == Color::White { "White" } else { "Black" },
            "score": fault.better.score.signed(),
            "line": fault.better.moves.iter().map(step).collect::<Vec<_>>(),
        }))
    }
}
