//! `damengine perft`.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;
use damengine::{Game, Variant};
use serde::Serialize;

use super::options::RuleOptions;
use crate::output::{print, progress};

/// Count the move sequences of a given length, on one thread and with no cache
#[derive(clap::Args)]
pub(super) struct PerftCommand {
    /// The length, in plies
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=Game::DEEPEST_PERFT.into()))]
    depth: u32,
    /// The position; the start if absent
    #[arg(long)]
    fen: Option<String>,
    #[command(flatten)]
    rules: RuleOptions,
    /// Also give the count after each first move
    #[arg(long)]
    divide: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct PerftReport {
    variant: &'static str,
    fen: String,
    depth: u32,
    nodes: u64,
    time: f64,
    /// The count after each first move, with `--divide`.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<BTreeMap<String, u64>>,
}

impl PerftCommand {
    pub(super) fn run(self) -> Result<()> {
        let variant = self.rules.variant()?.unwrap_or(Variant::NORMAL);
        let game = match &self.fen {
            Some(fen) => Game::from_fen(variant, fen)?,
            None => Game::new(variant),
        };
        let start = Instant::now();
        let parts = self.count_each_move(&game)?;
        let nodes = if self.depth == 0 { 1 } else { parts.values().sum() };
        let seconds = start.elapsed().as_secs_f64();

        if self.json {
            let (variant, moves) = (variant.name(), self.divide.then_some(parts));
            let report = PerftReport {
                variant,
                fen: game.fen(),
                depth: self.depth,
                nodes,
                time: seconds,
                moves,
            };
            // `print_json` would round the time of a short count to zero.
            return print(serde_json::to_string(&report)?);
        }
        for (text, nodes) in parts.iter().filter(|_| self.divide) {
            print(format_args!("{text:<12} {nodes:>14}"))?;
        }
        let speed = nodes as f64 / seconds.max(1e-9) / 1e6;
        print(format_args!(
            "depth {}: {nodes} nodes in {seconds:.3} s ({speed:.1} million a second)",
            self.depth
        ))
    }

    fn count_each_move(&self, game: &Game) -> Result<BTreeMap<String, u64>> {
        let Some(rest) = self.depth.checked_sub(1) else { return Ok(BTreeMap::new()) };
        let moves = game.legal_moves();
        let bar = progress("Counting", moves.len() as u64);
        let count = |first| Ok((game.move_text(first), game.after(first).perft(rest)?));
        bar.wrap_iter(moves.into_iter()).map(count).collect()
    }
}
