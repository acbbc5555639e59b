//! Writing PDN 3.0. Whatever a name or a comment holds, it stays text.

use std::collections::VecDeque;

use super::{GameText, Item, Replay, is_a_result, points};
use crate::board::Color;
use crate::notation::{Notation, SquareForm};
use crate::rules::{Game, Move, Variant};

const LINE_WIDTH: usize = 80;
/// The marks that the glyphs `$1` to `$6` stand for.
const STRENGTHS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// A legal move of a line, ready to be written.
pub(super) struct NumberedMove {
    pub(super) before: Game,
    pub(super) played: Move,
    /// The turns before it: even if it opens a pair.
    turns: u32,
}

impl NumberedMove {
    fn opens_pair(&self) -> bool {
        self.turns.is_multiple_of(2) && !self.before.position().is_mid_turn()
    }

    pub(super) fn number(&self) -> String {
        format!("{}{}", self.turns / 2 + 1, if self.opens_pair() { "." } else { "..." })
    }
}

impl GameText {
    /// Appends a move that is legal in `game`.
    pub(super) fn push_move(&mut self, game: &Game, played: Move) {
        let text = move_text(Notation::printed(game.variant()), game, played);
        self.items.push(Item::Move { text: text.into(), line: 0, turns: None });
    }

    /// The game as text, where `main` is its replayed main line. PDN has a1-style squares only for
    /// 8x8, so `form` has no effect on 10x10.
    pub(super) fn write(&self, main: &Replay, form: Option<SquareForm>) -> String {
        let (variant, layout) = (main.notation.variant, main.notation.layout());
        // No tag names a game that is a guess, so its squares have to lead to the same guess.
        let form = form.or_else(|| self.square_form().filter(|_| main.is_guess));
        let is_large = variant.board().size > 8;
        let form = if is_large { Some(SquareForm::Numeric) } else { form };
        let layout = form.map_or(layout, |form| layout.in_form(variant, form));
        let mut page = Page::new(Notation::laid_out(variant, layout));

        let header = self.header(main, page.notation);
        page.tags(&header.tags);
        self.write_items(&mut page, main);
        let is_overruled = |tag: &&str| match (self.result(), points(tag)) {
            (Some(result), Some(tagged)) => points(result) != Some(tagged),
            (result, _) => is_a_result(tag) && result != Some(tag),
        };
        if let Some(tag) = self.tag("Result").filter(is_overruled) {
            page.comment(&format!("The Result tag said {tag}."));
        }
        page.word("*");
        page.text + "\n\n"
    }

    /// A variation goes on from the `turns` before it. After a set-up position, the numbers go on as
    /// the record has them.
    pub(super) fn numbered(&self, line: &Replay, turns: Option<u32>) -> Vec<NumberedMove> {
        let written = |ply: usize| match self.items[line.steps.get(ply)?.first_item] {
            Item::Move { turns, .. } => turns,
            _ => None,
        };
        let mut next = turns.or(self.fen().is_none().then_some(0));
        let mut setups = line.setups.iter().map(|setup| setup.steps_before).peekable();
        let number = |(ply, (before, played)): (usize, (Game, Move))| {
            let mut is_set_up = next.is_none();
            while setups.next_if_eq(&ply).is_some() {
                is_set_up = true;
            }
            let ends_turn = u32::from(!before.after(played).position().is_mid_turn());
            // Where we choose, they stand at White's moves, as pydraughts expects after a FEN.
            let chosen = next.unwrap_or(0) / 2 * 2 + u32::from(before.turn() != Color::White);
            let turns = match next {
                Some(turns) if !is_set_up => turns,
                // A second half has dots, whichever side plays it.
                _ if before.position().is_mid_turn() => {
                    written(ply).unwrap_or(0) / 2 * 2 + chosen % 2
                }
                // The next move's number shows whether this one has lost its dots.
                _ => (written(ply + 1).and_then(|later| later.checked_sub(1)))
                    .filter(|_| ends_turn == 1 && setups.peek() != Some(&(ply + 1)))
                    .filter(|_| line.steps[ply].first_item == line.steps[ply].last_item)
                    .or(written(ply))
                    .unwrap_or(chosen),
            };
            next = Some(turns + ends_turn);
            NumberedMove { before, played, turns }
        };
        line.moves().enumerate().map(number).collect()
    }

    fn write_items(&self, page: &mut Page, main: &Replay) {
        let mut lines = vec![OpenLine::new(self, main.clone(), None)];
        for (place, item) in self.items.iter().enumerate() {
            let is_main = lines.len() == 1;
            let line = lines.last_mut().expect("the main line is never closed");
            match item {
                Item::Move { text, .. } => line.write_move(page, place, text, is_main),
                Item::Setup { fen, .. } => line.write_setup(page, place, fen),
                Item::Mark(mark) => page.mark(mark),
                Item::Comment(text) => page.comment(text),
                Item::Open => {
                    line.needs_number = true;
                    let (start, turns) = line.branch.clone();
                    let variation = self.replay_line(main.notation, start, place + 1);
                    lines.push(OpenLine::new(self, variation, Some(turns)));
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
struct OpenLine {
    replay: Replay,
    unwritten: VecDeque<NumberedMove>,
    /// The game and the turns from which a variation that starts here goes on.
    branch: (Game, u32),
    needs_number: bool,
    /// The turns before the next move, should it be illegal.
    next_turns: u32,
}

impl OpenLine {
    fn new(record: &GameText, replay: Replay, turns: Option<u32>) -> Self {
        let unwritten = VecDeque::from(record.numbered(&replay, turns));
        let next_turns = unwritten.front().map(|first| first.turns).or(turns).unwrap_or(0);
        let branch = (replay.start.clone(), next_turns);
        Self { replay, unwritten, branch, needs_number: true, next_turns }
    }

    fn write_move(&mut self, page: &mut Page, place: usize, as_written: &str, is_main: bool) {
        let step = self.replay.steps.get(self.replay.steps.len() - self.unwritten.len());
        // A capture that was written hop by hop is written once, at its last hop.
        if step.is_some_and(|step| place < step.last_item) {
            return;
        }
        let Some((step, legal)) = step.zip(self.unwritten.pop_front()) else {
            return self.write_illegal_move(page, as_written, is_main);
        };
        let text = move_text(page.notation, &legal.before, legal.played);
        let has_number = std::mem::take(&mut self.needs_number) || legal.opens_pair();
        page.played_move(has_number.then(|| legal.number()), &text);
        if step.has_rival && text != as_written {
            page.waiting = Some(format!("{as_written} fits other routes too."));
        }
        self.next_turns = legal.turns + 1;
        self.branch = (legal.before, legal.turns);
    }

    /// It keeps its squares. In a variation, one that has none is kept as a comment.
    fn write_illegal_move(&mut self, page: &mut Page, as_written: &str, is_main: bool) {
        let text = match self.replay.notation.squares_of_move(as_written) {
            Ok(squares) => {
                let is_step = squares.len() == 2 && !as_written.contains(['x', 'X', ':']);
                let names: Vec<_> =
                    squares.iter().map(|&square| page.notation.name(square)).collect();
                names.join(if is_step { "-" } else { capture_sign(page.notation) })
            }
            Err(_) if is_main => as_written.into(),
            Err(_) => return page.comment(as_written),
        };
        let opens_pair = self.next_turns.is_multiple_of(2);
        let number = format!("{}{}", self.next_turns / 2 + 1, if opens_pair { "." } else { "..." });
        let has_number = std::mem::take(&mut self.needs_number) || opens_pair;
        page.played_move(has_number.then_some(number), &text);
        self.branch.1 = self.next_turns;
        self.next_turns += 1;
    }

    fn write_setup(&mut self, page: &mut Page, place: usize, as_written: &str) {
        let setups = &self.replay.setups;
        let Ok(found) = setups.binary_search_by_key(&place, |setup| setup.item) else {
            return page.word(&format!("/FEN \"{}\"/", one_line(as_written)));
        };
        let game = &setups[found].game;
        page.word(&format!("/FEN \"{}\"/", page.notation.write_fen(game.position())));
        (self.branch.0, self.needs_number) = (game.clone(), true);
    }
}

fn capture_sign(notation: Notation) -> &'static str {
    let has_letters = notation.layout().form == SquareForm::Algebraic;
    if notation.variant == Variant::RUSSIAN && has_letters { ":" } else { "x" }
}

fn move_text(notation: Notation, game: &Game, played: Move) -> String {
    notation.write_path(game, played).replace('x', capture_sign(notation))
}

struct Page {
    notation: Notation,
    text: String,
    ends_with_move: bool,
    /// A comment on the last move, which lets the move's mark go first.
    waiting: Option<String>,
}

impl Page {
    fn new(notation: Notation) -> Self {
        Self { notation, text: String::new(), ends_with_move: false, waiting: None }
    }

    /// A name is a capital and then ASCII letters, digits and `_`. Other tags become comments.
    /// A name that the standard forbids, or that would start another game by coming again, makes its
    /// tag a comment.
    fn tags(&mut self, tags: &[(String, String)]) {
        let (mut written, mut others) = (Vec::<(String, &String)>::new(), Vec::new());
        for (given, value) in tags {
            let mut name = given.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
            name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            match written.iter().find(|(earlier, _)| earlier.eq_ignore_ascii_case(&name)) {
                Some((_, first)) if *first == value => {}
                None if given.is_ascii() && !given.is_empty() => written.push((name, value)),
                _ => others.push(format!("{given}: {value}")),
            }
        }
        for (name, value) in written {
            let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
            self.text += &format!("[{name} \"{value}\"]\n");
        }
        self.text.push('\n');
        others.iter().for_each(|other| self.comment(other));
    }

    fn played_move(&mut self, number: Option<String>, text: &str) {
        self.word(&number.map_or(text.into(), |number| format!("{number} {text}")));
        self.ends_with_move = true;
    }

    /// Only one mark may follow a move, and at once. A glyph may stand anywhere.
    fn mark(&mut self, mark: &str) {
        if mark.starts_with('$') {
            self.word(mark);
        } else if std::mem::take(&mut self.ends_with_move) {
            self.text += mark;
        } else {
            match STRENGTHS.iter().position(|&known| known == mark) {
                Some(place) => self.word(&format!("${}", place + 1)),
                None => self.comment(mark),
            }
        }
    }

    /// A comment has no escapes, so a closing brace cannot stay. On one line, nothing in it can look
    /// like the start of a game.
    fn comment(&mut self, text: &str) {
        self.word(&format!("{{{}}}", one_line(text).replace('}', ")").replace('{', "(")));
    }

    fn word(&mut self, word: &str) {
        if let Some(text) = self.waiting.take() {
            self.comment(&text);
        }
        let used = self.text.bytes().rev().take_while(|&byte| byte != b'\n').count();
        if used > 0 {
            self.text.push(if used + 1 + word.len() > LINE_WIDTH { '\n' } else { ' ' });
        }
        self.text += word;
        self.ends_with_move = false;
    }
}

fn one_line(text: &str) -> String {
    text.replace("\r\n", " ").replace(char::is_control, " ")
}
