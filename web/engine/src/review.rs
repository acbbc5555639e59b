//! Reviewing the page's game. It runs in a worker, because it takes a while.

use damengine::analysis::Analyst;
use damengine::analysis::review::steps::{Evaluation, Performance};
use damengine::tablebase::Tablebase;
use damengine::{Limits, Options};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use crate::record::{GameRecord, SavedGame};
use crate::{Result, host};

const NODES_PER_POSITION: u64 = 100_000;

#[wasm_bindgen]
pub fn review(pdn: &str) -> Result<Ts<SavedGame>> {
    let mut game = GameRecord::from_pdn(pdn, None)?;
    let mut options = Options::default();
    options.net = host::net(game.variant).map_err(|error| JsError::new(&format!("{error:#}")))?;
    options.tt_size = 18;
    options.tablebase = Tablebase::built_in();
    let analyst = Analyst::new(&options, Limits::new().nodes(NODES_PER_POSITION));
    let review = analyst.review_with(&game.record, &host::report_progress)?;
    game.evaluations = Evaluation::all(&review, game.notation());
    game.players = review.players.iter().map(Performance::from).collect();
    game.record = review.record;
    game.reviewed_line = game.main_line();
    game.saved()
}
