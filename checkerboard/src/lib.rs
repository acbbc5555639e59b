//! damengine as an engine for the CheckerBoard GUI. It uses only the public API.
//!
//! This file has the DLL's exports, and all the code that touches the GUI's memory.

#![allow(unsafe_code)]

mod board;
mod code_page;
mod level;
mod record;
mod session;
mod settings;
#[cfg(test)]
mod tests;
mod think;

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use damengine::Searcher;

use board::{GameType, GuiBoard};
use record::MoveRecord;
use session::GuiSession;
use settings::Settings;

/// The size of the status text and of a reply.
const TEXT_BYTES: usize = 1024;
/// What `getmove` returns after a move. In a match, the GUI can end the game on any other value.
const RESULT_UNKNOWN: i32 = 3;
const RESULT_LOSS: i32 = 2;

/// The searcher has its own lock, because the GUI sends commands to the session while a search
/// runs.
static SEARCHER: Mutex<Option<Searcher>> = Mutex::new(None);

fn session() -> MutexGuard<'static, GuiSession> {
    static SESSION: LazyLock<Mutex<GuiSession>> = LazyLock::new(|| {
        let path = own_path();
        Mutex::new(GuiSession::new(
            GameType::of_file(&path),
            Settings::load(Settings::file_for(path.as_ref())),
        ))
    });
    SESSION.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Frees the hash table when the GUI unloads the DLL and goes on running.
#[cfg(windows)]
#[unsafe(no_mangle)]
extern "system" fn DllMain(_module: *const u8, reason: u32, process_ends: *const u8) -> i32 {
    const PROCESS_DETACH: u32 = 0;
    if reason == PROCESS_DETACH
        && process_ends.is_null()
        && let Ok(mut searcher) = SEARCHER.try_lock()
    {
        *searcher = None;
    }
    1
}

/// Plays a move on `board`, and describes it in `record`.
///
/// # Safety
///
/// The pointers are null or as CheckerBoard's API describes them. Only `stop` may change meanwhile.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn getmove(
    board: *mut GuiBoard,
    color: i32,
    seconds: f64,
    status: *mut c_char,
    stop: *const AtomicI32,
    info: i32,
    more_info: i32,
    record: *mut MoveRecord,
) -> i32 {
    // SAFETY: the caller vouches for the pointers.
    let (Some(&before), stop) = (unsafe { (board.as_ref(), stop.as_ref()) }) else {
        return RESULT_UNKNOWN;
    };
    // SAFETY: the caller vouches for the status buffer.
    let show = |text: &str| unsafe { write_text(status, text) };
    let must_stop = || stop.is_some_and(|stop| stop.load(Relaxed) != 0);
    let (task, limits) = (session().task(&before, color), level::limits(seconds, info, more_info));
    let mut searcher = SEARCHER.lock().unwrap_or_else(PoisonError::into_inner);
    match task.and_then(|task| task.run(&mut searcher, limits, &show, &must_stop)) {
        Ok(Some(chosen)) => {
            // SAFETY: the caller vouches for the pointers, and `board` is not null.
            unsafe {
                board.write(chosen.applied_to(before));
                record.as_mut().into_iter().for_each(|record| *record = chosen);
            }
            RESULT_UNKNOWN
        }
        Ok(None) => {
            show("There is no move.");
            RESULT_LOSS
        }
        Err(error) => {
            show(&error);
            RESULT_UNKNOWN
        }
    }
}

/// Returns 1 and fills `record` if a legal move joins the squares with these numbers.
///
/// # Safety
///
/// The pointers are null or as CheckerBoard's API describes them.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn islegal(
    board: *const GuiBoard,
    color: i32,
    from: i32,
    to: i32,
    record: *mut MoveRecord,
) -> i32 {
    // SAFETY: the caller vouches for the pointers.
    let (board, record) = unsafe { (board.as_ref(), record.as_mut()) };
    let found = board.and_then(|board| session().find_move(board, color, from, to));
    record.zip(found).into_iter().for_each(|(record, found)| *record = found);
    found.is_some().into()
}

/// Returns 1 if the command was carried out.
///
/// # Safety
///
/// The pointers are null or as CheckerBoard's API describes them.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn enginecommand(command: *const c_char, reply: *mut c_char) -> i32 {
    if command.is_null() {
        return 0;
    }
    // SAFETY: the caller vouches for the pointers.
    let answer =
        session().execute(&code_page::decode(unsafe { CStr::from_ptr(command) }.to_bytes()));
    let (Ok(text) | Err(text)) = &answer;
    // SAFETY: the caller vouches for the buffer. Some commands get a smaller one, but their
    // replies are only a few words long.
    unsafe { write_text(reply, text) };
    answer.is_ok().into()
}

/// # Safety
///
/// `buffer` is null, or has room for `text` and a NUL, or for [`TEXT_BYTES`].
unsafe fn write_text(buffer: *mut c_char, text: &str) {
    let text = code_page::encode(text);
    let length = text.len().min(TEXT_BYTES - 1);
    if !buffer.is_null() {
        // SAFETY: the caller vouches for the buffer. The NUL is written first, because the GUI may
        // read the status at any time.
        unsafe {
            buffer.add(length).write_volatile(0);
            buffer.copy_from_nonoverlapping(text.as_ptr().cast(), length);
        }
    }
}

#[cfg(windows)]
fn own_path() -> String {
    unsafe extern "system" {
        /// The linker puts this at the start of the DLL, whose address is its handle.
        static __ImageBase: u8;
        fn GetModuleFileNameW(module: *const u8, path: *mut u16, size: u32) -> u32;
    }
    let mut path = vec![0; 1 << 15];
    // SAFETY: `path` has the size that is passed.
    let length =
        unsafe { GetModuleFileNameW(&raw const __ImageBase, path.as_mut_ptr(), path.len() as u32) };
    String::from_utf16_lossy(&path[..length as usize])
}

#[cfg(not(windows))]
fn own_path() -> String {
    String::new()
}
