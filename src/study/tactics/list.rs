//! Lists of combinations: a position and its key move on each line.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};

use super::Combination;
use crate::error::quote;
use crate::files::fen_list::numbered_lines;
use crate::pdn::decoded;
use crate::rules::{Game, Variant};

/// The lists that `tactics` solves unless it is given another.
pub(super) const BUILT_IN: [(Variant, &str); 3] = [
    (Variant::NORMAL, include_str!("normal.txt")),
    (Variant::ENGLISH, include_str!("english.txt")),
    (Variant::RUSSIAN, include_str!("russian.txt")),
];
const MAX_LIST_LEN: usize = 16 << 20;

impl Combination {
    pub fn built_in(variant: Variant) -> Result<Vec<Self>> {
        match BUILT_IN.iter().find(|(own, _)| *own == variant) {
            Some((_, list)) => Self::parse_list(variant, list),
            None => bail!("name a list for {variant}; --find makes one"),
        }
    }

    /// Reads a FEN and a move from each line. `#` starts a comment. In a table, the move follows
    /// the FEN in one cell, or its two squares in a cell each. Other columns are ignored.
    pub fn read_list(variant: Variant, source: impl Read) -> Result<Vec<Self>> {
        let mut bytes = Vec::new();
        decoded(source, None)
            .take(MAX_LIST_LEN as u64)
            .read_to_end(&mut bytes)
            .context("cannot read it")?;
        ensure!(bytes.len() < MAX_LIST_LEN, "a list has {} MB at most", MAX_LIST_LEN >> 20);
        let text = String::from_utf8_lossy(&bytes).replace('\u{feff}', "");
        let list = Self::parse_list(variant, &text.replace("\r\n", "\n").replace('\r', "\n"))?;
        ensure!(!list.is_empty(), "it holds no combination");
        Ok(list)
    }

    fn parse_list(variant: Variant, text: &str) -> Result<Vec<Self>> {
        let read = |(line, number): (&str, u64)| {
            let line = line.split('#').next()?.trim();
            // A list of FENs has the same headings and empty rows to skip.
            numbered_lines(line.as_bytes()).next()?;
            Some(Self::parse(variant, line).with_context(|| format!("line {number}")))
        };
        text.lines().zip(1..).filter_map(read).collect()
    }

    fn parse(variant: Variant, line: &str) -> Result<Self> {
        let cell = line.split(['"', ';', '\t']).find(|cell| cell.contains(':')).unwrap_or(line);
        let parts = match line.split_once(cell) {
            Some((_, rest)) if rest.contains(char::is_alphanumeric) => Some((cell, rest)),
            _ => cell.rsplit_once(char::is_whitespace),
        };
        let (fen, rest) = parts.unwrap_or_default();
        let cells = rest.split(['"', ',', ';', '\t']).map(str::trim).filter(|it| !it.is_empty());
        let key = match cells.collect::<Vec<_>>()[..] {
            [from, to, ..] if from.len() <= 2 => format!("{from}-{to}"),
            [key, ..] => key.into(),
            [] => bail!("{} is not a FEN and a move", quote(line)),
        };
        let game = Game::from_fen(variant, fen)?;
        Ok(Self { key: game.parse_move(&key)?, game })
    }
}
