//! A report as one HTML file: the page with its style and script, and then the data of each game.
//!
//! Users' text is only ever in that data, which the script puts on the page as text.

use std::path::Path;

use super::Review;
use super::steps::{Evaluation, GameTree, Header, Performance, ReportedGame};
use crate::error::Result;
use crate::pdn::NodeId;

/// The start of the file. It needs no closing tags, so a report can be opened while it grows.
pub const PAGE: &str = concat!(
    include_str!("../../../web/report/index.html"),
    "<style>\n",
    include_str!("../../../web/report/report.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("../../../web/report/report.js"),
    "</script>\n",
);

/// What is appended to [`PAGE`] for one game. A game that has no start is listed with its error.
pub fn game(file: &Path, number: u64, review: &Review) -> Result<String> {
    let record = &review.record;
    let tree = |notation| GameTree::new(record, notation, &Evaluation::all(review, notation));
    let game = ReportedGame {
        file: file.file_name().unwrap_or_default().to_string_lossy().into(),
        number,
        header: Header::new(record),
        players: review.players.iter().map(Performance::from).collect(),
        opening: review.position.as_ref().map_or(NodeId::ROOT, |position| position.node).into(),
        tree: record.notation().map(tree).transpose()?.flatten(),
    };
    let json = serde_json::to_string(&game).expect("JSON can hold all of these types");
    // Without a `<`, nothing in the data can end its element.
    let json = json.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\" class=\"game\">{json}</script>\n"))
}
