//! Allocates the memory for cached blocks of WDL values.
//!
//! Probes jump about in up to 128 MB, so with small pages nearly every probe would miss the TLB.
//! The blocks are therefore cut from huge pages. Those are allocated one at a time and never freed:
//! a dropped block goes to a free list.

use std::sync::Mutex;

use crate::memory::{HUGE_PAGE, ask_for_huge_pages};

const BYTES: usize = 1024;

static FREE_BLOCKS: Mutex<Vec<&'static mut [u8]>> = Mutex::new(Vec::new());

/// One block of values, which is 1 KB in both kinds of table.
pub(super) struct Page(&'static mut [u8]);

impl From<Vec<u8>> for Page {
    fn from(block: Vec<u8>) -> Self {
        let mut free_blocks = FREE_BLOCKS.lock().expect("no thread panics");
        if free_blocks.is_empty() {
            // The memory outside the aligned part is never touched, so the system never commits it.
            let room = vec![0_u8; 2 * HUGE_PAGE].leak();
            let first = room.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            let aligned = &mut room[first..][..HUGE_PAGE];
            ask_for_huge_pages(aligned);
            free_blocks.extend(aligned.chunks_mut(BYTES));
        }
        let page = free_blocks.pop().expect("it has been filled");
        drop(free_blocks);
        page.copy_from_slice(&block);
        Self(page)
    }
}

impl AsRef<[u8]> for Page {
    #[inline(always)]
    fn as_ref(&self) -> &[u8] {
        self.0
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        FREE_BLOCKS.lock().expect("no thread panics").push(std::mem::take(&mut self.0));
    }
}
