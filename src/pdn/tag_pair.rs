//! One tag, whole or damaged. A damaged one ends with its line, or where the next one starts.

use super::chars::{is_line_end, is_quote, is_space, unwrapped};

/// A value that is broken over lines is followed for this many characters.
const MAX_WRAPPED_LEN: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TagPair {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) is_damaged: bool,
    /// Without quotes it may as well be a remark in brackets.
    pub(super) has_quotes: bool,
}

/// Why an opening bracket starts no tag.
pub(super) enum NoTag {
    NoName,
    /// The text ends in the middle of the tag.
    CutOff,
}

fn is_single_quote(c: char) -> bool {
    matches!(c, '\'' | '‘' | '’')
}

fn name(input: &str) -> Option<(&str, &str)> {
    let input = input.trim_start_matches(is_space);
    let rest = input.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '-'));
    input.starts_with(char::is_alphabetic).then(|| input.split_at(input.len() - rest.len()))
}

/// Whether `input` starts as in `[Name "`.
pub(super) fn starts_tag(input: &str) -> bool {
    let named = input.strip_prefix('[').and_then(name);
    named.is_some_and(|(_, rest)| rest.trim_start_matches(is_space).starts_with(is_quote))
}

/// The tag that follows an opening bracket, and the rest of `input`.
pub(super) fn bracketed(input: &str) -> Result<(TagPair, &str), NoTag> {
    if let Some(found) = plain(input) {
        return Ok(found);
    }
    let (name, rest) = names(input).ok_or(NoTag::NoName)?;
    let rest = rest.trim_start_matches(|c| is_space(c) || matches!(c, '=' | ':'));
    let pair = |value: &str, is_damaged, has_quotes| TagPair {
        name: name.clone(),
        value: value.into(),
        is_damaged,
        has_quotes,
    };
    let quoted = rest.trim_start().strip_prefix(is_quote);
    if let Some((value, rest)) = quoted.and_then(|_| closed_value(rest.trim_start())) {
        let joint = if name.eq_ignore_ascii_case("FEN") { "" } else { " " };
        return Ok((pair(&unescaped(&unwrapped(value, joint)), false, true), rest));
    }
    let text = quoted.unwrap_or(rest);
    let is_end = |&(at, c): &(usize, char)| {
        is_line_end(c) || c == ']' || c == '[' && (quoted.is_none() || starts_tag(&text[at..]))
    };
    let (end, _) = text.char_indices().find(is_end).ok_or(NoTag::CutOff)?;
    let (value, rest) = match (text[end..].strip_prefix(']'), text[..end].rfind(is_quote)) {
        (Some(rest), _) => (&text[..end], rest),
        (None, Some(last)) => {
            (&text[..last], text[last..].trim_start_matches(|c| is_quote(c) || "})".contains(c)))
        }
        (None, None) => text.split_at(end),
    };
    let value = value.trim().trim_end_matches("\\r");
    let value = value.trim_matches(|c| is_quote(c) || is_single_quote(c));
    Ok((pair(value, true, quoted.is_some()), rest))
}

/// A fast path for `Name "value"]`, where the value has nothing that needs a second look.
fn plain(input: &str) -> Option<(TagPair, &str)> {
    let (name, rest) = input.split_at(input.bytes().take_while(u8::is_ascii_alphabetic).count());
    let text = rest.strip_prefix(" \"").filter(|_| !name.is_empty())?;
    let end = text.bytes().position(|byte| matches!(byte, b'"' | b'\\' | b'[' | b'\r' | b'\n'))?;
    let rest = text[end..].strip_prefix("\"]")?;
    Some((
        TagPair {
            name: name.into(),
            value: text[..end].into(),
            is_damaged: false,
            has_quotes: true,
        },
        rest,
    ))
}

/// A tag that has lost its opening bracket, or both.
pub(super) fn unbracketed(input: &str) -> Option<(TagPair, &str)> {
    let (name, rest) =
        name(input).filter(|_| input.starts_with(|c: char| c.is_ascii_uppercase()))?;
    let (value, after) = rest
        .trim_start_matches(is_space)
        .strip_prefix(is_quote)?
        .split_once(|c| is_quote(c) || is_line_end(c))?;
    let after = after.trim_start_matches(is_space);
    let is_whole = after.starts_with(']') || name == "FEN" || name == "GameType";
    is_whole.then(|| {
        let (name, value) = (name.into(), value.into());
        let pair = TagPair { name, value, is_damaged: true, has_quotes: true };
        (pair, after.strip_prefix(']').unwrap_or(after))
    })
}

/// A name may have two words, as in `[Game Type "20"]`.
fn names(input: &str) -> Option<(String, &str)> {
    let (first, rest) = name(input)?;
    let second = name(rest).filter(|(_, rest)| {
        rest.starts_with(is_space) && rest.trim_start_matches(is_space).starts_with(is_quote)
    });
    Some(second.map_or((first.into(), rest), |(second, rest)| (format!("{first}{second}"), rest)))
}

/// What stands between the quote that starts `input` and one that a bracket follows. Other quotes
/// are text, since few people escape theirs.
fn closed_value(input: &str) -> Option<(&str, &str)> {
    // A value in plain quotes may hold typographic ones.
    let is_plain = input.starts_with('"');
    let text = &input[input.chars().next()?.len_utf8()..];
    let (mut chars, mut has_wrapped, mut last_resort) = (text.char_indices(), false, None);
    while let Some((at, c)) = chars.next() {
        let after = &text[at + c.len_utf8()..];
        let closing = |after| {
            str::trim_start_matches(after, is_space).strip_prefix(']').map(|rest| (at, rest))
        };
        match c {
            '\\' if after.starts_with(['\\', '"']) => {
                // In "C:\games\"] the last backslash escapes nothing, unless another end follows.
                let end = after.strip_prefix('"').and_then(closing);
                last_resort = last_resort.or(end.map(|(at, rest)| (&text[..=at], rest)));
                chars.next();
            }
            c if is_quote(c) => match closing(after) {
                Some((at, rest)) if c == '"' || !is_plain => return Some((&text[..at], rest)),
                Some((at, rest)) => last_resort = last_resort.or(Some((&text[..at], rest))),
                None if has_wrapped => break,
                None => {}
            },
            c if is_line_end(c) && last_resort.is_none() => has_wrapped = true,
            c if is_line_end(c) => break,
            '[' | '{' if has_wrapped => break,
            '[' if starts_tag(&text[at..]) && !ends_at_its_quote(&text[at..]) => break,
            _ if has_wrapped && at > MAX_WRAPPED_LEN => break,
            _ => {}
        }
    }
    last_resort
}

/// In `[Event "Cup [B "]` the second bracket starts no tag.
fn ends_at_its_quote(input: &str) -> bool {
    input.split_once(is_quote).is_some_and(|(_, rest)| rest.starts_with(']'))
}

fn unescaped(value: &str) -> String {
    value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}
