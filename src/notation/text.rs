//! Text files in the encodings that people save them in.

use std::io::{self, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Turns UTF-16 into UTF-8, and lets every other encoding through as it is.
pub(crate) fn decoded<'a>(mut source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    source.by_ref().take(4).read_to_end(&mut start)?;
    // Without a byte order mark, UTF-16 shows by the zeros in its first characters.
    let mark: &[u8] = match start[..] {
        [1..=0x7f, 0, 1..=0x7f, 0] => &[0xff, 0xfe],
        [0, 1..=0x7f, 0, 1..=0x7f] => &[0xfe, 0xff],
        _ => &[],
    };
    let marked = mark.chain(Cursor::new(start)).chain(source);
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).build(marked)))
}

/// [`decoded`] for a file. An error names it.
pub(crate) fn open(path: &std::path::Path) -> crate::error::Result<Box<dyn Read>> {
    let opened = std::fs::File::open(path).and_then(decoded);
    opened.map_err(|error| crate::Error::new(format!("cannot read {}: {error}", path.display())))
}
