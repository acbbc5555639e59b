//! [`Tablebase`], the public handle on the tables of all variants, whether they are built in, in a
//! folder or given as bytes.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use super::built_in::{CACHE_FOLDER, Coverage};
use super::table::Table;
use super::{TableSet, Wdl};
use crate::error::{Error, Result};
use crate::rules::{Game, Variant};

/// Endgame tables. Clones share the open tables. The default value has no tables.
#[derive(Clone, Default)]
pub struct Tablebase {
    /// Empty unless they come from a folder.
    pub(crate) folder: PathBuf,
    built_in: Option<Coverage>,
    opened: Arc<Mutex<HashMap<Variant, Arc<TableSet>>>>,
}

/// What the tables say about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    /// Win, draw or loss for the side to move.
    pub wdl: Wdl,
    /// The plies until the game ends, for a win or a loss. A compact table does not store them.
    pub plies: Option<u16>,
}

impl Tablebase {
    /// The tables in a folder. A variant's files are opened when they are first needed.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    /// The tables of all endings with up to 4 pieces, which need no file. A process solves a
    /// variant's tables when it first needs them, which takes two seconds at most.
    ///
    /// ```
    /// use damengine::tablebase::{Tablebase, Wdl};
    /// use damengine::{Game, Variant};
    ///
    /// let game = Game::from_fen(Variant::NORMAL, "W:WK4,K16,K49:BK46")?;
    /// assert_eq!(Tablebase::built_in().probe(&game).unwrap().wdl, Wdl::Draw);
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn built_in() -> Self {
        Self { built_in: Some(Coverage::DEFAULT), ..Self::default() }
    }

    /// A tablebase that reads `folder` instead, or no folder if the path is empty. It keeps the
    /// built-in tables, which fill in for any that the folder lacks.
    pub fn with_folder(&self, folder: impl Into<PathBuf>) -> Self {
        Self { built_in: self.built_in, ..Self::in_folder(folder) }
    }

    /// Built-in tables that are extended to cover the position of `game`. Returns `None` if solving
    /// them would take more than about 20 seconds on two cores, which allows for 5 pieces on the
    /// large board and 6 on the small one.
    pub fn built_in_for(game: &Game) -> Option<Self> {
        let coverage = Coverage::including(game.variant(), game.position())?;
        Some(Self { built_in: Some(coverage), ..Self::default() })
    }

    /// Makes this process save the built-in tables in `folder`, so that later processes need not
    /// solve them again. Only the first call has an effect. Results are the same if the folder is
    /// empty or cannot be written.
    pub fn cache_built_in(folder: impl Into<PathBuf>) {
        CACHE_FOLDER.get_or_init(|| folder.into());
    }

    /// Calls [`Self::cache_built_in`] with the program's own folder in the user's cache.
    #[cfg(feature = "cli")]
    pub fn cache_built_in_for_user() {
        if let Some(folder) = dirs::cache_dir() {
            Self::cache_built_in(folder.join("damengine"));
        }
    }

    /// Solves a variant's built-in tables now. Until they are solved, a timed search plays without
    /// them.
    pub fn warm_up(&self, variant: Variant) {
        self.of(variant).map(|tables| tables.is_ready(|| true));
    }

    /// Tables from memory. Each item of `files` is the content of one table's file.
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

    /// The largest number of pieces in any table of `variant`, or 0 if it has no tables.
    pub fn pieces(&self, variant: Variant) -> u32 {
        self.of(variant).map_or(0, |tables| tables.pieces)
    }

    /// Looks up the position of `game`. Returns `None` if no table has it.
    pub fn probe(&self, game: &Game) -> Option<Probe> {
        let (tables, position) = (self.of(game.variant())?, game.position());
        tables.prepare_for(position);
        let plies = tables.distance(position).and_then(|distance| distance.plies(game.variant()));
        Some(Probe { wdl: tables.value(position)?, plies })
    }

    /// Returns an error for each file of `variant` that has been found damaged since the last call.
    /// Those files are no longer used.
    pub fn take_problems(&self, variant: Variant) -> Vec<Error> {
        self.of(variant).map(|tables| tables.take_problems()).unwrap_or_default()
    }

    /// The tables of `variant`, which are opened on first use. Games with house rules have none.
    pub(crate) fn of(&self, variant: Variant) -> Option<Arc<TableSet>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if (self.has_folder() || self.built_in.is_some()) && variant == variant.base() {
            opened.entry(variant).or_insert_with(|| Arc::new(self.open(variant)));
        }
        opened.get(&variant).cloned()
    }

    fn has_folder(&self) -> bool {
        !self.folder.as_os_str().is_empty()
    }

    fn open(&self, variant: Variant) -> TableSet {
        let mut tables = match self.has_folder() {
            true => TableSet::open(&self.folder, variant),
            false => TableSet::new(variant),
        };
        if let Some(coverage) = self.built_in {
            tables.fall_back_on_built_in(coverage);
        }
        tables
    }
}
