//! The board and the best lines of one position.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use damengine::{Game, Info, Limits, Mode, Monitor, Notation, Searcher};
use serde_json::{Value, json};

use super::Analyze;
use crate::commands::options::with_usual_tables;
use crate::diagram::diagram;
use crate::interrupt;
use crate::output::{print, print_json, print_styled};
use damengine::analysis::analyst::Line;
use damengine::analysis::review::Standing;
use damengine::analysis::solver::played_out;
use damengine::analysis::wording::{men, outcome_text};

const LINES: usize = 3;
const NODES: u64 = 10_000_000;
const SHOWN_PLIES: usize = 12;
/// The first iterations follow each other too quickly to be read.
const FIRST_NEWS: Duration = Duration::from_millis(200);

/// Tells of each best line on stderr, so that stdout holds the result alone, and stops at Ctrl-C.
struct Watcher<'a> {
    /// `None` while there is nothing to tell.
    game: Option<&'a Game>,
    interrupt: Arc<AtomicBool>,
}

impl Monitor for Watcher<'_> {
    fn report(&mut self, info: &Info) {
        if let Some(game) = self.game.filter(|_| info.time >= FIRST_NEWS && info.rank <= Some(1)) {
            let (line, depth, seconds) = (info.clone().into(), info.depth, info.time.as_secs_f64());
            let (score, moves) = (Standing::of(game, &line).text(), moves_text(game, &line));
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
        let mut options = with_usual_tables();
        options.multi_pv = LINES;
        let options = self.presets.applied_to(options)?;
        let game = self.setup.game(options.variant)?;
        let mut watcher = Watcher { game: Some(&game), interrupt: interrupt::watch()? };
        let is_json = self.json || self.json_lines;
        if !is_json {
            print_styled(diagram(&game, options.variant.opener(), None) + "\n")?;
        }

        let limits = self.effort.limits().unwrap_or(Limits::new().nodes(NODES)).mode(Mode::Analyze);
        let mut searcher = Searcher::new(options)?;
        let found = searcher.search_with(&game, limits, &mut watcher)?.lines;
        (searcher.options.multi_pv, watcher.game) = (1, None);
        let whole = |info: Info| {
            Ok((info.depth, played_out(&game, info.into(), &mut searcher, &mut watcher)?))
        };
        let lines: Vec<(u32, Line)> = found.into_iter().map(whole).collect::<Result<_>>()?;
        match game.outcome() {
            _ if is_json => print_json(lines_json(&game, &lines)),
            Some(outcome) => print(outcome_text(outcome)),
            None => print_lines(&game, &lines),
        }
    }
}

fn moves_text(game: &Game, line: &Line) -> String {
    let shown = line.calm_part(if line.score.is_decided() { usize::MAX } else { SHOWN_PLIES });
    Notation::printed(game.variant()).write_line(game, shown).join(" ")
}

fn lines_json(game: &Game, lines: &[(u32, Line)]) -> Value {
    let row = |(depth, line): &(u32, Line)| {
        let standing = Standing::of(game, line);
        json!({
            "score": men(standing.score),
            "wdl": standing.chances.thousandths(),
            "proven": line.is_proven(),
            "depth": depth,
            "moves": Notation::printed(game.variant()).write_line(game, &line.moves),
        })
    };
    let lines = Vec::from_iter(lines.iter().map(row));
    json!({ "variant": game.variant().name(), "fen": game.fen(), "lines": lines })
}

fn print_lines(game: &Game, lines: &[(u32, Line)]) -> Result<()> {
    let score = |line| Standing::of(game, line).text();
    let width = lines.iter().map(|(_, line)| score(line).len()).max().unwrap_or(0).max(7);
    print(format_args!("With {} to move. Scores are in men, for white.", game.turn()))?;
    print(format_args!("{:>width$}  Depth  Line", "Score"))?;
    lines.iter().try_for_each(|(depth, line)| {
        print(format_args!("{:>width$}  {depth:>5}  {}", score(line), moves_text(game, line)))
    })
}
