//! `damengine analyze`.

mod games;
mod outputs;
mod position;
mod rows;

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, value_parser};

use super::options::{Effort, Presets, Setup};
use crate::input::Decoding;

/// Find the mistakes in games, or the best lines in a position
#[derive(clap::Args)]
#[command(group(ArgGroup::new("subject").required(true).multiple(true).args(["files", "fen", "moves"])))]
#[command(after_help = "Scores are in men, for White. Unless a limit is named, a position gets \
    10,000,000 nodes, and each move of a game 500,000.")]
pub(super) struct Analyze {
    /// PDN files of games, or one FEN a line; - is the standard input
    #[arg(value_name = "FILE", conflicts_with_all = ["fen", "moves"])]
    files: Vec<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    setup: Setup,
    /// Only this game of each file, counted from 1
    #[arg(long, value_name = "N", conflicts_with_all = ["fen", "moves"], value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Judge the moves of variations too
    #[arg(long, conflicts_with_all = ["fen", "moves"])]
    variations: bool,
    /// Save the games with scores, marks and better lines, or a position's best lines
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    /// Save a report with a board and a graph, for a browser
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Save a row for each move, for a spreadsheet
    #[arg(long, value_name = "OUT", conflicts_with_all = ["fen", "moves"])]
    csv: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print one JSON object for each game, one a line
    #[arg(long, conflicts_with = "json")]
    json_lines: bool,
    #[command(flatten)]
    presets: Presets,
}

impl Analyze {
    pub(super) fn run(self) -> Result<()> {
        if self.files.is_empty() { self.position() } else { self.games() }
    }
}
