//! The board and the best lines of one position.

use std::time::Duration;

use anyhow::Result;
use damengine::{Game, Info, Limits, Mode, Notation, Searcher};
use indicatif::ProgressBar;
use serde_json::json;

use super::Analyze;
use crate::commands::options::with_usual_tables;
use crate::diagram::diagram;
use crate::output::{outcome_text, print, print_styled};
use crate::review::seen_by;

const LINES: usize = 3;
const NODES: u64 = 10_000_000;
const SHOWN_PLIES: usize = 12;

impl Analyze {
    pub(super) fn position(&self, fen: &str) -> Result<()> {
        let mut options = with_usual_tables();
        options.multi_pv = LINES;
        let options = self.presets.applied_to(options)?;
        let (game, notation) =
            (Game::from_fen(options.variant, fen)?, Notation::printed(options.variant));
        if !self.json {
            print_styled(diagram(&game, options.variant.opener(), None) + "\n")?;
        }

        let spinner = ProgressBar::new_spinner().with_message("Searching");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let limits = self.effort.limits().unwrap_or(Limits::new().nodes(NODES)).mode(Mode::Analyze);
        let lines = Searcher::new(options)?.search(&game, limits)?.lines;
        spinner.finish_and_clear();

        let score = |line: &Info| seen_by(game.turn(), line.score);
        if self.json {
            let row = |line: &Info| {
                let moves = notation.write_line(&game, &line.pv);
                json!({ "score": score(line).men(), "depth": line.depth, "moves": moves })
            };
            return print(json!({
                "variant": game.variant().to_string(),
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
                format!("{:+}", score(line)),
                line.depth,
                moves.join(" ")
            ))
        })
    }
}
