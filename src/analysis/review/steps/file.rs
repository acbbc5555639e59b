//! A file or a pasted text, cut into its games for the page to list.

use std::io;

use serde::Serialize;

use super::Header;
use crate::notation::text::TextSource;
use crate::pdn::Reader;
use crate::rules::Variant;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GameFile {
    /// The same for the same games, so that opening a file again finds the work on it.
    id: String,
    games: Vec<ListedGame>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
struct ListedGame {
    header: Header,
    plies: usize,
    /// What was repaired or found odd when it was read.
    warnings: Vec<String>,
    /// Its part of the file. It has to be read as the header's variant, which may be a guess from the
    /// whole file.
    text: String,
}

impl GameFile {
    /// Whether a text holds FENs, one a line, rather than PDN.
    pub fn is_fen_list(text: &str) -> bool {
        let side_to_move = text.split_once(':').map(|(side, _)| side.trim_matches(is_padding));
        matches!(side_to_move, Some("W" | "B" | "w" | "b" | "?"))
    }

    /// `chosen` overrides the tags.
    pub fn read(bytes: &[u8], chosen: Option<Variant>) -> io::Result<Self> {
        let (mut source, mut text) = (TextSource::new(bytes, None), String::new());
        while source.read_more(&mut text)? {}
        if Self::is_fen_list(&text) {
            let fens = text.lines().map(|line| line.trim_matches(is_padding));
            let fens = fens.filter(|fen| !fen.is_empty());
            text = fens.map(|fen| format!("[FEN \"{fen}\"] *\n")).collect();
        }
        let (mut games, mut starts) = (Vec::new(), Vec::new());
        for record in Reader::new(text.as_bytes(), chosen, None) {
            let record = record?;
            starts.push(if starts.is_empty() { 0 } else { record.offset() as usize });
            games.push(ListedGame {
                header: Header::new(&record),
                plies: record.ply_count(),
                warnings: record.warnings().map(|warning| warning.message.clone()).collect(),
                text: String::new(),
            });
        }
        starts.push(text.len());
        for (game, ends) in games.iter_mut().zip(starts.windows(2)) {
            game.text = String::from_utf8_lossy(&text.as_bytes()[ends[0]..ends[1]]).into();
        }
        let label = chosen.map(Variant::label).unwrap_or_default();
        let checksum = crc32fast::hash((label + &text).as_bytes());
        Ok(Self { id: format!("{checksum:08x}{:x}", text.len()), games })
    }
}

/// A spreadsheet puts quotes round a FEN.
fn is_padding(c: char) -> bool {
    c.is_whitespace() || c == '"'
}
