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
    seed: u64,
    /// The openings that were read from files. It is empty if they are made at random.
    listed: Vec<Game>,
}

impl Openings {
    /// Balanced openings, made from the seed as they are needed.
    pub fn random(variant: Variant, seed: u64) -> Self {
        Self { variant, is_guess: false, seed, listed: Vec::new() }
    }

    /// Reads files of one FEN a line, or of PDN games, each with its name. The openings are played in
    /// order, or shuffled by a seed above 0.
    pub fn read<'a>(
        files: impl IntoIterator<Item = (&'a Path, impl Read)>,
        variant: Option<Variant>,
        encoding: Option<Encoding>,
        seed: u64,
    ) -> Result<Self> {
        let mut openings = Self::random(variant.unwrap_or(Variant::NORMAL), seed);
        for (name, source) in files {
            let ((is_list, whole), count) = (sniff(name, source, encoding)?, openings.listed.len());
            let read = if is_list {
                openings.read_fens(decoded(whole, encoding))
            } else {
                openings.read_pdn(Reader::new(whole, variant, encoding))
            };
            read.with_context(|| name.display().to_string())?;
            if openings.listed.len() == count {
                bail!("{} holds no openings", name.display());
            }
        }
        if seed != 0 {
            openings.listed.shuffle(&mut random_stream(seed, 0));
        }
        Ok(openings)
    }

    fn read_fens(&mut self, text: impl BufRead) -> Result<()> {
        for (line, number) in numbered_lines(text) {
            let game = Game::from_fen(self.variant, &line).map_err(Error::from);
            game.and_then(|game| self.add(game)).with_context(|| format!("line {number}"))?;
        }
        Ok(())
    }

    fn read_pdn(&mut self, records: Reader<impl Read>) -> Result<()> {
        for record in records {
            let record = record?;
            let (Some(game), None) = (record.game(), record.error()) else {
                bail!("{}", record.error().expect("a game that cannot be replayed has an error"));
            };
            if self.listed.is_empty() {
                (self.variant, self.is_guess) = (game.variant(), record.is_guess());
            }
            self.add(game.clone()).with_context(|| format!("line {}", record.line()))?;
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
