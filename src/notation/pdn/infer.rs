//! Telling which game a record is of, and streaming a file's games with that settled.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::guess::best_fit;
use super::reader::Reader;
use super::{HOUSE_TAGS, Problem, Record, Replay, has_standard_type};
use crate::error::{Result, quote, refuse};
use crate::rules::Variant;

/// A guess rests on this many games, or on as many as fit in this many bytes.
const SAMPLE_GAMES: usize = 200;
const SAMPLE_BYTES: u64 = 1 << 20;

/// A record with its main line replayed.
pub(crate) struct Checked {
    pub(crate) record: Record,
    /// `None` if the tags name a game that we do not play.
    pub(crate) variant: Option<Variant>,
    /// Whether the variant was inferred from the moves.
    pub(crate) is_guess: bool,
    pub(crate) replay: std::result::Result<Replay, Problem>,
}

impl Checked {
    /// The first thing that is wrong.
    pub(crate) fn error(&self) -> Option<&Problem> {
        let in_moves = self.replay.as_ref().map_or_else(Some, |replay| replay.error.as_ref());
        // After a word that cannot be read, the next move is illegal for no fault of its own.
        self.record.error.iter().chain(in_moves).min_by_key(|problem| problem.line)
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = &Problem> {
        self.record.warnings.iter().chain(self.replay.iter().flat_map(|replay| &replay.warnings))
    }
}

pub(crate) struct Games<R> {
    reader: Reader<R>,
    /// The variant that the user named, which overrides every tag.
    chosen: Option<Variant>,
    guess: Option<Variant>,
    /// Read ahead for the guess.
    sample: VecDeque<Record>,
}

impl<R: Read> Games<R> {
    pub(crate) fn new(source: R, chosen: Option<Variant>) -> Self {
        Self { reader: Reader::new(source), chosen, guess: None, sample: VecDeque::new() }
    }

    fn next_game(&mut self) -> io::Result<Option<Checked>> {
        let Some(record) =
            self.sample.pop_front().map_or_else(|| self.reader.next(), |ahead| Ok(Some(ahead)))?
        else {
            return Ok(None);
        };
        let (variant, is_guess) = match variant_of(&record, self.chosen) {
            Ok(Some(variant)) => (variant, false),
            Ok(None) => (self.guess(&record)?, true),
            Err(error) => {
                let replay = Err(Problem::new(record.line, error));
                return Ok(Some(Checked { record, variant: None, is_guess: false, replay }));
            }
        };
        Ok(Some(Checked {
            replay: record.replay(variant),
            record,
            variant: Some(variant),
            is_guess,
        }))
    }

    /// Made once for the file, from the first games that name no variant.
    fn guess(&mut self, first: &Record) -> io::Result<Variant> {
        if let Some(guess) = self.guess {
            return Ok(guess);
        }
        while self.sample.len() < SAMPLE_GAMES
            && self.sample.back().is_none_or(|last| last.offset - first.offset < SAMPLE_BYTES)
            && let Some(record) = self.reader.next()?
        {
            self.sample.push_back(record);
        }
        let unnamed = self.sample.iter().filter(|record| variant_of(record, None) == Ok(None));
        Ok(*self.guess.insert(best_fit(&unnamed.chain([first]).collect::<Vec<_>>())))
    }
}

impl<R: Read> Iterator for Games<R> {
    type Item = io::Result<Checked>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_game().transpose()
    }
}

/// The game with its house rules. `chosen` overrides the tags, apart from those of a game's own
/// house rules where it names none.
fn variant_of(record: &Record, chosen: Option<Variant>) -> Result<Option<Variant>> {
    if chosen.is_some_and(|chosen| chosen != Variant::CONTINENTAL) {
        return Ok(chosen);
    }
    let named = if chosen.is_some() { chosen } else { named_variant(record)? };
    let mut given = HOUSE_TAGS.iter().filter_map(|&(tag, rule)| Some((rule, record.tag(tag)?)));
    given.try_fold(named, |variant, (rule, value)| {
        variant.unwrap_or(Variant::CONTINENTAL).with_house_rule(rule, value).map(Some)
    })
}

fn named_variant(record: &Record) -> Result<Option<Variant>> {
    let given = |name| record.tag(name).filter(|value| !matches!(*value, "" | "?"));
    let by_name = given("Variant").and_then(|name| name.parse::<Variant>().ok());
    match (given("GameType"), by_name) {
        (_, Some(variant)) if !has_standard_type(variant) => Ok(by_name),
        (None, _) => Ok(by_name),
        (Some(game_type), _) => {
            let number = game_type.split(',').next().and_then(|number| number.trim().parse().ok());
            let has_it =
                |variant: &&Variant| number.is_some() && variant.rules().game_type == number;
            match Variant::ALL.iter().find(has_it) {
                Some(&variant) => Ok(Some(variant)),
                None => refuse!(
                    "GameType {} is not one of our games: {}",
                    quote(game_type),
                    Variant::names()
                ),
            }
        }
    }
}
