//! Files of one FEN a line, which commands take in place of PDN.

use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result};
use damengine::pdn::{Encoding, decoded};

use crate::frames::Frames;
use crate::input::unreadable;

const LONGEST_FEN: usize = 1000;
/// The first line that says anything has to come within so many bytes.
const SAMPLE_BYTES: usize = 1 << 20;

/// Whether the file is such a list, and all of its content. It waits for no more than its first lines.
pub(crate) fn sniff(
    name: &Path,
    mut source: impl Read,
    encoding: Option<Encoding>,
) -> Result<(bool, impl Read)> {
    let (mut start, mut chunk) = (Vec::new(), vec![0; 1 << 16]);
    let first = loop {
        let count = source.read(&mut chunk).with_context(|| unreadable(name))?;
        start.extend(&chunk[..count]);
        let first = numbered_lines(decoded(&start[..], encoding)).next().map(|(line, _)| line);
        if first.as_ref().is_some_and(|line| line.trim().len() > 1)
            || count == 0
            || start.len() >= SAMPLE_BYTES
        {
            break first.unwrap_or_default();
        }
    };
    let side_to_move = first.split_once(':').map(|(side, _)| side.trim());
    let is_list = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("fen"))
        || matches!(side_to_move, Some("W" | "B" | "w" | "b" | "?"));
    Ok((is_list, std::io::Cursor::new(start).chain(source)))
}

/// Without blank lines and comments.
pub(crate) fn numbered_lines(text: impl BufRead) -> impl Iterator<Item = (String, u64)> {
    let lines = Frames::lines(text, LONGEST_FEN);
    let lines = lines.map(|line| String::from_utf8_lossy(&line).replace(['\u{feff}', '\0'], ""));
    lines
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty() && !line.trim_start().starts_with('#'))
}
