//! The messages of DamExchange, whose fields have fixed widths.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::board::Color;
use crate::error::quote;
use crate::notation::Notation;
use crate::rules::{Game, Move, Position};
use crate::values::real;

pub(super) const MAX_MESSAGE_LEN: usize = 127;
/// A request has three digits for its moves.
pub(crate) const MAX_MOVES: u32 = 999;
const NAME_WIDTH: usize = 32;
pub(super) const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq)]
pub struct GameRequest {
    pub version: u32,
    pub name: String,
    pub follower: Color,
    /// The time for each side. It is sent as minutes, in three characters.
    pub time: Duration,
    /// The number of moves that the time is for, or 0 for the whole game.
    pub moves: u32,
    pub start: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Acceptance {
    Accepted,
    WrongVersion,
    NotThisGame,
    NoGames,
}

/// How the sender sees the end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    None,
    Loss,
    Draw,
    Win,
}

impl Claim {
    /// The text for the `Termination` tag when `name` has ended a game with this claim, although
    /// the rules let it go on.
    pub(super) fn termination(self, name: &str) -> String {
        match self {
            Self::Loss => "resignation".into(),
            Self::Draw => format!("ended by {name}, which claimed a draw"),
            Self::Win => format!("ended by {name}, which claimed a win"),
            Self::None => format!("ended by {name}, which gave no reason"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TakeBackAnswer {
    Accepted,
    Unsupported,
    Refused,
}

/// The numbers of a move's squares, not yet checked against any position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentMove {
    ends: [u32; 2],
    /// The captured squares, in ascending order.
    captured: Vec<u32>,
}

impl SentMove {
    pub(super) fn of(played: Move, notation: Notation) -> Self {
        let mut captured: Vec<_> =
            played.captures().map(|square| notation.number(square)).collect();
        captured.sort_unstable();
        Self { ends: [played.from(), played.to()].map(|square| notation.number(square)), captured }
    }

    /// The move as Hub writes it.
    pub(super) fn text(&self) -> String {
        let numbers: Vec<_> = self.ends.iter().chain(&self.captured).map(u32::to_string).collect();
        numbers.join(if self.captured.is_empty() { "-" } else { "x" })
    }

    /// Finds the legal move with these squares.
    pub fn in_game(&self, game: &Game, notation: Notation) -> Result<Move> {
        let played = notation.read_move(game, &self.text())?;
        let whole = notation.write_move(played);
        ensure!(
            Self::of(played, notation) == *self,
            "illegal move '{}': it has to name its captures, as in {whole}",
            self.text()
        );
        Ok(played)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    Request(GameRequest),
    Answer { name: String, code: Acceptance },
    Move { seconds: u32, played: SentMove },
    End { claim: Claim, is_last: bool },
    Chat(String),
    TakeBack { number: u32, turn: Color },
    TakeBackAnswer(TakeBackAnswer),
}

impl Message {
    pub fn parse(bytes: &[u8], notation: Notation) -> Result<Self> {
        // Each byte becomes one character, so that a name in any encoding does not shift the later
        // fields.
        let text = ascii(&bytes.iter().map(|&byte| char::from(byte)).collect::<String>());
        let mut fields = FieldReader { rest: &text, notation };
        let parsed = if bytes.len() > MAX_MESSAGE_LEN {
            Err(anyhow!("it is longer than {MAX_MESSAGE_LEN} characters"))
        } else {
            fields.message()
        };
        parsed.with_context(|| format!("bad message {}", quote(&text)))
    }

    /// The text, without its closing NUL.
    pub fn write(&self, notation: Notation) -> String {
        let side = |color| if notation.shown_color(color) == Color::White { 'W' } else { 'Z' };
        let padded = |name: &str| format!("{:<NAME_WIDTH$.NAME_WIDTH$}", ascii(name));
        match self {
            Self::Request(GameRequest { version, name, follower, time, moves, start }) => {
                let start = match start == Game::new(notation.variant()).position() {
                    true => "A".into(),
                    false => format!(
                        "B{}",
                        notation.write_position(start).replace('b', "z").replace('B', "Z")
                    ),
                };
                format!(
                    "R{version:02}{}{}{}{moves:03}{start}",
                    padded(name),
                    side(*follower),
                    minutes(*time)
                )
            }
            Self::Answer { name, code } => format!("A{}{}", padded(name), *code as u8),
            Self::Move { seconds, played: SentMove { ends: [from, to], captured } } => {
                let start =
                    format!("M{:04}{from:02}{to:02}{:02}", seconds.min(&9999), captured.len());
                captured.iter().fold(start, |text, square| format!("{text}{square:02}"))
            }
            Self::End { claim, is_last } => format!("E{}{}", *claim as u8, u8::from(*is_last)),
            Self::Chat(text) => format!("C{:.width$}", ascii(text), width = MAX_MESSAGE_LEN - 1),
            Self::TakeBack { number, turn } => format!("B{number:03}{}", side(*turn)),
            Self::TakeBackAnswer(code) => format!("K{}", *code as u8),
        }
    }
}

fn ascii(text: &str) -> String {
    text.chars().map(|c| if (' '..='~').contains(&c) { c } else { '?' }).collect()
}

/// Writes a time as minutes, rounded down. Tenths are outside the standard, but Scan and Moby Dam
/// accept them.
fn minutes(time: Duration) -> String {
    match time.as_secs() / 6 {
        tenths if tenths < 100 && tenths % 10 != 0 => format!("{}.{}", tenths / 10, tenths % 10),
        tenths => format!("{:03}", (tenths / 10).min(999)),
    }
}

/// The unread part of a message, which is all ASCII.
struct FieldReader<'a> {
    rest: &'a str,
    notation: Notation,
}

impl<'a> FieldReader<'a> {
    fn message(&mut self) -> Result<Message> {
        use {Acceptance as A, TakeBackAnswer as K};
        let message = match self.take(1, "letter")? {
            "R" => Message::Request(self.request()?),
            "A" => Message::Answer {
                name: self.name()?,
                code: self
                    .code("code", &[A::Accepted, A::WrongVersion, A::NotThisGame, A::NoGames])?,
            },
            "M" => Message::Move { seconds: self.number(4, "time")?, played: self.played()? },
            "E" => Message::End {
                claim: self.code("reason", &[Claim::None, Claim::Loss, Claim::Draw, Claim::Win])?,
                is_last: self.code("stop code", &[false, true])?,
            },
            "C" => Message::Chat(std::mem::take(&mut self.rest).into()),
            "B" => {
                Message::TakeBack { number: self.number(3, "move number")?, turn: self.color()? }
            }
            "K" => Message::TakeBackAnswer(
                self.code("code", &[K::Accepted, K::Unsupported, K::Refused])?,
            ),
            other => bail!("it starts with {}, and not one of R A M E C B K", quote(other)),
        };
        if !self.rest.trim().is_empty() {
            bail!("{} is left over after its last field", quote(self.rest));
        }
        Ok(message)
    }

    fn request(&mut self) -> Result<GameRequest> {
        let (version, name, follower) = (self.number(2, "version")?, self.name()?, self.color()?);
        let minutes = real("the minutes", self.take(3, "minutes")?)?;
        let Ok(time) = Duration::try_from_secs_f64((minutes * 60.0).round()) else {
            bail!("the minutes cannot be {minutes}");
        };
        let moves = self.number(3, "number of moves")?;
        let game = match self.take(1, "start")? {
            "A" => Game::new(self.notation.variant()),
            "B" => {
                let position = std::mem::take(&mut self.rest).trim_end();
                self.notation.read_position(&position.replace('z', "b").replace('Z', "B"))?
            }
            other => bail!("the start is {}, and must be A or B", quote(other)),
        };
        Ok(GameRequest { version, name, follower, time, moves, start: *game.position() })
    }

    fn played(&mut self) -> Result<SentMove> {
        let (from, to, count) =
            (self.square()?, self.square()?, self.number(2, "number of captures")?);
        let mut captured = (0..count).map(|_| self.square()).collect::<Result<Vec<_>>>()?;
        captured.sort_unstable();
        ensure!(captured.is_sorted_by(|a, b| a < b), "it captures a square twice");
        Ok(SentMove { ends: [from, to], captured })
    }

    fn take(&mut self, width: usize, what: &str) -> Result<&'a str> {
        let Some((field, rest)) = self.rest.split_at_checked(width) else {
            bail!("it ends before its {what}");
        };
        self.rest = rest;
        Ok(field)
    }

    fn number(&mut self, width: usize, what: &str) -> Result<u32> {
        let field = self.take(width, what)?;
        field
            .trim()
            .parse()
            .map_err(|_| anyhow!("its {what} is {}, and not a number", quote(field)))
    }

    fn code<T: Copy>(&mut self, what: &str, meanings: &[T]) -> Result<T> {
        match self.number(1, what)? as usize {
            code if code < meanings.len() => Ok(meanings[code]),
            code => bail!("its {what} is {code}, and the highest is {}", meanings.len() - 1),
        }
    }

    fn square(&mut self) -> Result<u32> {
        let number = self.number(2, "square")?;
        ensure!(self.notation.numbered(number).is_some(), "there is no square {number}");
        Ok(number)
    }

    fn name(&mut self) -> Result<String> {
        Ok(self.take(NAME_WIDTH, "name")?.trim().into())
    }

    fn color(&mut self) -> Result<Color> {
        match self.take(1, "colour")? {
            "W" => Ok(self.notation.shown_color(Color::White)),
            "Z" => Ok(self.notation.shown_color(Color::Black)),
            other => bail!("its colour is {}, and must be W or Z", quote(other)),
        }
    }
}
