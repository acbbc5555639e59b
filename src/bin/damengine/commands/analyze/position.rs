//! The board and the best lines of one position.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use damengine::analysis::wording::outcome_text;
use damengine::analysis::{BestLine, Review, best_lines};
use damengine::{Game, Info, Limits, Monitor, Searcher};
use serde::Serialize;

use super::Analyze;
use super::rows::Reviewed;
use crate::commands::options::with_default_tables;
use crate::diagram::diagram;
use crate::interrupt;
use crate::output::{print, print_json, print_styled};

const LINES: usize = 3;
const NODES: u64 = 10_000_000;
const SHOWN_PLIES: usize = 12;
/// The first iterations follow each other too quickly to be read.
const FIRST_REPORT: Duration = Duration::from_millis(200);

/// Prints each new best line on stderr, so that stdout holds the result alone, and stops at Ctrl-C.
struct Watcher<'a> {
    game: &'a Game,
    interrupt: Arc<AtomicBool>,
}

impl Monitor for Watcher<'_> {
    fn report(&mut self, info: &Info) {
        if info.time >= FIRST_REPORT && info.rank <= Some(1) {
            let (line, seconds) = (BestLine::reported(self.game, info), info.time.as_secs_f64());
            let (depth, score, moves) = (line.depth, line.assessment, line.shortened(SHOWN_PLIES));
            let news = format!("depth {depth}, {seconds:.1} s: {score}  {moves}");
            let _ = console::Term::stderr().write_line(&news);
        }
    }

    fn should_stop(&mut self) -> bool {
        self.interrupt.load(Relaxed)
    }
}

impl Analyze {
    pub(super) fn position(&self) -> Result<()> {
        let mut options = with_default_tables();
        options.multi_pv = LINES;
        let options = self.presets.applied_to(options)?;
        let game = self.setup.game(options.variant)?;
        let mut outputs = self.create_outputs()?;
        let mut watcher = Watcher { game: &game, interrupt: interrupt::watch()? };
        let is_json = self.json || self.json_lines;
        if !is_json {
            print_styled(diagram(&game, options.variant.opener(), None) + "\n")?;
        }

        let limits = self.effort.limits().unwrap_or(Limits::new().nodes(NODES));
        let lines = best_lines(&mut Searcher::new(options)?, &game, limits, &mut watcher)?;
        let review = Review::of_position(&game, &lines)?;
        // The lines are shown even if they cannot be saved, since they may have taken a night.
        let saved = outputs.save(&Reviewed { file: Path::new(""), number: 1, review });
        saved.and(match game.outcome() {
            _ if is_json => {
                let variant = game.variant().name();
                print_json(serde_json::to_value(LinesJson { variant, fen: game.fen(), lines })?)
            }
            Some(outcome) => print(outcome_text(outcome)),
            None => print_lines(&game, &lines),
        })
    }
}

#[derive(Serialize)]
struct LinesJson {
    variant: &'static str,
    fen: String,
    lines: Vec<BestLine>,
}

fn print_lines(game: &Game, lines: &[BestLine]) -> Result<()> {
    let width =
        lines.iter().map(|line| line.assessment.to_string().len()).max().unwrap_or(0).max(7);
    print(format_args!("With {} to move. Scores are in men, for white.", game.turn()))?;
    print(format_args!("{:>width$}  Depth  Line", "Score"))?;
    lines.iter().try_for_each(|line @ BestLine { assessment, depth, .. }| {
        print(format_args!("{assessment:>width$}  {depth:>5}  {}", line.shortened(SHOWN_PLIES)))
    })
}
