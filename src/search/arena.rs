//! The memory behind the transposition table.
//!
//! It is mapped and not allocated, so that it can have huge pages. On a virtual machine the first
//! touch of each can take milliseconds, which no clock can spare. So a thread touches them in turn,
//! and a search that must answer promptly keeps to the part that is done.

#![allow(unsafe_code)]

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread::JoinHandle;

use memmap2::{MmapOptions, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;
const SMALL_PAGE: usize = 4 << 10;

/// One cache line.
#[repr(C, align(64))]
pub(super) struct CacheLine(pub(super) [AtomicU64; 8]);

struct Shared {
    memory: MmapRaw,
    /// How many lines from the start have been touched.
    warm: AtomicUsize,
    is_dropped: AtomicBool,
}

/// Zeroed cache lines, a power of two of them.
pub(super) struct Arena {
    shared: Arc<Shared>,
    warmer: Option<JoinHandle<()>>,
}

impl Arena {
    pub(super) fn new(bytes: usize) -> io::Result<Self> {
        let memory = MmapRaw::from(MmapOptions::new().len(bytes).map_anon()?);
        #[cfg(target_os = "linux")]
        if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
            log::debug!("the table has no huge pages: {error}");
        }
        let shared = Arc::new(Shared { memory, warm: 0.into(), is_dropped: false.into() });
        let mut warmer = None;
        if shared.warm_next() {
            let shared = Arc::clone(&shared);
            let warm_all = move || while shared.warm_next() {};
            warmer = Some(std::thread::Builder::new().name("warmer".into()).spawn(warm_all)?);
        }
        Ok(Self { shared, warmer })
    }

    pub(super) fn lines(&self) -> &[CacheLine] {
        self.shared.lines()
    }

    /// The lines that can be used without delay: a power of two of them.
    pub(super) fn warm_lines(&self) -> &[CacheLine] {
        &self.lines()[..1 << self.shared.warm.load(Relaxed).ilog2()]
    }

    pub(super) fn wait_until_warm(&mut self) {
        if let Some(warmer) = self.warmer.take() {
            let _ = warmer.join();
        }
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        self.shared.is_dropped.store(true, Relaxed);
        self.wait_until_warm();
    }
}

impl Shared {
    fn lines(&self) -> &[CacheLine] {
        let count = self.memory.len() / size_of::<CacheLine>();
        // SAFETY: the mapping is page-aligned, private and as long-lived as `self`. Any bytes are
        // valid atomics, and nothing reaches them in another way.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) }
    }

    /// Touches one more huge page, and returns whether to go on.
    fn warm_next(&self) -> bool {
        let (lines, start) = (self.lines(), self.warm.load(Relaxed));
        let end = lines.len().min(start + HUGE_PAGE / size_of::<CacheLine>());
        for line in lines[start..end].iter().step_by(SMALL_PAGE / size_of::<CacheLine>()) {
            // A write that changes nothing, since a search may be using the line.
            let _ = line.0[0].compare_exchange(0, 0, Relaxed, Relaxed);
        }
        self.warm.store(end, Relaxed);
        end < lines.len() && !self.is_dropped.load(Relaxed)
    }
}
