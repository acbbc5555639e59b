//! Hashes an imported game, so that a book can recognise it in a later import. Books store these
//! hashes, so their definition must never change.

use super::move_order;
use crate::board::Color;
use crate::notation::Notation;
use crate::pdn::{Record, Winner};
use crate::rules::Game;

const EVENT_TAGS: [&str; 4] = ["Event", "Site", "Date", "Round"];
const RESULTS: [&str; 9] = ["2-0", "1-0", "1-1", "1/2-1/2", "½-½", "0-2", "0-1", "*", ""];

/// Computes the hashes of one game. A hash has the checksum of the tags in its upper half, and that
/// of the moves in its lower half.
pub(super) struct GameHasher<'a> {
    record: &'a Record,
    game: &'a Game,
    moves: u32,
}

impl<'a> GameHasher<'a> {
    pub(super) fn of(record: &'a Record, game: &'a Game) -> Self {
        let mut moves = crc32fast::Hasher::new();
        for (_, played) in game.history() {
            let (from, to, captured) = move_order(played);
            moves.update(&[from as u8, to as u8]);
            // Books store these hashes, and those of the narrow boards were taken over eight bytes.
            let width = if game.variant().board().is_wide() { 16 } else { 8 };
            moves.update(&captured.to_le_bytes()[..width]);
        }
        Self { record, game, moves: moves.finalize() }
    }

    /// The hash that a book stores. The tags are normalised first, so that it does not depend on
    /// their spelling.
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

    /// The hashes under which an older book may have stored this game. Such books hashed the tags
    /// exactly as they were written, so this tries the game's own spelling, and the other usual
    /// spellings of its FEN and result.
    pub(super) fn older_hashes(&self) -> impl Iterator<Item = u64> {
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
