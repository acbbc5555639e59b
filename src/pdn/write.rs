//! Writing PDN 3.0, in the forms that most programs read.

use super::page::{Page, one_line};
use super::program::Program;
use super::record::{MainLine, Record};
use super::replay::usual_start;
use super::result::{is_a_result, points, results};
use super::tags::Tags;
use super::tree::{Content, Entry, MoveNumber, NodeData, NodeId, Tree, Unplayed};
use crate::board::Color;
use crate::error::{Result, refuse};
use crate::notation::{Notation, SquareForm};
use crate::rules::{Game, Move};

impl Record {
    /// The game as PDN 3.0. The squares of a board of eight rows are written in `form`, or else as they were
    /// read; PDN has only numbers for the others. An illegal move and what follows it are written too.
    ///
    /// It fails unless the record [is readable](Self::is_readable), since text would be lost.
    pub fn to_pdn(&self, form: Option<SquareForm>) -> Result<String> {
        let main = self.writable()?;
        let (variant, layout) = (main.notation.variant, main.notation.layout());
        // A guessed variant gets no tag, so its squares have to lead the next reader to the same guess.
        let form = form.or(self.written_form.filter(|&form| self.is_guess && form != layout.form));
        let form = if variant.rows() > 8 { Some(SquareForm::Numeric) } else { form };
        let layout = form.map_or(layout, |form| layout.in_form(variant, form));
        Ok(self.write(main, Notation::laid_out(variant, layout), None))
    }

    /// Like [`Self::to_pdn`], but on the board of `program`, and with the notes in forms that it
    /// reads. Their words are all kept, but a variation may become a comment.
    ///
    /// ```
    /// use damengine::pdn::{Program, Record};
    ///
    /// let record: Record = "[GameType \"29\"] 1. c3-d4! (1. g3-h4) *".parse()?;
    /// assert!(record.to_pdn_for(Program::CheckerBoard)?.contains("1. 10-14 {! ( 1. 12-16 )} *"));
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn to_pdn_for(&self, program: Program) -> Result<String> {
        let main = self.writable()?;
        let variant = main.notation.variant;
        Ok(self.write(main, Notation::laid_out(variant, program.layout(variant)), Some(program)))
    }

    fn writable(&self) -> Result<&MainLine> {
        match (&self.text_error, &self.main) {
            (None, Ok(main)) => Ok(main),
            (Some(problem), _) | (_, Err(problem)) => {
                refuse!(Value, "a game that cannot be read cannot be written: {problem}")
            }
        }
    }

    fn write(&self, main: &MainLine, notation: Notation, program: Option<Program>) -> String {
        let (mut page, tags) = (Page::new(program), self.tags_to_write(main, notation, program));
        page.tags(&tags.0);
        // After a FEN, pydraughts expects the numbers at White's moves.
        let is_misnumbered = program == Some(Program::Pydraughts)
            && tags.fen().is_some()
            && self.tree[NodeId::ROOT].number.opens_pair() != (main.start.turn() == Color::White);
        let (read_as, added_turns) = (main.notation, u32::from(is_misnumbered));
        let writer = Writer { tree: &self.tree, read_as, notation, program, added_turns };
        writer.write_from(&mut page, NodeId::ROOT, true);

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

    /// They state nothing that rests on a guess, unless a program needs it.
    fn tags_to_write(&self, main: &MainLine, notation: Notation, program: Option<Program>) -> Tags {
        let (mut tags, is_settled) = (self.tags.clone(), !self.is_guess || program.is_some());
        let opener = notation.layout().opener;
        if is_settled {
            tags.set_variant(notation);
        }
        if program.is_some() {
            for (tag, side) in [("White", Color::White), ("Black", Color::Black)] {
                self.player(side).into_iter().for_each(|name| tags.set(tag, name));
            }
        }
        let (start, old_fen) = (main.start.position(), self.tags.fen());
        // py-draughts lets White open in every game.
        let needs_fen = program == Some(Program::PyDraughts) && opener == Color::Black;
        if old_fen.is_some() || needs_fen || start != usual_start(notation).position() {
            let mut fen = notation.write_fen(start);
            if old_fen.is_some_and(|old| old.starts_with('?'))
                && main.ply_count == 0
                && program.is_none()
            {
                fen.replace_range(..1, "?");
            }
            tags.set("FEN", fen);
        }
        match self.result().filter(|result| is_a_result(result)) {
            Some(result) => {
                let of_opener = |points| if opener == self.opener() { points } else { 2 - points };
                let standard = points(result).filter(|_| is_settled).map(of_opener);
                let result = standard.map_or(result, |points| results(notation.variant)[points]);
                let is_misleading = result == "1-1" && self.has_move_like_a_draw(notation);
                tags.set("Result", if is_misleading { "1/2-1/2" } else { result });
            }
            // A game with no tag and no move would not be read as a game.
            None if !tags.0.iter().any(|(name, _)| name.is_ascii()) => tags.set("Result", "*"),
            None => {}
        }
        tags
    }

    /// Whether the main line has a move such as `1-12`. py-draughts stops at any text that starts
    /// like the `Result` tag.
    fn has_move_like_a_draw(&self, notation: Notation) -> bool {
        let first_square = notation.numbered(1);
        let mut moves = self.tree.line(NodeId::ROOT).filter_map(|id| self.tree[id].played());
        moves.any(|it| Some(it.from) == first_square && notation.write_move(it).starts_with("1-1"))
    }
}

/// Writes the moves of a tree, and all that hangs on them.
#[derive(Clone, Copy)]
struct Writer<'a> {
    tree: &'a Tree,
    /// The notation of the text that the record was read from, and the one to write.
    read_as: Notation,
    notation: Notation,
    program: Option<Program>,
    /// This is added to every move number.
    added_turns: u32,
}

/// Where the writer is in one line.
struct Cursor {
    node: NodeId,
    /// How many of that node's entries are written.
    entries: usize,
    /// Black's move needs its number at the start of a line, and after a set-up.
    needs_number: bool,
}

impl Writer<'_> {
    /// Writes the notes of `first`, and if `goes_on`, the rest of its line.
    fn write_from(self, page: &mut Page, first: NodeId, goes_on: bool) {
        let mut lines = vec![Cursor { node: first, entries: 0, needs_number: true }];
        self.start_notes(page, &mut lines[0]);
        while let (is_main, Some(line)) = (lines.len() == 1, lines.last_mut()) {
            let node = &self.tree[line.node];
            let unwritten = &node.entries[line.entries..];
            let variation = unwritten.iter().enumerate().find_map(|(index, entry)| match entry {
                Entry::Variation(start) => Some((index, *start)),
                _ => None,
            });
            let Some((index, start)) = variation else {
                write_comments(page, unwritten);
                match node.next.filter(|_| goes_on || !is_main) {
                    Some(next) => {
                        (line.node, line.entries) = (next, 0);
                        self.write_node(page, line, is_main);
                        self.start_notes(page, line);
                    }
                    None if is_main => return,
                    None => {
                        lines.pop();
                        page.word(")");
                    }
                }
                continue;
            };
            // lidraughts refuses a comment between two variations. So it goes into the second, and
            // an empty comment after it tells our reader to put it back.
            let (comments, is_first) = (&unwritten[..index], line.entries == 0);
            if is_first {
                write_comments(page, comments);
            }
            page.word("(");
            if !is_first && write_comments(page, comments) {
                page.word("{}");
            }
            // In the main line, a repeated number makes pydraughts lose the later moves.
            (line.entries, line.needs_number) =
                (line.entries + index + 1, line.needs_number || !is_main);
            let mut inner = Cursor { node: start, entries: 0, needs_number: true };
            self.start_notes(page, &mut inner);
            lines.push(inner);
        }
    }

    /// Writes the marks of the cursor's node, which lidraughts wants before all other notes. If the
    /// program cannot read the node's notes, it writes them all as one comment.
    fn start_notes(self, page: &mut Page, line: &mut Cursor) {
        let node = &self.tree[line.node];
        if self.needs_one_comment(node) {
            let mut notes = Page::new(None);
            // This lets a mark keep its form.
            notes.played_move(|_| {});
            Self { program: None, ..self }.write_from(&mut notes, line.node, false);
            let text = notes.text.replace(['{', '}'], "");
            page.comment(&Vec::from_iter(text.split_whitespace()).join(" "));
            line.entries = node.entries.len();
            return;
        }
        for entry in &node.entries {
            if let Entry::Mark(mark) = entry {
                page.mark(mark);
            }
        }
        if let Content::Move { played, ambiguous: Some(as_read) } = &node.content
            && **as_read != self.notation.write_path(&self.game_before(node), *played)
        {
            page.comment(&format!("{as_read} fits other routes too."));
        }
    }

    fn needs_one_comment(self, node: &NodeData) -> bool {
        let is_comment = |entry: &Entry| matches!(entry, Entry::Comment(_));
        match self.program {
            // It keeps only the last note of a move, and takes a nested variation for moves of the game.
            Some(Program::CheckerBoard) => !node.entries.is_empty(),
            // It takes marks and variations only after a move.
            Some(Program::Lidraughts) => !node.is_move() && !node.entries.iter().all(is_comment),
            _ => false,
        }
    }

    /// py-draughts knows one route for each capture, and that need not be ours.
    fn needs_only_ends(self, node: &NodeData, played: Move) -> bool {
        let has_same_ends = |other: &&Move| (other.from, other.to) == (played.from, played.to);
        self.program == Some(Program::PyDraughts)
            && played.is_capture()
            && self.game_before(node).legal_moves().iter().filter(has_same_ends).count() == 1
    }

    fn game_before(self, node: &NodeData) -> Game {
        let before = node.previous.and_then(|previous| self.tree[previous].position);
        Game::starting_from(self.notation.variant, before.expect("a legal move follows a position"))
    }

    fn write_node(self, page: &mut Page, line: &mut Cursor, is_main: bool) {
        let node = &self.tree[line.node];
        let number = MoveNumber { turns: node.number.turns + self.added_turns, ..node.number };
        let mut write_move = |page: &mut Page, write: &dyn Fn(&mut String)| {
            let has_number = std::mem::take(&mut line.needs_number) || number.opens_pair();
            page.played_move(|text| {
                if has_number {
                    number.push_to(text);
                    text.push(' ');
                }
                write(text);
                // CheckerBoard takes the end of `10-1` for a result.
                if self.program == Some(Program::CheckerBoard) && text.ends_with("0-1") {
                    text.insert(text.len() - 1, '0');
                }
            });
        };
        match &node.content {
            Content::Start => {}
            Content::Move { played, .. } if self.needs_only_ends(node, *played) => {
                let [from, to] = [played.from, played.to].map(|end| self.notation.name(end));
                write_move(page, &|text| *text += &format!("{from}x{to}"));
            }
            Content::Move { played, .. } => {
                write_move(page, &|text| {
                    self.notation.push_path(text, || self.game_before(node), *played)
                });
            }
            Content::Setup => {
                let position = node.position.expect("a set-up has a position");
                page.word(&format!("/FEN \"{}\"/", self.notation.write_fen(&position)));
                line.needs_number = true;
            }
            Content::Unplayed(unplayed) => {
                let Unplayed { text, is_setup, .. } = &**unplayed;
                match self.unplayed_move_text(text) {
                    _ if *is_setup => page.word(&format!("/FEN \"{}\"/", one_line(text))),
                    Some(named) => write_move(page, &|out| *out += &named),
                    None if is_main => write_move(page, &|out| *out += text),
                    // The game is good, so it has to pass the standard's grammar.
                    None => page.comment(text),
                }
            }
        }
    }

    /// The same squares in the notation to write. `None` if the text does not name squares of the board.
    fn unplayed_move_text(self, text: &str) -> Option<String> {
        let squares = self.read_as.squares_of_move(text).ok()?;
        let is_step = squares.len() == 2 && !text.contains(['x', 'X', ':']);
        let names = Vec::from_iter(squares.iter().map(|&square| self.notation.name(square)));
        Some(names.join(if is_step { "-" } else { "x" }))
    }
}

/// Returns whether there was one among the entries.
fn write_comments(page: &mut Page, entries: &[Entry]) -> bool {
    let comments = entries.iter().filter_map(|entry| match entry {
        Entry::Comment(text) => Some(text),
        _ => None,
    });
    comments.map(|text| page.comment(text)).count() > 0
}
