//! Streaming a file's games, each with its variant settled.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::game_text::{GameText, Problem};
use super::guess::best_fit;
use super::infer::{disagreement, replay_as_declared, variant_of};
use super::record::Record;
use super::split::TextReader;
use crate::error::{Error, refuse};
use crate::notation::text::{Encoding, TextSource};
use crate::rules::Variant;

/// A guess looks at this many games, or at fewer if they take more than `SAMPLE_BYTES`.
const SAMPLE_GAMES: usize = 200;
const SAMPLE_BYTES: u64 = 1 << 20;

/// The games of a stream. A bad game is a [`Record`] too, which says what is wrong with it.
pub struct Reader<R> {
    reader: TextReader<R>,
    /// The variant that the user named, which overrides every tag.
    chosen: Option<Variant>,
    guess: Option<Variant>,
    /// Read ahead for the guess.
    sample: VecDeque<GameText>,
}

impl<R: Read> Reader<R> {
    /// `chosen` overrides the tags, and `encoding` the guess of one.
    pub fn new(source: R, chosen: Option<Variant>, encoding: Option<Encoding>) -> Self {
        let reader = TextReader::new(TextSource::new(source, encoding));
        Self { reader, chosen, guess: None, sample: VecDeque::new() }
    }

    fn next_game(&mut self) -> io::Result<Option<Record>> {
        let Some(record) =
            self.sample.pop_front().map_or_else(|| self.reader.next(), |ahead| Ok(Some(ahead)))?
        else {
            return Ok(None);
        };
        let named = variant_of(&record.tags, self.chosen);
        let is_guess = named == Ok(None);
        let variant = named.transpose().map_or_else(|| self.guess(&record).map(Ok), Ok)?;
        let mut replay = match &variant {
            Ok(variant) => replay_as_declared(&record, *variant),
            Err(error) => Err(Problem::new(record.line, error)),
        };
        if let (Ok(replay), None) = (&mut replay, self.chosen) {
            replay.warnings.extend(disagreement(&record.tags, record.line, replay.start.variant()));
        }
        let mut record = Record::from_text(record, variant.ok(), replay);
        (record.is_guess, record.guessed_encoding) = (is_guess, self.reader.lexer.source.guess);
        record.check_result();
        Ok(Some(record))
    }

    /// The variant is guessed once for the whole file, from the first games that name no variant.
    fn guess(&mut self, first: &GameText) -> io::Result<Variant> {
        if let Some(guess) = self.guess {
            return Ok(guess);
        }
        while self.sample.len() < SAMPLE_GAMES
            && self.sample.back().is_none_or(|last| last.offset - first.offset < SAMPLE_BYTES)
            && let Some(record) = self.reader.next()?
        {
            self.sample.push_back(record);
        }
        let unnamed =
            self.sample.iter().filter(|record| variant_of(&record.tags, None) == Ok(None));
        Ok(*self.guess.insert(best_fit(&unnamed.chain([first]).collect::<Vec<_>>())))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().transpose()
    }
}

/// The first game of a text. It fails only if there is none: a bad game says what is wrong with it.
impl std::str::FromStr for Record {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match Reader::new(text.as_bytes(), None, None).next() {
            Some(Ok(record)) => Ok(record),
            _ => refuse!(Value, "the text holds no game"),
        }
    }
}
