//! Cutting a stream into pieces of whole games, which threads can then read independently.
//!
//! Where a game ends is known only to the splitter. So it is run on the last few games of the text,
//! and a cut is made only if they read the same with it as without it.

use std::io::{self, Read};

use super::game_text::GameText;
use super::lexer::line_breaks;
use super::split::{MAX_GAME_LEN, TextReader};
use super::token::MAX_TOKEN_LEN;
use crate::notation::text::{Encoding, TextSource};

const PIECE_BYTES: usize = 256 << 10;
/// So much of the end of the text is searched for a cut at first.
const PROBE_BYTES: usize = 5 << 10;
/// Text of this length with no cut in it is no collection of games, or has a game that is too long.
const MAX_PIECE_BYTES: usize = 4 * MAX_GAME_LEN as usize;

/// Some text, and where it stands in its stream.
pub(super) struct Piece {
    text: String,
    line: u64,
    offset: u64,
    pub(super) guessed_encoding: Option<Encoding>,
}

impl Piece {
    pub(super) fn games(&self) -> impl Iterator<Item = GameText> + use<> {
        games_in(&self.text, self.line, self.offset)
    }
}

fn games_in(text: &str, line: u64, offset: u64) -> impl Iterator<Item = GameText> + use<> {
    let nothing = TextSource::new(io::empty(), None);
    let mut reader = TextReader::resume(text.into(), nothing, line, offset);
    std::iter::from_fn(move || reader.next().expect("text in memory can be read"))
}

pub(super) struct Cutter<R> {
    source: TextSource<R>,
    /// What has been read and is in no piece yet.
    rest: Piece,
}

impl<R: Read> Cutter<R> {
    pub(super) fn new(source: TextSource<R>) -> Self {
        let rest = Piece { text: String::new(), line: 1, offset: 0, guessed_encoding: None };
        Self { source, rest }
    }

    /// `None` at the end of the stream, or if the text cannot be cut.
    pub(super) fn next(&mut self) -> io::Result<Option<Piece>> {
        let mut wanted = PIECE_BYTES;
        while self.rest.text.len() < MAX_PIECE_BYTES {
            let has_ended = !self.source.read_more(&mut self.rest.text)?;
            let length = self.rest.text.len();
            if has_ended {
                return Ok((length > 0).then(|| self.cut_at(length)));
            }
            if length >= wanted {
                if let Some(cut) = last_cut(&self.rest.text) {
                    return Ok(Some(self.cut_at(cut)));
                }
                wanted = 2 * length;
            }
        }
        Ok(None)
    }

    fn cut_at(&mut self, cut: usize) -> Piece {
        self.rest.guessed_encoding = self.source.guess;
        let line = self.rest.line + line_breaks(&self.rest.text, cut);
        let (text, offset) = (self.rest.text.split_off(cut), self.rest.offset + cut as u64);
        std::mem::replace(&mut self.rest, Piece { text, line, offset, guessed_encoding: None })
    }

    /// A reader of everything that is in no piece.
    pub(super) fn into_rest(self) -> TextReader<R> {
        TextReader::resume(self.rest.text, self.source, self.rest.line, self.rest.offset)
    }
}

/// The start of one of the last games in `text`, which itself begins with a game.
fn last_cut(text: &str) -> Option<usize> {
    let mut length = PROBE_BYTES;
    loop {
        let start = (text.len().saturating_sub(length)..).find(|&at| text.is_char_boundary(at))?;
        let found = cut_after(text, start);
        if found.is_some() || start == 0 {
            return found;
        }
        length *= 3;
    }
}

fn cut_after(text: &str, start: usize) -> Option<usize> {
    const MAX_TRIES: usize = 4;
    let games = Vec::from_iter(games_in(&text[start..], 1, start as u64));
    // A probe begins in the middle of a game, so the splitter needs a game to fall into step. Its
    // last game is cut off.
    let candidates = if start == 0 { 1 } else { 2 }..games.len().saturating_sub(1);
    candidates.rev().take(MAX_TRIES).find_map(|index| {
        let cut = games[index].offset as usize;
        let line = 1 + line_breaks(&text[start..], cut - start);
        let is_harmless = !may_be_in_comment(&text[..cut])
            && games_in(&text[start..cut], 1, start as u64).last().as_ref()
                == Some(&games[index - 1])
            && games_in(&text[cut..], line, cut as u64).next().as_ref() == Some(&games[index]);
        is_harmless.then_some(cut)
    })
}

/// A comment may quote whole games, and a probe that begins inside it would take them for real.
fn may_be_in_comment(before: &str) -> bool {
    let near = &before.as_bytes()[before.len().saturating_sub(MAX_TOKEN_LEN)..];
    memchr::memrchr2(b'{', b'}', near).is_some_and(|last| near[last] == b'{')
}
