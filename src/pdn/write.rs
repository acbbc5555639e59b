//! Writing PDN 3.0. Whatever a name or a comment holds, it stays text.

use super::record::{MainLine, Record};
use super::replay::usual_start;
use super::result::{is_a_result, points, results};
use super::tags::Tags;
use super::tree::{Content, Entry, NodeId, Unplayed};
use crate::error::{Result, refuse};
use crate::notation::{Notation, SquareForm};
use crate::rules::{Game, Move, Variant};

const LINE_WIDTH: usize = 80;
/// The marks that the glyphs `$1` to `$6` stand for.
pub(crate) const GLYPH_MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

/// Where the writer is in one line.
struct Cursor {
    node: NodeId,
    /// How many of that node's entries are written.
    entries: usize,
    /// Black's move needs its number at the start of a line, and after a variation or a set-up.
    needs_number: bool,
}

impl Record {
    /// The game as PDN 3.0. The squares of an 8x8 board are written in `form`, or else as they were
    /// read; PDN has only numbers for 10x10. An illegal move and what follows it are written too.
    ///
    /// It fails unless the record [is readable](Self::is_readable), since text would be lost.
    pub fn to_pdn(&self, form: Option<SquareForm>) -> Result<String> {
        let main = match (&self.text_error, &self.main) {
            (None, Ok(main)) => main,
            (Some(problem), _) | (_, Err(problem)) => {
                refuse!(Value, "a game that cannot be read cannot be written: {problem}")
            }
        };
        let (variant, layout) = (main.notation.variant, main.notation.layout());
        // A guessed variant gets no tag, so its squares have to lead the next reader to the same guess.
        let form = form.or(self.written_form.filter(|_| self.is_guess));
        let form = if variant.board().size > 8 { Some(SquareForm::Numeric) } else { form };
        let layout = form.map_or(layout, |form| layout.in_form(variant, form));
        let mut page = Page::new(Notation::laid_out(variant, layout));

        page.tags(&self.tags_to_write(main, page.notation).0);
        self.write_tree(&mut page, main.notation);
        let is_overruled = |tag: &&str| match (self.result(), points(tag)) {
            (Some(result), Some(tagged)) => points(result) != Some(tagged),
            (result, _) => is_a_result(tag) && result != Some(tag),
        };
        if let Some(tag) = self.tag("Result").filter(is_overruled) {
            page.comment(&format!("The Result tag said {tag}."));
        }
        page.word("*");
        Ok(page.text + "\n\n")
    }

    /// They state nothing that rests on a guess.
    fn tags_to_write(&self, main: &MainLine, notation: Notation) -> Tags {
        let mut tags = self.tags.clone();
        if !self.is_guess {
            tags.set_variant(notation);
        }
        let (start, old_fen) = (main.start.position(), self.tags.fen());
        if old_fen.is_some() || start != usual_start(main.notation).position() {
            let mut fen = notation.write_fen(start);
            if old_fen.is_some_and(|old| old.starts_with('?')) && main.ply_count == 0 {
                fen.replace_range(..1, "?");
            }
            tags.set("FEN", fen);
        }
        match self.result().filter(|result| is_a_result(result)) {
            Some(result) => {
                let standard = points(result).filter(|_| !self.is_guess);
                let standard = standard.map(|points| results(notation.variant)[points]);
                tags.set("Result", standard.unwrap_or(result));
            }
            // A game with no tag and no move would not be read as a game.
            None if !tags.0.iter().any(|(name, _)| name.is_ascii()) => tags.set("Result", "*"),
            None => {}
        }
        tags
    }

    /// `read_as` is the notation of the text that the record was read from.
    fn write_tree(&self, page: &mut Page, read_as: Notation) {
        let mut lines = vec![Cursor { node: NodeId::ROOT, entries: 0, needs_number: true }];
        while let (is_main, Some(line)) = (lines.len() == 1, lines.last_mut()) {
            let node = &self.tree[line.node];
            line.entries += 1;
            match (node.entries.get(line.entries - 1), node.next) {
                (Some(Entry::Mark(mark)), _) => page.mark(mark),
                (Some(Entry::Comment(text)), _) => page.comment(text),
                (Some(&Entry::Variation(start)), _) => {
                    line.needs_number = true;
                    lines.push(Cursor { node: start, entries: 0, needs_number: true });
                    page.word("(");
                }
                (None, Some(next)) => {
                    (line.node, line.entries) = (next, 0);
                    self.write_node(page, line, read_as, is_main);
                }
                (None, None) if is_main => return,
                (None, None) => {
                    lines.pop();
                    page.word(")");
                }
            }
        }
    }

    fn write_node(&self, page: &mut Page, line: &mut Cursor, read_as: Notation, is_main: bool) {
        let node = &self.tree[line.node];
        let mut write_move = |page: &mut Page, text: &str| {
            let has_number = std::mem::take(&mut line.needs_number) || node.number.opens_pair();
            page.played_move(has_number.then(|| node.number.to_string()), text);
        };
        match &node.content {
            Content::Start => {}
            Content::Move { played, ambiguous } => {
                let before = node.previous.and_then(|previous| self.tree[previous].position);
                let before = before.expect("a legal move follows a position");
                let game = Game::starting_from(read_as.variant, before);
                let text = move_text(page.notation, &game, *played);
                write_move(page, &text);
                let as_read = ambiguous.as_deref().filter(|&as_read| as_read != text);
                page.waiting = as_read.map(|as_read| format!("{as_read} fits other routes too."));
            }
            Content::Setup => {
                let position = node.position.expect("a set-up has a position");
                page.word(&format!("/FEN \"{}\"/", page.notation.write_fen(&position)));
                line.needs_number = true;
            }
            Content::Unplayed(unplayed) => {
                let Unplayed { text, is_setup, .. } = &**unplayed;
                match unplayed_move_text(text, read_as, page.notation) {
                    _ if *is_setup => page.word(&format!("/FEN \"{}\"/", one_line(text))),
                    Some(text) => write_move(page, &text),
                    None if is_main => write_move(page, text),
                    // The game is good, so it has to pass the standard's grammar.
                    None => page.comment(text),
                }
            }
        }
    }
}

/// The same squares in another notation. `None` if the text does not name squares of the board.
fn unplayed_move_text(text: &str, read_as: Notation, notation: Notation) -> Option<String> {
    let squares = read_as.squares_of_move(text).ok()?;
    let is_step = squares.len() == 2 && !text.contains(['x', 'X', ':']);
    let names = Vec::from_iter(squares.iter().map(|&square| notation.name(square)));
    Some(names.join(if is_step { "-" } else { capture_sign(notation) }))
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
    /// A comment on the last move. It waits so that the move's mark can go first.
    waiting: Option<String>,
}

impl Page {
    fn new(notation: Notation) -> Self {
        Self { notation, text: String::new(), ends_with_move: false, waiting: None }
    }

    /// The standard wants a capital and then ASCII letters, digits and `_`. A tag becomes a comment if
    /// its name cannot be made to fit, or is repeated, which would start another game.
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
            match GLYPH_MARKS.iter().position(|&known| known == mark) {
                Some(index) => self.word(&format!("${}", index + 1)),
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
