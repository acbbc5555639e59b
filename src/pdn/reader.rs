//! Streaming a file's games, each with its variant settled.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::game_text::GameText;
use super::guess::best_fit;
use super::infer::variant_of;
use super::lazy::{LazyRecord, VariantSource};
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
    pub(super) guess: Option<Variant>,
    /// Read ahead for the guess.
    sample: VecDeque<GameText>,
}

impl<R: Read> Reader<R> {
    /// `chosen` overrides the tags, and `encoding` the guess of one.
    pub fn new(source: R, chosen: Option<Variant>, encoding: Option<Encoding>) -> Self {
        Self::of(TextReader::new(TextSource::new(source, encoding)), chosen)
    }

    pub(super) fn of(reader: TextReader<R>, chosen: Option<Variant>) -> Self {
        Self { reader, chosen, guess: None, sample: VecDeque::new() }
    }

    pub(super) fn next_game(&mut self) -> io::Result<Option<LazyRecord>> {
        let Some(text) =
            self.sample.pop_front().map_or_else(|| self.reader.next(), |ahead| Ok(Some(ahead)))?
        else {
            return Ok(None);
        };
        let encoding = self.reader.lexer.source.guess;
        with_variant(text, self.chosen, encoding, |text| self.guess(text)).map(Some)
    }

    fn guess(&mut self, first: &GameText) -> io::Result<Variant> {
        if let Some(guess) = self.guess {
            return Ok(guess);
        }
        let mut outcome = Ok(());
        let later =
            std::iter::from_fn(|| self.reader.next().map_err(|it| outcome = Err(it)).ok()?);
        let (guess, sample) = guess_variant(first, later);
        (self.guess, self.sample) = (Some(guess), sample.into());
        outcome.map(|()| guess)
    }
}

/// Settles the variant of a game. `guess` is asked if neither the user nor the tags name one.
pub(super) fn with_variant<E>(
    text: GameText,
    chosen: Option<Variant>,
    guessed_encoding: Option<Encoding>,
    guess: impl FnOnce(&GameText) -> Result<Variant, E>,
) -> Result<LazyRecord, E> {
    let (variant, source) = match variant_of(&text.tags, chosen).transpose() {
        Some(named) if chosen.is_some() => (named, VariantSource::User),
        Some(named) => (named, VariantSource::Tags),
        None => (Ok(guess(&text)?), VariantSource::Guess),
    };
    Ok(LazyRecord::new(text, variant, source, guessed_encoding))
}

/// The variant is guessed once for the whole file, from the `first` game that names none and the
/// games after it. Returns the guess, and the games that were taken from `later`.
pub(super) fn guess_variant(
    first: &GameText,
    mut later: impl Iterator<Item = GameText>,
) -> (Variant, Vec<GameText>) {
    let mut sample = Vec::<GameText>::new();
    while sample.len() < SAMPLE_GAMES
        && sample.last().is_none_or(|last| last.offset - first.offset < SAMPLE_BYTES)
        && let Some(text) = later.next()
    {
        sample.push(text);
    }
    let unnamed = sample.iter().filter(|text| variant_of(&text.tags, None) == Ok(None));
    (best_fit(&unnamed.chain([first]).collect::<Vec<_>>()), sample)
}

impl<R: Read> Iterator for Reader<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_game().transpose()?.map(LazyRecord::into_record))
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
