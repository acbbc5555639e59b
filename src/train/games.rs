//! Reads and writes files of self-play games. The games are stored whole, so that a later trainer
//! can select other positions from them. `docs/training.md` describes the format.

use std::path::{Path, PathBuf};

use crate::board::{Bitboard, Board, Color, Square};
use crate::error::{Error, Result, error, refuse};
use crate::eval::Score;
use crate::rules::{Game, Move, Position, Variant};
use crate::store::{self, ByteReader, Format};

const FORMAT: Format =
    Format { name: "games file", magic: *b"DAMEGAME", version: 1, max_bytes: 256 << 20 };
pub(super) const EXTENSION: &str = "games";
/// Set in a move's second byte when the captured squares follow.
const CAPTURES: u8 = 0x80;

/// A game of self-play.
#[doc(hidden)]
pub struct ScoredGame {
    pub game: Game,
    /// The search's score for each move, from the point of view of its player.
    pub scores: Vec<Score>,
    pub winner: Option<Color>,
}

/// The games of one file.
pub(super) struct GamesFile {
    pub(super) variant: Variant,
    /// The settings that the games were played with. A resumed run must have the same.
    pub(super) recipe: String,
    pub(super) games: Vec<ScoredGame>,
}

/// Expands each folder in `paths` into the games files that it holds, sorted by name. Other paths
/// are kept as they are.
pub fn games_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let listed: std::io::Result<Vec<_>> =
            path.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut listed = listed.map_err(|error| Error::io("read", path, error))?;
        listed.retain(|file| file.extension().is_some_and(|extension| extension == EXTENSION));
        if listed.is_empty() {
            refuse!(Value, "{} holds no .{EXTENSION} files; selfplay makes them", path.display());
        }
        listed.sort();
        files.append(&mut listed);
    }
    Ok(files)
}

/// The games of one games file, each at its final position.
pub fn read_games(path: &Path) -> Result<Vec<Game>> {
    Ok(GamesFile::load(path)?.games.into_iter().map(|scored| scored.game).collect())
}

/// The variant of one games file, and its games with their scores and winners.
#[doc(hidden)]
pub fn read_scored_games(path: &Path) -> Result<(Variant, Vec<ScoredGame>)> {
    GamesFile::load(path).map(|file| (file.variant, file.games))
}

impl GamesFile {
    pub(super) fn load(path: &Path) -> Result<Self> {
        FORMAT.load(path, |bytes| match FORMAT.open(bytes)? {
            (variant, reader) if reader.version == 1 => Self::read_version_1(variant, reader),
            (_, reader) => Err(FORMAT.too_new(reader.version)),
        })
    }

    fn read_version_1(variant: Variant, mut reader: ByteReader) -> Result<Self> {
        let recipe = reader.text()?.to_owned();
        let count = u32::from_le_bytes(reader.array()?);
        let read =
            |game| read_game(&mut reader, variant).map_err(|e| e.within(format!("game {game}")));
        let games = (1..=count).map(read).collect::<Result<_>>()?;
        reader.finish()?;
        Ok(Self { variant, recipe, games })
    }

    pub(super) fn save(&self, path: &Path) -> Result<()> {
        let bytes = FORMAT.seal(self.variant, |bytes| {
            store::put_text(bytes, &self.recipe);
            bytes.extend((self.games.len() as u32).to_le_bytes());
            self.games.iter().for_each(|game| write_game(bytes, game));
        });
        store::save(path, &bytes)
    }
}

fn write_game(bytes: &mut Vec<u8>, ScoredGame { game, scores, winner }: &ScoredGame) {
    let (board, start) = (game.variant().board(), *game.start().position());
    for set in [start.pieces(Color::White), start.pieces(Color::Black), start.kings] {
        write_set(bytes, board, set);
    }
    bytes.extend([start.turn as u8, winner.map_or(2, |winner| winner as u8)]);
    bytes.extend((scores.len() as u32).to_le_bytes());
    for ((_, played), score) in game.history().zip(scores) {
        let flag = if played.is_capture() { CAPTURES } else { 0 };
        bytes.extend([board.index_of(played.from) as u8, board.index_of(played.to) as u8 | flag]);
        if played.is_capture() {
            write_set(bytes, board, played.captured);
        }
        bytes.extend((score.0 as i16).to_le_bytes());
    }
}

fn read_game(reader: &mut ByteReader, variant: Variant) -> Result<ScoredGame> {
    let board = variant.board();
    let [white, black, kings] = [(); 3].map(|()| read_set(reader, board));
    let (white, black, kings) = (white?, black?, kings?);
    let color = |code: u8| [Color::White, Color::Black].get(usize::from(code)).copied();
    let [turn, winner] = reader.array()?;
    let is_sound = (white & black | kings & !(white | black)).is_empty() && winner <= 2;
    let Some(turn) = color(turn).filter(|_| is_sound) else {
        refuse!(Format, "its start makes no sense")
    };

    let mut game = Game::from_position(variant, Position::new(white, black, kings, turn))?;
    let mut scores = Vec::new();
    for _ in 0..u32::from_le_bytes(reader.array()?) {
        let [from, to] = reader.array()?;
        let captured = if to & CAPTURES == 0 { Bitboard::EMPTY } else { read_set(reader, board)? };
        game.play(Move {
            captured,
            from: square(board, from)?,
            to: square(board, to & !CAPTURES)?,
        })?;
        scores.push(Score(i16::from_le_bytes(reader.array()?).into()));
    }
    Ok(ScoredGame { game, scores, winner: color(winner) })
}

fn write_set(bytes: &mut Vec<u8>, board: Board, set: Bitboard) {
    bytes.push(set.len() as u8);
    bytes.extend(set.squares().map(|square| board.index_of(square) as u8));
}

fn read_set(reader: &mut ByteReader, board: Board) -> Result<Bitboard> {
    let [count] = reader.array()?;
    (0..count).map(|_| square(board, reader.array::<1>()?[0])).collect()
}

fn square(board: Board, index: u8) -> Result<Square> {
    let exists = u32::from(index) < board.square_count();
    exists
        .then(|| board.square(index.into()))
        .ok_or_else(|| error!(Format, "a square is off the board"))
}
