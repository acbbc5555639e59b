//! The text of a game, word by word. Whatever a name or a comment holds, it stays text.

use super::chars::paragraphs;
use super::program::Program;

const LINE_WIDTH: usize = 80;
/// The marks that the glyphs `$1` to `$6` stand for.
pub(crate) const GLYPH_MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

pub(super) struct Page {
    program: Option<Program>,
    pub(super) text: String,
    ends_with_move: bool,
}

impl Page {
    pub(super) fn new(program: Option<Program>) -> Self {
        Self { program, text: String::with_capacity(1024), ends_with_move: false }
    }

    /// The standard wants a capital and then ASCII letters, digits and `_`. A tag becomes a comment if
    /// its name cannot be made to fit, or is repeated, which would start another game.
    pub(super) fn tags(&mut self, tags: &[(String, String)]) {
        let (mut written, mut others) = (Vec::<(String, &String)>::new(), Vec::new());
        for (given, value) in tags {
            let mut name = given.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            match written.iter().find(|(earlier, _)| earlier.eq_ignore_ascii_case(&name)) {
                Some((_, first)) if *first == value => {}
                None if given.is_ascii() && !given.is_empty() => written.push((name, value)),
                _ => others.push(format!("{given}: {value}")),
            }
        }
        for (name, value) in written {
            let value = self.program.map_or(value.into(), |program| program.tag_value(value));
            let value = match value.contains(|c: char| c.is_control() || c == '\\' || c == '"') {
                true => one_line(&value).replace('\\', "\\\\").replace('"', "\\\"").into(),
                false => value,
            };
            self.text.extend(["[", &name, " \"", &value, "\"]\n"]);
        }
        self.text.push('\n');
        others.iter().for_each(|other| self.comment(other));
    }

    /// `write` appends the move, with any number, to the text that it is given.
    pub(super) fn played_move(&mut self, write: impl FnOnce(&mut String)) {
        self.word_by(write);
        self.ends_with_move = true;
    }

    /// Only one mark may follow a move, and at once. A glyph may stand anywhere.
    pub(super) fn mark(&mut self, mark: &str) {
        let is_known = self.program != Some(Program::Lidraughts) || GLYPH_MARKS.contains(&mark);
        if mark.starts_with('$') {
            self.word(mark);
        } else if is_known && std::mem::take(&mut self.ends_with_move) {
            self.text += mark;
        } else {
            match GLYPH_MARKS.iter().position(|&known| known == mark) {
                Some(index) => self.word(&format!("${}", index + 1)),
                None => self.comment(mark),
            }
        }
    }

    /// A comment has no escapes, so a closing brace cannot stay. Only a paragraph starts a new line,
    /// and none that could look like the start of a game or like a `%` comment.
    pub(super) fn comment(&mut self, text: &str) {
        let mut text = text.replace('}', ")").replace('{', "(");
        if text.contains(char::is_control) {
            let joined = |mut text: String, paragraph: &str| {
                let is_safe = !paragraph.starts_with(['[', '%']);
                if !text.is_empty() {
                    text += if is_safe { "\n\n" } else { " " };
                }
                text + paragraph
            };
            let parts = Vec::from_iter(paragraphs(&text).split("\n\n").map(one_line));
            text = parts.iter().map(|part| part.trim()).fold(String::new(), joined);
        }
        let text = self.program.map_or(text.as_str().into(), |program| program.comment(&text));
        self.word(&format!("{{{text}}}"));
    }

    pub(super) fn word(&mut self, word: &str) {
        self.word_by(|text| *text += word);
    }

    /// The word is written in place, and the space before it becomes a line break if it did not fit.
    fn word_by(&mut self, write: impl FnOnce(&mut String)) {
        let gap = self.text.len();
        let line_start = memchr::memrchr(b'\n', self.text.as_bytes()).map_or(0, |end| end + 1);
        if gap > line_start {
            self.text.push(' ');
        }
        write(&mut self.text);
        if gap > line_start && self.text.len() - line_start > LINE_WIDTH {
            self.text.replace_range(gap..=gap, "\n");
        }
        self.ends_with_move = false;
    }
}

pub(super) fn one_line(text: &str) -> String {
    text.replace("\r\n", " ").replace(char::is_control, " ")
}
