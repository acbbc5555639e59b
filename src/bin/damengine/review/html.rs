//! A report as one HTML file: the page with its style and script, and then the data of each game.
//!
//! Users' text is only ever in that data, which the script puts on the page as text.

use damengine::pdn::Record;
use damengine::{Color, Game, Move, Notation, Square};
use serde_json::{Value, json};

use super::{Judged, Review};
use crate::board::{after, drawn_squares, letter};

/// It needs no closing tags, so the report can be opened while it grows.
pub(crate) const PAGE: &str = concat!(
    include_str!("page.html"),
    "<style>\n",
    include_str!("page.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("page.js"),
    "</script>\n",
);

/// What is appended to [`PAGE`] for one game.
pub(crate) fn game(record: &Record, review: &Review) -> String {
    let board =
        Drawn { notation: review.notation, squares: drawn_squares(review.notation).collect() };
    let moves = review.moves.iter().map(|judged| {
        json!({
            "number": judged.ply.number,
            "comment": judged.ply.comment,
            "score": format!("{:+}", judged.score),
            "points": rounded(judged.score.expected_points()),
            "step": board.step(&judged.ply.before, judged.ply.played),
            "fault": board.fault(judged),
        })
    });
    let square = |&(row, column, square): &(u32, u32, Square)| json!({ "row": row, "column": column, "name": board.notation.name(square) });
    let data = json!({
        "tags": record.tags(),
        "variant": review.start.variant().label() + if record.is_guess() { ", which is a guess" } else { "" },
        "error": record.error().map(ToString::to_string),
        "size": review.start.variant().size(),
        "squares": board.squares.iter().map(square).collect::<Vec<_>>(),
        "start": {
            "comment": record.first_comment(),
            "score": format!("{:+}", review.start_score),
            "points": rounded(review.start_score.expected_points()),
            "step": { "pieces": board.pieces(&review.start), "touched": [] },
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
    fn pieces(&self, game: &Game) -> String {
        self.squares
            .iter()
            .map(|&(.., square)| game.position().piece(square).map_or('e', letter))
            .collect()
    }

    fn step(&self, before: &Game, played: Move) -> Value {
        let touched = Vec::from_iter(played.captures().chain([played.from(), played.to()]));
        let places =
            (0..self.squares.len()).filter(|&place| touched.contains(&self.squares[place].2));
        json!({
            "text": self.notation.write_path(before, played),
            "pieces": self.pieces(&after(before, played)),
            "touched": places.collect::<Vec<_>>(),
        })
    }

    fn fault(&self, judged: &Judged) -> Option<Value> {
        let (fault, mut game) = (judged.fault.as_ref()?, judged.ply.before.clone());
        let step = |&played: &Move| {
            let step = self.step(&game, played);
            game = after(&game, played);
            step
        };
        Some(json!({
            "name": fault.name,
            "mark": fault.mark,
            "side": if judged.ply.before.turn() == Color::White { "White" } else { "Black" },
            "score": format!("{:+}", fault.better.score),
            "line": fault.better.moves.iter().map(step).collect::<Vec<_>>(),
        }))
    }
}
