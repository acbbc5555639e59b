//! The words of PDN, as they are printed and typed.

use compact_str::CompactString;

use super::chars::{
    after_digits, after_some, before, is_line_end, is_quote, is_space, paragraphs, skip_blanks,
    unwrapped,
};
use super::printed::{self, after_dots, after_ellipsis};
use super::result::result_at;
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
    /// The same for a number with no dot, as in `2 17-13`. It may as well be a piece of a move.
    BareNumber(u32),
    /// An `X` alone, which stands for the only capture or marks the winning move.
    Cross,
    /// `--` and its like. It may as well be punctuation.
    Pass(String),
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
        _ => (result_at(input).map(|(result, rest)| (Token::Result(result), rest)))
            .or_else(|| number(input))
            .or_else(|| played_move(input))
            .or_else(|| bare_number(input))
            .or_else(|| printed::after_cross(input).map(|rest| (Token::Cross, rest)))
            .or_else(|| pass(input))
            .or_else(|| tag_pair::unbracketed(input).map(|(pair, rest)| (Token::Tag(pair), rest)))
            .or_else(|| noise(input)),
    };
    token.unwrap_or_else(|| unknown_word(input))
}

/// A comment that was never closed must not swallow the games after it. We take it for unclosed if a
/// line inside it starts with a tag, and after that comes another opening brace or no closing one.
fn comment(input: &str) -> (Token, &str) {
    // Most comments end on the line on which they start.
    if let Some(end) = memchr::memchr3(b'}', b'\n', b'\r', input.as_bytes())
        && let Some(rest) = input[end..].strip_prefix('}')
    {
        return (Token::Comment(input[..end].into()), rest);
    }
    let close = input.find('}');
    let body = &input[..close.unwrap_or(input.len())];
    let next_tag = (body.match_indices('[').map(|(at, _)| at))
        .find(|&at| body[..at].ends_with(is_line_end) && starts_tag(&body[at..]))
        .filter(|&at| close.is_none() || body[at..].contains('{'));
    match (close, next_tag) {
        (Some(close), None) => (Token::Comment(paragraphs(body)), &input[close + 1..]),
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

/// `12.`, `12...` or dots alone, and `12)` if a move follows.
fn number(input: &str) -> Option<(Token, &str)> {
    let Some(rest) = after_digits(input) else {
        return after_ellipsis(input).map(|rest| (Token::Number(None), rest));
    };
    let dotted = rest.trim_start_matches(is_space);
    let after_sign = printed::after_number_bracket(rest).or_else(|| after_dots(dotted))?;
    let late =
        after_ellipsis(after_sign.trim_start_matches(is_space)).or_else(|| after_ellipsis(dotted));
    Some((move_number(before(input, rest), late.is_some()), late.unwrap_or(after_sign)))
}

fn bare_number(input: &str) -> Option<(Token, &str)> {
    let turns = turns_before(before(input, after_digits(input)?))?;
    Some((Token::BareNumber(turns), printed::after_bare_number(input)?))
}

fn move_number(digits: &str, has_ellipsis: bool) -> Token {
    Token::Number(turns_before(digits).map(|turns| turns + u32::from(has_ellipsis)))
}

fn turns_before(number: &str) -> Option<u32> {
    Some(2 * u32::from(number.parse::<u16>().ok()?.checked_sub(1)?))
}

fn pass(input: &str) -> Option<(Token, &str)> {
    let rest = printed::after_pass(input)?;
    Some((Token::Pass(before(input, rest).into()), rest))
}

fn played_move(input: &str) -> Option<(Token, &str)> {
    let rest = printed::after_move(input)?;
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
