//! The command line: arguments, progress and printed results.

mod analyze;
mod bench;
mod book;
mod collection;
mod dxp;
mod fastchess;
mod openings;
mod options;
mod pdn;
mod perft;
mod play;
mod puzzles;
mod referee;
mod selfplay;
mod solve;
mod standings;
mod study;
mod tables;
mod tactics;
mod train;

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use damengine::hub::Session;

use crate::output;
use crate::stdio::StandardStreams;
use options::Presets;

/// A draughts engine. With no command it speaks the Hub protocol on stdin and stdout.
#[derive(Parser)]
#[command(name = "damengine", version, after_help = "Try: damengine play")]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Action>,
    #[command(flatten)]
    presets: Presets,
}

#[derive(Subcommand)]
enum Action {
    /// Speak the Hub protocol on stdin and stdout
    Hub(Presets),
    Play(play::Play),
    Analyze(analyze::Analyze),
    Solve(solve::Solve),
    Puzzles(puzzles::Puzzles),
    Perft(perft::PerftCommand),
    Bench(bench::Bench),
    Tactics(tactics::Tactics),
    Selfplay(selfplay::Selfplay),
    Train(train::Train),
    Match(referee::MatchCommand),
    Openings(openings::OpeningsCommand),
    Dxp(dxp::Dxp),
    Playtest(study::Playtest),
    Pruning(study::Pruning),
    Tournament(study::Tournament),
    #[command(subcommand)]
    Book(book::BookCommand),
    #[command(subcommand)]
    Pdn(pdn::Pdn),
    #[command(subcommand)]
    Tables(tables::Tables),
    /// Print the script with which a shell completes these commands
    Completions {
        shell: Shell,
    },
}

/// Runs the program with the process's arguments.
pub(crate) fn main() -> ExitCode {
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    let given = match fastchess::translated(std::env::args_os().collect()) {
        Ok(given) => given,
        Err(error) => return output::fail(&format!("{error:#} (see --help)"), 2),
    };
    let arguments = match CommandLine::try_parse_from(given) {
        Ok(arguments) => arguments,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(error) => return output::fail(&usage_problem(&error), 2),
    };
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => output::fail(&format!("{error:#}"), 1),
    }
}

fn run(CommandLine { command, presets }: CommandLine) -> Result<()> {
    match command {
        None => hub(&presets),
        Some(Action::Hub(later)) => hub(&presets.followed_by(later)),
        Some(_) if !presets.is_empty() => bail!("put the options after the command's name"),
        Some(Action::Play(command)) => command.run(),
        Some(Action::Analyze(command)) => command.run(),
        Some(Action::Completions { shell }) => completions(shell),
        Some(Action::Solve(command)) => command.run(),
        Some(Action::Puzzles(command)) => command.run(),
        Some(Action::Perft(command)) => command.run(),
        Some(Action::Bench(command)) => command.run(),
        Some(Action::Tactics(command)) => command.run(),
        Some(Action::Selfplay(command)) => command.run(),
        Some(Action::Train(command)) => command.run(),
        Some(Action::Match(command)) => command.run(),
        Some(Action::Openings(command)) => command.run(),
        Some(Action::Dxp(command)) => command.run(),
        Some(Action::Playtest(command)) => command.run(),
        Some(Action::Pruning(command)) => command.run(),
        Some(Action::Tournament(command)) => command.run(),
        Some(Action::Book(command)) => command.run(),
        Some(Action::Tables(command)) => command.run(),
        Some(Action::Pdn(command)) => command.run(),
    }
}

fn hub(presets: &Presets) -> Result<()> {
    let mut session = Session::new(presets.for_playing()?)?;
    let mut client = StandardStreams::open().context("cannot start the reader thread")?;
    session.serve(&mut client).context("cannot write to stdout")
}

fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "damengine", &mut script);
    output::print(String::from_utf8_lossy(&script).trim_end())
}

/// Clap's message on one line, without its usage text.
fn usage_problem(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let wanted =
        lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    format!("{} (see --help)", wanted.collect::<Vec<_>>().join(" ").trim_start_matches("error: "))
}
