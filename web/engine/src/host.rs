//! What the script does for us.

use std::time::Duration;

use anyhow::{Context, Result};
use damengine::{Net, Variant};

mod imports {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        pub(super) safe fn now() -> f64;
        pub(super) safe fn signal() -> u32;
        pub(super) safe fn advance();
        pub(super) fn send(text: *const u8, length: usize);
        pub(super) fn fetch(name: *const u8, length: usize);
    }
}

/// The files that a site has: each as `scripts/web.sh` has packed it.
const FILES: &str = match option_env!("DAMENGINE_FILES") {
    Some(names) => names,
    None => "",
};

pub(crate) fn now() -> Duration {
    Duration::from_secs_f64(imports::now() / 1000.0)
}

/// A line that has come during a search, and must not wait for its end.
pub(crate) fn urgent_line() -> Option<&'static str> {
    [None, Some("stop"), Some("ponder-hit")][imports::signal() as usize]
}

/// Tells of one more position that has been reviewed.
pub(crate) fn advance() {
    imports::advance();
}

pub(crate) fn send(text: &str) {
    // SAFETY: the host only reads that range, and only during the call.
    unsafe { imports::send(text.as_ptr(), text.len()) }
}

/// `None` if there is no such file to be had.
pub(crate) fn fetch(name: &str) -> Option<Result<Vec<u8>>> {
    FILES.split(' ').any(|known| known == name).then(|| {
        // SAFETY: as in `send`. The host calls `input`, which nothing here has borrowed.
        unsafe { imports::fetch(name.as_ptr(), name.len()) };
        let unpacked = miniz_oxide::inflate::decompress_to_vec_zlib(&crate::INPUT.take());
        unpacked.ok().with_context(|| format!("cannot load {name}"))
    })
}

/// The net that the program would have built in.
pub(crate) fn net(variant: Variant) -> Result<Option<Net>> {
    let file = |nearest: Variant| fetch(&(nearest.label().replace([' ', '=', ','], "-") + ".net"));
    variant
        .nearest_with_net()
        .and_then(file)
        .map(|bytes| Ok(Net::from_bytes(&bytes?)?.as_built_in()))
        .transpose()
}
