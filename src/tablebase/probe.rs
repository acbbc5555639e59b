//! Looks up positions in the tables of one variant.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::built_in::{BuiltIn, Coverage};
use super::cached::CachedTables;
use super::conversion::Conversions;
use super::slice::{MOST_PIECES, Slice};
use super::table::Table;
use super::{Distance, Wdl};
use crate::cpu::{Cpu, Isa, with_bit_isa};
use crate::error::{Error, Result};
use crate::rules::{Game, Position, Variant};

/// The smallest tables are read into memory and checked in full, up to this many bytes in all.
const HELD_BYTES: usize = 32 << 20;
/// The sizes of the two block caches. A block of values takes 1 KB. A block of distances takes 5
/// KB, or 10 KB if it has very long wins.
const VALUE_BLOCKS: usize = 1 << 17;
const DISTANCE_BLOCKS: usize = 1 << 12;

/// The tables of one variant. A table that turns out to be damaged is disabled from then on.
pub(crate) struct TableSet {
    own: CachedTables,
    /// The largest number of pieces in any table.
    pub(crate) pieces: u32,
    /// The fallback for small slices that have no table here.
    built_in: Option<&'static BuiltIn>,
    conversions: Conversions,
    variant: Variant,
    cpu: Cpu,
    problems: Mutex<Vec<Error>>,
}

impl TableSet {
    pub(super) fn new(variant: Variant) -> Self {
        Self {
            built_in: None,
            conversions: Conversions::default(),
            own: CachedTables::new([VALUE_BLOCKS, DISTANCE_BLOCKS]),
            pieces: 0,
            variant,
            cpu: Cpu::fastest(),
            problems: Mutex::default(),
        }
    }

    pub(super) fn insert(&mut self, table: Table) {
        self.pieces = self.pieces.max(table.source().slice.pieces());
        self.own.insert(table);
    }

    pub(super) fn open(folder: &Path, variant: Variant) -> Self {
        let (mut all, mut room) = (Self::new(variant), HELD_BYTES);
        for slice in Slice::of_game(variant, MOST_PIECES) {
            match Table::open(folder, variant, slice, &mut room) {
                Some(Ok(table)) => all.insert(table),
                Some(Err(error)) => all.record_problem(&error),
                None => {}
            }
        }
        all
    }

    /// Uses the built-in tables for any slices of `coverage` that are missing.
    pub(super) fn fall_back_on_built_in(&mut self, coverage: Coverage) {
        if coverage.slices(self.variant).iter().any(|slice| self.own.tables[slice.id()].is_none()) {
            self.built_in = Some(BuiltIn::of(self.variant, coverage));
            self.pieces = self.pieces.max(coverage.pieces());
        }
    }

    /// Whether every table can be read. The built-in tables have to be solved first, so this starts
    /// solving them, and waits while `may_wait` returns true.
    #[inline(always)]
    pub(crate) fn is_ready(&self, mut may_wait: impl FnMut() -> bool) -> bool {
        self.built_in.is_none_or(|it| it.get().is_some() || it.wait(&mut may_wait))
    }

    /// Waits for the built-in tables, if a look-up of this position could need them.
    pub(crate) fn prepare_for(&self, position: &Position) {
        if position.occupied().len() <= self.pieces {
            self.is_ready(|| true);
        }
    }

    /// The table of a position's slice, and the set that owns it, whose caches must be used with
    /// it.
    #[inline(always)]
    fn table_of(&self, position: &Position) -> Option<(&CachedTables, &(Table, AtomicBool))> {
        let id = Slice::of(position).id();
        let owner = if self.own.tables[id].is_some() { &self.own } else { self.built_in?.get()? };
        Some((owner, owner.tables[id].as_deref()?))
    }

    fn record_problem(&self, error: &Error) {
        let problem = Error::new(error.kind(), format!("{error}; it is left out"));
        self.problems.lock().expect("no thread panics").push(problem);
    }

    /// The errors of the tables that have been disabled since the last call.
    pub(crate) fn take_problems(&self) -> Vec<Error> {
        std::mem::take(&mut self.problems.lock().expect("no thread panics"))
    }

    #[inline(always)]
    fn read<T>(
        &self,
        position: &Position,
        read: impl FnOnce(&CachedTables, &Table) -> Result<Option<T>>,
    ) -> Option<T> {
        if position.occupied().len() > self.pieces {
            return None;
        }
        let (owner, (table, is_disabled)) = self.table_of(position)?;
        if table.source().slice != Slice::of(position) || is_disabled.load(Relaxed) {
            return None;
        }
        let disable = |error| {
            if !is_disabled.swap(true, Relaxed) {
                self.record_problem(&error);
            }
        };
        read(owner, table).map_err(disable).ok()?
    }

    /// The value that a table stores for `position`. Unlike [`Self::value`], it returns `None` for
    /// a finished game that no table covers, and for a capture in a compact table.
    pub(crate) fn stored_value(&self, position: &Position) -> Option<Wdl> {
        with_bit_isa!(self.cpu, |isa| isa.run(
            #[inline(always)]
            || self.read(
                position,
                #[inline(always)]
                |owner, table| match table {
                    Table::WithDistances(table) =>
                        table.value(table.index.number(position), &owner.values).map(Some),
                    Table::Compact(_) if self.variant.must_capture(position) => Ok(None),
                    Table::Compact(table) => table.value(position, &owner.values).map(Some),
                }
            )
        ))
    }

    /// Whether `position` belongs to a compact table and has a capture. Such positions are not
    /// stored, so the search has to play the capture.
    pub(crate) fn is_unstored_capture(&self, position: &Position) -> bool {
        with_bit_isa!(self.cpu, |isa| isa.run(
            #[inline(always)]
            || {
                matches!(self.table_of(position), Some((_, (Table::Compact(_), _))))
                    && self.variant.must_capture(position)
            }
        ))
    }

    pub(crate) fn value(&self, position: &Position) -> Option<Wdl> {
        let finished =
            Distance::outside_tables(self.variant.rules(), position).map(Distance::value);
        finished.or_else(|| self.stored_value(position)).or_else(|| {
            self.read(position, |_, _| Ok(self.variant.must_capture(position).then_some(())))?;
            self.best_of_moves(position)
        })
    }

    /// The value that follows from the values after each move.
    pub(super) fn best_of_moves(&self, position: &Position) -> Option<Wdl> {
        let moves = self.variant.legal_moves(position);
        let mut best = if moves.is_empty() {
            Distance::at_the_end(self.variant.rules().goal).value()
        } else {
            Wdl::Loss
        };
        for played in moves {
            match self.value(&self.variant.after(position, played))? {
                Wdl::Loss => return Some(Wdl::Win),
                Wdl::Draw => best = Wdl::Draw,
                Wdl::Win => {}
            }
        }
        Some(best)
    }

    /// The position's distance. Returns `None` if it has no table or only a compact one.
    pub(crate) fn distance(&self, position: &Position) -> Option<Distance> {
        Distance::outside_tables(self.variant.rules(), position).or_else(|| {
            self.read(position, |owner, table| {
                let Table::WithDistances(table) = table else { return Ok(None) };
                let number = table.index.number(position);
                table
                    .distance(number, table.value(number, &owner.values)?, &owner.distances)
                    .map(Some)
            })
        })
    }

    /// The distance to a conversion for each of `positions`, as [`Conversions::distances`] finds it.
    pub(crate) fn distances_to_conversion(
        &self,
        positions: &[Position],
        may_go_on: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<Distance>> {
        self.conversions.distances(self.variant, &|next| self.value(next), positions, may_go_on)
    }

    /// The winner of `game` with best play, or `Some(None)` for a draw. Returns `None` if no table
    /// has the position, or if a move count or a repetition could prevent the win.
    pub(crate) fn certain_winner(&self, game: &Game) -> Option<Option<crate::board::Color>> {
        self.prepare_for(game.position());
        let plies = self.distance(game.position()).and_then(|known| known.plies(game.variant()));
        match self.value(game.position())? {
            Wdl::Draw => Some(None),
            _ if plies.unwrap_or(u16::MAX) > game.longest_safe_win() => None,
            _ if !game.repeated_positions().is_empty() => None,
            value => Some(Some(if value == Wdl::Win { game.turn() } else { !game.turn() })),
        }
    }
}
