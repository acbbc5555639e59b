//! How a book knows a game again. The hashes are stored, so they may never change.

use super::order;
use crate::board::Color;
use crate::notation::Notation;
use crate::pdn::{Record, Winner};
use crate::rules::Game;

const EVENT_TAGS: [&str; 4] = ["Event", "Site", "Date", "Round"];
const RESULTS: [&str; 9] = ["2-0", "1-0", "1-1", "1/2-1/2", "½-½", "0-2", "0-1", "*", ""];

/// The hashes of a game: of its tags in the upper half, and of its moves in the lower.
pub(super) struct Identity<'a> {
    record: &'a Record,
    game: &'a Game,
    moves: u32,
}

impl<'a> Identity<'a> {
    pub(super) fn of(record: &'a Record, game: &'a Game) -> Self {
        let mut moves = crc32fast::Hasher::new();
        for (_, played) in game.history() {
            let (from, to, captured) = order(played);
            moves.update(&[from as u8, to as u8]);
            moves.update(&captured.to_le_bytes());
        }
        Self { record, game, moves: moves.finalize() }
    }

    /// The hash that is stored. It goes by what the tags mean, however they are spelt.
    pub(super) fn hash(&self) -> u64 {
        let Self { record, game, .. } = self;
        let players = [Color::White, Color::Black].map(|side| record.player(side));
        let plain = |value: Option<&str>| {
            let value = value.filter(|value| value.contains(|c| !"?.- ".contains(c)));
            let words =
                value.unwrap_or_default().split(|c: char| c.is_whitespace() || c.is_control());
            words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
        };
        let tags = EVENT_TAGS.map(|name| record.tag(name)).into_iter().chain(players);
        let start = game.start();
        let is_usual = *start.position() == game.variant().start_position();
        let result = match self.written_winner() {
            Some(Some(Color::White)) => "white",
            Some(Some(Color::Black)) => "black",
            Some(None) => "draw",
            None => "open",
        };
        self.with_tags(tags.map(plain), &if is_usual { String::new() } else { start.fen() }, result)
    }

    /// Books of release 0.1.0 hold hashes of the tags as they were spelt. These are the ones that the
    /// game may have there: as it is written, and with its FEN and result in their other usual forms.
    pub(super) fn spelt_hashes(&self) -> impl Iterator<Item = u64> {
        let record = self.record;
        let tag = |name| record.tag(name).unwrap_or_default();
        let mut fens = vec![tag("FEN").to_owned()];
        if let Some(start) = record.start().filter(|_| !tag("FEN").is_empty()) {
            let frames = [Notation::standard(start.variant()), Notation::printed(start.variant())];
            let frames = frames.into_iter().chain(record.notation());
            fens.extend(frames.map(|frame| frame.write_fen(start.position())));
        }
        let winner = self.written_winner();
        let alike = RESULTS
            .into_iter()
            .filter(move |text| record.read_result(text).map(Winner::side) == winner);
        let results = [record.result().unwrap_or_default(), tag("Result")].into_iter().chain(alike);
        let tags = EVENT_TAGS.into_iter().chain(["White", "Black"]).map(tag).collect::<Vec<_>>();
        results.flat_map(move |result| {
            Vec::from_iter(fens.iter().map(|fen| self.with_tags(tags.iter(), fen, result)))
        })
    }

    fn written_winner(&self) -> Option<Option<Color>> {
        self.record.read_result(self.record.result()?).map(Winner::side)
    }

    fn with_tags(&self, tags: impl Iterator<Item: AsRef<str>>, fen: &str, result: &str) -> u64 {
        let mut hasher = crc32fast::Hasher::new();
        for tag in tags {
            hasher.update(tag.as_ref().as_bytes());
            hasher.update(&[0]);
        }
        [fen, "\0", result].iter().for_each(|part| hasher.update(part.as_bytes()));
        u64::from(hasher.finalize()) << 32 | u64::from(self.moves)
    }
}
