//! The tables of all games, wherever they come from.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::table::Table;
use super::{TableSet, Wdl};
use crate::error::{Error, Result};
use crate::rules::{Game, Variant};

/// Endgame tables, which clones share. The default has none.
#[derive(Clone, Default)]
pub struct Tablebase {
    /// Empty unless they come from a folder.
    pub(crate) folder: PathBuf,
    pub(crate) opened: Arc<Mutex<HashMap<Variant, Arc<TableSet>>>>,
}

/// What the tables say about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// For the side to move.
    pub wdl: Wdl,
    /// Until a win or a loss is over. A compact table does not tell.
    pub plies: Option<u16>,
}

impl Tablebase {
    /// The tables of a folder. Those of a game are opened when it first needs them.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// Takes the content of each table's file.
    pub fn from_bytes(files: impl IntoIterator<Item = Vec<u8>>) -> Result<Self> {
        let mut sets = HashMap::new();
        for bytes in files {
            let table = Table::from_bytes(bytes)?;
            sets.entry(table.source().variant)
                .or_insert_with_key(|&variant| TableSet::new(variant))
                .insert(table);
        }
        let opened = sets.into_iter().map(|(variant, set)| (variant, Arc::new(set))).collect();
        Ok(Self { opened: Arc::new(Mutex::new(opened)), ..Self::default() })
    }

    /// The most pieces in any table of a game, or 0 if it has none.
    pub fn pieces(&self, variant: Variant) -> u32 {
        self.of(variant).map_or(0, |tables| tables.pieces)
    }

    /// `None` if no table holds the position.
    pub fn probe(&self, game: &Game) -> Option<Probe> {
        let (tables, position) = (self.of(game.variant())?, game.position());
        let plies = tables.distance(position).and_then(|distance| distance.plies(game.variant()));
        Some(Probe { wdl: tables.value(position)?, plies })
    }

    /// A game's files that have been found unsound since the last call. They are left out.
    pub fn take_problems(&self, variant: Variant) -> Vec<Error> {
        self.of(variant).map(|tables| tables.take_problems()).unwrap_or_default()
    }

    /// There are no tables for house rules.
    pub(crate) fn of(&self, variant: Variant) -> Option<Arc<TableSet>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.folder.as_os_str().is_empty() && variant == variant.base() {
            opened
                .entry(variant)
                .or_insert_with(|| Arc::new(TableSet::open(&self.folder, variant)));
        }
        opened.get(&variant).cloned()
    }
}
