//! Telling which game a record is of, and streaming a file's games with that settled.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::guess::best_fit;
use super::reader::RecordReader;
use super::{HOUSE_TAGS, Problem, Record, Replay, has_standard_type};
use crate::error::{Result, quote, refuse};
use crate::notation::layout::Layout;
use crate::notation::text::{Encoding, TextSource};
use crate::notation::{Notation, SquareForm};
use crate::rules::Variant;

/// A guess rests on this many games, or on as many as fit in this many bytes.
const SAMPLE_GAMES: usize = 200;
const SAMPLE_BYTES: u64 = 1 << 20;
/// The `GameType` that lidraughts gives to `normal` from a set-up position.
const FROM_POSITION: u32 = 99;

/// A record with its main line replayed.
pub(crate) struct Checked {
    pub(crate) record: Record,
    /// `None` if the tags name a game that we do not play.
    pub(crate) variant: Option<Variant>,
    /// Whether the variant was inferred from the moves.
    pub(crate) is_guess: bool,
    /// Set once the file has shown text that is not UTF-8.
    pub(crate) guessed_encoding: Option<&'static Encoding>,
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
    reader: RecordReader<R>,
    /// The variant that the user named, which overrides every tag.
    chosen: Option<Variant>,
    guess: Option<Variant>,
    /// Read ahead for the guess.
    sample: VecDeque<Record>,
}

impl<R: Read> Games<R> {
    /// `chosen` overrides the tags, and `encoding` the guess of one.
    pub(crate) fn new(
        source: R,
        chosen: Option<Variant>,
        encoding: Option<&'static Encoding>,
    ) -> Self {
        let reader = RecordReader::new(TextSource::new(source, encoding));
        Self { reader, chosen, guess: None, sample: VecDeque::new() }
    }

    fn next_game(&mut self) -> io::Result<Option<Checked>> {
        let Some(record) =
            self.sample.pop_front().map_or_else(|| self.reader.next(), |ahead| Ok(Some(ahead)))?
        else {
            return Ok(None);
        };
        let named = variant_of(&record, self.chosen);
        let is_guess = named == Ok(None);
        let variant = named.transpose().map_or_else(|| self.guess(&record).map(Ok), Ok)?;
        let replay = match &variant {
            Ok(variant) => replay_as_declared(&record, *variant),
            Err(error) => Err(Problem::new(record.line, error)),
        };
        let mut replay = replay.map(|replay| Replay { is_guess, ..replay });
        if let (Ok(replay), None) = (&mut replay, self.chosen) {
            replay.warnings.extend(disagreement(&record, replay.start.variant()));
        }
        let guessed_encoding = self.reader.lexer.source.guess;
        Ok(Some(Checked { record, variant: variant.ok(), is_guess, guessed_encoding, replay }))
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
    let given = |name| record.tag(name).filter(|value| !matches!(*value, "" | "?" | "-"));
    let name = given("Variant").filter(|name| !name.eq_ignore_ascii_case("From Position"));
    let unknown = |tag, value| {
        let (value, names) = (quote(value), Variant::names());
        refuse!("{tag} {value} is not one of our games; --variant reads it as one of: {names}")
    };
    match (given("GameType"), name.and_then(by_name)) {
        (_, Some(variant)) if !has_standard_type(variant) => Ok(Some(variant)),
        (None, None) => name.map_or(Ok(None), |name| unknown("Variant", name)),
        (None, named) => Ok(named),
        (Some(text), named) => match game_type(record) {
            Some((FROM_POSITION, _)) => Ok(named.or(Some(Variant::NORMAL))),
            found => {
                let by_number = |(number, _)| {
                    Variant::ALL.iter().find(|variant| variant.rules().game_type == Some(number))
                };
                let variant = found.and_then(by_number).copied().or_else(|| by_name(text));
                variant.map_or_else(|| unknown("GameType", text), |variant| Ok(Some(variant)))
            }
        },
    }
}

/// Takes names such as `Russian draughts` and `American/English` too.
pub(super) fn by_name(name: &str) -> Option<Variant> {
    const FILLERS: [&str; 5] = ["draughts", "checkers", "dammen", "8x8", "10x10"];
    let parse = |part: &str| {
        let is_telling =
            |word: &&str| !FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(word));
        let words: Vec<_> = part.split([' ', '(', ')']).filter(is_telling).collect();
        part.trim().parse().or_else(|_| words.join(" ").trim().parse::<Variant>()).ok()
    };
    name.split('/').map(parse).reduce(|first, other| first.filter(|_| first == other))?
}

/// The number in the `GameType` tag, and the attributes after it.
pub(super) fn game_type(record: &Record) -> Option<(u32, &str)> {
    let tag = record.tag("GameType")?;
    let (number, attributes) = tag.split_once(',').unwrap_or((tag, ""));
    Some((number.trim().parse().ok()?, attributes))
}

fn disagreement(record: &Record, variant: Variant) -> Option<Problem> {
    let named = by_name(record.tag("Variant")?).filter(|named| named.kind != variant.kind)?;
    let message = format!(
        "GameType says {variant} and Variant says {named}; the first counts, unless --variant is given"
    );
    Some(Problem::new(record.line, message))
}

/// Programs get the attributes of `GameType` wrong, above all the corner of square 1. So the layout
/// under which more is legal counts, and a tie goes to the tag only if it has a1-style squares.
fn replay_as_declared(record: &Record, variant: Variant) -> std::result::Result<Replay, Problem> {
    let usual = record.replay(Notation::printed(variant));
    let declared = game_type(record)
        .filter(|&(number, _)| variant.rules().game_type == Some(number))
        .and_then(|(_, attributes)| Layout::read(variant, attributes))
        .filter(|&layout| layout != Layout::usual(variant));
    let Some(layout) = declared else { return usual };
    let as_declared = record.replay(Notation::laid_out(variant, layout));
    let [usual_plies, plies] =
        [&usual, &as_declared].map(|replay| replay.as_ref().ok().map(|replay| replay.steps.len()));
    let wins_ties = layout.form == SquareForm::Algebraic
        || layout == Layout::usual(variant).in_form(variant, layout.form);
    if plies > usual_plies || plies == usual_plies && wins_ties { as_declared } else { usual }
}
