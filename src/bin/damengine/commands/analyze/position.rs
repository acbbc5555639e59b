//! The board and the best lines of one position.

use std::time::Duration;

use anyhow::Result;
use damengine::{Info, Limits, Mode, Notation, Searcher};
use indicatif::ProgressBar;
use serde_json::json;

use super::Analyze;
use crate::analyst::Line;
use crate::commands::options::with_usual_tables;
use crate::diagram::diagram;
use crate::output::{print, print_json, print_styled};
use crate::review::Standing;
use crate::solver::played_out;
use crate::wording::{men, outcome_text};

const LINES: usize = 3;
const NODES: u64 = 10_000_000;
const SHOWN_PLIES: usize = 12;

impl Analyze {
    pub(super) fn position(&self) -> Result<()> {
        let mut options = with_usual_tables();
        options.multi_pv = LINES;
        let options = self.presets.applied_to(options)?;
        let (game, notation) =
            (self.setup.game(options.variant)?, Notation::printed(options.variant));
        let is_json = self.json || self.json_lines;
        if !is_json {
            print_styled(diagram(&game, options.variant.opener(), None) + "\n")?;
        }

        let spinner = ProgressBar::new_spinner().with_message("Searching");
        spinner.enable_steady_tick(Duration::from_millis(100));
        let limits = self.effort.limits().unwrap_or(Limits::new().nodes(NODES)).mode(Mode::Analyze);
        let mut searcher = Searcher::new(options)?;
        let found = searcher.search(&game, limits)?.lines;
        searcher.options.multi_pv = 1;
        let whole = |info: Info| Ok((info.depth, played_out(&game, info.into(), &mut searcher)?));
        let lines: Vec<(u32, Line)> = found.into_iter().map(whole).collect::<Result<_>>()?;
        spinner.finish_and_clear();

        let standing = |line: &Line| Standing::of(&game, line.score);
        if is_json {
            let row = |(depth, line): &(u32, Line)| {
                json!({
                    "score": men(standing(line).score),
                    "wdl": standing(line).chances.thousandths(),
                    "depth": depth,
                    "moves": notation.write_line(&game, &line.moves),
                })
            };
            return print_json(json!({
                "variant": game.variant().to_string(),
                "fen": game.fen(),
                "lines": lines.iter().map(row).collect::<Vec<_>>(),
            }));
        }
        if let Some(outcome) = game.outcome() {
            return print(outcome_text(outcome));
        }
        print(format_args!("With {} to move. Scores are in men, for white.", game.turn()))?;
        let width =
            lines.iter().map(|(_, line)| standing(line).text().len()).max().unwrap_or(0).max(7);
        print(format_args!("{:>width$}  Depth  Line", "Score"))?;
        lines.iter().try_for_each(|(depth, line)| {
            let shown =
                line.calm_part(if line.score.is_decided() { usize::MAX } else { SHOWN_PLIES });
            let (score, moves) =
                (standing(line).text(), notation.write_line(&game, shown).join(" "));
            print(format_args!("{score:>width$}  {depth:>5}  {moves}"))
        })
    }
}
