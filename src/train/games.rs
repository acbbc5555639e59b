//! Self-play games as they are stored: whole, so that a later trainer can choose other positions.
//! `docs/training.md` describes the format.

use std::path::Path;

use crate::board::{Bitboard, Board, Color, Square};
use crate::error::{Error, Result, refuse};
use crate::eval::Score;
use crate::rules::{Game, Move, Position, Variant};
use crate::store::{self, ByteReader, Format};

const FORMAT: Format =
    Format { name: "games file", magic: *b"DAMEGAME", version: 1, most_bytes: 256 << 20 };
pub(crate) const EXTENSION: &str = "games";
/// Set in a move's second byte when the captured squares follow.
const CAPTURES: u8 = 0x80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub(crate) start: Position,
    /// Each move with the score that the search gave its player.
    pub(crate) moves: Vec<(Move, Score)>,
    pub(crate) winner: Option<Color>,
}

/// The content of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Batch {
    pub(crate) variant: Variant,
    /// The settings that the games were played with, so that a resumed run can be held to them.
    pub(crate) recipe: String,
    pub(crate) records: Vec<Record>,
}

impl Batch {
    pub(crate) fn load(path: &Path) -> Result<Self> {
        FORMAT.load(path, |bytes| {
            let (variant, mut reader) = FORMAT.open(bytes)?;
            let recipe = reader.text()?.to_owned();
            let count = u32::from_le_bytes(reader.array()?);
            let read = |game| {
                read_record(&mut reader, variant).map_err(|e| e.within(format!("game {game}")))
            };
            let records = (1..=count).map(read).collect::<Result<_>>()?;
            reader.finish()?;
            Ok(Self { variant, recipe, records })
        })
    }

    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        let bytes = FORMAT.seal(self.variant, |bytes| {
            store::put_text(bytes, &self.recipe);
            bytes.extend((self.records.len() as u32).to_le_bytes());
            for record in &self.records {
                write_record(bytes, self.variant.board(), record);
            }
        });
        store::save(path, &bytes)
    }
}

impl Record {
    /// Calls `visit` with the game before each move and that move's score, checking every move.
    pub(crate) fn replay(
        &self,
        variant: Variant,
        mut visit: impl FnMut(&Game, Score),
    ) -> Result<()> {
        let mut game = Game::set_up(variant, self.start)?;
        for &(played, score) in &self.moves {
            visit(&game, score);
            game.play(played)?;
        }
        Ok(())
    }
}

fn write_record(bytes: &mut Vec<u8>, board: Board, record: &Record) {
    let start = &record.start;
    for set in [start.pieces(Color::White), start.pieces(Color::Black), start.kings] {
        write_set(bytes, board, set);
    }
    bytes.extend([start.turn as u8, record.winner.map_or(2, |winner| winner as u8)]);
    bytes.extend((record.moves.len() as u32).to_le_bytes());
    for (played, score) in &record.moves {
        let flag = if played.is_capture() { CAPTURES } else { 0 };
        bytes.extend([board.place(played.from) as u8, board.place(played.to) as u8 | flag]);
        if played.is_capture() {
            write_set(bytes, board, played.captured);
        }
        bytes.extend((score.0 as i16).to_le_bytes());
    }
}

fn read_record(reader: &mut ByteReader, variant: Variant) -> Result<Record> {
    let board = variant.board();
    let [white, black, kings] = [(); 3].map(|()| read_set(reader, board));
    let (white, black, kings) = (white?, black?, kings?);
    let color = |code: u8| [Color::White, Color::Black].get(usize::from(code)).copied();
    let [turn, winner] = reader.array()?;
    let is_sound = (white & black | kings & !(white | black)).is_empty() && winner <= 2;
    let Some(turn) = color(turn).filter(|_| is_sound) else { refuse!("its start makes no sense") };

    let count = u32::from_le_bytes(reader.array()?);
    let mut read_move = |_| {
        let [from, to] = reader.array()?;
        let captured = if to & CAPTURES == 0 { Bitboard::EMPTY } else { read_set(reader, board)? };
        let played =
            Move { captured, from: square(board, from)?, to: square(board, to & !CAPTURES)? };
        Ok((played, Score(i16::from_le_bytes(reader.array()?).into())))
    };
    let moves = (0..count).map(&mut read_move).collect::<Result<_>>()?;
    Ok(Record { start: Position::new(white, black, kings, turn), moves, winner: color(winner) })
}

fn write_set(bytes: &mut Vec<u8>, board: Board, set: Bitboard) {
    bytes.push(set.len() as u8);
    bytes.extend(set.squares().map(|square| board.place(square) as u8));
}

fn read_set(reader: &mut ByteReader, board: Board) -> Result<Bitboard> {
    let [count] = reader.array()?;
    (0..count).map(|_| square(board, reader.array::<1>()?[0])).collect()
}

fn square(board: Board, place: u8) -> Result<Square> {
    let exists = u32::from(place) < board.square_count();
    exists
        .then(|| board.square(place.into()))
        .ok_or_else(|| Error::new("a square is off the board"))
}
