//! A game whose moves are replayed only if somebody asks for them.

use super::boards::replay_as_declared;
use super::game_text::{GameText, Problem};
use super::infer::disagreement;
use super::record::Record;
use crate::error::Result;
use crate::notation::text::Encoding;
use crate::rules::Variant;

/// A game that has been read as text. Replaying it is most of the work of reading, so a
/// [`Finder`](super::Finder) looks at it in this form.
pub struct LazyRecord {
    /// It is emptied when `record` is made.
    text: GameText,
    record: Option<Box<Record>>,
    pub(super) variant: Result<Variant>,
    source: VariantSource,
    guessed_encoding: Option<Encoding>,
}

/// What has decided the variant of a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum VariantSource {
    User,
    Tags,
    Guess,
}

impl LazyRecord {
    pub(super) fn new(
        text: GameText,
        variant: Result<Variant>,
        source: VariantSource,
        guessed_encoding: Option<Encoding>,
    ) -> Self {
        Self { text, record: None, variant, source, guessed_encoding }
    }

    /// Replays the game, unless that has been done.
    pub fn record(&mut self) -> &Record {
        let record = self.record.take().unwrap_or_else(|| Box::new(self.replay()));
        self.record.insert(record)
    }

    /// Like [`Self::record`], for a caller that keeps it.
    pub fn into_record(mut self) -> Record {
        self.record.take().map_or_else(|| self.replay(), |record| *record)
    }

    fn replay(&mut self) -> Record {
        let text = std::mem::take(&mut self.text);
        let mut replay = match &self.variant {
            Ok(variant) => replay_as_declared(&text, *variant),
            Err(error) => Err(Problem::new(text.line, error)),
        };
        if let (Ok(replay), false) = (&mut replay, self.source == VariantSource::User) {
            replay.warnings.extend(disagreement(&text.tags, text.line, replay.start.variant()));
        }
        let mut record = Record::from_text(text, self.variant(), replay);
        (record.is_guess, record.guessed_encoding) = (self.is_guess(), self.guessed_encoding);
        record.check_result();
        record
    }

    /// The record, if the game has been replayed.
    pub fn replayed(&self) -> Option<&Record> {
        self.record.as_deref()
    }

    /// The text, unless the game has been replayed.
    pub(super) fn text(&self) -> Option<&GameText> {
        self.record.is_none().then_some(&self.text)
    }

    /// See [`Record::variant`].
    pub fn variant(&self) -> Option<Variant> {
        self.variant.as_ref().ok().copied()
    }

    /// See [`Record::is_guess`].
    pub fn is_guess(&self) -> bool {
        self.source == VariantSource::Guess
    }

    /// See [`Record::guessed_encoding`].
    pub fn guessed_encoding(&self) -> Option<Encoding> {
        self.guessed_encoding
    }

    /// See [`Record::offset`].
    pub fn offset(&self) -> u64 {
        self.replayed().map_or(self.text.offset, Record::offset)
    }
}
