//! From bytes to tokens, through a window that slides over the file.

use std::io::{self, Read};

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_till1, take_while1};
use nom::character::complete::{char, digit1, multispace0, one_of, satisfy, space0};
use nom::combinator::{not, opt, peek, recognize, value, verify};
use nom::multi::{many0_count, many1_count};
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use crate::error::quote;

/// No comment, tag or other token may be longer than this many bytes.
pub(super) const LONGEST_TOKEN: usize = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(String, String),
    /// Without blanks. A score such as `4-6` looks the same.
    Move(String),
    Result(&'static str),
    /// A move number, or the dots that stand for a missing first move.
    Number,
    Mark(String),
    Comment(String),
    Open,
    Close,
    /// Outside the grammar, but harmless.
    Noise(String),
    /// Says what is wrong.
    Broken(String),
    BrokenTag(String),
}

pub(super) struct Placed {
    pub(super) token: Token,
    pub(super) line: u64,
    pub(super) offset: u64,
    pub(super) follows_blank_line: bool,
}

pub(super) struct Tokens<R> {
    source: R,
    window: Vec<u8>,
    /// The start of the unread part of `window`.
    place: usize,
    source_has_ended: bool,
    line: u64,
    offset: u64,
}

impl<R: Read> Tokens<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, window: Vec::new(), place: 0, source_has_ended: false, line: 1, offset: 0 }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Placed>> {
        let line_before = self.line;
        loop {
            let input = self.unread()?;
            let mut blanks = 0;
            // Stops short of the window's end, which might cut a blank of several bytes.
            while blanks < LONGEST_TOKEN / 2
                && let length @ 1.. = blank_length(&input[blanks..])
            {
                blanks += length;
            }
            self.consume(blanks);
            if blanks < LONGEST_TOKEN / 2 {
                break;
            }
        }
        let (line, offset) = (self.line, self.offset);
        let input = self.unread()?;
        if input.is_empty() {
            return Ok(None);
        }
        let (token, length) = read_token(input);
        self.consume(length);
        Ok(Some(Placed { token, line, offset, follows_blank_line: line > line_before + 1 }))
    }

    /// What comes next: [`LONGEST_TOKEN`] bytes, unless the file ends first.
    fn unread(&mut self) -> io::Result<&[u8]> {
        if self.window.len() - self.place < LONGEST_TOKEN && !self.source_has_ended {
            self.window.drain(..std::mem::take(&mut self.place));
            let wanted = 3 * LONGEST_TOKEN;
            let got = self.source.by_ref().take(wanted as u64).read_to_end(&mut self.window)?;
            self.source_has_ended = got < wanted;
        }
        let unread = &self.window[self.place..];
        Ok(&unread[..unread.len().min(LONGEST_TOKEN)])
    }

    fn consume(&mut self, length: usize) {
        let ends_line = |&at: &usize| match self.window[at] {
            b'\r' => self.window.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.line += (self.place..self.place + length).filter(ends_line).count() as u64;
        self.place += length;
        self.offset += length as u64;
    }
}

/// Blanks include no-break spaces, byte order marks and the end-of-file mark of DOS.
fn blank_length(input: &[u8]) -> usize {
    match input {
        [b' ' | b'\t'..=b'\r' | 0x1a | 0xa0, ..] => 1,
        [0xc2, 0xa0, ..] => 2,
        [0xef, 0xbb, 0xbf, ..] => 3,
        _ => 0,
    }
}

/// Each text is UTF-8 if it can be, and Latin-1 otherwise.
fn decode(bytes: &[u8]) -> String {
    str::from_utf8(bytes)
        .map_or_else(|_| bytes.iter().map(|&byte| char::from(byte)).collect(), str::to_owned)
}

type Parsed<'a, T = Token> = IResult<&'a [u8], T, ()>;

/// The first token of `input`, and its length.
fn read_token(input: &[u8]) -> (Token, usize) {
    let parsed = match input[0] {
        b'{' => return comment(input),
        b'[' => tag_pair(input).or_else(|_| broken_tag(input)),
        b'%' => {
            preceded(char('%'), rest_of_line).map(|text| Token::Comment(decode(text))).parse(input)
        }
        b'(' | b')' | b'!' | b'?' | b'$' => bracket_or_mark(input),
        b'0'..=b'2' | b'*' | 0x80.. => alt((result, number, played_move, dashes)).parse(input),
        _ => alt((number, played_move, dashes)).parse(input),
    };
    let (rest, token) = parsed.or_else(|_| unknown_word(input)).expect("any byte starts a word");
    (token, input.len() - rest.len())
}

fn rest_of_line(input: &[u8]) -> Parsed<'_, &[u8]> {
    take_till(|byte| byte == b'\n' || byte == b'\r').parse(input)
}

/// A comment that was never closed must not swallow the games after it. It shows by a tag at the
/// start of a line inside it, and then either no closing brace or another opening one.
fn comment(input: &[u8]) -> (Token, usize) {
    let close = input.iter().position(|&byte| byte == b'}');
    let body = &input[1..close.unwrap_or(input.len())];
    let starts_tag = |&at: &usize| {
        matches!(body[at - 1..=at], [b'\n' | b'\r', b'[']) && tag_pair(&body[at..]).is_ok()
    };
    let next_tag = (1..body.len())
        .filter(|&at| body[at] == b'[')
        .find(starts_tag)
        .filter(|&at| close.is_none() || body[at..].contains(&b'{'));
    match (close, next_tag) {
        (Some(close), None) => (Token::Comment(decode(body)), close + 1),
        (None, None) if input.len() == LONGEST_TOKEN => (
            Token::Broken(format!("a comment is longer than {} KB", LONGEST_TOKEN >> 10)),
            input.len(),
        ),
        _ => (
            Token::Broken("a comment is never closed".into()),
            next_tag.map_or(input.len(), |at| at + 1),
        ),
    }
}

/// A quote ends the value only if the closing bracket follows, since few people escape theirs.
fn tag_pair(input: &[u8]) -> Parsed<'_> {
    let name = take_while1(|byte: u8| {
        byte.is_ascii_alphanumeric() || byte >= 0x80 || b"_-".contains(&byte)
    });
    let end = || (char('"'), space0, char(']'));
    // In "C:\games\"] the last backslash escapes nothing, unless another end follows on the line.
    let escape = recognize((char('\\'), alt((char('\\'), terminated(char('"'), ends_later)))));
    let plain = preceded(not(end()), recognize(satisfy(|c| c != '\n' && c != '\r')));
    let byte = preceded(not(one_of("\"\r\n\\")), take_till1(|byte| b"\"\r\n\\".contains(&byte)));
    let text = recognize(many0_count(alt((byte, escape, plain))));
    let (rest, (name, text)) =
        delimited((char('['), space0), (name, preceded((space0, char('"')), text)), end())
            .parse(input)?;
    let value = decode(text)
        .split("\\\\")
        .map(|part| part.replace("\\\"", "\""))
        .collect::<Vec<_>>()
        .join("\\");
    Ok((rest, Token::Tag(decode(name), value)))
}

fn ends_later(input: &[u8]) -> Parsed<'_, ()> {
    let other_quote =
        verify(peek(take_till(|byte| b"\"\r\n".contains(&byte))), |before: &[u8]| {
            input.get(before.len()) == Some(&b'"')
        });
    value((), other_quote).parse(input)
}

fn broken_tag(input: &[u8]) -> Parsed<'_> {
    let describe = |text| {
        format!("cannot read the tag {}; a tag looks like [Name \"value\"]", quote(&decode(text)))
    };
    rest_of_line.map(|text| Token::BrokenTag(describe(text))).parse(input)
}

fn bracket_or_mark(input: &[u8]) -> Parsed<'_> {
    let mark = alt((
        is_a("!?"),
        recognize((char('('), is_a("!?"), char(')'))),
        recognize((char('$'), digit1)),
    ));
    alt((
        mark.map(|text| Token::Mark(decode(text))),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
    ))
    .parse(input)
}

fn result(input: &[u8]) -> Parsed<'_> {
    const SPELLINGS: &[(&[u8], &str)] = &[
        (b"*", "*"),
        (b"2-0", "2-0"),
        (b"1-1", "1-1"),
        (b"0-2", "0-2"),
        (b"0-0", "0-0"),
        (b"1-0", "1-0"),
        (b"0-1", "0-1"),
        (b"1/2-1/2", "1/2-1/2"),
        ("½-½".as_bytes(), "1/2-1/2"),
        (b"\xbd-\xbd", "1/2-1/2"),
    ];
    let whole = |&(spelling, meaning): &(&[u8], &'static str)| {
        let rest = (input.get(1) == spelling.get(1) || spelling.len() == 1)
            .then(|| input.strip_prefix(spelling))??;
        (meaning == "*" || !rest.first().is_some_and(u8::is_ascii_digit))
            .then_some((rest, Token::Result(meaning)))
    };
    SPELLINGS.iter().find_map(whole).ok_or(nom::Err::Error(()))
}

fn number(input: &[u8]) -> Parsed<'_> {
    let dots = || alt((is_a("."), tag("…")));
    let ellipsis = verify(dots(), |dots: &[u8]| dots.len() > 1);
    value(Token::Number, alt((preceded((digit1, space0), dots()), ellipsis))).parse(input)
}

fn played_move(input: &[u8]) -> Parsed<'_> {
    let file = || satisfy(|c| ('a'..='j').contains(&c.to_ascii_lowercase()));
    let square = || (opt(file()), digit1);
    let sign = alt((recognize(one_of("-xX:")), tag("–"), tag("×")));
    let step = alt((value((), (space0, sign, multispace0, square())), value((), (file(), digit1))));
    let tidy = |text: &[u8]| match text.iter().all(u8::is_ascii_graphic) {
        true => decode(text),
        false => decode(text).replace('–', "-").replace('×', "x").split_whitespace().collect(),
    };
    recognize((square(), many1_count(step))).map(|text| Token::Move(tidy(text))).parse(input)
}

/// Stray dots, and dashes for moves that nobody knows.
fn dashes(input: &[u8]) -> Parsed<'_> {
    is_a("-.,;+#").map(|text| Token::Noise(decode(text))).parse(input)
}

fn unknown_word(input: &[u8]) -> Parsed<'_> {
    let ends_word = |&byte: &u8| byte.is_ascii_whitespace() || b"{[()".contains(&byte);
    let (word, rest) =
        input.split_at(input[1..].iter().position(ends_word).map_or(input.len(), |at| at + 1));
    Ok((rest, Token::Broken(format!("{} is not a move", quote(&decode(word))))))
}
