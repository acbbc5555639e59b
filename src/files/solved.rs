//! Reading back what `solve` prints, and what `solve` and `puzzles` print with `--json`.

use std::io::BufRead;

use serde::Deserialize;

use super::frames::Frames;
use crate::notation::Notation;
use crate::pdn::{NodeId, Record};
use crate::rules::Variant;

const MAX_LINE_LEN: usize = 1 << 16;

/// The keys that the two commands have.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Solved {
    fen: String,
    variant: String,
    moves: Vec<String>,
    title: Option<String>,
    white: Option<String>,
    black: Option<String>,
    played: Option<String>,
    verdict: Option<String>,
    error: Option<String>,
    #[serde(skip)]
    comment: String,
}

/// Whether a file that starts with this line is such output.
pub fn is_first_line(line: &str) -> bool {
    line.starts_with("{\"") && line.contains("\":")
        || from_heading(line).is_some_and(|it| !it.fen.is_empty())
}

/// Reads a line such as `3. Title: W:W28:B23 (normal)`. A problem that was bad has no position there.
fn from_heading(line: &str) -> Option<Solved> {
    let (number, rest) = line.split_once('.')?;
    number.parse::<u64>().ok()?;
    let parts = || {
        let (rest, variant) = rest.trim().strip_suffix(')')?.rsplit_once(" (")?;
        let (title, fen) =
            rest.rsplit_once(": ").map_or((None, rest), |it| (Some(it.0.into()), it.1));
        let (fen, variant) = (fen.contains(":W").then_some(fen)?.into(), variant.into());
        Some(Solved { title, fen, variant, ..Solved::default() })
    };
    Some(parts().unwrap_or_default())
}

/// Each problem as a game, with its solution as the moves. `chosen` overrides their variants.
pub fn records(text: impl BufRead, chosen: Option<Variant>) -> impl Iterator<Item = Record> {
    let lines = Frames::lines(text, MAX_LINE_LEN);
    let lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned()).zip(1..);
    let mut lines = lines.filter(|(line, _)| !line.trim().is_empty()).peekable();
    std::iter::from_fn(move || {
        let (line, number) = lines.next()?;
        let mut indented =
            || Some(lines.next_if(|(next, _)| next.starts_with(' '))?.0.trim().to_owned());
        let solved = match from_heading(&line) {
            Some(heading) => {
                let (comment, moves) =
                    (indented().unwrap_or_default(), indented().unwrap_or_default());
                let error = comment.strip_prefix("error: ").map(String::from);
                Ok(Solved {
                    comment,
                    error,
                    moves: moves.split_whitespace().map(Into::into).collect(),
                    ..heading
                })
            }
            None => serde_json::from_str(&line)
                .map_err(|_| "this is not a line of solve or puzzles".into()),
        };
        let record = solved.and_then(|solved: Solved| match solved.error {
            Some(error) => Err(error),
            None => solved.into_record(chosen, number).map_err(|error| error.to_string()),
        });
        Some(record.unwrap_or_else(|cause| Record::unreadable(number, cause)))
    })
}

impl Solved {
    fn into_record(self, chosen: Option<Variant>, line: u64) -> crate::error::Result<Record> {
        let variant = chosen.map_or_else(|| self.variant.parse(), Ok)?;
        let mut record = Record::of_fen(variant, &self.fen, line);
        let Some(mut game) = record.start().cloned() else { return Ok(record) };
        for text in &self.moves {
            game.play(Notation::printed(variant).read_move(&game, text)?)?;
        }
        record.add_line(NodeId::ROOT, &Vec::from_iter(game.history().map(|(_, played)| played)))?;
        let verdict =
            self.verdict.map(|verdict| format!("A {verdict} for {}.", game.start().turn()));
        record.set_comment(NodeId::ROOT, &verdict.unwrap_or(self.comment))?;
        let tags = [
            ("Event", self.title),
            ("White", self.white),
            ("Black", self.black),
            ("Played", self.played),
        ];
        for (name, value) in tags {
            value.into_iter().for_each(|value| record.set_tag(name, value));
        }
        Ok(record)
    }
}
