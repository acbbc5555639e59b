//! Problems as an HTML page to print: pages of diagrams, and then the solutions.
//!
//! The page has no script, and needs no closing tags, so it can be written a problem at a time.

mod solution;

use super::wording::side_name;
use crate::board::Color;
use crate::notation::Notation;
use crate::pdn::{Node, NodeKind, Record};
use crate::rules::{Position, Variant};

pub struct SheetLayout {
    title: String,
    columns: u32,
}

impl SheetLayout {
    /// A page has one more row than `columns`.
    pub fn new(title: &str, columns: u32) -> Self {
        Self { title: escaped(title), columns }
    }

    /// A diagram, after whatever has to be started for it: the file, or another page.
    pub fn diagram(&self, entry: &Entry) -> String {
        let (Self { title, columns }, Entry { number, position, notation, .. }) = (self, entry);
        let start = match number - 1 {
            0 => format!(
                "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
                 <meta name=\"viewport\" content=\"width=740\">\n<title>{title}</title>\n\
                 <style>\n:root {{ --columns: {columns}; }}\n{}</style>\n",
                include_str!("sheet.css")
            ),
            _ => "</section>\n".into(),
        };
        let is_new_page = (number - 1).is_multiple_of(u64::from(columns * (columns + 1)));
        let page = match is_new_page {
            true => format!("{start}<section class=\"diagrams\"><h1>{title}</h1>\n"),
            false => String::new(),
        };
        let (side, source) = (side_name(position.turn()), escaped(&entry.source()));
        format!(
            "{page}<figure>{}<figcaption><b>{number}.</b> {side} to move<small>{source}</small></figcaption></figure>\n",
            notation.svg_to_print(position)
        )
    }

    /// What goes between the last diagram and the first solution.
    pub fn solutions_heading(&self) -> String {
        format!("</section>\n<section class=\"solutions\"><h1>{}: solutions</h1>\n", self.title)
    }
}

/// One problem of a sheet.
pub struct Entry<'a> {
    record: &'a Record,
    number: u64,
    notation: Notation,
    /// The node with the position that is drawn.
    start: Node<'a>,
    position: Position,
}

impl<'a> Entry<'a> {
    /// `number` counts from 1. Returns `None` if the game has no position to draw.
    pub fn new(record: &'a Record, number: u64) -> Option<Self> {
        // A problem may be set up by a command in place of a tag.
        let setups = record.root().line().take_while(|node| node.kind() == NodeKind::Setup);
        let start = setups.last().unwrap_or(record.root());
        let position = *start.position().filter(|position| position.occupied().any())?;
        Some(Self { record, number, notation: record.notation()?, start, position })
    }

    fn tag(&self, name: &str) -> Option<&str> {
        self.record.tag(name).filter(|value| value.contains(char::is_alphanumeric))
    }

    /// The players and the year, or else the title. The rules are named unless the board tells them.
    fn source(&self) -> String {
        // A problem may have only colours in place of the names.
        let named = |side| {
            self.record.player(side).filter(|name| !["White", "Black", "Red"].contains(name))
        };
        let names = Vec::from_iter([Color::White, Color::Black].into_iter().filter_map(named));
        let is_own_number =
            |event: &&str| event.strip_prefix("Puzzle ").is_some_and(|n| n.parse::<u64>().is_ok());
        let event = self.tag("SourceEvent").or(self.tag("Event").filter(|it| !is_own_number(it)));
        let origin =
            if names.is_empty() { event.map(String::from) } else { Some(names.join(" – ")) };
        let variant = self.notation.variant();
        let rules =
            (variant != Variant::NORMAL && !self.record.is_guess()).then(|| variant.label());
        let year = self.record.year().map(|year| year.to_string());
        Vec::from_iter([origin, year, rules].into_iter().flatten()).join(", ")
    }

    /// A paragraph on one line. `None` if the record has no move and no comment.
    pub fn solution(&self) -> Option<String> {
        let moves = solution::text(self.record, self.start);
        let played =
            self.tag("Played").map(|text| format!("<small>In the game: {}</small>", escaped(text)));
        let (number, played) = (self.number, played.unwrap_or_default());
        (!moves.is_empty()).then(|| format!("<p><b>{number}.</b>{moves}{played}</p>\n"))
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(char::is_control, " ")
}
