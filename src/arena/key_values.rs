//! The `key=value` lists of the command line, such as `name=old cmd="./my engine"`.
//!
//! These are not split as a shell would split them. A backslash has to stay in a Windows path, and
//! an apostrophe in a name.

use anyhow::{Result, bail};
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::{char, multispace0, multispace1, one_of};
use nom::combinator::{eof, not};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use crate::error::quote;

/// Splits a list into keys and values. A value with spaces stands in single or double quotes.
pub fn split(text: &str) -> Result<Vec<(&str, &str)>> {
    let (rest, pairs) =
        preceded(multispace0, many0(pair)).parse(text).expect("a list may be empty");
    if !rest.is_empty() {
        bail!(
            "cannot read {}; write key=value, with quotes around a value that has spaces",
            quote(rest)
        );
    }
    Ok(pairs)
}

/// Returns the value of each of `keys`. Any other key is an error.
pub(super) fn values<'a, const N: usize>(
    text: &'a str,
    keys: [&str; N],
) -> Result<[Option<&'a str>; N]> {
    let mut values = [None; N];
    for (key, value) in split(text)? {
        match keys.iter().position(|&known| known == key) {
            Some(index) => values[index] = Some(value),
            None => bail!("unknown key {}; valid keys: {}", quote(key), keys.join(" ")),
        }
    }
    Ok(values)
}

fn pair(input: &str) -> IResult<&str, (&str, &str)> {
    let quoted = |mark| delimited(char(mark), take_till(move |c| c == mark), char(mark));
    let bare = preceded(not(one_of("\"'")), take_till(char::is_whitespace));
    let key = take_till1(|c: char| c == '=' || c.is_whitespace());
    let pair = separated_pair(key, char('='), alt((quoted('"'), quoted('\''), bare)));
    terminated(pair, alt((multispace1, eof))).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backslashes_and_apostrophes_are_ordinary_characters() {
        let pairs =
            split(r#"cmd=C:\new\scan.exe dir="\\server\my engines\" name=O'Brien"#).unwrap();
        assert_eq!(
            pairs,
            [("cmd", r"C:\new\scan.exe"), ("dir", r"\\server\my engines\"), ("name", "O'Brien")]
        );
    }
}
