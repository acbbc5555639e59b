//! A match's PDN file is its whole record: resuming and merging read nothing else.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::standings::Standings;
use crate::board::Color;
use crate::error::{Error, Result, refuse};
use crate::notation::pdn::{self, Appender, Checked, Record, read_result};
use crate::rules::Variant;

pub(super) const EVENT: &str = "damengine match";
/// The tags of our own, beside `Round`, which numbers the games from 1.
pub(super) const MATCH_TAG: &str = "MatchId";
pub(super) const TERMINATION_TAG: &str = "Termination";
pub(super) const USED_TAGS: [&str; 2] = ["WhiteUsed", "BlackUsed"];
pub(super) const FORFEIT: &str = "forfeit";

/// What the standings need of a game.
pub(super) struct Played {
    pub(super) match_id: String,
    /// Counted from 0. Games `2n` and `2n + 1` are a pair.
    pub(super) number: u64,
    /// The side that opens comes first.
    pub(super) sides: [Side; 2],
    pub(super) is_forfeit: bool,
}

pub(super) struct Side {
    pub(super) name: String,
    pub(super) half_points: usize,
    pub(super) seconds: f64,
    pub(super) moves: u64,
}

pub(super) fn used_text(seconds: f64, moves: u64) -> String {
    format!("{seconds:.6} s in {moves} moves")
}

impl Played {
    /// `None` unless this is a finished game of some match.
    pub(super) fn of(record: &Record, variant: Variant) -> Option<Self> {
        let winner = read_result(variant, final_result(record)?)?;
        let side = |color: Color| {
            let used = record.tag(USED_TAGS[color as usize])?.strip_suffix(" moves")?;
            let (seconds, moves) = used.split_once(" s in ")?;
            Some(Side {
                name: record.tag(["White", "Black"][color as usize])?.into(),
                half_points: winner.map_or(1, |winner| 2 * usize::from(winner == color)),
                seconds: seconds.parse().ok()?,
                moves: moves.parse::<u32>().ok()?.into(),
            })
        };
        let opener = variant.rules().opener;
        Some(Self {
            match_id: record.tag(MATCH_TAG)?.into(),
            number: record.tag("Round")?.parse::<u64>().ok()?.checked_sub(1)?,
            sides: [side(opener)?, side(!opener)?],
            is_forfeit: record.tag(TERMINATION_TAG)?.starts_with(FORFEIT),
        })
    }
}

/// A game that is cut off in the move `1-18` seems to end in a draw, so the tag has to agree.
fn final_result(record: &Record) -> Option<&str> {
    record.terminator.as_deref().filter(|&result| record.tag("Result") == Some(result))
}

/// Passes each game of a match's file to `visit`. If a kill tore the last one, returns its offset.
fn read(path: &Path, mut visit: impl FnMut(Played, &Checked) -> Result<()>) -> Result<Option<u64>> {
    let mut games = pdn::open(path, None)?.peekable();
    while let Some(game) = games.next() {
        let game =
            game.map_err(|error| Error::new(format!("cannot read {}: {error}", path.display())))?;
        let played = game.variant.and_then(|variant| Played::of(&game.record, variant));
        let record = &game.record;
        match (played, game.error()) {
            (Some(played), None) => visit(played, &game)?,
            _ if games.peek().is_none()
                && final_result(record).is_none()
                && starts_as_ours(path, record.offset) =>
            {
                return Ok(Some(record.offset));
            }
            (Some(_), Some(problem)) => refuse!("{}, {problem}", path.display()),
            (None, _) => {
                refuse!("{}, line {}: not a game of a damengine match", path.display(), record.line)
            }
        }
    }
    Ok(None)
}

/// Up to `count` bytes of a file.
fn bytes_at(path: &Path, place: SeekFrom, count: usize) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (std::fs::File::open(path).ok()?, Vec::new());
    file.seek(place).and_then(|_| file.take(count as u64).read_to_end(&mut bytes)).ok()?;
    Some(bytes)
}

/// Whether the file goes on from `offset` as each of our games starts, as far as it goes on at all.
fn starts_as_ours(path: &Path, offset: u64) -> bool {
    let expected = format!("[Event \"{EVENT}\"]");
    let found = bytes_at(path, SeekFrom::Start(offset), expected.len());
    found.is_some_and(|found| expected.as_bytes().starts_with(&found))
}

/// Opens the file of match `id` and counts the games that it already holds.
pub(super) fn resume(path: &Path, id: &str, standings: &mut Standings) -> Result<Appender> {
    let mut file = Appender::open(path)?;
    if file.is_empty() {
        return Ok(file);
    }
    let torn = read(path, |played, _| {
        if played.match_id != id {
            refuse!("{} holds a match with other engines, openings or settings", path.display());
        }
        standings.add(&played);
        Ok(())
    });
    let advice = |why: Error| {
        Error::new(format!("{why}; name another file, or add --overwrite to replace it"))
    };
    match torn.map_err(advice)? {
        Some(offset) => file.cut_to(offset)?,
        None if standings.games() == 0 => {
            return Err(advice(Error::new(format!("{} exists", path.display()))));
        }
        None if bytes_at(path, SeekFrom::End(-1), 1) != Some(b"\n".into()) => {
            file.append("\n\n")?
        }
        None => {}
    }
    Ok(file)
}

/// Adds up the files of several shards or matches, and copies their games to `out` if that is given.
/// A game that stands in two of them counts once.
pub(crate) fn merge(
    paths: &[PathBuf],
    mut out: Option<Appender>,
) -> Result<(Standings, Option<Variant>)> {
    let (mut standings, mut variant) = (Standings::default(), None);
    for path in paths {
        read(path, |played, game| {
            if *variant.get_or_insert(game.variant) != game.variant {
                refuse!("{} holds another variant than the files before it", path.display());
            }
            // A pair's first game has the match's first engine as the opener, so the order is kept.
            standings.enter(&played.sides[(played.number % 2) as usize].name);
            match (standings.add(&played), &mut out, &game.replay) {
                (true, Some(out), Ok(main)) => out.append(&game.record.write(main)),
                _ => Ok(()),
            }
        })?;
    }
    Ok((standings, variant.flatten()))
}
