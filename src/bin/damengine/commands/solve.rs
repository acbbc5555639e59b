//! `damengine solve`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use damengine::files::appender::Appender;
use damengine::pdn::{NodeId, Record};
use damengine::tablebase::Wdl;
use damengine::{Game, Limits, Variant};
use rayon::prelude::*;
use serde::Serialize;

use super::options::{Effort, Presets, every_core, on_threads, with_default_tables};
use crate::input::{Decoding, check_output, is_plain_file};
use crate::output::{print, print_json, printable};
use damengine::analysis::wording::{score_text, side_name};
use damengine::analysis::{Analyst, Solution};

const KEPT_TAGS: [&str; 7] = ["Event", "Site", "Date", "White", "Black", "SourceEvent", "Played"];

/// Solve problems: a verdict, whether it is proven, and the whole solution
#[derive(clap::Args)]
#[command(
    after_help = "Unless a limit is named, each search gets 8,000,000 nodes. A problem takes up to four."
)]
pub(super) struct Solve {
    /// PDN problems, or one FEN a line; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Save the problems with their solutions; - is the standard output
    #[arg(long, value_name = "OUT")]
    pdn: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "pdn")]
    overwrite: bool,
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
    /// Those that say where it is from.
    tags: Vec<(&'static str, String)>,
    game: Result<Game>,
}

/// It has either a solution or an error.
#[derive(Serialize)]
struct ProblemJson<'a> {
    #[serde(flatten)]
    solution: Option<&'a Solution>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    file: String,
    problem: u64,
    title: &'a Option<String>,
}

impl Solve {
    pub(super) fn run(self) -> Result<()> {
        let mut options = with_default_tables();
        (options.threads, options.tt_size) = (every_core(), Analyst::SOLVE_TT_SIZE);
        let options = self.presets.applied_to(options)?;
        let analyst = Analyst::new(
            &options,
            self.effort.limits().unwrap_or(Limits::new().nodes(Analyst::SOLVE_NODES)),
        );
        let create = |path: &PathBuf| {
            check_output(path, &self.files, self.overwrite)?;
            Appender::create(path, self.overwrite)
        };
        let mut saved = self.pdn.as_ref().map(create).transpose()?;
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
                        if let (Some(file), Ok(game), Ok(solution)) =
                            (&mut saved, &problem.game, &solution)
                        {
                            file.append_record(&solved_record(problem, game, solution)?)?;
                        }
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
        let chosen = self.presets.names_rules().then_some(variant);
        self.decoding.games_or_positions(file, chosen).zip(1..).map(move |(record, number)| {
            let tag = |name| Some(record.as_ref().ok()?.tag(name)?.to_owned());
            let tags = KEPT_TAGS.into_iter().filter_map(|name| Some((name, tag(name)?))).collect();
            Problem {
                file,
                number,
                title: tag("Event"),
                tags,
                game: record.and_then(|record| start_of(file, &record)),
            }
        })
    }

    fn show(&self, problem: &Problem, solution: &Result<Solution>) -> Result<()> {
        let Problem { file, number, title, game, .. } = problem;
        if self.json {
            let error = solution.as_ref().err().map(|error| format!("{error:#}"));
            let (solution, file) = (solution.as_ref().ok(), file.display().to_string());
            let object = ProblemJson { solution, error, file, problem: *number, title };
            return print_json(serde_json::to_value(object)?);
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
            (Ok(game), Ok(solution)) => {
                print(format_args!("   {}\n   {}", verdict_text(game, solution), solution.moves))
            }
            _ => Ok(()),
        }
    }
}

/// A problem is the position at the start of its game. Any moves are the printed solution.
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

/// The problem as a game, with the verdict as its first comment and the solution as its moves.
fn solved_record(problem: &Problem, game: &Game, solution: &Solution) -> Result<Record> {
    let mut record = Record::new("?", ["?", "?"], game);
    problem.tags.iter().for_each(|(name, value)| record.set_tag(name, value));
    record.set_tag("FEN", game.fen());
    record.set_comment(NodeId::ROOT, &verdict_text(game, solution))?;
    record.add_line(NodeId::ROOT, &solution.moves.moves)?;
    record.set_winner(match solution.verdict {
        Wdl::Win => Some(game.turn()),
        Wdl::Draw => None,
        Wdl::Loss => Some(!game.turn()),
    });
    Ok(record)
}

fn verdict_text(game: &Game, solution: &Solution) -> String {
    let (&Solution { verdict, is_proven, score, .. }, mover) = (solution, game.turn());
    let result = match verdict {
        Wdl::Draw => "A draw".into(),
        _ if score.is_decided() => score_text(mover, score, false),
        _ => format!("{} wins", side_name(if verdict == Wdl::Win { mover } else { !mover })),
    };
    let basis = match verdict {
        _ if is_proven => "proven".into(),
        Wdl::Draw if score.is_decided() => "judged: a move count ends the attempt".into(),
        _ if score.is_decided() => "judged by the tables, which know no move count".into(),
        _ => format!("judged at {score:+} for {mover}"),
    };
    let others = match &solution.second {
        Some(second) => {
            let doubt = if second.is_proven { "" } else { ", as judged" };
            format!(" {} wins too{doubt}.", second.text)
        }
        None if verdict == Wdl::Win && !solution.moves.moves.is_empty() => {
            " No other first move was found to win.".into()
        }
        None => String::new(),
    };
    format!("{result}, {basis}.{others}")
}
