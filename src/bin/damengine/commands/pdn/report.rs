//! What is said about one game. It is put into words on the thread that has read the game, which does
//! not know the game's number yet.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use damengine::pdn::Record;
use damengine::{Game, Variant};
use serde::{Serialize, Serializer};

use crate::output::printable;

/// A game's warnings, and then its error.
#[derive(Default)]
pub(super) struct Problems(pub(super) Vec<String>);

impl Problems {
    pub(super) fn of(game: &Record) -> Self {
        let warnings = game.warnings().map(|warning| format!("warning: {warning}"));
        Self(warnings.chain(Self::error_of(game).0).collect())
    }

    pub(super) fn error_of(game: &Record) -> Self {
        Self(game.error().iter().map(|error| format!("error: {error}")).collect())
    }

    pub(super) fn print(&self, out: &mut impl Write, file: &Path, number: u64) -> Result<()> {
        for problem in &self.0 {
            let line = printable(&format!("{}: game {number}: {problem}", file.display()));
            out.write_all((line + "\n").as_bytes())?;
        }
        Ok(())
    }

    pub(super) fn warn(&self, file: &Path, number: u64) -> Result<()> {
        self.print(&mut std::io::stderr(), file, number).context("cannot write to stderr")
    }
}

#[derive(Serialize)]
struct CheckedGame<'a> {
    line: u64,
    variant: Option<&'static str>,
    rules: Option<String>,
    guessed: bool,
    guessed_encoding: Option<String>,
    plies: usize,
    fen: Option<String>,
    result: Option<&'a str>,
    outcome: Option<String>,
    error: Option<String>,
    warnings: Vec<String>,
    #[serde(serialize_with = "first_of_each_name")]
    tags: &'a [(String, String)],
    #[serde(skip_serializing_if = "Option::is_none")]
    ply: Option<usize>,
}

fn first_of_each_name<S: Serializer>(
    tags: &&[(String, String)],
    out: S,
) -> Result<S::Ok, S::Error> {
    let is_first = |&index: &usize| tags[..index].iter().all(|earlier| earlier.0 != tags[index].0);
    out.collect_map((0..tags.len()).filter(is_first).map(|index| (&tags[index].0, &tags[index].1)))
}

/// A game as a JSON object that lacks only `file` and `game`.
pub(super) struct GameJson(String);

impl GameJson {
    /// `ply` is where a search has found it.
    pub(super) fn of(game: &Record, ply: Option<usize>) -> Self {
        let winner = game.outcome().map(|outcome| outcome.winner);
        let object = serde_json::to_string(&CheckedGame {
            line: game.line(),
            variant: game.variant().map(Variant::name),
            rules: game.variant().map(Variant::label),
            guessed: game.is_guess(),
            guessed_encoding: game.guessed_encoding().map(|encoding| encoding.to_string()),
            plies: game.ply_count(),
            fen: game.game().map(Game::fen),
            result: game.result(),
            outcome: winner.map(|winner| winner.map_or("draw".into(), |side| side.to_string())),
            error: game.error().map(ToString::to_string),
            warnings: game.warnings().map(ToString::to_string).collect(),
            tags: game.tags(),
            ply,
        });
        // JSON escapes only the first 32 control characters, and a terminal obeys others too.
        Self(printable(&object.expect("JSON can hold all of these types")))
    }

    pub(super) fn print(&self, out: &mut impl Write, file: &Path, number: u64) -> Result<()> {
        let file = printable(&serde_json::to_string(&file.to_string_lossy())?);
        Ok(writeln!(out, "{{\"file\":{file},\"game\":{number},{}", &self.0[1..])?)
    }
}
