//! The tables of the smallest endings, which a process solves for itself and keeps in memory.
//!
//! As files, those of all games would double the size of the program.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::Duration;

use super::TableSet;
use super::compact::Workspace;
use super::index::SliceIndex;
use super::loaded::LoadedSlices;
use super::retrograde::solve;
use super::slice::{MOST_PIECES, Slice};
use super::table::Table;
use crate::error::Result;
use crate::rules::{Position, Variant};

/// The built-in tables hold the endings with up to this many pieces.
pub(crate) const BUILT_IN_PIECES: u32 = 4;
/// Those with up to this many have distances. The shortest move counts decide some of them.
const DISTANCE_PIECES: u32 = 3;
/// For values and for distances. A miss only costs a copy, since the files are in memory too.
const CACHED_BLOCKS: [usize; 2] = [1 << 13, 1 << 10];

/// The most entries that [`Reach::holding`] takes on: a third of a minute on two cores, and 0.6 GB.
const MOST_ENTRIES: u64 = 1_600_000_000;

/// The endings that a set of built-in tables holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    /// The most pieces of the larger side, and of the smaller. The usual endings come with any.
    sides: [u32; 2],
}

impl Reach {
    pub(super) const USUAL: Self = Self { sides: [0; 2] };

    /// The least that holds a position. `None` if solving it would take too long.
    pub(super) fn holding(variant: Variant, position: &Position) -> Option<Self> {
        let [own, enemy] = [position.own.len(), position.enemy.len()];
        let reach = Self { sides: [own.max(enemy), own.min(enemy)] };
        let entries = |slice| SliceIndex::new(variant, slice).len();
        (own + enemy <= MOST_PIECES
            && Slice::of(position).has_table(variant)
            && reach.slices(variant).into_iter().map(entries).sum::<u64>() <= MOST_ENTRIES)
            .then_some(reach)
    }

    pub(super) fn pieces(self) -> u32 {
        BUILT_IN_PIECES.max(self.sides.iter().sum())
    }

    pub(super) fn slices(self, variant: Variant) -> Vec<Slice> {
        let mut slices = Slice::of_game(variant, self.pieces());
        slices.retain(|slice| {
            let (pieces, larger) = (slice.pieces(), slice.larger_side());
            pieces <= BUILT_IN_PIECES || larger <= self.sides[0] && pieces - larger <= self.sides[1]
        });
        slices
    }
}

/// Those of one game.
pub(super) struct BuiltIn {
    variant: Variant,
    reach: Reach,
    /// Whether a thread has been given the work. It is unset until they are first wanted.
    has_thread: OnceLock<bool>,
    tables: OnceLock<TableSet>,
}

impl BuiltIn {
    pub(super) fn of(variant: Variant, reach: Reach) -> &'static Self {
        static ALL: LazyLock<Mutex<HashMap<(Variant, Reach), &BuiltIn>>> =
            LazyLock::new(Mutex::default);
        let new = || Self { variant, reach, has_thread: OnceLock::new(), tables: OnceLock::new() };
        let mut all = ALL.lock().expect("no thread panics");
        all.entry((variant, reach)).or_insert_with(|| Box::leak(Box::new(new())))
    }

    /// `None` until they are solved.
    #[inline(always)]
    pub(super) fn get(&self) -> Option<&TableSet> {
        self.tables.get()
    }

    /// Has them solved, and waits for that while `may_wait` says so. Returns whether they are ready.
    #[inline(never)]
    pub(super) fn wait(&'static self, may_wait: &mut dyn FnMut() -> bool) -> bool {
        // In the caller's pool, a thread could take up a job that waits for its own unfinished work.
        let has_thread = *self.has_thread.get_or_init(|| {
            let pool = rayon::ThreadPoolBuilder::new().build();
            pool.map(|pool| pool.spawn(|| self.solve_here())).is_ok()
        });
        while self.get().is_none() && may_wait() {
            match has_thread {
                true => std::thread::sleep(Duration::from_millis(1)),
                false => self.solve_here(),
            }
        }
        self.get().is_some()
    }

    fn solve_here(&self) {
        self.tables.get_or_init(|| solve_all(self.variant, self.reach).expect("they need no file"));
    }
}

fn solve_all(variant: Variant, reach: Reach) -> Result<TableSet> {
    let with_distances = || {
        let (mut finished, mut files) = (LoadedSlices::new(Path::new(""), variant), Vec::new());
        for slice in Slice::pairs_of_game(variant, DISTANCE_PIECES) {
            for solved in solve(variant, slice, &finished)? {
                finished.insert(&solved);
                files.push(solved.into_file(variant));
            }
        }
        Ok(files)
    };
    let compact = || {
        let (mut workspace, mut files) = (Workspace::without_folder(variant), Vec::new());
        for slice in reach.slices(variant).into_iter().filter(|&slice| slice <= slice.mirror()) {
            workspace.build(slice, slice.pieces() < reach.pieces(), |slice, bytes| {
                files.extend((slice.pieces() > DISTANCE_PIECES).then_some(bytes));
                Ok(())
            })?;
        }
        Ok(files)
    };
    let (small, large): (Result<_>, Result<_>) = rayon::join(with_distances, compact);
    let mut tables = TableSet::with_caches(variant, CACHED_BLOCKS);
    for bytes in small?.into_iter().chain(large?) {
        tables.insert(Table::from_bytes(bytes)?);
    }
    Ok(tables)
}
