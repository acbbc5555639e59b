//! Opening the files that commands read, and counting their games. `-` is the standard input.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use damengine::Variant;
use damengine::pdn::{Encoding, LazyRecord, Problem, Reader, Record, decoded};
use same_file::Handle;
use tempfile::NamedTempFile;

use crate::output::{printable, warn};
use damengine::files::fen_list::{first_line, is_list, numbered_lines};
use damengine::files::{is_stream, solved, unreadable};

#[derive(clap::Args)]
pub(crate) struct Decoding {
    /// The encoding of the files that are read, such as windows-1251 [default: Unicode, or a guess]
    #[arg(long, value_name = "LABEL")]
    pub(crate) encoding: Option<Encoding>,
}

/// Whether it can be read twice, unlike a pipe.
pub(crate) fn is_plain_file(path: &Path) -> bool {
    !is_stream(path) && path.is_file()
}

/// `None` unless the input is a regular file. The type is checked first, since opening a named pipe
/// would block.
fn handle_of(input: &Path) -> Option<Handle> {
    let handle = match is_stream(input) {
        true => Handle::stdin().ok(),
        false => input.is_file().then(|| Handle::from_path(input).ok())?,
    };
    handle.filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

/// Whether writing to `output` would destroy `input`.
pub(crate) fn is_same_file(input: &Path, output: &Path) -> bool {
    !is_stream(output)
        && (input == output || handle_of(input).is_some_and(|own| Some(own) == handle_of(output)))
}

/// Fails if our output is redirected into the input, since reading it would then never end.
fn check_input(path: &Path) -> Result<()> {
    let is_printed_to = |input: Handle| {
        [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|out| out == input)
    };
    let name = path.display();
    ensure!(!handle_of(path).is_some_and(is_printed_to), "{name} is both the input and the output");
    Ok(())
}

/// Fails unless a file may be written without loss.
pub(crate) fn check_output(path: &Path, inputs: &[PathBuf], overwrite: bool) -> Result<()> {
    let (name, is_input) = (path.display(), inputs.iter().any(|input| is_same_file(input, path)));
    ensure!(!is_input, "{name} is the input, which is never overwritten");
    let is_full = is_plain_file(path) && path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    ensure!(overwrite || !is_full, "{name} exists; add --overwrite to replace it");
    Ok(())
}

pub(crate) fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    check_input(path)?;
    if is_stream(path) {
        return Ok(Box::new(std::io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| unreadable(path))?))
}

/// A copy of a pipe, for a command that has to read it twice. A plain file needs none.
pub(crate) fn copy_of_pipe(path: &Path) -> Result<Option<NamedTempFile>> {
    if is_plain_file(path) {
        return check_input(path).map(|()| None);
    }
    let mut copy = NamedTempFile::new().context("cannot make a temporary file")?;
    std::io::copy(&mut open(path)?, &mut copy).with_context(|| unreadable(path))?;
    Ok(Some(copy))
}

impl Decoding {
    /// The games of a file, as `variant` if that is given. An error of the file is the last item.
    pub(crate) fn games(
        &self,
        path: &Path,
        variant: Option<Variant>,
    ) -> impl Iterator<Item = Result<Record>> {
        let games = open(path).map(|source| Reader::new(source, variant, self.encoding));
        up_to_failure(path, games)
    }

    /// [`Self::games`] for a file that may also be a list of FENs, each of which is a game with no
    /// moves, or what `solve` or `puzzles` has printed.
    pub(crate) fn games_or_positions(
        &self,
        path: &Path,
        variant: Option<Variant>,
    ) -> impl Iterator<Item = Result<Record>> {
        let encoding = self.encoding;
        let records = open(path).and_then(|source| -> Result<Box<dyn Iterator<Item = _>>> {
            let (first, whole) = first_line(path, source, encoding)?;
            if solved::is_first_line(&first) {
                return Ok(Box::new(solved::records(decoded(whole, encoding), variant).map(Ok)));
            }
            if !is_list(path, &first) {
                return Ok(Box::new(Reader::new(whole, variant, encoding)));
            }
            let variant = variant.unwrap_or(Variant::NORMAL);
            let lines = numbered_lines(decoded(whole, encoding));
            Ok(Box::new(lines.map(move |(fen, line)| Ok(Record::of_fen(variant, &fen, line)))))
        });
        up_to_failure(path, records)
    }
}

/// Ends with the first error, to which it adds the name of the file.
pub(crate) fn up_to_failure<T>(
    path: &Path,
    records: Result<impl Iterator<Item = std::io::Result<T>>>,
) -> impl Iterator<Item = Result<T>> {
    let (mut records, mut failure) = match records {
        Ok(records) => (Some(records), None),
        Err(error) => (None, Some(error)),
    };
    std::iter::from_fn(move || {
        let Some(rest) = &mut records else { return failure.take().map(Err) };
        Some(rest.next()?.with_context(|| unreadable(path)).inspect_err(|_| records = None))
    })
}

/// What a [`FileSummary`] needs to know of one game.
pub(crate) struct GameStatus {
    variant_guess: Option<Variant>,
    encoding_guess: Option<Encoding>,
    error: Option<Problem>,
}

impl GameStatus {
    fn of(game: &Record) -> Self {
        Self {
            variant_guess: game.variant().filter(|_| game.is_guess()),
            encoding_guess: game.guessed_encoding(),
            error: game.error().cloned(),
        }
    }

    pub(crate) fn of_lazy(game: &LazyRecord) -> Self {
        Self {
            variant_guess: game.variant().filter(|_| game.is_guess()),
            encoding_guess: game.guessed_encoding(),
            error: game.replayed().and_then(Record::error).cloned(),
        }
    }
}

/// What was found in one file.
pub(crate) struct FileSummary {
    path: PathBuf,
    pub(crate) games: u64,
    bad: u64,
    first_bad: Option<String>,
    failure: Option<anyhow::Error>,
    variant_guess: Option<Variant>,
    encoding_guess: Option<Encoding>,
}

impl FileSummary {
    pub(crate) fn new(path: &Path) -> Self {
        let (first_bad, failure, variant_guess, encoding_guess) = (None, None, None, None);
        Self {
            path: path.into(),
            games: 0,
            bad: 0,
            first_bad,
            failure,
            variant_guess,
            encoding_guess,
        }
    }

    /// Counts a game and passes it on, or keeps the file's error.
    pub(crate) fn take(&mut self, game: Result<Record>) -> Option<Record> {
        self.unless_failed(game).inspect(|game| self.add(game))
    }

    /// Passes on what was read, or keeps the file's error.
    pub(crate) fn unless_failed<T>(&mut self, read: Result<T>) -> Option<T> {
        read.map_err(|error| self.failure = Some(error)).ok()
    }

    pub(crate) fn add(&mut self, game: &Record) {
        self.count(GameStatus::of(game));
    }

    pub(crate) fn count(&mut self, game: GameStatus) {
        self.games += 1;
        self.variant_guess = self.variant_guess.or(game.variant_guess);
        self.encoding_guess = game.encoding_guess;
        if let Some(error) = game.error {
            self.bad += 1;
            self.first_bad.get_or_insert_with(|| format!("{}, {error}", self.path.display()));
        }
    }

    /// The summary as one line. There is none for a file that could not be read at all.
    pub(crate) fn line(&self) -> Option<String> {
        let Self { path, games, bad, .. } = self;
        let variant =
            self.variant_guess.map(|guess| format!("; read as {guess}, which is a guess"));
        let encoding = self
            .encoding_guess
            .map(|guess| format!("; decoded as {guess}, which is a guess that --encoding settles"));
        let guesses = variant.unwrap_or_default() + &encoding.unwrap_or_default();
        (self.failure.is_none() || *games > 0)
            .then(|| printable(&format!("{}: {games} games, {bad} bad{guesses}", path.display())))
    }

    /// Prints [`Self::line`] on stderr if it names a guess. This is for commands whose stdout is data.
    pub(crate) fn warn_of_guesses(&self) {
        let advice = if self.variant_guess.is_some() { "; --variant names the game" } else { "" };
        if self.variant_guess.is_some() || self.encoding_guess.is_some() {
            self.line().iter().for_each(|line| warn(format_args!("{line}{advice}")));
        }
    }

    /// Fails if a file could not be read, or a game is bad.
    pub(crate) fn verdict(files: &[Self]) -> Result<()> {
        let (bad, games) =
            files.iter().fold((0, 0), |sum, file| (sum.0 + file.bad, sum.1 + file.games));
        let first_bad = files.iter().find_map(|file| file.first_bad.as_ref());
        let failures =
            files.iter().flat_map(|file| &file.failure).map(|error| format!("{error:#}"));
        let in_games = first_bad
            .map(|first| format!("{bad} of {games} games are bad; the first is in {first}"));
        match &failures.chain(in_games).collect::<Vec<_>>()[..] {
            [] => Ok(()),
            problems => bail!("{}", problems.join("; ")),
        }
    }
}
