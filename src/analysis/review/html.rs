//! A report as one HTML file: the page with its style and script, and then the data of each game.
//!
//! Users' text is only ever in that data, which the script puts on the page as text.

use std::path::Path;

use crate::Color;
use crate::pdn::Record;
use serde_json::json;

use super::Review;
use super::steps::reviewed;
use crate::analysis::wording::{player_name, side_name};

/// It needs no closing tags, so the report can be opened while it grows.
pub const PAGE: &str = concat!(
    include_str!("../../../web/report.html"),
    "<style>\n",
    include_str!("../../../web/shared.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("../../../web/board.js"),
    include_str!("../../../web/moves.js"),
    include_str!("../../../web/graph.js"),
    include_str!("../../../web/report.js"),
    "</script>\n",
);

/// What is appended to [`PAGE`] for one game. One that has no review is listed with its error.
pub fn game(file: &Path, number: u64, record: &Record, review: Option<&Review>) -> String {
    let winner = record.winner();
    // The written result is left out where the board overrules it.
    let result = record.result().filter(|text| record.read_result(text) == winner);
    let guess = if record.is_guess() { ", which is a guess" } else { "" };
    let data = json!({
        "file": file.file_name().map(|name| name.to_string_lossy()),
        "number": number,
        "names": ([Color::White, Color::Black].map(|side| player_name(record, side))),
        "opener": side_name(record.opener()),
        "result": result,
        "winner": winner.map(|winner| winner.side().map_or("", side_name)),
        "tags": record.tags(),
        "variant": record.variant().map(|variant| variant.label() + guess),
        "error": record.error().map(ToString::to_string),
        "review": review.zip(record.notation()).map(|(review, notation)| reviewed(record, review, notation)),
    });
    // Without a `<`, nothing in the data can end its element.
    let data = data.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"game\">{data}</script>\n")
}
