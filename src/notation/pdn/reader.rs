//! From tokens to games. A game ends at its result, at the next game's tags, or with the file.

use std::io::{self, Read};

use super::token::{Placed, Token, Tokens};
use super::{Item, Problem, Record, read_result};
use crate::error::quote;
use crate::rules::Variant;

pub(super) const DEEPEST_NESTING: usize = 100;
/// The most bytes of one game that are kept.
pub(super) const LONGEST_GAME: u64 = 2 << 20;
const MOST_TAGS: usize = 1000;
const MOST_WARNINGS: usize = 20;

pub(super) struct Reader<R> {
    tokens: Tokens<R>,
    /// Has been read, and belongs to the next game.
    held: Option<Placed>,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(source: R) -> Self {
        Self { tokens: Tokens::new(source), held: None }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Record>> {
        let mut game = Builder::default();
        while let Some(placed) =
            self.held.take().map_or_else(|| self.tokens.next(), |held| Ok(Some(held)))?
        {
            if game.ends_before(&placed) {
                self.held = Some(placed);
                break;
            }
            game.add(placed);
        }
        Ok(game.finish())
    }
}

#[derive(Default)]
struct Builder {
    record: Record,
    /// Whether there is more than comments and noise.
    is_game: bool,
    has_tags: bool,
    has_moves: bool,
    /// The line of each open variation.
    open: Vec<u64>,
}

impl Builder {
    fn ends_before(&self, next: &Placed) -> bool {
        let has_ended = self.record.terminator.is_some();
        match &next.token {
            Token::Tag(name, _) => {
                let is_spoilt =
                    self.has_tags && (self.record.error.is_some() || !self.open.is_empty());
                let starts_afresh = is_spoilt || self.record.tag(name).is_some();
                has_ended || self.has_moves || next.follows_blank_line && starts_afresh
            }
            Token::BrokenTag(_) => has_ended || self.has_moves && next.follows_blank_line,
            Token::Move(_) | Token::Number => has_ended,
            Token::Comment(_) | Token::Result(_) => has_ended && next.follows_blank_line,
            _ => false,
        }
    }

    fn add(&mut self, Placed { token, line, offset, .. }: Placed) {
        if self.record.line == 0 {
            (self.record.line, self.record.offset) = (line, offset);
        }
        self.is_game |= !matches!(token, Token::Comment(_) | Token::Noise(_));
        self.has_moves |= matches!(token, Token::Move(_) | Token::Number)
            || matches!(token, Token::Broken(_)) && self.has_tags;
        self.has_tags |= matches!(token, Token::BrokenTag(_));
        if offset - self.record.offset > LONGEST_GAME && !matches!(token, Token::Result(_)) {
            return self
                .fail(line, format_args!("the game is longer than {} MB", LONGEST_GAME >> 20));
        }
        match token {
            Token::Tag(..) if self.record.tags.len() == MOST_TAGS => {
                self.fail(line, format_args!("the game has more than {MOST_TAGS} tags"));
            }
            Token::Tag(name, value) => self.add_tag(name, value, line),
            Token::Number => {}
            Token::Move(text) => self.record.items.push(Item::Move { text, line }),
            Token::Mark(mark) => self.record.items.push(Item::Mark(mark)),
            Token::Comment(text) => self.record.items.push(Item::Comment(text)),
            Token::Open if self.open.len() == DEEPEST_NESTING => {
                self.fail(
                    line,
                    format_args!("variations are nested more than {DEEPEST_NESTING} deep"),
                );
            }
            Token::Open => {
                self.open.push(line);
                self.record.items.push(Item::Open);
            }
            Token::Close => match self.open.pop() {
                Some(_) => self.record.items.push(Item::Close),
                None => self.fail(line, "')' closes no variation"),
            },
            Token::Result(text) if !self.open.is_empty() => {
                self.record.items.push(Item::Comment(text.into()));
            }
            Token::Result(text) => self.end_with(text, line),
            Token::Noise(text) => self.warn(line, format_args!("{} is ignored", quote(&text))),
            Token::Broken(message) if self.record.terminator.is_some() => {
                self.warn(line, format_args!("after the result: {message}"));
            }
            Token::Broken(message) | Token::BrokenTag(message) => self.fail(line, message),
        }
    }

    /// Text before a game's first tag, such as a title, is no part of the game.
    fn add_tag(&mut self, name: String, value: String, line: u64) {
        if !std::mem::replace(&mut self.has_tags, true) {
            self.record.warnings.extend(self.record.error.take());
            self.record.items.retain(|item| matches!(item, Item::Comment(_)));
            self.open.clear();
            self.record.line = line;
        }
        self.record.tags.push((name, value));
    }

    fn end_with(&mut self, result: &str, line: u64) {
        let meaning = |text| read_result(Variant::NORMAL, text);
        if let Some(tag) = self.record.tag("Result").filter(|tag| meaning(tag) != meaning(result)) {
            let message =
                format!("the Result tag says {}, and the moves end with {result}", quote(tag));
            self.warn(line, message);
        }
        self.record.terminator.get_or_insert(result.into());
    }

    fn finish(mut self) -> Option<Record> {
        if let Some(&line) = self.open.first() {
            self.fail(line, "a variation is never closed");
        }
        // A score such as 4-6 looks like a move, but is the result if the tag says so.
        if self.record.terminator.is_none() {
            let last_move =
                self.record.items.iter().rposition(|item| matches!(item, Item::Move { .. }));
            if let Some(last) = last_move
                && let Item::Move { text, .. } = &self.record.items[last]
                && self.record.tag("Result") == Some(text)
            {
                self.record.terminator = Some(text.clone());
                self.record.items.remove(last);
            }
        }
        self.is_game.then_some(self.record)
    }

    fn fail(&mut self, line: u64, message: impl std::fmt::Display) {
        self.record.error.get_or_insert_with(|| Problem::new(line, message));
    }

    fn warn(&mut self, line: u64, message: impl std::fmt::Display) {
        if self.record.warnings.len() < MOST_WARNINGS {
            self.record.warnings.push(Problem::new(line, message));
        }
    }
}
