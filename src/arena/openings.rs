//! Where the games of a match start.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Error, Result, bail, ensure};
use rand::seq::SliceRandom;

use super::random_opening::{LEVEL, random_opening};
use crate::files::fen_list::{numbered_lines, sniff};
use crate::pdn::{Encoding, Reader, decoded};
use crate::rules::{Game, Variant};
use crate::work::random_stream;

const MAX_OPENINGS: usize = 1_000_000;

pub struct Openings {
    pub variant: Variant,
    /// Whether the variant was inferred from a file's moves.
    pub is_guess: bool,
    pub(super) seed: u64,
    /// The openings that were read from files. It is empty if they are made at random.
    listed: Vec<Game>,
}

/// Which of the openings in some files are played, and in what order.
#[derive(Clone, Copy)]
pub struct Selection {
    /// The seed that shuffles them. With `None` they stay in order.
    pub seed: Option<u64>,
    /// How many are put at the end of that order.
    pub skipped: usize,
    /// Each game is cut off after this many plies.
    pub max_plies: Option<usize>,
}

impl Openings {
    /// Balanced openings, made from the seed as they are needed.
    pub fn random(variant: Variant, seed: u64) -> Self {
        Self { variant, is_guess: false, seed, listed: Vec::new() }
    }

    /// Reads files of one FEN a line, or of PDN games, each with its name.
    pub fn read<'a>(
        files: impl IntoIterator<Item = (&'a Path, impl Read)>,
        variant: Option<Variant>,
        encoding: Option<Encoding>,
        Selection { seed, skipped, max_plies }: Selection,
    ) -> Result<Self> {
        let mut openings = Self::random(variant.unwrap_or(Variant::NORMAL), seed.unwrap_or(0));
        for (name, source) in files {
            let ((is_list, whole), count) = (sniff(name, source, encoding)?, openings.listed.len());
            let read = if is_list {
                openings.read_fens(decoded(whole, encoding))
            } else {
                openings.read_pdn(Reader::new(whole, variant, encoding), max_plies)
            };
            read.with_context(|| name.display().to_string())?;
            if openings.listed.len() == count {
                bail!("{} holds no openings", name.display());
            }
        }
        if let Some(seed) = seed {
            openings.listed.shuffle(&mut random_stream(seed, 0));
        }
        let first = skipped.checked_rem(openings.listed.len()).unwrap_or(0);
        openings.listed.rotate_left(first);
        Ok(openings)
    }

    fn read_fens(&mut self, text: impl BufRead) -> Result<()> {
        for (line, number) in numbered_lines(text) {
            let game = Game::from_fen(self.variant, &line).map_err(Error::from);
            game.and_then(|game| self.add(game)).with_context(|| format!("line {number}"))?;
        }
        Ok(())
    }

    fn read_pdn(&mut self, records: Reader<impl Read>, max_plies: Option<usize>) -> Result<()> {
        for record in records {
            let record = record?;
            let (Some(game), None) = (record.game(), record.error()) else {
                bail!("{}", record.error().expect("a game that cannot be replayed has an error"));
            };
            if self.listed.is_empty() {
                (self.variant, self.is_guess) = (game.variant(), record.is_guess());
            }
            let mut game = game.clone();
            while max_plies.is_some_and(|max| game.history().len() > max) {
                game.undo();
            }
            self.add(game).with_context(|| format!("line {}", record.line()))?;
        }
        Ok(())
    }

    fn add(&mut self, game: Game) -> Result<()> {
        let (variant, expected) = (game.variant(), self.variant);
        ensure!(
            variant == expected,
            "this game is {}, and those before it are {}",
            variant.label(),
            expected.label()
        );
        ensure!(
            !game.start().position().is_mid_turn(),
            "an opening cannot start between the halves of a turn"
        );
        ensure!(game.outcome().is_none(), "the game is already over, so it is no opening");
        ensure!(self.listed.len() < MAX_OPENINGS, "there are more than {MAX_OPENINGS} openings");
        self.listed.push(game);
        Ok(())
    }

    /// The number of openings, or `None` for random ones, which never run out.
    pub fn count(&self) -> Option<u64> {
        (!self.listed.is_empty()).then_some(self.listed.len() as u64)
    }

    /// Describes the openings line by line for the match's id. The text depends only on the
    /// positions and moves, not on how the files wrote them.
    pub(super) fn describe(&self, mut note: impl FnMut(String)) {
        note(format!("{} {}", self.variant.label(), self.seed));
        for game in &self.listed {
            note(game.history().fold(game.start().fen(), |text, (_, played)| {
                text + " " + &game.move_text(played)
            }));
        }
    }

    /// The game after an opening's moves.
    pub(crate) fn game(&self, number: u64) -> Result<Game> {
        match self.count() {
            Some(count) => Ok(self.listed[(number % count) as usize].clone()),
            None => random_opening(self.variant, &LEVEL, &mut random_stream(self.seed, number)),
        }
    }
}
