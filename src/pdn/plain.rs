//! A fast path for most of a file: move numbers and moves in their usual form, one after the other.
//!
//! It reads a word only where [`read_token`](super::token::read_token) would read the same.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plain<'a> {
    /// With the turns before its move. It is never `1.`, which may start another game.
    Number(u32),
    Move(&'a str),
}

/// Calls `take` with each plain word at the start of `input`, and the number of line breaks before
/// that word. Returns the length of what was read, and its line breaks.
#[inline(always)]
pub(super) fn read_run(input: &str, mut take: impl FnMut(Plain, u64)) -> (usize, u64) {
    let (mut read, mut lines) = (0, 0);
    let Some((mut start, mut breaks)) = gap_at(input.as_bytes(), 0) else { return (0, 0) };
    // A word is whole only if a plain gap follows it, since `32-28 x19` is one move.
    while let Some((word, end)) = word_at(input, start)
        && let Some(next) = gap_at(input.as_bytes(), end)
    {
        (read, lines) = (end, lines + breaks);
        take(word, lines);
        (start, breaks) = next;
    }
    (read, lines)
}

/// The end and the line breaks of one blank or line end, if a word or a comment follows it.
#[inline(always)]
fn gap_at(bytes: &[u8], at: usize) -> Option<(usize, u64)> {
    let (end, breaks) = match bytes[at..] {
        [b' ', b'\n', ..] | [b'\r', b'\n', ..] => (at + 2, 1),
        [b' ', b'\r', b'\n', ..] => (at + 3, 1),
        [b' ', ..] => (at + 1, 0),
        [b'\n', ..] => (at + 1, 1),
        _ => return None,
    };
    matches!(bytes[end..], [b'0'..=b'9' | b'{', ..] | [b'a'..=b'h', b'1'..=b'8', ..])
        .then_some((end, breaks))
}

#[inline(always)]
fn word_at(input: &str, start: usize) -> Option<(Plain<'_>, usize)> {
    let bytes = input.as_bytes();
    let square_end = |at: usize| match bytes[at..] {
        [b'0'..=b'9', b'0'..=b'9', ..] | [b'a'..=b'h', b'1'..=b'8', ..] => Some(at + 2),
        [b'0'..=b'9', ..] => Some(at + 1),
        _ => None,
    };
    let first = square_end(start)?;
    let (sign, mut end) = match *bytes.get(first)? {
        b'.' => {
            let number = match bytes[start..first] {
                [ones @ b'0'..=b'9'] => ones - b'0',
                [tens @ b'0'..=b'9', ones] => 10 * (tens - b'0') + (ones - b'0'),
                _ => return None,
            };
            return (number > 1).then(|| (Plain::Number(2 * u32::from(number - 1)), first + 1));
        }
        sign @ (b'-' | b'x' | b':') => (sign, square_end(first + 1)?),
        _ => return None,
    };
    // It may be a result such as `2-0`.
    if end - start == 3 && bytes[start] <= b'2' && bytes[end - 1] <= b'2' {
        return None;
    }
    while sign != b'-' && bytes.get(end) == Some(&sign) {
        end = square_end(end + 1)?;
    }
    Some((Plain::Move(&input[start..end]), end))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Plain, read_run};
    use crate::pdn::chars::skip_blanks;
    use crate::pdn::token::{Token, read_token};
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(5000))]

        #[test]
        fn a_plain_word_is_the_token_that_the_general_way_reads(
            text in "(( |\n|\r\n| \n)([0-3]{1,3}|[ah][18])(\\.|[-x:]([0-3]{1,2}|[ah][18])|[ ./{]){1,2}){4}",
        ) {
            let mut rest = text.as_str();
            let (length, _) = read_run(&text, |word, lines| {
                let token;
                (token, rest) = read_token(skip_blanks(rest));
                assert_eq!(lines as usize, text[..text.len() - rest.len()].matches('\n').count());
                match word {
                    Plain::Number(turns) => assert_eq!(token, Token::Number(Some(turns))),
                    Plain::Move(word) => assert_eq!(token, Token::Move(word.into())),
                }
            });
            prop_assert_eq!(length, text.len() - rest.len());
        }
    }
}
