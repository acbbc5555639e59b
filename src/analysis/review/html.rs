//! A report as one HTML file: the page with its style and script, and then the data of each game.
//!
//! Users' text is only ever in that data, which the script puts on the page as text.

use std::path::Path;

use serde::Serialize;

use super::steps::{Evaluation, GameTree};
use super::{Player, Review};
use crate::analysis::wording::{player_name, side_name};
use crate::board::Color;
use crate::error::Result;

/// The start of the file. It needs no closing tags, so a report can be opened while it grows.
pub const PAGE: &str = concat!(
    include_str!("../../../web/report.html"),
    "<style>\n",
    include_str!("../../../web/shared.css"),
    "</style>\n<script type=\"module\">\n",
    include_str!("../../../web/report.js"),
    "</script>\n",
);

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct ReportedGame {
    file: String,
    /// Its number in that file.
    number: u64,
    /// White's and Black's.
    names: (String, String),
    opener: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    /// `White`, `Black` or `draw`.
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<&'static str>,
    tags: Vec<(String, String)>,
    players: Vec<PlayerRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<GameTree>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
struct PlayerRow {
    name: String,
    mistakes: u64,
    blunders: u64,
    accuracy: Option<f64>,
}

impl From<&Player> for PlayerRow {
    fn from(&Player { ref name, mistakes, blunders, accuracy, .. }: &Player) -> Self {
        Self { name: name.clone(), mistakes, blunders, accuracy }
    }
}

/// What is appended to [`PAGE`] for one game. A game that has no start is listed with its error.
pub fn game(file: &Path, number: u64, review: &Review) -> Result<String> {
    let record = &review.record;
    let tree = |notation| GameTree::new(record, notation, &Evaluation::all(review, notation));
    let (winner, name) = (record.winner(), |side| player_name(record, side).to_owned());
    let guess = if record.is_guess() { ", which is a guess" } else { "" };
    let game = ReportedGame {
        file: file.file_name().unwrap_or_default().to_string_lossy().into(),
        number,
        names: (name(Color::White), name(Color::Black)),
        opener: side_name(record.opener()),
        tags: record.tags().to_vec(),
        players: review.players.iter().map(PlayerRow::from).collect(),
        winner: winner.map(|winner| winner.side().map_or("draw", side_name)),
        // The written result is left out if the board overrules it.
        result: record.result().filter(|text| record.read_result(text) == winner).map(Into::into),
        variant: record.variant().map(|variant| variant.label() + guess),
        error: record.error().map(ToString::to_string),
        tree: record.notation().map(tree).transpose()?.flatten(),
    };
    let json = serde_json::to_string(&game).expect("JSON can hold all of these types");
    // Without a `<`, nothing in the data can end its element.
    let json = json.replace('<', "\\u003c");
    Ok(format!("<script type=\"application/json\" class=\"game\">{json}</script>\n"))
}
