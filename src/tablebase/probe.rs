//! Looking positions up in the tables of one game.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::cache::BlockCache;
use super::file::{self, TableFile};
use super::slice::{IDS, MOST_PIECES, Slice};
use super::{Distance, Wdl};
use crate::error::{Error, Result};
use crate::rules::{Game, Goal, Position, Variant};

/// The smallest tables are checked in full when they are opened, up to this many bytes in all.
const CHECKED_AT_ONCE: usize = 32 << 20;

/// The sound tables of a folder. One that turns out to be damaged is left out from then on.
pub(crate) struct TableSet {
    /// By slice, each with whether it has been left out.
    tables: Vec<Option<Box<(TableFile, AtomicBool)>>>,
    /// No table has more pieces.
    pub(crate) pieces: u32,
    goal: Goal,
    cache: BlockCache,
    problems: Mutex<Vec<Error>>,
}

impl TableSet {
    pub(super) fn new(variant: Variant) -> Self {
        Self {
            tables: (0..IDS).map(|_| None).collect(),
            pieces: 0,
            goal: variant.rules().goal,
            cache: BlockCache::default(),
            problems: Mutex::default(),
        }
    }

    pub(super) fn insert(&mut self, table: TableFile) {
        let slice = table.index.slice;
        self.pieces = self.pieces.max(slice.pieces());
        self.tables[slice.id()] = Some(Box::new((table, AtomicBool::new(false))));
    }

    pub(super) fn open(folder: &Path, variant: Variant) -> Self {
        let mut all = Self::new(variant);
        let mut bytes = 0;
        let present = |slice: &Slice| file::path(folder, variant, *slice).exists();
        for slice in Slice::of_game(variant, MOST_PIECES).into_iter().filter(present) {
            let opened = TableFile::open(folder, variant, slice).and_then(|table| {
                bytes += table.bytes();
                if bytes <= CHECKED_AT_ONCE { table.check_all().map(|()| table) } else { Ok(table) }
            });
            match opened {
                Ok(table) => all.insert(table),
                Err(error) => all.note(&error),
            }
        }
        all
    }

    fn note(&self, error: &Error) {
        let problem = Error::new(error.kind(), format!("{error}; it is left out"));
        self.problems.lock().expect("no thread panics").push(problem);
    }

    /// The files that have been left out since the last call.
    pub(crate) fn take_problems(&self) -> Vec<Error> {
        std::mem::take(&mut self.problems.lock().expect("no thread panics"))
    }

    #[inline(always)]
    fn read<T>(
        &self,
        position: &Position,
        read: impl FnOnce(&TableFile, u64) -> Result<T>,
    ) -> Option<T> {
        if position.occupied().len() > self.pieces {
            return None;
        }
        let (table, is_left_out) = self.tables[Slice::of(position).id()].as_deref()?;
        if table.index.slice != Slice::of(position) || is_left_out.load(Relaxed) {
            return None;
        }
        let leave_out = |error| {
            if !is_left_out.swap(true, Relaxed) {
                self.note(&error);
            }
        };
        read(table, table.index.number(position)).map_err(leave_out).ok()
    }

    /// It leaves out the finished games that belong to no table.
    #[inline(always)]
    pub(crate) fn stored_value(&self, position: &Position) -> Option<Wdl> {
        self.read(position, TableFile::value)
    }

    pub(crate) fn value(&self, position: &Position) -> Option<Wdl> {
        let finished = Distance::outside_tables(self.goal, position);
        finished.map(Distance::value).or_else(|| self.stored_value(position))
    }

    pub(crate) fn distance(&self, position: &Position) -> Option<Distance> {
        Distance::outside_tables(self.goal, position)
            .or_else(|| self.read(position, |table, number| table.distance(number, &self.cache)))
    }

    /// How `game` ends with best play, unless a move count or a repetition could spoil a win.
    pub(crate) fn certain_winner(&self, game: &Game) -> Option<Option<crate::Color>> {
        let distance = self.distance(game.position())?;
        match distance.plies(game.variant()) {
            None => Some(None),
            Some(plies) if plies > game.longest_safe_win() => None,
            Some(_) if !game.repeated_positions().is_empty() => None,
            _ => Some(Some(if distance.value() == Wdl::Win { game.turn() } else { !game.turn() })),
        }
    }
}
