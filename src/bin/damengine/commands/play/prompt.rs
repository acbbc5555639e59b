//! Reading a line, with Tab to complete it.

use std::io::{BufRead, IsTerminal};

use anyhow::Result;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::DefaultHistory;
use rustyline::{Behavior, CompletionType, Config, Context, Editor};

use damengine::files::frames::Frames;

const MAX_LINE_LEN: usize = 4096;

pub(super) enum Prompt {
    Terminal(Box<Editor<Words, DefaultHistory>>),
    Script(Box<dyn Iterator<Item = Vec<u8>>>),
}

impl Prompt {
    pub(super) fn new() -> Result<Self> {
        if !std::io::stdin().is_terminal() {
            let input = damengine::pdn::decoded(std::io::stdin(), None);
            let input: Box<dyn BufRead> = Box::new(input);
            return Ok(Self::Script(Box::new(Frames::lines(input, MAX_LINE_LEN))));
        }
        let config = Config::builder().auto_add_history(true).behavior(Behavior::PreferTerm);
        let config =
            config.completion_type(CompletionType::List).completion_show_all_if_ambiguous(true);
        Ok(Self::Terminal(Box::new(Editor::with_config(config.build())?)))
    }

    /// `None` at the end of the input, or after Ctrl-C.
    pub(super) fn read(&mut self, prompt: &str, words: Vec<String>) -> Result<Option<String>> {
        let editor = match self {
            Self::Terminal(editor) => editor,
            Self::Script(lines) => {
                return Ok(lines
                    .next()
                    .map(|line| String::from_utf8_lossy(&line).replace(['\u{feff}', '\0'], "")));
            }
        };
        editor.set_helper(Some(Words(words)));
        match editor.readline(prompt) {
            Ok(line) => Ok(Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(ReadlineError::Io(error)) if error.kind() == std::io::ErrorKind::InvalidData => {
                Ok(Some(String::new()))
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// What may be typed now.
pub(super) struct Words(Vec<String>);

impl Completer for Words {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        end: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        // Either sign may be typed for a capture.
        let plain = |text: &str| text.trim_start().to_ascii_lowercase().replace(['x', ' '], "-");
        let fits = |word: &&String| plain(word).starts_with(&plain(&line[..end]));
        Ok((0, self.0.iter().filter(fits).cloned().collect()))
    }
}

impl rustyline::hint::Hinter for Words {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Words {}
impl rustyline::validate::Validator for Words {}
impl rustyline::Helper for Words {}
