//! Who played a game, and how it ended.

use serde::Serialize;

use crate::analysis::wording::{player_name, side_name};
use crate::board::Color;
use crate::pdn::Record;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Header {
    /// White's and Black's.
    names: (String, String),
    #[cfg_attr(feature = "typescript", tsify(type = "Side"))]
    opener: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", tsify(type = "Side | \"draw\"", optional))]
    winner: Option<&'static str>,
    /// These are empty where the tags say nothing.
    event: String,
    site: String,
    date: String,
    /// The variant's name, followed by any house rules.
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<String>,
    is_guess: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[cfg(feature = "typescript")]
#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const SIDE: &str = r#"export type Side = "White" | "Black";"#;

impl Header {
    pub fn new(record: &Record) -> Self {
        let (winner, name) = (record.winner(), |side| player_name(record, side).to_owned());
        let is_known = |value: &&str| value.contains(|c| !"?.*- ".contains(c));
        let tag = |name| record.tag(name).filter(is_known).unwrap_or_default().to_owned();
        // The written result is left out if the board overrules it.
        let result = record.result().filter(|text| record.read_result(text) == winner);
        Self {
            names: (name(Color::White), name(Color::Black)),
            opener: side_name(record.opener()),
            result: result.filter(is_known).map(Into::into),
            winner: winner.map(|winner| winner.side().map_or("draw", side_name)),
            event: tag("Event"),
            site: tag("Site"),
            date: tag("Date"),
            variant: record.variant().map(|variant| variant.label()),
            is_guess: record.is_guess(),
            error: record.error().map(ToString::to_string),
        }
    }
}
