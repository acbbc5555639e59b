//! `damengine analyze`.

mod games;
mod position;

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, value_parser};

use super::options::{Effort, Presets};
use crate::input::Decoding;

/// Find the mistakes in games, or the best lines in a position
#[derive(clap::Args)]
#[command(group(ArgGroup::new("subject").required(true).args(["files", "fen"])))]
#[command(after_help = "Scores are in men, for White. Unless a limit is named, a position gets \
    10,000,000 nodes, and each move of a game 500,000.")]
pub(super) struct Analyze {
    /// PDN files of games; - is the standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    /// A position, such as W:W31-50:B1-20
    #[arg(long, conflicts_with_all = ["game", "pdn", "html", "overwrite"])]
    fen: Option<String>,
    /// Only this game of each file, counted from 1
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    game: Option<u64>,
    /// Save the games with scores, marks and better lines
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    /// Save a report with a board and a graph, for a browser
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

impl Analyze {
    pub(super) fn run(self) -> Result<()> {
        self.fen.as_deref().map_or_else(|| self.games(), |fen| self.position(fen))
    }
}
