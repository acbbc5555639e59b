//! `damengine play`.

mod clocks;
mod dialogue;
mod game;
mod prompt;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use damengine::{Color, Game};
use serde::Serialize;

use super::options::{Effort, Presets, warn_of_files, with_default_tables};
use crate::input::Decoding;
use crate::output::print;
use clocks::Clocks;
use damengine::arena::clock::TimeControl;
use dialogue::Dialogue;
use game::PlayState;

/// The default level. A higher one is too strong for most people.
const SKILL: u32 = 4;

/// Play a game against the engine in the terminal
#[derive(clap::Args)]
#[command(
    after_help = "Unless they are named, --skill is 4, --book and --variety are true, and --move-time is 1."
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
    /// A clock for each side, such as 300+5
    #[arg(long, visible_alias = "tc", value_name = "[MOVES/]SECONDS[+INC]", value_parser = TimeControl::read)]
    clock: Option<TimeControl>,
    #[command(flatten)]
    effort: Effort,
    /// Talk on stderr, and print one JSON object at the end
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

#[derive(Serialize)]
struct GameJson {
    variant: &'static str,
    color: String,
    moves: Vec<String>,
    fen: String,
    result: &'static str,
}

impl Play {
    pub(super) fn run(self) -> Result<()> {
        let mut defaults = with_default_tables();
        (defaults.skill, defaults.variety, defaults.seed) =
            (SKILL, true, RandomState::new().hash_one(()));
        defaults.book = true;
        let mut options = self.presets.apply(defaults)?;
        let mut state = match (&self.resume, &self.fen) {
            (Some(path), _) => {
                let variant = self.presets.names_rules().then_some(options.variant);
                PlayState::load(path, self.decoding.games(path, variant).next(), SKILL)?
            }
            (_, Some(fen)) => PlayState::new(Game::from_fen(options.variant, fen)?, options.skill),
            _ => PlayState::new(Game::new(options.variant), options.skill),
        };
        ensure!(self.fen.is_none() || state.game.outcome().is_none(), "that game is already over");
        if self.presets.get("skill").is_some() {
            state.skill = options.skill;
        }
        if let Some(color) = &self.color {
            state.person = if color == "white" { Color::White } else { Color::Black };
        }
        options.variant = state.game.variant();
        options.check(options.variant)?;
        // A missing book gets a warning only if the user asked for the book.
        options.book &=
            self.presets.get("book").is_some() || options.book_notice(options.variant).is_none();
        warn_of_files(&options);

        let clocks = self.clock.map(Clocks::new);
        let state =
            Dialogue::new(state, options, self.effort.limits(), clocks, self.json)?.run()?;
        if !self.json {
            return Ok(());
        }
        print(serde_json::to_string(&GameJson {
            variant: state.game.variant().name(),
            color: state.person.to_string(),
            moves: state.move_texts(),
            fen: state.game.fen(),
            result: state.result(),
        })?)
    }
}
