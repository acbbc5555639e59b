//! `damengine pdn`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::options::RuleOptions;
use super::output::progress;
use crate::notation::pdn::{self, Checked};
use crate::rules::Variant;

/// Read PDN files
#[derive(clap::Subcommand)]
pub(super) enum Pdn {
    /// Replay every game, and name the line and the cause of each mistake
    Check {
        #[command(flatten)]
        files: Files,
        /// Print one JSON object for each game, one a line
        #[arg(long)]
        json: bool,
    },
    /// Print the games as PDN 3.0, with their tags, comments and variations
    Rewrite(Files),
}

#[derive(clap::Args)]
pub(super) struct Files {
    /// The PDN files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "To override the files' tags")]
    rules: RuleOptions,
}

/// A game, and where it stands.
struct Found<'a> {
    file: &'a Path,
    number: u64,
    game: &'a Checked,
}

#[derive(Default)]
struct FileSummary {
    games: u64,
    bad: u64,
    guess: Option<Variant>,
}

impl Pdn {
    pub(super) fn run(self) -> Result<()> {
        let out = &mut BufWriter::new(std::io::stdout().lock());
        let outcome = match &self {
            Self::Check { files, json: true } => files.each(out, print_json, |_, _, _| Ok(())),
            Self::Check { files, .. } => files.each(out, print_problems, print_summary),
            Self::Rewrite(files) => files.each(out, print_game, |_, _, _| Ok(())),
        };
        out.flush()?;
        outcome
    }
}

impl Files {
    /// Goes through every game of every file, and fails at the end if any was bad.
    fn each<W: Write>(
        &self,
        out: &mut W,
        for_game: fn(&mut W, Found) -> Result<()>,
        for_file: fn(&mut W, &Path, &FileSummary) -> Result<()>,
    ) -> Result<()> {
        let (mut games, mut bad, mut first_bad, mut unreadable) = (0, 0, None, Vec::new());
        let variant = self.rules.variant()?;
        for file in &self.files {
            let bar = progress("Reading", file.metadata().map_or(0, |metadata| metadata.len()));
            let mut summary = FileSummary::default();
            let opened =
                pdn::open(file, variant).map_err(|error| unreadable.push(error.to_string()));
            for game in opened.into_iter().flatten() {
                let game = match game {
                    Ok(game) => game,
                    Err(error) => {
                        unreadable.push(format!("cannot read {}: {error}", file.display()));
                        break;
                    }
                };
                bar.set_position(game.record.offset);
                summary.games += 1;
                summary.guess = summary.guess.or(game.variant.filter(|_| game.is_guess));
                if let Some(error) = game.error() {
                    summary.bad += 1;
                    first_bad.get_or_insert_with(|| format!("{}, {error}", file.display()));
                }
                for_game(out, Found { file, number: summary.games, game: &game })?;
            }
            drop(bar);
            if file.is_file() {
                for_file(out, file, &summary)?;
            }
            (games, bad) = (games + summary.games, bad + summary.bad);
        }
        unreadable.extend(
            first_bad
                .map(|first| format!("{bad} of {games} games are bad; the first is in {first}")),
        );
        if !unreadable.is_empty() {
            bail!("{}", unreadable.join("; "));
        }
        Ok(())
    }
}

fn print_json(out: &mut impl Write, Found { file, number, game }: Found) -> Result<()> {
    let replay = game.replay.as_ref().ok();
    let object = json!({
        "file": file.display().to_string(),
        "game": number,
        "line": game.record.line,
        "variant": game.variant.map(|variant| variant.to_string()),
        "rules": game.variant.map(Variant::label),
        "guessed": game.is_guess,
        "plies": replay.map_or(0, |replay| replay.steps.len()),
        "fen": replay.map(|replay| replay.end.fen()),
        "result": game.record.terminator.as_deref().or(game.record.tag("Result")),
        "error": game.error().map(ToString::to_string),
        "warnings": game.warnings().map(ToString::to_string).collect::<Vec<_>>(),
    });
    Ok(out.write_all(format!("{object}\n").as_bytes())?)
}

fn print_problems(out: &mut impl Write, Found { file, number, game }: Found) -> Result<()> {
    let errors = game.error().map(|error| ("error", error));
    for (kind, problem) in game.warnings().map(|warning| ("warning", warning)).chain(errors) {
        writeln!(out, "{}: game {number}: {kind}: {problem}", file.display())?;
    }
    Ok(())
}

fn print_summary(out: &mut impl Write, file: &Path, summary: &FileSummary) -> Result<()> {
    let guess = summary.guess.map(|guess| format!("; read as {guess}, which is a guess"));
    let FileSummary { games, bad, .. } = summary;
    Ok(writeln!(out, "{}: {games} games, {bad} bad{}", file.display(), guess.unwrap_or_default())?)
}

/// A bad game cannot be written truly, so it is left out, and named on stderr.
fn print_game(out: &mut impl Write, found: Found) -> Result<()> {
    match (&found.game.replay, found.game.error()) {
        (Ok(main), None) => Ok(out.write_all(found.game.record.write(main).as_bytes())?),
        _ => print_problems(&mut std::io::stderr(), found).context("cannot write to stderr"),
    }
}
