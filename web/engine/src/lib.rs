//! The engine for a browser. `web/bridge.js` is the other side of the three exports.

mod host;
mod hub;
mod requests;

use std::cell::RefCell;

thread_local! {
    /// What the host has written for the next call, or in answer to [`host::fetch`].
    static INPUT: RefCell<Vec<u8>> = RefCell::default();
}

/// Room for the host to write that.
#[unsafe(no_mangle)]
pub extern "C" fn input(length: usize) -> *mut u8 {
    INPUT.with_borrow_mut(|input| {
        *input = vec![0; length];
        input.as_mut_ptr()
    })
}

/// Carries out the Hub line in the input, and sends the answers.
#[unsafe(no_mangle)]
pub extern "C" fn obey() {
    hub::obey(INPUT.take());
}

/// Sends the answer to the input: a line of JSON, and then any file that it asks to have read.
#[unsafe(no_mangle)]
pub extern "C" fn request() {
    let answer = requests::answer(&INPUT.take());
    let answer =
        answer.unwrap_or_else(|error| serde_json::json!({ "error": format!("{error:#}") }));
    host::send(&answer.to_string());
}
