//! Files of one FEN a line, which commands take in place of PDN. A spreadsheet may have saved them.

use std::ffi::OsStr;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result};

use crate::board::Board;
use crate::files::frames::Frames;
use crate::files::unreadable;
use crate::pdn::{Encoding, decoded};

const MAX_FEN_LEN: usize = 1000;
/// The first line with any content has to start within this many bytes.
const SAMPLE_BYTES: usize = 1 << 20;

/// Returns whether the file is a list of FENs, and a reader for all of its content. It reads only
/// the first lines, so it does not wait for the end of a pipe.
pub fn sniff(
    name: &Path,
    source: impl Read,
    encoding: Option<Encoding>,
) -> Result<(bool, impl Read)> {
    let (first, whole) = first_line(name, source, encoding)?;
    Ok((is_list(name, &first), whole))
}

/// Whether the file of this name and this [`first_line`] is a list of FENs.
pub fn is_list(name: &Path, first: &str) -> bool {
    let is_list_extension = |extension: &OsStr| {
        ["fen", "csv", "tsv"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    name.extension().is_some_and(is_list_extension) || starts_as_fen(first)
}

/// Returns the first line with any content, and a reader for all of the file.
pub fn first_line(
    name: &Path,
    mut source: impl Read,
    encoding: Option<Encoding>,
) -> Result<(String, impl Read)> {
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
    Ok((first, std::io::Cursor::new(start).chain(source)))
}

/// Returns the FEN and the number of each line, and skips headings, empty rows and comments. A line
/// that does not hold exactly one FEN is returned whole, so that the error can show it.
pub fn numbered_lines(text: impl BufRead) -> impl Iterator<Item = (String, u64)> {
    let lines = Frames::lines(text, MAX_FEN_LEN);
    let lines = lines.map(|line| String::from_utf8_lossy(&line).replace(['\u{feff}', '\0'], ""));
    lines.zip(1..).filter_map(|(line, number)| Some((fen_in(&line)?, number)))
}

fn fen_in(line: &str) -> Option<String> {
    let bare = line.trim_matches(|c: char| c.is_whitespace() || "\",;".contains(c));
    if bare.is_empty() || bare.starts_with('#') || bare.starts_with("sep=") || is_heading(bare) {
        return None;
    }
    // A PDN tag or comment may quote a FEN, but does not make the file a list.
    let is_pdn = bare.starts_with(['[', '{', '%', '/']) || bare.starts_with("FEN ");
    let cell = if is_pdn { None } else { only_fen(line) };
    Some(cell.unwrap_or(line).into())
}

fn is_heading(row: &str) -> bool {
    let is_fen_heading =
        |name: &str| ["fen", "position"].iter().any(|own| name.eq_ignore_ascii_case(own));
    !row.contains(':')
        && row.split([',', ';', '\t']).any(|name| is_fen_heading(name.trim_matches([' ', '"'])))
}

/// Returns the only cell of a row that is a FEN. A FEN has commas, so in a file with commas between
/// cells it is in quotes.
fn only_fen(row: &str) -> Option<&str> {
    let cells: Vec<_> = row.split(['"', ';', '\t']).map(str::trim).collect();
    let is_fen = |cell: &str| starts_as_fen(cell) && cell.matches(':').count() > 1;
    let mut indices = (0..cells.len()).filter(|&index| is_fen(cells[index]));
    let index = indices.next().filter(|_| indices.next().is_none())?;
    // A spreadsheet may have split a FEN at its commas. Then the next cell is a square, and this
    // one is incomplete.
    let is_square = |cell: &&str| {
        cell.trim_start_matches(char::is_alphabetic)
            .parse()
            .is_ok_and(|n: usize| (1..=Board::MAX_SQUARES).contains(&n))
    };
    let is_cut_up = !cells[index].contains(',') && cells.get(index + 1).is_some_and(is_square);
    (!is_cut_up).then_some(cells[index])
}

fn starts_as_fen(text: &str) -> bool {
    let side_to_move = text.split_once(':').map(|(side, _)| side.trim());
    matches!(side_to_move, Some("W" | "B" | "w" | "b" | "?"))
}
