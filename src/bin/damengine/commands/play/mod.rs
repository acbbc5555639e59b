//! `damengine play`.

mod prompt;
mod sheet;
mod sitting;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::input::Decoding;
use super::options::{Effort, Presets, with_usual_tables};
use super::output::print;
use crate::board::Color;
use crate::engine::unforeseeable_seed;
use crate::rules::Game;
use crate::search::Limits;
use sheet::Sheet;
use sitting::Sitting;

/// Most people who play are no match for more.
const SKILL: u32 = 4;
const MOVE_TIME: Duration = Duration::from_secs(1);

/// Play a game against the engine in the terminal
#[derive(clap::Args)]
#[command(
    after_help = "Unless they are named, --skill is 4, --variety is true and --move-time is 1."
)]
pub(super) struct Play {
    /// Your colour [default: the side to move]
    #[arg(long, value_parser = ["white", "black"])]
    color: Option<String>,
    /// The position to start from
    #[arg(long)]
    fen: Option<String>,
    /// Go on with the first game of this PDN file
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    effort: Effort,
    /// Talk on stderr, and print one JSON object at the end
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl Play {
    pub(super) fn run(self) -> Result<()> {
        let mut defaults = with_usual_tables();
        (defaults.skill, defaults.varies, defaults.seed) = (SKILL, true, unforeseeable_seed());
        let mut params = self.presets.applied_to(defaults)?;
        let mut sheet = match (&self.resume, &self.fen) {
            (Some(path), _) => {
                let variant = self.presets.names_rules().then_some(params.variant);
                Sheet::load(path, self.decoding.games(path, variant).next(), SKILL)?
            }
            (_, Some(fen)) => Sheet::new(Game::from_fen(params.variant, fen)?, params.skill),
            _ => Sheet::new(Game::new(params.variant), params.skill),
        };
        ensure!(
            self.fen.is_none() || sheet.game().outcome().is_none(),
            "that game is already over"
        );
        if self.presets.given().iter().any(|(name, _)| *name == "skill") {
            sheet.skill = params.skill;
        }
        if let Some(color) = &self.color {
            sheet.person = if color == "white" { Color::White } else { Color::Black };
        }
        params.variant = sheet.game().variant();
        params.check_net(params.variant)?;

        let limits = self.effort.limits().unwrap_or(Limits::new().move_time(MOVE_TIME));
        let sheet = Sitting::new(sheet, params, limits, self.json)?.run()?;
        if !self.json {
            return Ok(());
        }
        print(json!({
            "variant": sheet.game().variant().to_string(),
            "color": sheet.person.to_string(),
            "moves": sheet.move_texts(),
            "fen": sheet.game().fen(),
            "result": sheet.result(),
        }))
    }
}
