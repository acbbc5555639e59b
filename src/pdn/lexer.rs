//! From text to tokens, through a window that slides over the file.

use std::io::{self, Read};

use super::chars::{is_line_end, skip_blanks};
use super::plain::{Plain, read_run};
use super::prose::{Place, prose, sentence};
use super::token::{MAX_TOKEN_LEN, Token, read_token};
use crate::notation::text::TextSource;

/// What stands between two tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gap {
    Nothing,
    Space,
    LineBreak,
    BlankLine,
}

impl Gap {
    fn of(length: u64, line_breaks: u64) -> Self {
        match (length, line_breaks) {
            (0, _) => Self::Nothing,
            (_, 0) => Self::Space,
            (_, 1) => Self::LineBreak,
            _ => Self::BlankLine,
        }
    }
}

pub(super) struct Located {
    pub(super) token: Token,
    pub(super) line: u64,
    pub(super) offset: u64,
    pub(super) gap: Gap,
}

pub(super) struct Lexer<R> {
    pub(super) source: TextSource<R>,
    window: String,
    /// The start of the unread part of `window`.
    cursor: usize,
    source_has_ended: bool,
    line: u64,
    offset: u64,
}

impl<R: Read> Lexer<R> {
    /// Reads `window` and then `source`. `line` and `offset` say where the window stands in its file.
    pub(super) fn resume(window: String, source: TextSource<R>, line: u64, offset: u64) -> Self {
        Self { source, window, cursor: 0, source_has_ended: false, line, offset }
    }

    /// Reads on as long as the words are [`Plain`] and lie before the offset `end`. `take` gets each
    /// with its line.
    #[inline]
    pub(super) fn read_plain(
        &mut self,
        end: u64,
        mut take: impl FnMut(Plain, u64),
    ) -> io::Result<()> {
        let (line, room) = (self.line, end.saturating_sub(self.offset));
        let input = self.unread()?;
        if input.len() as u64 <= room {
            let (length, lines) = read_run(input, |word, lines| take(word, line + lines));
            self.cursor += length;
            (self.line, self.offset) = (line + lines, self.offset + length as u64);
        }
        Ok(())
    }

    /// Among the moves, only a line of its own or a whole sentence can be prose.
    pub(super) fn next(
        &mut self,
        is_among_moves: bool,
        is_in_variation: bool,
    ) -> io::Result<Option<Located>> {
        let (line_before, offset_before) = (self.line, self.offset);
        loop {
            let input = self.unread()?;
            // Most gaps are one blank or one line end.
            if let [blank @ (b' ' | b'\n'), b'[' | b'{', ..] = *input.as_bytes() {
                (self.cursor, self.offset) = (self.cursor + 1, self.offset + 1);
                self.line += u64::from(blank == b'\n');
                break;
            }
            let blanks = input.len() - skip_blanks(input).len();
            self.consume(blanks);
            if blanks < MAX_TOKEN_LEN / 2 {
                break;
            }
        }
        let (line, offset) = (self.line, self.offset);
        let gap = Gap::of(offset - offset_before, line - line_before);
        let input = self.unread()?;
        let may_be_prose = match input.as_bytes() {
            [] => return Ok(None),
            [b'[', ..] => false,
            [b')', ..] if is_in_variation => false,
            [b'0'..=b'9' | b'(' | b')' | b'!' | b'?' | b'$', ..] => !is_among_moves,
            _ => !is_among_moves || gap >= Gap::LineBreak,
        };
        let found = if may_be_prose { prose(input) } else { None };
        let (token, rest) = found.unwrap_or_else(|| read_token(input));
        let may_be_sentence = match token {
            Token::Prose { .. } | Token::Unknown(_) => !is_in_variation,
            Token::Move(_) => !is_in_variation && gap == Gap::BlankLine,
            _ => false,
        };
        let place = Place { is_among_moves, starts_line: gap >= Gap::LineBreak || offset == 0 };
        let found = if may_be_sentence { sentence(input, place) } else { None };
        let (token, rest) = found.unwrap_or((token, rest));
        let length = input.len() - rest.len();
        self.consume(length);
        Ok(Some(Located { token, line, offset, gap }))
    }

    /// The next few tokens, which stay unread. A bare number is taken for a move number.
    pub(super) fn ahead(&self) -> impl Iterator<Item = (Gap, Token)> {
        const MAX_TOKENS: usize = 40;
        let mut rest = &self.window[self.cursor..];
        let next = move || {
            let input = Some(skip_blanks(rest)).filter(|input| !input.is_empty())?;
            let blanks = rest.len() - input.len();
            let gap = Gap::of(blanks as u64, line_breaks(rest, blanks));
            let token;
            (token, rest) = read_token(input);
            match token {
                Token::BareNumber(turns) => Some((gap, Token::Number(Some(turns)))),
                _ => Some((gap, token)),
            }
        };
        std::iter::from_fn(next).take(MAX_TOKENS)
    }

    /// What comes next: [`MAX_TOKEN_LEN`] bytes, unless the file ends first.
    #[inline]
    fn unread(&mut self) -> io::Result<&str> {
        while self.window.len() - self.cursor < MAX_TOKEN_LEN && !self.source_has_ended {
            self.window.drain(..std::mem::take(&mut self.cursor));
            self.source_has_ended = !self.source.read_more(&mut self.window)?;
        }
        let unread = &self.window[self.cursor..];
        let mut end = unread.len().min(MAX_TOKEN_LEN);
        while !unread.is_char_boundary(end) {
            end -= 1;
        }
        Ok(&unread[..end])
    }

    fn consume(&mut self, length: usize) {
        self.line += line_breaks(&self.window[self.cursor..], length);
        self.cursor += length;
        self.offset += length as u64;
    }
}

/// Those in the first `length` bytes. CR and LF together are one, and so is CR CR LF.
pub(super) fn line_breaks(text: &str, length: usize) -> u64 {
    let (bytes, counted) = (text.as_bytes(), &text.as_bytes()[..length]);
    let ends_line =
        |&at: &usize| !matches!(bytes[at..], [b'\r', b'\n', ..] | [b'\r', b'\r', b'\n', ..]);
    // Most calls are for a word or a blank, for which a vectorised search is not worth starting.
    let count = if length < 32 {
        (0..length).filter(|&at| is_line_end(bytes[at].into())).filter(ends_line).count()
    } else {
        let returns = memchr::memchr_iter(b'\r', counted).filter(ends_line);
        memchr::memchr_iter(b'\n', counted).count() + returns.count()
    };
    count as u64
}
