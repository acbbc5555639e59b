//! From a line of text to a [`Command`].

use std::borrow::Cow;

use super::arguments::Arguments;
use super::help::suggestion;
use super::level::Level;
use super::syntax::Line;
use crate::error::{Error, Result, choose, error, quote, refuse};
use crate::rules::Game;
use crate::search::Mode;
use crate::values::integer;

/// The longest line in bytes, which is enough for a game of over 100,000 moves. A longer line is
/// refused, so a client needs to pass on only its start.
pub const LONGEST_LINE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Command {
    Hub,
    Init,
    SetParam {
        name: String,
        value: String,
    },
    NewGame,
    /// A `pos` that is wrong still has an effect: there is no position until the next one.
    Pos(Result<Setup>),
    Level(Level),
    /// A `go` that is wrong still gets its `done`.
    Go(Result<Go>),
    Stop,
    PonderHit,
    Ping,
    Quit,
    Moves,
    Status,
    Perft {
        depth: u32,
    },
    Eval,
    Probe,
    Help,
    Board,
    Wrong(Error),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Go {
    pub(super) mode: Mode,
    /// Replaces the session's level for this search only.
    pub(super) level: Option<Level>,
    /// The value of `searchmoves`. Empty means all moves.
    pub(super) moves: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Setup {
    pub(super) start: Start,
    /// How many moves in a row each side's Frisian king had made at the start.
    pub(super) wolf: String,
    pub(super) moves: String,
}

impl Setup {
    pub(super) const INITIAL: Self =
        Self { start: Start::Initial, wolf: String::new(), moves: String::new() };
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Start {
    Initial,
    Hub(String),
    Fen(String),
}

type Build = fn(&Arguments) -> Result<Command>;

const GO_ARGUMENTS: &[&str] = &[
    "think",
    "ponder",
    "analyze",
    "searchmoves=",
    "depth=",
    "nodes=",
    "move-time=",
    "moves=",
    "time=",
    "inc=",
    "infinite",
];
const LIMITS: &[&str] = GO_ARGUMENTS.split_at(4).1;

/// Each command with its arguments, where a trailing `=` asks for a value.
const COMMANDS: &[(&str, (&[&str], Build))] = &[
    ("hub", (&[], |_| Ok(Command::Hub))),
    ("init", (&[], |_| Ok(Command::Init))),
    ("set-param", (&["name=", "value="], set_param)),
    ("new-game", (&[], |_| Ok(Command::NewGame))),
    ("pos", (&["start", "pos=", "fen=", "wolf=", "moves="], pos)),
    ("level", (LIMITS, level)),
    ("go", (GO_ARGUMENTS, go)),
    ("stop", (&[], |_| Ok(Command::Stop))),
    ("ponder-hit", (&[], |_| Ok(Command::PonderHit))),
    ("ping", (&[], |_| Ok(Command::Ping))),
    ("quit", (&[], |_| Ok(Command::Quit))),
    ("moves", (&[], |_| Ok(Command::Moves))),
    ("status", (&[], |_| Ok(Command::Status))),
    ("perft", (&["depth="], perft)),
    ("eval", (&[], |_| Ok(Command::Eval))),
    ("probe", (&[], |_| Ok(Command::Probe))),
    ("help", (&[], |_| Ok(Command::Help))),
    ("board", (&[], |_| Ok(Command::Board))),
];

impl Command {
    /// Returns `None` for a blank line or a comment. If `ignored` is given, unknown arguments do
    /// not spoil the command, and the error for the first one is stored there.
    pub(super) fn parse(bytes: &[u8], ignored: Option<&mut Option<Error>>) -> Option<Self> {
        let text = String::from_utf8_lossy(bytes);
        if bytes.len() > LONGEST_LINE {
            let error = error!(Syntax, "the line is too long: the limit is {LONGEST_LINE} bytes");
            return Some(Self::refused(&text, error));
        }
        log::debug!("< {}", bytes.escape_ascii());
        let is_utf8 = matches!(text, Cow::Borrowed(_));
        let read = Self::read(&text, is_utf8, ignored);
        read.unwrap_or_else(|error| Some(Self::refused(&text, with_hint(error, &text))))
    }

    /// The command for a line that cannot be read. A bad `pos` or `go` still has an effect.
    fn refused(text: &str, error: Error) -> Self {
        match Line::first_word(text).to_ascii_lowercase().as_str() {
            "pos" => Self::Pos(Err(error)),
            "go" => Self::Go(Err(error)),
            _ => Self::Wrong(error),
        }
    }

    fn read(
        text: &str,
        is_utf8: bool,
        ignored: Option<&mut Option<Error>>,
    ) -> Result<Option<Self>> {
        let line = Line::parse(text);
        // A comment may be in any encoding.
        let is_garbled = |line: &Line| {
            let mut parts =
                line.fields.iter().flat_map(|field| [field.key, field.value.unwrap_or("")]);
            line.command.contains('\u{fffd}') || parts.any(|part| part.contains('\u{fffd}'))
        };
        if !is_utf8 && line.as_ref().map_or(true, |line| line.as_ref().is_some_and(is_garbled)) {
            refuse!(Syntax, "the line {} is not UTF-8", quote(text));
        }
        let Some(line) = line? else { return Ok(None) };
        let (allowed, build) = choose("command", line.command, COMMANDS)?;
        let name = line.command.to_ascii_lowercase();
        // An unknown argument always spoils `pos`, because the engine might otherwise answer for
        // the wrong position.
        let mut ignored = ignored.filter(|_| name != "pos");
        let unknown = |error: Error| {
            let Some(first) = &mut ignored else { return Err(error) };
            first.get_or_insert_with(|| with_hint(error.within(&name), text));
            Ok(())
        };
        let built =
            Arguments::checked(&line.fields, allowed, unknown).and_then(|given| build(&given));
        built.map(Some).map_err(|error| error.within(name))
    }
}

fn with_hint(error: Error, text: &str) -> Error {
    // The message is sent in double quotes, so it cannot contain any.
    let hint = suggestion(text).map(|form| format!("; try: {}", form.replace('"', "'")));
    Error::new(error.kind(), format!("{error}{}", hint.unwrap_or_default()))
}

fn level(given: &Arguments) -> Result<Command> {
    let missing = || error!(Value, "it needs at least one of: {}", LIMITS.join(" "));
    Level::read(given)?.map(Command::Level).ok_or_else(missing)
}

fn set_param(given: &Arguments) -> Result<Command> {
    let (name, value) = (given.required("name")?.into(), given.required("value")?.trim().into());
    Ok(Command::SetParam { name, value })
}

fn pos(given: &Arguments) -> Result<Command> {
    let start = match (given.has("start"), given.value("pos"), given.value("fen")) {
        (_, None, None) => Start::Initial,
        (false, Some(text), None) => Start::Hub(text.into()),
        (false, None, Some(text)) => Start::Fen(text.into()),
        _ => refuse!(Syntax, "give only one of start, pos and fen"),
    };
    let [wolf, moves] = ["wolf", "moves"].map(|key| given.value(key).unwrap_or("").into());
    Ok(Command::Pos(Ok(Setup { start, wolf, moves })))
}

fn go(given: &Arguments) -> Result<Command> {
    let mode = match (given.has("think"), given.has("ponder"), given.has("analyze")) {
        (_, false, false) => Mode::Think,
        (false, true, false) => Mode::Ponder,
        (false, false, true) => Mode::Analyze,
        _ => refuse!(Syntax, "give only one of think, ponder and analyze"),
    };
    let moves = given.value("searchmoves").unwrap_or_default().into();
    Ok(Command::Go(Ok(Go { mode, level: Level::read(given)?, moves })))
}

fn perft(given: &Arguments) -> Result<Command> {
    Ok(Command::Perft {
        depth: integer("depth", given.required("depth")?, 0..=Game::DEEPEST_PERFT)?,
    })
}
