//! Reads and writes the file of a book. `docs/book.md` describes the format.
//!
//! Only the root positions are written. The reader finds the others by playing the moves breadth
//! first, so each position takes just two or three bytes.

use std::collections::{HashSet, VecDeque};
use std::path::Path;

use super::{Book, BookMove, Entry, HUNDREDTH, flip_view, move_order};
use crate::error::{Error, ErrorKind, Result, error, refuse};
use crate::eval::Score;
use crate::rules::{Game, Move, Position, Variant};
use crate::store::{self, ByteReader, Format};

const FORMAT: Format =
    Format { name: "book", magic: *b"DAMEBOOK", version: 1, max_bytes: 512 << 20 };
/// The maximum number of moves in a book, over all its positions.
pub(super) const MAX_MOVES: usize = 50_000_000;

const HAS_SCORE: u32 = 1;
const HAS_GAMES: u32 = 2;
/// The position after the move is in the book, and no earlier move has led to it.
const HAS_CHILD: u32 = 4;

/// The file stores the numbers of each kind together in a column, which compresses much better.
#[derive(Clone, Copy)]
enum Column {
    MoveCount,
    /// A move's index among the [`sorted_moves`] of its position.
    MoveIndex,
    Flags,
    /// A position's best score, minus the score of the move that led to the position.
    ScoreDelta,
    /// How far each further score is below the previous one.
    ScoreGap,
    /// Games, wins, draws and losses.
    Count,
}
const COLUMNS: usize = Column::Count as usize + 1;

/// A position that waits to be read or written, with its ply and its expected score in hundredths
/// of a man.
type Pending = (Position, u16, i32);

fn sorted_moves(variant: Variant, position: &Position) -> Vec<Move> {
    let mut moves = variant.legal_moves(position);
    moves.sort_unstable_by_key(|&legal| move_order(legal));
    moves
}

impl Book {
    /// Reads a book's file.
    pub fn load(path: &Path) -> Result<Self> {
        FORMAT.load(path, Self::from_bytes)
    }

    /// Reads a book from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match FORMAT.open(bytes)? {
            (variant, reader) if reader.version == 1 => Self::read_version_1(variant, reader),
            (_, reader) => Err(FORMAT.too_new(reader.version)),
        }
    }

    fn read_version_1(variant: Variant, mut reader: ByteReader) -> Result<Self> {
        let mut book = Self::new(variant);
        book.nodes = u64::from_le_bytes(reader.array()?);
        book.counted_plies = u16::from_le_bytes(reader.array()?);
        let games = u32::from_le_bytes(reader.array()?);
        book.counted_games = reader.numbers(games as usize, u64::from_le_bytes)?;
        for _ in 0..u32::from_le_bytes(reader.array()?) {
            let root = Game::from_fen(variant, reader.text()?);
            book.roots.push(*root.map_err(|error| error.of_kind(ErrorKind::Format))?.position());
        }
        let mut columns = Vec::new();
        for _ in 0..COLUMNS {
            columns.push(unpack(&mut reader)?.into_iter());
        }
        reader.finish()?;

        let mut queue: VecDeque<Pending> = book.roots.iter().map(|&root| (root, 0, 0)).collect();
        let mut next = |column: Column| columns[column as usize].next().ok_or_else(damaged);
        while let Some(pending) = queue.pop_front() {
            let entry = read_entry(variant, pending, &mut next, &mut queue)?;
            book.searched += usize::from(entry.score().is_some());
            if !entry.moves.is_empty() && book.entries.insert(pending.0.key(), entry).is_some() {
                return Err(damaged());
            }
        }
        if columns.iter().any(|rest| rest.len() > 0) || !book.counted_games.is_sorted() {
            return Err(damaged());
        }
        Ok(book)
    }

    /// The bytes of the book's file. It fails if the book has more than 50 million moves.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if self.entries.values().map(|entry| entry.moves.len()).sum::<usize>() > MAX_MOVES {
            refuse!(Resources, "a book holds {MAX_MOVES} moves at most");
        }
        let mut seen = HashSet::new();
        let roots: Vec<_> = self.roots.iter().filter(|root| seen.insert(root.key())).collect();
        let mut queue: VecDeque<Pending> = roots.iter().map(|&&root| (root, 0, 0)).collect();
        let mut columns = [const { Vec::new() }; COLUMNS];
        while let Some(pending) = queue.pop_front() {
            let put = |column: Column, number| columns[column as usize].push(number);
            self.write_entry(pending, put, &mut seen, &mut queue);
        }
        Ok(FORMAT.seal(self.variant, |bytes| {
            bytes.extend(self.nodes.to_le_bytes());
            bytes.extend(self.counted_plies.to_le_bytes());
            bytes.extend((self.counted_games.len() as u32).to_le_bytes());
            bytes.extend(self.counted_games.iter().flat_map(|game| game.to_le_bytes()));
            bytes.extend((roots.len() as u32 - 1).to_le_bytes());
            for &&root in &roots[1..] {
                store::put_text(bytes, &Game::starting_from(self.variant, root).fen());
            }
            columns.iter().for_each(|column| pack(bytes, column));
        }))
    }

    fn write_entry(
        &self,
        pending @ (position, _, expected): Pending,
        mut put: impl FnMut(Column, u32),
        seen: &mut HashSet<u64>,
        queue: &mut VecDeque<Pending>,
    ) {
        let legal = sorted_moves(self.variant, &position);
        let moves = self.entry(&position).into_iter().flat_map(|entry| &entry.moves);
        let index = |known: &BookMove| legal.iter().position(|&played| played == known.played);
        let moves: Vec<_> = moves.filter_map(|known| Some((index(known)?, known))).collect();
        put(Column::MoveCount, moves.len() as u32);
        let mut last = None;
        for (index, known) in moves {
            let child = child_of(self.variant, pending, known);
            let has_child = self.entry(&child.0).is_some() && seen.insert(child.0.key());
            let flag = |flag, is_set| if is_set { flag } else { 0 };
            put(Column::MoveIndex, index as u32);
            put(
                Column::Flags,
                flag(HAS_SCORE, known.score.is_some())
                    | flag(HAS_GAMES, known.games > 0)
                    | flag(HAS_CHILD, has_child),
            );
            if let Some(score) = known.score.map(|score| score.0 / HUNDREDTH) {
                match last.replace(score) {
                    None => put(
                        Column::ScoreDelta,
                        ((score - expected) << 1 ^ (score - expected) >> 31) as u32,
                    ),
                    Some(last) => put(Column::ScoreGap, (last - score) as u32),
                }
            }
            if known.games > 0 {
                [known.games]
                    .iter()
                    .chain(&known.results)
                    .for_each(|&count| put(Column::Count, count));
            }
            queue.extend(has_child.then_some(child));
        }
    }
}

fn child_of(variant: Variant, (position, ply, _): Pending, known: &BookMove) -> Pending {
    let child = variant.after(&position, known.played);
    let expected = known.score.map_or(0, |score| flip_view(&child, score).0 / HUNDREDTH);
    (child, ply.saturating_add(1), expected)
}

fn read_entry(
    variant: Variant,
    pending @ (position, ply, expected): Pending,
    next: &mut impl FnMut(Column) -> Result<u32>,
    queue: &mut VecDeque<Pending>,
) -> Result<Entry> {
    let (count, mut last) = (next(Column::MoveCount)? as usize, None);
    let mut legal: Vec<_> = sorted_moves(variant, &position).into_iter().map(Some).collect();
    let mut moves: Vec<BookMove> = Vec::with_capacity(count.min(legal.len()));
    for _ in 0..count {
        let played = legal.get_mut(next(Column::MoveIndex)? as usize).and_then(Option::take);
        let (played, flags) = (played.ok_or_else(damaged)?, next(Column::Flags)?);
        let mut known = BookMove { played, score: None, games: 0, results: [0; 3] };
        if flags & HAS_SCORE != 0 {
            let score = match last {
                None => next(Column::ScoreDelta)
                    .map(i64::from)
                    .map(|n| i64::from(expected) + (n >> 1 ^ -(n & 1)))?,
                Some(last) => last - i64::from(next(Column::ScoreGap)?),
            };
            if score.abs() >= 8000 || moves.last().is_some_and(|before| before.score.is_none()) {
                return Err(damaged());
            }
            (last, known.score) = (Some(score), Some(Score(score as i32 * HUNDREDTH)));
        }
        if flags & HAS_GAMES != 0 {
            for count in [&mut known.games].into_iter().chain(&mut known.results) {
                *count = next(Column::Count)?;
            }
        }
        queue.extend((flags & HAS_CHILD != 0).then(|| child_of(variant, pending, &known)));
        moves.push(known);
    }
    Ok(Entry { moves, ply })
}

fn damaged() -> Error {
    error!(Format, "the book is damaged: its moves make no sense")
}

/// Appends a deflated column. The lowest bytes of all the numbers come first, then the second
/// bytes, and so on for as many bytes as the largest number needs.
fn pack(bytes: &mut Vec<u8>, numbers: &[u32]) {
    let width = numbers.iter().max().and_then(|largest| largest.checked_ilog(256)).unwrap_or(0) + 1;
    let plane = |byte: u32| numbers.iter().map(move |number| (number >> (8 * byte)) as u8);
    let planes: Vec<_> = (0..width).flat_map(plane).collect();
    let packed = miniz_oxide::deflate::compress_to_vec(&planes, 6);
    bytes.push(width as u8);
    bytes.extend((packed.len() as u32).to_le_bytes());
    bytes.extend(packed);
}

fn unpack(reader: &mut ByteReader) -> Result<Vec<u32>> {
    let ([width], length) = (reader.array()?, u32::from_le_bytes(reader.array()?));
    let (width, packed) = (usize::from(width), reader.bytes(length as usize)?);
    let planes = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, 16 * MAX_MOVES).ok();
    let is_whole =
        |planes: &Vec<u8>| (1..=4).contains(&width) && planes.len().is_multiple_of(width);
    let planes = planes.filter(is_whole).ok_or_else(damaged)?;
    let mut numbers = vec![0; planes.len() / width];
    for (plane, shift) in planes.chunks(numbers.len().max(1)).zip((0..).step_by(8)) {
        numbers
            .iter_mut()
            .zip(plane)
            .for_each(|(number, &byte)| *number |= u32::from(byte) << shift);
    }
    Ok(numbers)
}
