//! Blanks, line ends and quotes, in all the forms that files have them, and steps through text.

/// The part of `input` that comes before `rest`.
pub(super) fn before<'a>(input: &'a str, rest: &str) -> &'a str {
    &input[..input.len() - rest.len()]
}

/// What follows one or more characters of a kind.
pub(super) fn after_some(input: &str, is_wanted: impl Fn(char) -> bool) -> Option<&str> {
    Some(input.trim_start_matches(is_wanted)).filter(|rest| rest.len() < input.len())
}

pub(super) fn after_digits(input: &str) -> Option<&str> {
    let count = input.bytes().take_while(u8::is_ascii_digit).count();
    (count > 0).then(|| &input[count..])
}

pub(super) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '“' | '”' | '„' | '«' | '»' | '″')
}

pub(super) fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}

/// A blank within a line. That includes invisible marks, and the end-of-file mark of DOS.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() && !is_line_end(c)
        || matches!(c, '\x1a' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Some programs leave their line ends escaped, as a backslash and a letter.
pub(super) fn skip_blanks(mut input: &str) -> &str {
    loop {
        input = match input.as_bytes() {
            [b' ' | b'\n' | b'\r', ..] => &input[1..],
            [b'\\', b'r' | b'n', ..] => &input[2..],
            [b'!'..=b'~', ..] => return input,
            _ => match input.strip_prefix(is_space) {
                Some(rest) => rest,
                None => return input,
            },
        };
    }
}

/// `text` on one line, with `joint` for each line break.
pub(super) fn unwrapped(text: &str, joint: &str) -> String {
    if !text.contains(is_line_end) {
        return text.into();
    }
    let lines = text.split(is_line_end).map(|line| line.trim_end_matches("\\r").trim());
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(joint)
}

/// `text` with each paragraph on one line, and one blank line between paragraphs.
pub(super) fn paragraphs(text: &str) -> String {
    if !text.contains(is_line_end) {
        return text.into();
    }
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let lines = Vec::from_iter(text.split(is_line_end).map(|it| it.trim_end_matches("\\r").trim()));
    let paragraphs = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    Vec::from_iter(paragraphs.map(|lines| lines.join(" "))).join("\n\n")
}
