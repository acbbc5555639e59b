//! Writing PDN 3.0. Whatever a name or a comment holds, it stays text.

use super::{HOUSE_TAGS, Item, Record, Replay, has_standard_type};
use crate::error::name_of;
use crate::notation::Notation;
use crate::rules::{Game, Move, Variant};

const LINE_WIDTH: usize = 80;

impl Record {
    /// The record of a game with no moves yet. `names` are White's and Black's.
    pub(crate) fn of_game(event: &str, names: [&str; 2], start: &Game) -> Self {
        let mut record = Self::default();
        for (name, value) in
            [("Event", event), ("White", names[0]), ("Black", names[1]), ("Result", "*")]
        {
            record.set_tag(name, value);
        }
        record.set_variant(start.variant());
        if *start.position() != start.variant().start_position() {
            record.set_fen(start);
        }
        record
    }

    pub(crate) fn set_result(&mut self, result: &str) {
        self.set_tag("Result", result);
        self.terminator = Some(result.into());
    }

    fn set_fen(&mut self, start: &Game) {
        self.set_tag("FEN", Notation::printed(start.variant()).write_fen(start.position()));
    }

    fn set_variant(&mut self, variant: Variant) {
        let long_form = self.tag("GameType").and_then(|tag| tag.split_once(',')?.0.parse().ok());
        match variant.rules().game_type {
            Some(number) if long_form == Some(number) => {}
            Some(number) => self.set_tag("GameType", number),
            None => self.tags.retain(|(name, _)| !name.eq_ignore_ascii_case("GameType")),
        }
        let names_another =
            |name: &str| name.parse().is_ok_and(|named: Variant| named.kind != variant.kind);
        if !has_standard_type(variant) || self.tag("Variant").is_some_and(names_another) {
            self.set_tag("Variant", variant);
        }
        for (rule, value) in variant.house_rules() {
            self.set_tag(name_of(rule, &HOUSE_TAGS), value);
        }
    }

    /// Appends a move that is legal in `game`.
    pub(crate) fn push_move(&mut self, game: &Game, played: Move) {
        let text = Notation::printed(game.variant()).write_path(game, played);
        self.items.push(Item::Move { text, line: 0 });
    }

    /// [`Self::write`] for a record that is known to have a start.
    pub(crate) fn write_own(&self, variant: Variant) -> String {
        self.write(&self.replay(variant).expect("the FEN is valid"))
    }

    /// The game as text, where `main` is its replayed main line. Legal moves are written with their
    /// full paths. Those that are not, as may happen in a variation, stay as they were.
    pub(crate) fn write(&self, main: &Replay) -> String {
        let mut header = Record { tags: self.tags.clone(), ..Record::default() };
        header.set_variant(main.start.variant());
        if self.tag("FEN").is_some() {
            header.set_fen(&main.start);
        }
        let mut page = Page::default();
        for (name, value) in &header.tags {
            let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
            page.text += &format!("[{name} \"{value}\"]\n");
        }
        page.text.push('\n');

        self.write_items(&mut page, Line::new(main.clone(), self.turns_before(&main.start)));
        page.word(self.terminator.as_deref().unwrap_or("*"));
        page.text + "\n\n"
    }

    fn write_items(&self, page: &mut Page, main: Line) {
        let mut lines = vec![main];
        for (place, item) in self.items.iter().enumerate() {
            let line = lines.last_mut().expect("the main line is never closed");
            match item {
                Item::Move { text, .. } => line.write_move(page, place, text),
                Item::Mark(mark) if mark.starts_with('$') => page.word(mark),
                Item::Mark(mark) => page.text += mark,
                Item::Comment(text) => page.word(&format!("{{{}}}", comment_text(text))),
                Item::Open => {
                    let replay = self.replay_line(line.before_last.clone(), place + 1);
                    let variation = Line::new(replay, line.turns_before_last);
                    line.needs_number = true;
                    lines.push(variation);
                    page.word("(");
                }
                Item::Close => {
                    lines.pop();
                    page.word(")");
                }
            }
        }
    }
}

/// The main line or a variation, part of the way through.
struct Line {
    steps: std::iter::Peekable<std::vec::IntoIter<super::replay::Step>>,
    game: Game,
    /// Where a variation that starts here branches off.
    before_last: Game,
    /// The turns so far: even when the next one carries a number.
    turns: usize,
    turns_before_last: usize,
    needs_number: bool,
}

impl Line {
    fn new(replay: Replay, turns: usize) -> Self {
        let (steps, game) = (replay.steps.into_iter().peekable(), replay.start);
        Self {
            steps,
            before_last: game.clone(),
            game,
            turns,
            turns_before_last: turns,
            needs_number: true,
        }
    }

    fn write_move(&mut self, page: &mut Page, place: usize, as_written: &str) {
        let is_second_half = self.game.position().is_mid_turn();
        // A capture that was written hop by hop is written once, at its last hop.
        let text = match self.steps.next_if(|step| step.last_item == place) {
            None if self.steps.peek().is_some_and(|step| step.first_item <= place) => return,
            None => as_written.into(),
            Some(step) => {
                let text =
                    Notation::printed(self.game.variant()).write_path(&self.game, step.played);
                self.before_last.clone_from(&self.game);
                self.game.play_legal(step.played);
                text
            }
        };
        let number = self.turns / 2 + 1;
        match (
            self.turns.is_multiple_of(2) && !is_second_half,
            std::mem::take(&mut self.needs_number),
        ) {
            (true, _) => page.word(&format!("{number}. {text}")),
            (_, true) => page.word(&format!("{number}... {text}")),
            _ => page.word(&text),
        }
        self.turns_before_last = self.turns;
        self.turns += usize::from(!self.game.position().is_mid_turn());
    }
}

#[derive(Default)]
struct Page {
    text: String,
}

impl Page {
    fn word(&mut self, word: &str) {
        let used = self.text.bytes().rev().take_while(|&byte| byte != b'\n').count();
        if used > 0 {
            self.text.push(if used + 1 + word.len() > LINE_WIDTH { '\n' } else { ' ' });
        }
        self.text += word;
    }
}

fn one_line(text: &str) -> String {
    text.replace("\r\n", " ").replace(char::is_control, " ")
}

/// A comment has no escapes, so a closing brace cannot stay. On one line, nothing in it can look
/// like the start of a game.
fn comment_text(text: &str) -> String {
    one_line(text).replace('}', ")").replace('{', "(")
}
