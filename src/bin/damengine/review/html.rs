//! A report as one HTML file: the page with its style and script, and then the data of each game.
//!
//! Users' text is only ever in that data, which the script puts on the page as text.

use std::path::Path;

use damengine::pdn::{Ply, Record, read_result};
use damengine::{Color, Game, Move, Notation, Piece, Square};
use serde_json::{Value, json};

use super::players::{Players, player_name};
use super::{Judged, Review, Standing};
use crate::board::{after, drawn_squares};
use crate::output::{round, side_name};

/// Deeper variations are named and not shown, since each level costs the stack and the reader.
const DEEPEST_VARIATION: usize = 20;

/// It needs no closing tags, so the report can be opened while it grows.
pub(crate) const PAGE: &str = concat!(
    include_str!("../../../../web/report.html"),
    "<style>\n",
    include_str!("../../../../web/shared.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("../../../../web/board.js"),
    include_str!("../../../../web/moves.js"),
    include_str!("../../../../web/graph.js"),
    include_str!("../../../../web/report.js"),
    "</script>\n",
);

/// What is appended to [`PAGE`] for one game. One that has no review is listed with its error.
pub(crate) fn game(file: &Path, number: u64, record: &Record, review: Option<&Review>) -> String {
    let result = record.variant().zip(record.result());
    let winner = result.and_then(|(variant, text)| read_result(variant, text));
    let guess = if record.is_guess() { ", which is a guess" } else { "" };
    let data = json!({
        "file": file.file_name().map(|name| name.to_string_lossy()),
        "number": number,
        "names": ([Color::White, Color::Black].map(|side| player_name(record, side))),
        "opener": record.variant().map_or("White", |variant| side_name(variant.opener())),
        "result": record.result(),
        "winner": winner.map(|winner| winner.map_or("", side_name)),
        "tags": record.tags(),
        "variant": record.variant().map(|variant| variant.label() + guess),
        "error": record.error().map(ToString::to_string),
        "review": review.map(|review| reviewed(record, review)),
    });
    // Without a `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"game\">{data}</script>\n")
}

fn reviewed(record: &Record, review: &Review) -> Value {
    let board =
        Drawn { notation: review.notation, squares: drawn_squares(review.notation).collect() };
    let mut start = board.position(&review.start);
    start["comment"] = record.first_comment().into();
    add_standing(&mut start, review.at_start);
    let mut moves = board.line(record, review.moves.iter().map(|judged| &judged.ply), 0);
    for (step, judged) in moves.iter_mut().zip(&review.moves) {
        add_standing(step, judged.standing);
        step["fault"] = board.fault(judged).into();
    }
    let square = |&(row, column, square): &(u32, u32, Square)| json!({ "row": row, "column": column, "name": board.notation.name(square) });
    json!({
        "players": Players::of(record, review).json(),
        "layout": {
            "size": review.start.variant().size(),
            "squares": board.squares.iter().map(square).collect::<Vec<_>>(),
        },
        "start": start,
        "moves": moves,
    })
}

fn add_standing(step: &mut Value, standing: Standing) {
    step["score"] = standing.text().into();
    step["chances"] =
        [standing.chances.win, standing.chances.loss].map(|part| round(part, 3)).into();
}

/// The squares as they are drawn, each with its row and column.
struct Drawn {
    notation: Notation,
    squares: Vec<(u32, u32, Square)>,
}

impl Drawn {
    fn position(&self, game: &Game) -> Value {
        let letter = |&(.., square): &(u32, u32, Square)| {
            game.position().piece(square).map_or('e', Piece::letter)
        };
        json!({ "pieces": self.squares.iter().map(letter).collect::<String>(), "fen": game.fen() })
    }

    fn step(&self, before: &Game, played: Move, number: &str) -> Value {
        let touched = Vec::from_iter(played.captures().chain([played.from(), played.to()]));
        let places =
            (0..self.squares.len()).filter(|&place| touched.contains(&self.squares[place].2));
        let mut step = self.position(&after(before, played));
        step["number"] = number.into();
        step["text"] = self.notation.write_path(before, played).into();
        step["touched"] = places.collect();
        step
    }

    /// The moves with the user's marks, comments and variations.
    fn line<'a>(
        &self,
        record: &Record,
        plies: impl Iterator<Item = &'a Ply>,
        depth: usize,
    ) -> Vec<Value> {
        let variation = |line: Record| {
            let is_shown = depth < DEEPEST_VARIATION;
            let moves = if is_shown {
                self.line(&line, line.plies().iter(), depth + 1)
            } else {
                Vec::new()
            };
            let error = line.error().map(|error| error.message.clone());
            let error = if is_shown { error } else { Some("nested too deeply to show".into()) };
            json!({ "comment": line.first_comment(), "moves": moves, "error": error })
        };
        let step = |(place, ply): (usize, &Ply)| {
            let mut step = self.step(&ply.before, ply.played, &ply.number);
            (step["marks"], step["comment"]) =
                (ply.marks.as_str().into(), ply.comment.as_str().into());
            step["variations"] = record.variations(place).into_iter().map(variation).collect();
            step
        };
        plies.enumerate().map(step).collect()
    }

    fn fault(&self, judged: &Judged) -> Option<Value> {
        let (fault, mut game) = (judged.fault.as_ref()?, judged.ply.before.clone());
        let step = |&played: &Move| {
            let step = self.step(&game, played, "");
            game = after(&game, played);
            step
        };
        Some(json!({
            "name": fault.name,
            "mark": fault.mark,
            "side": side_name(judged.side()),
            "score": fault.standing.text(),
            "moves": fault.moves.iter().map(step).collect::<Vec<_>>(),
        }))
    }
}
