//! The shape of every Hub line, in either direction: `command key=value key="a b" flag`.

use std::fmt::Display;

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while, take_while1};
use nom::character::complete::char;
use nom::combinator::{not, opt, recognize};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::error::{Result, quote, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Field<'a> {
    pub(super) key: &'a str,
    /// `None` for a flag.
    pub(super) value: Option<&'a str>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line<'a> {
    pub(super) command: &'a str,
    pub(super) fields: Vec<Field<'a>>,
}

impl<'a> Line<'a> {
    /// `None` for a blank line or a comment.
    pub(super) fn parse(text: &'a str) -> Result<Option<Self>> {
        let fields = many0(preceded(take_while1(is_blank), field));
        let (rest, line) = (take_while(is_blank), opt((word, fields)))
            .parse(text)
            .map(|(rest, (_, line))| (rest, line))
            .expect("every part of a line is optional");
        let unread = rest.trim_start_matches(is_blank);
        if unread.starts_with('"') && unread.matches('"').count() == 1 {
            refuse!(Syntax, "the quote at {} is never closed", quote(unread));
        }
        if !unread.is_empty() && !unread.starts_with('#') {
            refuse!(
                Syntax,
                "cannot read {}; a line looks like: command key=value key=\"a b\" flag",
                quote(unread)
            );
        }
        Ok(line.map(|(command, fields)| Self { command, fields }))
    }

    /// The command of a line that may not parse.
    pub(super) fn first_word(text: &str) -> &str {
        word(text.trim_start_matches(is_blank)).map_or("", |(_, word)| word)
    }
}

/// The value of a field in a Hub line of either direction.
pub fn value<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    Line::parse(line).ok()??.fields.iter().find(|field| field.key == key)?.value
}

/// A byte order mark counts as a blank, because joining files can leave one in the middle of the
/// input.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

fn word(input: &str) -> IResult<&str, &str> {
    preceded(not(char('#')), take_till1(|c| is_blank(c) || c == '=' || c == '"')).parse(input)
}

fn field(input: &str) -> IResult<&str, Field<'_>> {
    let quoted = delimited(char('"'), take_till(|c| c == '"'), char('"'));
    let bare = || take_till(|c| is_blank(c) || c == '"');
    let (rest, key) = word(input)?;
    // pydraughts never quotes, so the value of a parameter, such as a path, runs on over spaces.
    let run_on = (take_while1(is_blank), word, not(char('=')));
    let (rest, value) = if key.eq_ignore_ascii_case("value") {
        opt(preceded(char('='), alt((quoted, recognize((bare(), many0(run_on))))))).parse(rest)?
    } else {
        opt(preceded(char('='), alt((quoted, bare())))).parse(rest)?
    };
    Ok((rest, Field { key, value }))
}

/// A line being written. Whatever goes into it, it stays one line of ASCII that every client parses.
#[derive(Clone, Debug)]
#[must_use]
pub(super) struct LineBuilder(String);

impl LineBuilder {
    pub(super) fn new(command: &str) -> Self {
        Self(command.into())
    }

    /// Adds a field, in quotes only if it needs them.
    pub(super) fn with(self, key: &str, value: impl Display) -> Self {
        let value = sanitised(value);
        if value.is_empty() || value.contains([' ', '=', '#']) {
            return self.quoted(key, value);
        }
        Self(format!("{} {key}={value}", self.0))
    }

    pub(super) fn quoted(self, key: &str, value: impl Display) -> Self {
        Self(format!("{} {key}=\"{}\"", self.0, sanitised(value)))
    }

    pub(super) fn maybe(self, key: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Adds text for a person, as a comment that no client has to parse.
    pub(super) fn followed_by(self, text: &'static str) -> Self {
        Self(format!("{} # {text}", self.0))
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

/// Replaces the characters that a value cannot hold, since Hub has no escapes.
fn sanitised(value: impl Display) -> String {
    let replace = |c| match c {
        '"' => '\'',
        ' '..='~' => c,
        _ => '?',
    };
    value.to_string().chars().map(replace).collect()
}
