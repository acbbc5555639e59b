//! The built-in tables: the smallest endgames, which a process solves for itself and keeps in
//! memory.
//!
//! They are solved at run time because the files for all variants would double the size of the
//! program.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, OnceLock};
use std::thread::JoinHandle;
use std::time::Duration;

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::cached::CachedTables;
use super::compact::Workspace;
use super::distance::loaded::LoadedSlices;
use super::distance::retrograde::solve;
use super::index::SliceIndex;
use super::slice::{MOST_PIECES, Slice};
use super::table::Table;
use crate::error::{Result, refuse};
use crate::rules::{Position, Variant};
use crate::store::Format;

/// The built-in tables hold the endings with up to this many pieces.
pub(crate) const BUILT_IN_PIECES: u32 = 4;
/// The built-in tables with up to this many pieces have distances, because the shortest move counts
/// can draw some of their wins.
const DISTANCE_PIECES: u32 = 3;
/// The sizes of the block caches for values and for distances. They can be small: the files are in
/// memory, so a miss only costs a copy.
const CACHED_BLOCKS: [usize; 2] = [1 << 13, 1 << 10];

/// The largest number of entries that [`Coverage::including`] accepts. Solving them takes about 20
/// seconds on two cores, and 0.6 GB.
const MAX_ENTRIES: u64 = 1_600_000_000;
/// The file in the cache folder. Raise its version whenever the tables of a variant change.
const CACHE: Format =
    Format { name: "cache of tables", magic: *b"DAMETABS", version: 2, max_bytes: 64 << 20 };

pub(super) static CACHE_FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// Which endgames a set of built-in tables covers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Coverage {
    /// The maximum number of pieces of the larger side and of the smaller side. Endgames with up to
    /// [`BUILT_IN_PIECES`] pieces are covered in any case.
    sides: [u32; 2],
}

impl Coverage {
    pub(super) const DEFAULT: Self = Self { sides: [0; 2] };

    /// The smallest coverage that includes `position`. Returns `None` if solving it would take too
    /// long.
    pub(super) fn including(variant: Variant, position: &Position) -> Option<Self> {
        let [own, enemy] = [position.own.len(), position.enemy.len()];
        let coverage = Self { sides: [own.max(enemy), own.min(enemy)] };
        let entries = |slice| SliceIndex::new(variant, slice).len();
        (own + enemy <= MOST_PIECES
            && Slice::of(position).has_table(variant)
            && coverage.slices(variant).into_iter().map(entries).sum::<u64>() <= MAX_ENTRIES)
            .then_some(coverage)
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

/// The built-in tables of one variant, which are solved on first use and then shared by the whole
/// process.
pub(super) struct BuiltIn {
    variant: Variant,
    coverage: Coverage,
    /// The thread that solves the tables, started on first use. It is `None` on a platform without
    /// threads.
    thread: OnceLock<Option<Mutex<Option<JoinHandle<()>>>>>,
    tables: OnceLock<CachedTables>,
}

impl BuiltIn {
    pub(super) fn of(variant: Variant, coverage: Coverage) -> &'static Self {
        static ALL: LazyLock<Mutex<HashMap<(Variant, Coverage), &BuiltIn>>> =
            LazyLock::new(Mutex::default);
        let new = || Self { variant, coverage, thread: OnceLock::new(), tables: OnceLock::new() };
        let mut all = ALL.lock().expect("no thread panics");
        all.entry((variant, coverage)).or_insert_with(|| Box::leak(Box::new(new())))
    }

    /// The tables, or `None` while they are not solved yet.
    #[inline(always)]
    pub(super) fn get(&self) -> Option<&CachedTables> {
        self.tables.get()
    }

    /// Starts solving the tables if necessary, and waits for them while `may_wait` returns true.
    /// Returns whether they are ready. In that case the solving thread has been joined, so a DLL
    /// can be unloaded safely.
    #[inline(never)]
    pub(super) fn wait(&'static self, may_wait: &mut dyn FnMut() -> bool) -> bool {
        let thread = self.thread.get_or_init(|| {
            Some(Mutex::new(Some(std::thread::Builder::new().spawn(|| self.solve_in_pool()).ok()?)))
        });
        while self.get().is_none() {
            match thread {
                _ if !may_wait() => return false,
                Some(_) => std::thread::sleep(Duration::from_millis(1)),
                None => self.solve(),
            }
        }
        let finished = thread.as_ref().and_then(|thread| thread.lock().ok()?.take());
        finished.is_none_or(|thread| thread.join().is_ok())
    }

    /// Solves in a thread pool of its own. In the caller's pool, a solving thread could steal a job
    /// that waits for these tables, and deadlock.
    fn solve_in_pool(&self) {
        let in_pool = |pool: &ThreadPool| pool.install(|| self.solve());
        let outcome = ThreadPoolBuilder::new().build_scoped(ThreadBuilder::run, in_pool);
        outcome.unwrap_or_else(|_| self.solve());
    }

    fn solve(&self) {
        let Self { variant, coverage, .. } = *self;
        let path = CACHE_FOLDER.get().filter(|_| coverage == Coverage::DEFAULT);
        let path = path.map(|folder| folder.join(format!("{}.tables", variant.name())));
        self.tables.get_or_init(|| {
            let cached = path.as_ref().and_then(|path| CACHE.load(path, |it| self.unpack(it)).ok());
            cached.unwrap_or_else(|| {
                let bytes = solve_all(variant, coverage).expect("they need no file");
                // A cache that cannot be written only means that the next process solves them again.
                #[cfg(feature = "build")]
                if let Some(path) = path {
                    let _ = path.parent().map(std::fs::create_dir_all);
                    let _ = crate::store::save(&path, &bytes);
                }
                self.unpack(&bytes).expect("they have just been packed")
            })
        });
    }

    fn unpack(&self, bytes: &[u8]) -> Result<CachedTables> {
        let (variant, mut files) = CACHE.open(bytes)?;
        if (variant, files.version) != (self.variant, CACHE.version) {
            refuse!(Mismatch, "they are other tables");
        }
        let mut tables = CachedTables::new(CACHED_BLOCKS);
        for _ in self.coverage.slices(variant) {
            let length = u64::from_le_bytes(files.array()?) as usize;
            tables.insert(Table::from_bytes(files.bytes(length)?.into())?);
        }
        files.finish().map(|()| tables)
    }
}

/// Solves the tables, and returns them as a [`CACHE`] file: each table's length, and then its
/// bytes.
fn solve_all(variant: Variant, coverage: Coverage) -> Result<Vec<u8>> {
    let with_distances = || {
        let (mut finished, mut files) = (LoadedSlices::new(Path::new(""), variant), Vec::new());
        for slice in Slice::pairs_of_game(variant, DISTANCE_PIECES) {
            for solved in solve(variant, slice, &finished)? {
                finished.insert(solved.index, solved.all_distances());
                files.push(solved.into_file(variant));
            }
        }
        Ok(files)
    };
    let compact = || {
        let (mut workspace, mut files) = (Workspace::without_folder(variant), Vec::new());
        for slice in coverage.slices(variant).into_iter().filter(|&slice| slice <= slice.mirror()) {
            workspace.build(slice, slice.pieces() < coverage.pieces(), |slice, bytes| {
                files.extend((slice.pieces() > DISTANCE_PIECES).then_some(bytes));
                Ok(())
            })?;
        }
        Ok(files)
    };
    let (small, large): (Result<_>, Result<_>) = rayon::join(with_distances, compact);
    let files = small?.into_iter().chain(large?);
    Ok(CACHE.seal(variant, |bytes| {
        for file in files {
            bytes.extend((file.len() as u64).to_le_bytes());
            bytes.extend(file);
        }
    }))
}
