//! Commands in comments, such as `[%clk 1:55:21]`, `[%eval 0.17]` and `[%cal G3228]`.

use std::ops::Range;

/// A command in a comment: `[%name value]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command<'a> {
    /// Such as `clk`.
    pub name: &'a str,
    /// Such as `1:55:21`. It may be empty.
    pub value: &'a str,
    /// The bytes that it takes up in its comment, brackets included.
    pub span: Range<usize>,
}

/// The commands in the text of a comment.
///
/// ```
/// use damengine::pdn::{commands_in, without_commands};
///
/// let comment = "Risky [%clk 0:05:00] but fun";
/// let clock = commands_in(comment).next().unwrap();
/// assert_eq!((clock.name, clock.value), ("clk", "0:05:00"));
/// assert_eq!(without_commands(comment), "Risky but fun");
/// ```
pub fn commands_in(comment: &str) -> impl Iterator<Item = Command<'_>> {
    comment.match_indices("[%").filter_map(|(start, _)| {
        let rest = &comment[start + 2..];
        let length = rest.find(['[', ']']).filter(|&end| rest[end..].starts_with(']'))?;
        let inside = &rest[..length];
        let (name, value) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
        let span = start..start + length + 3;
        is_command_name(name).then(|| Command { name, value: value.trim(), span })
    })
}

/// The text of a comment without its commands.
pub fn without_commands(comment: &str) -> String {
    without_spans(comment, commands_in(comment).map(|command| command.span))
}

pub(super) fn is_command_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// What is left of `text` without `spans`, which are in order. One space joins the parts.
pub(crate) fn without_spans(text: &str, spans: impl IntoIterator<Item = Range<usize>>) -> String {
    let (mut parts, mut start) = (Vec::new(), 0);
    for span in spans {
        parts.push(text[start..span.start].trim());
        start = span.end;
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}
