//! `damengine pdn`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use damengine::pdn::{Record, SquareForm};
use damengine::{Game, Variant};
use serde::Serialize;

use super::options::RuleOptions;
use crate::input::{Decoding, FileSummary};
use crate::output::{printable, progress};

/// Read PDN files
#[derive(clap::Subcommand)]
pub(super) enum Pdn {
    /// Replay every game, and name the line and the cause of each mistake
    Check {
        /// Print one JSON object for each game, one a line
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        files: Sources,
    },
    /// Print the games as PDN 3.0, with their tags, comments and variations
    Rewrite {
        /// The form of the squares on 8x8; 10x10 always has numbers [default: the game's own]
        #[arg(long, value_name = "FORM", value_parser = square_form())]
        notation: Option<SquareForm>,
        #[command(flatten)]
        files: Sources,
    },
}

fn square_form() -> impl TypedValueParser<Value = SquareForm> {
    let form = |name| if name == "numeric" { SquareForm::Numeric } else { SquareForm::Algebraic };
    PossibleValuesParser::new(["numeric", "algebraic"]).map(move |name: String| form(name))
}

#[derive(clap::Args)]
pub(super) struct Sources {
    /// The PDN files; - is the standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    decoding: Decoding,
    #[command(flatten)]
    rules: RuleOptions,
}

/// A game, and where it stands.
#[derive(Clone, Copy)]
struct Found<'a> {
    file: &'a Path,
    number: u64,
    game: &'a Record,
}

impl Pdn {
    pub(super) fn run(self) -> Result<()> {
        let out = &mut BufWriter::new(std::io::stdout().lock());
        let outcome = match &self {
            Self::Check { files, json: true } => files.each(out, print_json, |_, _| Ok(())),
            Self::Check { files, .. } => files.each(out, print_problems, |out, summary| {
                Ok(summary.line().iter().try_for_each(|line| writeln!(out, "{line}"))?)
            }),
            Self::Rewrite { files, notation } => files.each(
                out,
                |out, found| print_game(out, found, *notation),
                |_, summary| {
                    summary.warn_of_guesses();
                    Ok(())
                },
            ),
        };
        out.flush()?;
        outcome
    }
}

impl Sources {
    /// Goes through every game of every file, and fails at the end if any was bad.
    fn each<W: Write>(
        &self,
        out: &mut W,
        for_game: impl Fn(&mut W, Found) -> Result<()>,
        for_file: fn(&mut W, &FileSummary) -> Result<()>,
    ) -> Result<()> {
        let (variant, mut summaries) = (self.rules.variant()?, Vec::new());
        for file in &self.files {
            let bar = progress("Reading", file.metadata().map_or(0, |metadata| metadata.len()));
            let mut summary = FileSummary::new(file);
            for game in self.decoding.games(file, variant) {
                let Some(game) = summary.take(game) else { break };
                bar.set_position(game.offset());
                for_game(out, Found { file, number: summary.games, game: &game })?;
            }
            drop(bar);
            for_file(out, &summary)?;
            summaries.push(summary);
        }
        FileSummary::verdict(&summaries)
    }
}

#[derive(Serialize)]
struct CheckedGame<'a> {
    file: String,
    game: u64,
    line: u64,
    variant: Option<&'static str>,
    rules: Option<String>,
    guessed: bool,
    guessed_encoding: Option<String>,
    plies: usize,
    fen: Option<String>,
    result: Option<&'a str>,
    error: Option<String>,
    warnings: Vec<String>,
}

fn print_json(out: &mut impl Write, Found { file, number, game }: Found) -> Result<()> {
    let object = serde_json::to_string(&CheckedGame {
        file: file.display().to_string(),
        game: number,
        line: game.line(),
        variant: game.variant().map(Variant::name),
        rules: game.variant().map(Variant::label),
        guessed: game.is_guess(),
        guessed_encoding: game.guessed_encoding().map(|encoding| encoding.to_string()),
        plies: game.ply_count(),
        fen: game.game().map(Game::fen),
        result: game.result(),
        error: game.error().map(ToString::to_string),
        warnings: game.warnings().map(ToString::to_string).collect(),
    })?;
    // JSON escapes only the first 32 control characters, and a terminal obeys others too.
    Ok(writeln!(out, "{}", printable(&object))?)
}

fn print_problems(out: &mut impl Write, Found { file, number, game }: Found) -> Result<()> {
    let errors = game.error().map(|error| ("error", error));
    for (kind, problem) in game.warnings().map(|warning| ("warning", warning)).chain(errors) {
        let line = format!("{}: game {number}: {kind}: {problem}", file.display());
        writeln!(out, "{}", printable(&line))?;
    }
    Ok(())
}

/// A bad game is left out, so that the output is valid PDN. It is named on stderr, as is each repair.
fn print_game(out: &mut impl Write, found: Found, form: Option<SquareForm>) -> Result<()> {
    if found.game.error().is_none() {
        out.write_all(found.game.to_pdn(form)?.as_bytes())?;
    }
    print_problems(&mut std::io::stderr(), found).context("cannot write to stderr")
}
