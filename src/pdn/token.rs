//! The words of PDN, as they are printed and typed.

use compact_str::CompactString;

use super::chars::{is_line_end, is_quote, is_space, skip_blanks, unwrapped};
use super::tag_pair::{self, NoTag, TagPair, starts_tag};
use crate::error::quote;
use crate::notation::squares::{ascii_twin, in_ascii};

/// No comment, tag or other token may be longer than this many bytes.
pub(super) const MAX_TOKEN_LEN: usize = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag(TagPair),
    /// In ASCII and without blanks. A score such as `4-6` looks the same.
    Move(CompactString),
    /// `*` may also mark a forced move.
    Result(&'static str),
    /// The turns before a move, going by its number: 0 for `1.`, and 1 for `1...`. Dots alone have
    /// none.
    Number(Option<u32>),
    Mark(String),
    Comment(String),
    /// The FEN of a `/FEN "..."/` command.
    Setup(String),
    Open,
    Close,
    /// Outside the grammar, but harmless.
    Noise(String),
    Unknown(String),
    /// A line that is not PDN, such as a title.
    Prose {
        text: String,
        has_move: bool,
    },
    /// Says what is wrong.
    Broken(String),
    BrokenTag(String),
}

/// The first token of `input`, which starts with no blank, and the rest.
pub(super) fn read_token(input: &str) -> (Token, &str) {
    let after_first = input.get(1..).unwrap_or_default();
    let token = match input.as_bytes()[0] {
        b'{' => Some(comment(after_first)),
        b'[' => Some(tag(after_first)),
        b'%' => {
            let end = after_first.find(is_line_end).unwrap_or(after_first.len());
            Some((Token::Comment(after_first[..end].into()), &after_first[end..]))
        }
        b'/' => setup(after_first),
        b'*' => Some((Token::Result("*"), after_first)),
        b'(' | b')' | b'!' | b'?' | b'$' => bracket_or_mark(input),
        _ => (plain_word(input))
            .or_else(|| result(input).map(|(result, rest)| (Token::Result(result), rest)))
            .or_else(|| number(input))
            .or_else(|| played_move(input))
            .or_else(|| tag_pair::unbracketed(input).map(|(pair, rest)| (Token::Tag(pair), rest)))
            .or_else(|| noise(input)),
    };
    token.unwrap_or_else(|| unknown_word(input))
}

/// A fast path for most of a file: `12.` or `32-28`, and then one blank before a digit or a comment.
#[inline]
pub(super) fn plain_word(input: &str) -> Option<(Token, &str)> {
    let rest = after_digits(input)?;
    let is_whole = |rest: &str| matches!(rest.as_bytes(), [b' ' | b'\n', b'0'..=b'9' | b'{', ..]);
    if let Some(after) = rest.strip_prefix('.') {
        return is_whole(after).then(|| (move_number(before(input, rest), false), after));
    }
    let rest = after_digits(rest.strip_prefix(['-', 'x'])?).filter(|rest| is_whole(rest))?;
    // Three characters may be a result such as `2-0`, so those take the slow path.
    Some(before(input, rest))
        .filter(|text| text.len() > 3)
        .map(|text| (Token::Move(text.into()), rest))
}

/// The part of `input` that comes before `rest`.
fn before<'a>(input: &'a str, rest: &str) -> &'a str {
    &input[..input.len() - rest.len()]
}

/// What follows one or more characters of a kind.
fn after_some(input: &str, is_wanted: impl Fn(char) -> bool) -> Option<&str> {
    Some(input.trim_start_matches(is_wanted)).filter(|rest| rest.len() < input.len())
}

fn after_digits(input: &str) -> Option<&str> {
    let count = input.bytes().take_while(u8::is_ascii_digit).count();
    (count > 0).then(|| &input[count..])
}

/// A comment that was never closed must not swallow the games after it. We take it for unclosed if a
/// line inside it starts with a tag, and after that comes another opening brace or no closing one.
fn comment(input: &str) -> (Token, &str) {
    let close = input.find('}');
    let body = &input[..close.unwrap_or(input.len())];
    let next_tag = (body.match_indices('[').map(|(at, _)| at))
        .find(|&at| body[..at].ends_with(is_line_end) && starts_tag(&body[at..]))
        .filter(|&at| close.is_none() || body[at..].contains('{'));
    match (close, next_tag) {
        (Some(close), None) => (Token::Comment(unwrapped(body, " ")), &input[close + 1..]),
        (None, None) if input.len() + char::MAX.len_utf8() >= MAX_TOKEN_LEN => {
            (Token::Broken(format!("a comment is longer than {} KB", MAX_TOKEN_LEN >> 10)), "")
        }
        _ => {
            let rest = next_tag.map_or("", |at| &input[body[..at].trim_end().len()..]);
            (Token::Broken("a comment is never closed".into()), rest)
        }
    }
}

/// `input` follows an opening bracket.
fn tag(input: &str) -> (Token, &str) {
    match tag_pair::bracketed(input) {
        Ok((pair, rest)) => (Token::Tag(pair), rest),
        Err(NoTag::NoName) if !input.is_empty() => (Token::Noise("[".into()), input),
        Err(_) => {
            let tag = quote(&format!("[{input}"));
            (Token::BrokenTag(format!("cannot read the tag {tag}, which has no end")), "")
        }
    }
}

fn setup(input: &str) -> Option<(Token, &str)> {
    let (name, rest) = skip_blanks(input).split_at_checked(3)?;
    name.eq_ignore_ascii_case("FEN").then_some(())?;
    let (fen, rest) = rest.split_at(rest.find(['/', '[', '{'])?);
    let fen = unwrapped(fen, "").trim().trim_matches(is_quote).into();
    Some((Token::Setup(fen), rest.strip_prefix('/')?))
}

fn bracket_or_mark(input: &str) -> Option<(Token, &str)> {
    let strength = |input| after_some(input, |c| matches!(c, '!' | '?'));
    let after_mark = strength(input)
        .or_else(|| strength(input.strip_prefix('(')?)?.strip_prefix(')'))
        .or_else(|| after_digits(input.strip_prefix('$')?));
    match (after_mark, input.split_at(1)) {
        (Some(rest), _) => Some((Token::Mark(before(input, rest).into()), rest)),
        (_, ("(", rest)) => Some((Token::Open, rest)),
        (_, (")", rest)) => Some((Token::Close, rest)),
        _ => None,
    }
}

/// Whether the whole of `text` is one mark.
pub(super) fn is_mark(text: &str) -> bool {
    text.starts_with(['(', '!', '?', '$'])
        && matches!(bracket_or_mark(text), Some((Token::Mark(_), "")))
}

/// A result in its standard spelling.
pub(super) fn result(input: &str) -> Option<(&'static str, &str)> {
    const RESULTS: [&str; 7] = ["2-0", "1-1", "0-2", "0-0", "1-0", "0-1", "1/2-1/2"];
    fn points(input: &str) -> Option<(&str, &str)> {
        let half = ["1/2", "½", "0.5", "0,5"].iter().find_map(|half| input.strip_prefix(half));
        let (points, rest) = half.map(|rest| ("1/2", rest)).or(input.split_at_checked(1))?;
        after_digits(rest).is_none().then_some((points, rest))
    }
    let (first, rest) = input.starts_with(['0', '1', '2', '½']).then(|| points(input))??;
    let second = (rest.trim_start_matches(is_space))
        .strip_prefix(|c| matches!(ascii_twin(c), '-' | ':'))
        .and_then(|rest| points(rest.trim_start_matches(is_space)));
    let (second, rest) = second.or((first == "1/2").then_some((first, rest)))?;
    let result = RESULTS.iter().find(|result| result.split_once('-') == Some((first, second)))?;
    Some((result, rest))
}

fn number(input: &str) -> Option<(Token, &str)> {
    let dots = |input| after_some(input, |c| matches!(c, '.' | '…'));
    let ellipsis = |input| dots(input).filter(|rest| before(input, rest) != ".");
    let Some(rest) = after_digits(input) else {
        return ellipsis(input).map(|rest| (Token::Number(None), rest));
    };
    let dotted = rest.trim_start_matches(is_space);
    let after_dots = dots(dotted)?;
    let late = ellipsis(after_dots.trim_start_matches(is_space)).or_else(|| ellipsis(dotted));
    Some((move_number(before(input, rest), late.is_some()), late.unwrap_or(after_dots)))
}

fn move_number(digits: &str, has_ellipsis: bool) -> Token {
    let pairs = digits.parse::<u16>().ok().and_then(|number| number.checked_sub(1));
    Token::Number(pairs.map(|pairs| 2 * u32::from(pairs) + u32::from(has_ellipsis)))
}

/// The first square may be a file alone, as in `cd4`.
fn played_move(input: &str) -> Option<(Token, &str)> {
    fn file(input: &str) -> Option<&str> {
        input.strip_prefix(|c| matches!(ascii_twin(c), 'a'..='j' | 'A'..='J'))
    }
    fn square(input: &str) -> Option<&str> {
        after_digits(input).or_else(|| after_digits(file(input)?))
    }
    fn step(input: &str) -> Option<&str> {
        let is_sign = |c| matches!(ascii_twin(c), '-' | 'x' | 'X' | ':');
        match after_some(input.trim_start_matches(is_space), is_sign) {
            Some(rest) => square(skip_blanks(rest)),
            None => after_digits(file(input)?),
        }
    }
    let mut rest = step(square(input).or_else(|| file(input))?)?;
    while let Some(later) = step(rest) {
        rest = later;
    }
    let text = before(input, rest);
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b':')
        && !text.contains("--")
    {
        return Some((Token::Move(text.into()), rest));
    }
    let text = in_ascii(&unwrapped(text, "")).replace(is_space, "").replace("--", "-");
    Some((Token::Move(text.into()), rest))
}

/// Stray dots and brackets, and dashes for moves that nobody knows.
fn noise(input: &str) -> Option<(Token, &str)> {
    let rest = after_some(input, |c| "-.,;+#=]".contains(ascii_twin(c)))?;
    Some((Token::Noise(before(input, rest).into()), rest))
}

fn unknown_word(input: &str) -> (Token, &str) {
    let ends_word = |&(_, c): &(usize, char)| c.is_whitespace() || "{[()".contains(c);
    let end = input.char_indices().skip(1).find(ends_word).map_or(input.len(), |(at, _)| at);
    (Token::Unknown(input[..end].into()), &input[end..])
}

pub(super) fn not_a_move(word: &str) -> String {
    format!("{} is not a move", quote(word))
}

/// The text from here to the end of the line, if it is not PDN. A tag, a comment or the start of
/// the moves ends it sooner.
pub(super) fn prose(input: &str) -> Option<(Token, &str)> {
    const MAX_WORDS: usize = 200;
    let (mut rest, mut has_word, mut has_move, mut has_pdn) = (input, false, false, false);
    for _ in 0..MAX_WORDS {
        let next = skip_blanks(rest);
        let is_new_line = before(rest, next).contains(is_line_end);
        if next.is_empty() || is_new_line || next.starts_with(['{', '%']) {
            break;
        }
        let (token, after) = read_token(next);
        match token {
            Token::Tag(TagPair { has_quotes: false, .. }) if has_word => {}
            Token::Tag(_) | Token::BrokenTag(_) | Token::Setup(_) => break,
            Token::Move(text) if is_date(&text) => has_word = true,
            Token::Move(_) if !has_word => return None,
            Token::Unknown(word) if !has_word && is_mistyped_move(&word) => return None,
            Token::Move(_) | Token::Number(Some(0 | 1)) if has_word && starts_with_move(after) => {
                break;
            }
            Token::Move(_) => has_move = true,
            Token::Unknown(_) => has_word = true,
            Token::Number(_) | Token::Result(_) | Token::Open => has_pdn = true,
            Token::Mark(glyph) if glyph.starts_with('$') => has_pdn = true,
            _ => {}
        }
        rest = after;
    }
    let text = before(input, rest).trim_end_matches("\\r");
    (has_word || !has_pdn && !text.is_empty())
        .then(|| (Token::Prose { text: text.into(), has_move }, rest))
}

fn starts_with_move(input: &str) -> bool {
    played_move(input.trim_start_matches(is_space)).is_some()
}

fn is_date(text: &str) -> bool {
    text.split('-').any(|part| part.len() == 4 && part.parse::<u16>().is_ok())
}

/// Such as `3Z-28`.
fn is_mistyped_move(word: &str) -> bool {
    let is_short = |part: &str| part.chars().count() <= 3;
    word.contains(|c: char| c.is_ascii_digit())
        && word.contains(['-', 'x', ':'])
        && !word.contains(":W")
        && word.split(['-', 'x', ':']).all(is_short)
}
