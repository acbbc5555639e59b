//! Where the games of a match start.

use std::io::{BufRead, Read};
use std::path::Path;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::engine::Params;
use crate::error::{Error, Result, refuse};
use crate::eval::Score;
use crate::notation::pdn::Games;
use crate::notation::text::{self, Encoding};
use crate::protocol::frames::Frames;
use crate::rules::{Game, Move, Position, Variant};
use crate::search::Limits;
use crate::work::random_stream;

const MOST_OPENINGS: usize = 1_000_000;
const LONGEST_FEN: usize = 1000;
/// So many bytes show whether a file is a list of FENs.
const SAMPLE_BYTES: u64 = 1 << 20;

const RANDOM_PLIES: std::ops::RangeInclusive<usize> = 8..=11;
/// A random move stands only if a search of this many nodes finds the game this level after it.
const CHECK_NODES: u64 = 1000;
const MOST_LEAD: i32 = Score::MAN / 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Opening {
    pub(super) start: Position,
    pub(super) moves: Vec<Move>,
}

pub(crate) struct Openings {
    pub(crate) variant: Variant,
    /// Whether the variant was inferred from a file's moves.
    pub(crate) is_guess: bool,
    seed: u64,
    /// Empty when the openings are our own.
    listed: Vec<Opening>,
}

impl Openings {
    /// Balanced openings, made from the seed as they are needed.
    pub(crate) fn own(variant: Variant, seed: u64) -> Self {
        Self { variant, is_guess: false, seed, listed: Vec::new() }
    }

    /// Reads files of one FEN a line, or of PDN games, each with its name. The openings are played in
    /// order, or shuffled by a seed above 0.
    pub(crate) fn read<'a>(
        files: impl IntoIterator<Item = (&'a Path, impl Read)>,
        variant: Option<Variant>,
        encoding: Option<&'static Encoding>,
        seed: u64,
    ) -> Result<Self> {
        let mut openings = Self::own(variant.unwrap_or(Variant::NORMAL), seed);
        for (name, mut source) in files {
            let (mut start, count) = (Vec::new(), openings.listed.len());
            let sampled = source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start);
            sampled
                .map_err(|error| Error::new(format!("cannot read {}: {error}", name.display())))?;
            let whole = start.chain(source);
            let read = if is_fen_list(name, text::decoded(&start[..], encoding)) {
                openings.read_fens(text::decoded(whole, encoding))
            } else {
                openings.read_pdn(Games::new(whole, variant, encoding))
            };
            read.map_err(|error| error.within(name.display()))?;
            if openings.listed.len() == count {
                refuse!("{} holds no openings", name.display());
            }
        }
        if seed != 0 {
            openings.listed.shuffle(&mut random_stream(seed, 0));
        }
        Ok(openings)
    }

    fn read_fens(&mut self, text: impl BufRead) -> Result<()> {
        for (line, number) in lines(text).zip(1..).filter(|(line, _)| !is_blank(line)) {
            let added = Game::from_fen(self.variant, &line)
                .and_then(|game| self.add(&game, Vec::new(), &game));
            added.map_err(|error| error.within(format!("line {number}")))?;
        }
        Ok(())
    }

    fn read_pdn(&mut self, games: Games<impl Read>) -> Result<()> {
        for game in games {
            let game = game.map_err(|error| Error::new(error.to_string()))?;
            let (Ok(replay), None) = (&game.replay, game.error()) else {
                refuse!("{}", game.error().expect("a game that cannot be replayed has an error"));
            };
            if self.listed.is_empty() {
                (self.variant, self.is_guess) = (replay.start.variant(), game.is_guess);
            }
            let (start, moves) = replay.since_setup();
            let added = self.add(start, moves, &replay.end);
            added.map_err(|error| error.within(format!("line {}", game.record.line)))?;
        }
        Ok(())
    }

    fn add(&mut self, start: &Game, moves: Vec<Move>, end: &Game) -> Result<()> {
        if start.variant() != self.variant {
            refuse!(
                "this game is {}, and those before it are {}",
                start.variant().label(),
                self.variant.label()
            );
        }
        if start.position().is_mid_turn() {
            refuse!("an opening cannot start between the halves of a turn");
        }
        if end.outcome().is_some() {
            refuse!("the game is already over, so it is no opening");
        }
        if self.listed.len() == MOST_OPENINGS {
            refuse!("there are more than {MOST_OPENINGS} openings");
        }
        self.listed.push(Opening { start: *start.position(), moves });
        Ok(())
    }

    /// How many there are before they repeat.
    pub(crate) fn count(&self) -> Option<u64> {
        (!self.listed.is_empty()).then_some(self.listed.len() as u64)
    }

    /// Tells sets of openings apart, however their files were spelt.
    pub(super) fn describe(&self, mut note: impl FnMut(String)) {
        note(format!("{} {}", self.variant.label(), self.seed));
        for Opening { start, moves } in &self.listed {
            let game = Game::starting_from(self.variant, *start);
            note(
                moves.iter().fold(game.fen(), |text, &played| text + " " + &game.move_text(played)),
            );
        }
    }

    /// The game after an opening's moves.
    pub(crate) fn game(&self, number: u64) -> Result<Game> {
        let Opening { start, moves } = self.get(number)?;
        let mut game = Game::starting_from(self.variant, start);
        moves.into_iter().for_each(|played| game.play_legal(played));
        Ok(game)
    }

    pub(super) fn get(&self, number: u64) -> Result<Opening> {
        match self.count() {
            Some(count) => Ok(self.listed[(number % count) as usize].clone()),
            None => self.invent(number),
        }
    }

    /// Random moves that keep the game level. It ends early if there are no more of those.
    fn invent(&self, number: u64) -> Result<Opening> {
        const MOST_ATTEMPTS: usize = 200;
        let mut params = Params::default();
        params.table_bits = 12;
        let (mut searcher, settings) = (params.searcher()?, params.settings(self.variant));
        let mut random = random_stream(self.seed, number);
        let plies = random.random_range(RANDOM_PLIES);
        let (mut game, mut moves) = (Game::new(self.variant), Vec::new());
        for _ in 0..MOST_ATTEMPTS {
            let (mut next, choice) =
                (game.clone(), *game.legal_moves().choose(&mut random).expect("not over"));
            next.play_legal(choice);
            let line = searcher.best_line(&next, &settings, Limits::new().nodes(CHECK_NODES));
            if next.outcome().is_none() && line.score.0.abs() <= MOST_LEAD {
                moves.push(choice);
                game = next;
                if moves.len() >= plies
                    && !line.pv[0].is_capture()
                    && !game.position().is_mid_turn()
                {
                    break;
                }
            }
        }
        Ok(Opening { start: self.variant.start_position(), moves })
    }
}

fn lines(text: impl BufRead) -> impl Iterator<Item = String> {
    let lines = Frames::lines(text, LONGEST_FEN);
    lines.map(|line| String::from_utf8_lossy(&line).replace(['\u{feff}', '\0'], ""))
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn is_fen_list(name: &Path, start: impl BufRead) -> bool {
    let first = lines(start).find(|line| !is_blank(line)).unwrap_or_default();
    let side_to_move = first.split_once(':').map(|(side, _)| side.trim());
    name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fen"))
        || matches!(side_to_move, Some("W" | "B" | "w" | "b" | "?"))
}
