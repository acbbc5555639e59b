//! Where a move or a move number ends, in the forms in which books and sites print them.
//!
//! Each `after_` function returns the text that follows its form, if `input` starts with that form.

use super::chars::{after_digits, after_some, before, is_space, skip_blanks};
use super::result::result_at;
use crate::notation::squares::ascii_twin;

/// A longer number is a year or a rating.
const MAX_NUMBER_DIGITS: usize = 3;

fn is_cross(c: char) -> bool {
    matches!(ascii_twin(c), 'x' | 'X' | '✕' | '✖' | '✗' | '†')
}

fn is_dash(c: char) -> bool {
    ascii_twin(c) == '-'
}

fn is_sign(c: char) -> bool {
    matches!(ascii_twin(c), '-' | 'x' | 'X' | ':')
}

fn after_file(input: &str) -> Option<&str> {
    input.strip_prefix(|c| matches!(ascii_twin(c), 'a'..='j' | 'A'..='J'))
}

fn after_square(input: &str) -> Option<&str> {
    after_digits(input).or_else(|| after_digits(after_file(input)?))
}

/// The first square of a move may be a file alone, as in `cd4`.
fn after_first_square(input: &str) -> Option<&str> {
    after_square(input).or_else(|| after_file(input))
}

/// A sign and the next square. Before a square such as `d4` the sign may be left out.
fn after_step(input: &str) -> Option<&str> {
    match after_some(input.trim_start_matches(is_space), is_sign) {
        Some(rest) => after_square(skip_blanks(rest)),
        None => after_digits(after_file(input)?),
    }
}

pub(super) fn after_move(input: &str) -> Option<&str> {
    let first = after_first_square(input)?;
    let mut rest = after_step(first).filter(|_| !is_sign_apart("", first))?;
    while let Some(later) = after_step(rest).filter(|_| !is_sign_apart(before(input, rest), rest)) {
        rest = later;
    }
    Some(rest)
}

/// Whether the sign that starts `input` is a word of its own, and does not lead to another square
/// of the move. `so_far` is the move up to there, or empty if only its first square has been read.
///
/// A move may have blanks around its signs, so the words on both sides have to decide:
/// `27 x 18 x 9` is one move, and `22-18 x 4. 27x18` is three.
fn is_sign_apart(so_far: &str, input: &str) -> bool {
    let at_sign = input.trim_start_matches(is_space);
    let Some(after_sign) = after_some(at_sign, is_sign) else { return false };
    let (sign, next) = (before(at_sign, after_sign), skip_blanks(after_sign));
    let (is_first, is_detached) = (so_far.is_empty(), at_sign.len() < input.len());
    // With no blank before it, only the sign of a number such as `1- 32-28` can be apart from the first square.
    if next.len() == after_sign.len() || is_first && !is_detached && sign.starts_with(is_cross) {
        return false;
    }
    let may_be_a_word = sign.starts_with(is_cross) || after_pass(at_sign).is_some();
    let is_dotted_number = after_digits(next).and_then(after_dots).is_some_and(leads_to_move);
    let is_whole_move = after_first_square(next).and_then(after_step).is_some_and(|rest| {
        let text = before(next, rest);
        !text.contains(char::is_whitespace) || sign.starts_with(is_cross) && text.contains(is_dash)
    });
    if may_be_a_word && is_dotted_number || (is_first || is_detached) && is_whole_move {
        return true;
    }
    let is_numeric = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let is_other_number =
        || after_digits(next).and_then(after_number_bracket).or(after_bare_number(next)).is_some();
    !is_first
        && (result_at(next).is_some()
            || is_numeric(so_far) != is_numeric(next)
            || sign.starts_with(is_cross) && so_far.contains(is_dash)
            || is_detached && !so_far.contains(char::is_whitespace) && is_other_number())
}

/// Whether a move comes next, perhaps after a short comment or dots, or in brackets.
fn leads_to_move(input: &str) -> bool {
    const MAX_COMMENT_LEN: usize = 200;
    let mut input = skip_blanks(input);
    if input.starts_with('{')
        && let Some(close) = input.bytes().take(MAX_COMMENT_LEN).position(|byte| byte == b'}')
    {
        input = skip_blanks(&input[close + 1..]);
    }
    let input = skip_blanks(after_ellipsis(input).unwrap_or(input));
    let input = skip_blanks(input.strip_prefix('(').unwrap_or(input));
    let is_move = after_first_square(input).and_then(after_step).is_some();
    is_move && result_at(input).is_none() || after_cross(input).or(after_pass(input)).is_some()
}

pub(super) fn after_dots(input: &str) -> Option<&str> {
    after_some(input, |c| matches!(c, '.' | '…'))
}

pub(super) fn after_ellipsis(input: &str) -> Option<&str> {
    after_dots(input).filter(|rest| before(input, rest) != ".")
}

/// What follows the digits of `1)`, `1.)` or `1º`, if a move comes next.
pub(super) fn after_number_bracket(input: &str) -> Option<&str> {
    let signs = [")", " )", ".)", "º)", "°)", "º", "°"];
    signs.iter().find_map(|sign| input.strip_prefix(sign)).filter(|rest| leads_to_move(rest))
}

/// The number in `1 14-17`, `1 - 14-17` or `1: 14-17`.
pub(super) fn after_bare_number(input: &str) -> Option<&str> {
    let rest = after_digits(input).filter(|rest| input.len() - rest.len() <= MAX_NUMBER_DIGITS)?;
    let next = skip_blanks(rest);
    let after_sign =
        next.strip_prefix(|c| is_dash(c) || c == ':').filter(|_| after_pass(next).is_none());
    let rest = after_sign.unwrap_or(rest);
    (skip_blanks(rest).len() < rest.len() && leads_to_move(rest)).then_some(rest)
}

pub(super) fn after_cross(input: &str) -> Option<&str> {
    input.strip_prefix(is_cross).filter(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// Two dashes, the long dash that a word processor makes of them, or the `Z0` and `0000` of chess
/// programs.
pub(super) fn after_pass(input: &str) -> Option<&str> {
    match after_some(input, is_dash) {
        Some(rest) => {
            let dashes = before(input, rest);
            (dashes == "—" || dashes.chars().count() == 2).then_some(rest)
        }
        None => (input.strip_prefix("Z0").or(input.strip_prefix("0000")))
            .filter(|rest| !rest.starts_with(char::is_alphanumeric)),
    }
}
