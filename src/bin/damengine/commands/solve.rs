//! `damengine solve`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, anyhow, ensure};
use damengine::pdn::{Reader, Record, decoded};
use damengine::tablebase::Wdl;
use damengine::{Game, Limits, Notation, Variant};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::options::{Effort, Presets, every_core, on_threads, with_usual_tables};
use crate::input::{Decoding, is_plain_file, open};
use crate::output::{print, print_json, printable};
use damengine::analysis::analyst::Analyst;
use damengine::analysis::solver::Solution;
use damengine::analysis::wording::{men, score_text, side_name};
use damengine::files::fen_list::{numbered_lines, sniff};
use damengine::files::unreadable;

const NODES: u64 = 4_000_000;
const TT_SIZE: u32 = 21;

/// Solve problems: a verdict, whether it is proven, and the whole solution
#[derive(clap::Args)]
#[command(
    after_help = "Unless a limit is named, each search gets 4,000,000 nodes. A problem takes up to four."
)]
pub(super) struct Solve {
    /// PDN problems, or one FEN a line; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    effort: Effort,
    /// Print one JSON object for each problem, one a line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    presets: Presets,
}

struct Problem<'a> {
    file: &'a Path,
    number: u64,
    title: Option<String>,
    game: Result<Game>,
}

impl Solve {
    pub(super) fn run(self) -> Result<()> {
        let mut options = with_usual_tables();
        (options.threads, options.tt_size) = (every_core(), TT_SIZE);
        let options = self.presets.applied_to(options)?;
        let analyst =
            Analyst::new(&options, self.effort.limits().unwrap_or(Limits::new().nodes(NODES)));
        let (mut count, mut bad, mut first_error) = (0, 0, None);
        on_threads(options.threads, || {
            for file in &self.files {
                // A script that writes to a pipe may wait for each answer.
                let at_once = if is_plain_file(file) { 4 * options.threads } else { 1 };
                let (mut problems, before) = (self.problems(file, options.variant), count);
                while let group @ [_, ..] = &Vec::from_iter(problems.by_ref().take(at_once))[..] {
                    let solve = |problem: &Problem| {
                        let game = problem.game.as_ref().map_err(|error| anyhow!("{error:#}"))?;
                        anyhow::Ok(analyst.solve(game)?)
                    };
                    let solutions: Vec<_> = group.par_iter().with_max_len(1).map(solve).collect();
                    for (problem, solution) in group.iter().zip(solutions) {
                        self.show(problem, &solution)?;
                        (count, bad) = (count + 1, bad + u64::from(solution.is_err()));
                        first_error = first_error.take().or(solution.err());
                    }
                }
                first_error = first_error
                    .take()
                    .or((count == before).then(|| anyhow!("{} has no problems", file.display())));
            }
            Ok(())
        })?;
        let Some(error) = first_error else { return Ok(()) };
        Err(if bad > 0 {
            error.context(format!("{bad} of {count} problems are bad; the first"))
        } else {
            error
        })
    }

    /// A file that cannot be read is one bad problem.
    fn problems<'a>(&self, file: &'a Path, variant: Variant) -> impl Iterator<Item = Problem<'a>> {
        let (encoding, chosen) =
            (self.decoding.encoding, self.presets.names_rules().then_some(variant));
        let games: Box<dyn Iterator<Item = _>> = match open(file)
            .and_then(|source| sniff(file, source, encoding))
        {
            Err(error) => Box::new([(None, Err(error))].into_iter()),
            Ok((true, whole)) => {
                Box::new(numbered_lines(decoded(whole, encoding)).map(move |(line, number)| {
                    let game = Game::from_fen(variant, &line);
                    (None, game.with_context(|| format!("{}, line {number}", file.display())))
                }))
            }
            Ok((false, whole)) => {
                let mut has_failed = false;
                let records = Reader::new(whole, chosen, encoding);
                let records = records
                    .take_while(move |record| !std::mem::replace(&mut has_failed, record.is_err()));
                Box::new(records.map(move |record| match record {
                    Ok(record) => (record.tag("Event").map(String::from), start_of(file, &record)),
                    Err(error) => (None, Err(Error::from(error).context(unreadable(file)))),
                }))
            }
        };
        games.zip(1..).map(move |((title, game), number)| Problem { file, number, title, game })
    }

    fn show(&self, problem: &Problem, solution: &Result<Solution>) -> Result<()> {
        let Problem { file, number, title, game } = problem;
        if self.json {
            let mut object = match (game, solution) {
                (Ok(game), Ok(solution)) => solved_json(game, solution),
                (_, solution) => {
                    json!({ "error": solution.as_ref().err().map(|error| format!("{error:#}")) })
                }
            };
            (object["file"], object["problem"]) =
                (file.display().to_string().into(), (*number).into());
            object["title"] = title.clone().into();
            return print_json(object);
        }
        let name = game.as_ref().map(|game| format!("{} ({})", game.fen(), game.variant().label()));
        let names = Vec::from_iter(
            title.iter().filter(|title| title.len() > 1).chain(&name).map(|part| printable(part)),
        );
        print(format_args!("{number}. {}", names.join(": ")))?;
        match (game, solution) {
            (_, Err(error)) => {
                print(format_args!("   error: {}", printable(&format!("{error:#}"))))
            }
            (Ok(game), Ok(solution)) => print(solved_text(game, solution)),
            _ => Ok(()),
        }
    }
}

/// The position before the moves, which are the solution if there are any.
fn start_of(file: &Path, record: &Record) -> Result<Game> {
    let name = file.display();
    let start = record
        .start()
        .with_context(|| format!("{name}, {}", record.error().expect("it has no start")))?;
    ensure!(
        record.tag("FEN").is_some(),
        "{name}, line {}: a problem needs a FEN tag",
        record.line()
    );
    Ok(start.clone())
}

fn solved_json(game: &Game, Solution { verdict, line, second }: &Solution) -> Value {
    let texts = |moves| Notation::printed(game.variant()).write_line(game, moves);
    json!({
        "fen": game.fen(),
        "variant": game.variant().name(),
        "verdict": match verdict {
            Wdl::Win => "win",
            Wdl::Draw => "draw",
            Wdl::Loss => "loss",
        },
        "proven": line.is_proven(),
        "score": men(line.score),
        "moves": texts(&line.moves),
        "second": second.as_ref().map(|second| {
            json!({ "move": texts(&second.moves)[0], "score": men(second.score), "proven": second.is_proven() })
        }),
    })
}

fn solved_text(game: &Game, Solution { verdict, line, second }: &Solution) -> String {
    let (mover, notation) = (game.turn(), Notation::printed(game.variant()));
    let result = match verdict {
        Wdl::Draw => "A draw".into(),
        _ if line.score.is_decided() => score_text(mover, line.score, false),
        _ => format!("{} wins", side_name(if *verdict == Wdl::Win { mover } else { !mover })),
    };
    let basis = match verdict {
        _ if line.is_proven() => "proven".into(),
        Wdl::Draw if line.score.is_decided() => "judged: a move count ends the attempt".into(),
        _ if line.score.is_decided() => "judged by the tables, which know no move count".into(),
        _ => format!("judged at {:+} for {mover}", line.score),
    };
    let others = match second {
        Some(second) => {
            let doubt = if second.is_proven() { "" } else { ", as judged" };
            format!(" {} wins too{doubt}.", notation.write_path(game, second.moves[0]))
        }
        None if *verdict == Wdl::Win && !line.moves.is_empty() => {
            " No other first move was found to win.".into()
        }
        None => String::new(),
    };
    format!(
        "   {result}, {basis}.{others}\n   {}",
        notation.write_line(game, &line.moves).join(" ")
    )
}
