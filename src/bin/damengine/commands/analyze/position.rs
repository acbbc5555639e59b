//! The board and the best lines of one position.

use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::json;

use super::Analyze;
use crate::cli::diagram::diagram;
use crate::cli::options::with_usual_tables;
use crate::cli::output::{outcome_text, print, print_styled};
use crate::notation::Notation;
use crate::review::seen_by;
use crate::rules::Game;
use crate::search::{Info, Limits, Mode};

const LINES: usize = 3;
const NODES: u64 = 10_000_000;
const SHOWN_PLIES: usize = 12;

impl Analyze {
    pub(super) fn position(&self, fen: &str) -> Result<()> {
        let mut params = with_usual_tables();
        params.lines = LINES;
        let params = self.presets.applied_to(params)?;
        let (game, notation) =
            (Game::from_fen(params.variant, fen)?, Notation::printed(params.variant));
        if !self.json {
            print_styled(diagram(&game, params.variant.rules().opener, None) + "\n")?;
        }

        let spinner = ProgressBar::new_spinner().with_message("Searching");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let limits = self.effort.limits().unwrap_or(Limits::new().nodes(NODES)).mode(Mode::Analyze);
        let lines = params.searcher()?.best_lines(&game, &params.settings(params.variant), limits);
        spinner.finish_and_clear();

        let score = |line: &Info| seen_by(game.turn(), line.score);
        if self.json {
            let row = |line: &Info| {
                let moves = notation.write_line(&game, &line.pv);
                json!({ "score": score(line).men(), "depth": line.depth, "moves": moves })
            };
            return print(json!({
                "variant": params.variant.to_string(),
                "fen": game.fen(),
                "lines": lines.iter().map(row).collect::<Vec<_>>(),
            }));
        }
        if let Some(outcome) = game.outcome() {
            return print(outcome_text(outcome));
        }
        print(format_args!("With {} to move. Scores are in men, for white.", game.turn()))?;
        print("  Score  Depth  Line")?;
        lines.iter().try_for_each(|line| {
            let moves = notation.write_line(&game, &line.pv[..line.pv.len().min(SHOWN_PLIES)]);
            print(format_args!(
                "{:>7}  {:>5}  {}",
                score(line).signed(),
                line.depth,
                moves.join(" ")
            ))
        })
    }
}
