//! A match's PDN file is its whole record: resuming and merging read nothing else.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Error, Result, anyhow, bail};

use super::result::{EVENT, FILES_TAGS, GameResult, SEED_TAG, final_result};
use super::standings::Standings;
use crate::files::appender::Appender;
use crate::pdn::{Encoding, Reader, Record};
use crate::rules::{Game, Variant};

/// A match's PDN file. Messages call it `name`, and it is read from `path`. These differ for a
/// pipe, which is copied to a file so that it can be read twice.
#[derive(Clone, Copy)]
pub struct MatchFile<'a> {
    pub name: &'a Path,
    pub path: &'a Path,
    pub encoding: Option<Encoding>,
}

/// Passes each game to `visit`. If the last game is incomplete because the match was killed,
/// returns its offset. Such a game has to start like the one before it, or else with `event`.
fn read(
    MatchFile { name, path, encoding }: MatchFile,
    event: &str,
    mut visit: impl FnMut(GameResult, &Record) -> Result<()>,
) -> Result<Option<u64>> {
    let unreadable = |error| crate::error::Error::io("read", name, error);
    let mut games = Reader::new(File::open(path).map_err(unreadable)?, None, encoding).peekable();
    let mut event = event.to_owned();
    while let Some(game) = games.next() {
        let record = &game.map_err(unreadable)?;
        match (GameResult::of(record), record.error()) {
            (Some(played), None) => {
                record.tag("Event").unwrap_or_default().clone_into(&mut event);
                visit(played, record)?;
            }
            _ if games.peek().is_none()
                && final_result(record).is_none()
                && starts_like_a_match_game(path, record.offset(), &event) =>
            {
                return Ok(Some(record.offset()));
            }
            (Some(_), Some(problem)) => bail!("{}, {problem}", name.display()),
            (None, _) => {
                bail!("{}, line {}: not a game of a damengine match", name.display(), record.line())
            }
        }
    }
    Ok(None)
}

/// Up to `count` bytes of a file.
fn bytes_at(path: &Path, from: SeekFrom, count: usize) -> Option<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
    file.seek(from).and_then(|_| file.take(count as u64).read_to_end(&mut bytes)).ok()?;
    Some(bytes)
}

/// Whether the text at `offset` is the first tag of a match game, or the start of that tag.
fn starts_like_a_match_game(path: &Path, offset: u64, event: &str) -> bool {
    let game = Record::new(event, ["", ""], &Game::new(Variant::NORMAL)).to_pdn(None);
    let game = game.expect("our own record is readable");
    let expected = game.lines().next().unwrap_or_default();
    let found = bytes_at(path, SeekFrom::Start(offset), expected.len());
    found.is_some_and(|found| expected.as_bytes().starts_with(&found))
}

/// The seed that shuffled the openings of the match in this file, or `None` if there is no game.
/// A file that does not name its seed was shuffled by the seed 1.
pub fn stored_seed(path: &Path) -> Option<u64> {
    let first = Reader::new(File::open(path).ok()?, None, None).next()?.ok()?;
    GameResult::of(&first)?;
    first.tag(SEED_TAG).map_or(Some(1), |seed| seed.parse().ok())
}

/// Opens a match's file to go on with it, and adds the games in it to `standings`. Each game must
/// have one of these `ids`. `files` has the checksum of each engine's files, by the engine's name.
pub(super) fn resume(
    path: &Path,
    event: &str,
    ids: &[String],
    files: &HashMap<&str, String>,
    standings: &mut Standings,
) -> Result<Appender> {
    let mut file = Appender::open(path)?;
    if file.is_empty() {
        return Ok(file);
    }
    let cut_off = read(MatchFile { name: path, path, encoding: None }, event, |played, record| {
        if !ids.contains(&played.match_id) {
            bail!("{} holds a match with other engines, openings or settings", path.display());
        }
        for (side, tag) in ["White", "Black"].into_iter().zip(FILES_TAGS) {
            let name = record.tag(side).unwrap_or_default();
            if record.tag(tag).zip(files.get(name)).is_some_and(|(then, now)| then != now) {
                bail!(
                    "the program, net or book of {name} has changed since {} was begun",
                    path.display()
                );
            }
        }
        standings.add(&played);
        Ok(())
    });
    let advice =
        |why: Error| anyhow!("{why:#}; name another file, or add --overwrite to replace it");
    match cut_off.map_err(advice)? {
        Some(offset) => file.truncate(offset)?,
        None if standings.games() == 0 => {
            return Err(advice(anyhow!("{} exists", path.display())));
        }
        None if bytes_at(path, SeekFrom::End(-1), 1) != Some(b"\n".into()) => {
            file.append("\n\n")?
        }
        None => {}
    }
    Ok(file)
}

/// Adds up the files of several shards or matches, and copies their games to `out` if that is
/// given. A game that is in two files counts once.
pub fn merge(
    files: &[MatchFile],
    mut out: Option<Appender>,
) -> Result<(Standings, Option<Variant>)> {
    let (mut standings, mut variant) = (Standings::default(), None);
    for &file in files {
        read(file, EVENT, |played, game| {
            if *variant.get_or_insert(game.variant()) != game.variant() {
                bail!("{} holds another variant than the files before it", file.name.display());
            }
            // The match's first engine moves first in the first game of a pair. Entering it first
            // keeps the engines in their original order.
            standings.enter(&played.sides[(played.number % 2) as usize].name);
            match (standings.add(&played), &mut out) {
                (true, Some(out)) => out.append_record(game),
                _ => Ok(()),
            }
        })?;
    }
    Ok((standings, variant.flatten()))
}
