//! Blanks, line ends and quotes, in all the forms that files have them.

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
