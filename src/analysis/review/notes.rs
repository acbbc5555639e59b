//! Our notes in PDN: writing them, and recognising them in a later analysis.
//!
//! A note starts with `[%eval]` and ends with `[%damengine]`:
//!
//! ```text
//! {[%eval 0.17] [%damengine 5c1e0a]}
//! {[%eval -1.62] Blunder; 38-32 scores +0.00 [%damengine 90b7f3 mark=?? line=41d2c8]}
//! ```
//!
//! The last command holds a checksum of the note, the mark that we put on the move, and a checksum of
//! the variation that we added. So a note or a line that the user has edited no longer counts as ours,
//! while text that the user has put before or after a note, even in the same braces, is simply kept.

use super::{Judged, Review, Standing};
use crate::error::Result;
use crate::pdn::{
    Annotation, FORCED, GLYPH_MARKS, Node, NodeId, Record, commands_in, without_spans,
};
use crate::{Move, Score};

const COMMAND: &str = "damengine";
const ANNOTATOR: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));

/// Takes out what an earlier analysis has added to the main line, unless the user has changed it.
pub fn remove_ours(record: &mut Record) -> Result<()> {
    for id in Vec::from_iter(record.root().line().map(Node::id)) {
        while let Some(note) = record.node(id).and_then(find_note) {
            remove_note(record, id, note)?;
        }
    }
    Ok(())
}

/// Gives each move its note, and names us in the `Annotator` tag.
pub fn add_ours(record: &mut Record, review: &Review) -> Result<()> {
    review.moves.iter().try_for_each(|judged| add_note(record, judged))?;
    let names = record.tag("Annotator").unwrap_or_default().split(';').map(str::trim);
    let others = names.filter(|name| name.split(' ').next() != Some(COMMAND) && !name.is_empty());
    record.set_tag("Annotator", Vec::from_iter(others.chain([ANNOTATOR])).join("; "));
    Ok(())
}

/// A note of ours that nobody has changed.
struct FoundNote {
    /// The index of its comment among the annotations, and the user's text in that comment.
    index: usize,
    rest: String,
    mark: Option<String>,
    line: Option<NodeId>,
}

fn find_note(node: Node) -> Option<FoundNote> {
    node.annotations().enumerate().find_map(|(index, annotation)| {
        let Annotation::Comment(comment) = annotation else { return None };
        let mut start = None;
        commands_in(comment).find_map(|command| {
            if command.name == "eval" {
                start = Some(command.span.start);
            }
            let start = start.filter(|_| command.name == COMMAND)?;
            let mut words = command.value.split_whitespace();
            if words.next()? != text_checksum(&comment[start..command.span.start]) {
                return None;
            }
            let field = |name| words.clone().find_map(|word| word.strip_prefix(name));
            let is_ours = |&line: &Node| {
                bare_moves(line).is_some_and(|moves| field("line=") == Some(&line_checksum(&moves)))
            };
            Some(FoundNote {
                index,
                rest: without_spans(comment, std::iter::once(start..command.span.end)),
                mark: field("mark=").map(String::from),
                line: node.variations().find(is_ours).map(Node::id),
            })
        })
    })
}

fn remove_note(record: &mut Record, id: NodeId, note: FoundNote) -> Result<()> {
    record.replace_comment(id, note.index, &note.rest)?;
    note.line.into_iter().try_for_each(|line| record.delete(line))?;
    let Some(ours) = note.mark else { return Ok(()) };
    // Another program may have saved `??` as `$4`.
    let glyph = GLYPH_MARKS.iter().position(|&mark| mark == ours).map(|it| format!("${}", it + 1));
    let marks = record.node(id).map(Node::marks).unwrap_or_default();
    let mut marks = Vec::from_iter(marks.split_whitespace());
    let found = marks.iter().position(|&mark| mark == ours || Some(mark) == glyph.as_deref());
    let Some(index) = found else { return Ok(()) };
    marks.remove(index);
    record.set_marks(id, &marks.join(" "))
}

fn add_note(record: &mut Record, judged: &Judged) -> Result<()> {
    let id = judged.ply.node;
    let node = record.node(id).expect("the review is of this record");
    let (marks, mut fields) = (node.marks(), String::new());
    let has_mark = marks.split_whitespace().any(|mark| mark != FORCED);
    if let Some(fault) = &judged.fault {
        let is_shown = node.variations().any(|line| {
            let moves = line.line().map_while(Node::played).take(fault.moves.len());
            moves.eq(fault.moves.iter().copied())
        });
        if !has_mark {
            record.set_marks(id, &format!("{} {marks}", fault.mark))?;
            fields += &format!(" mark={}", fault.mark);
        }
        if !is_shown {
            record.add_variation(id, &fault.moves)?;
            fields += &format!(" line={}", line_checksum(&fault.moves));
        }
    }
    let text = format!("[%eval {}] {}", eval_value(judged.standing.score), words(judged, has_mark));
    let note = format!("{} [%{COMMAND} {}{fields}]", text.trim_end(), text_checksum(&text));
    // It comes first, so that it does not split a sentence that runs on around a variation.
    let node = record.node(id).expect("the review is of this record");
    let is_mark = |annotation: &Annotation| matches!(annotation, Annotation::Mark(_));
    record.insert_comment(id, node.annotations().take_while(is_mark).count(), &note)
}

/// Men for White as in `-1.62`, or the moves to a proven win as in `#-3`.
fn eval_value(score: Score) -> String {
    match score.plies_to_end().map(|plies| plies.div_ceil(2)) {
        Some(moves) if score < Score::DRAW && moves > 0 => format!("#-{moves}"),
        Some(moves) => format!("#{moves}"),
        None => format!("{:.2}", crate::analysis::wording::men(score)),
    }
}

/// What a number does not say. If the move has a mark of the user's, ours stands in these words.
fn words(judged: &Judged, has_mark: bool) -> String {
    let verdict = |standing: Standing| standing.is_verdict().then(|| standing.text());
    let Some(fault) = &judged.fault else { return verdict(judged.standing).unwrap_or_default() };
    let own = verdict(judged.standing).map(|text| text + ". ").unwrap_or_default();
    let mark = if has_mark { format!(" {}", fault.mark) } else { String::new() };
    let link = match fault.standing.is_verdict() {
        true if fault.standing.score.is_decided() => "and",
        true => "is a",
        false => "scores",
    };
    let result = fault.standing.text().replace("Proven", "proven");
    format!("{own}{}{mark}; {} {link} {result}", fault.name, judged.better_texts()[0])
}

/// The moves of a variation that holds nothing else.
fn bare_moves(start: Node) -> Option<Vec<Move>> {
    let is_bare = |node: Node| node.annotations().len() == 0;
    is_bare(start)
        .then(|| start.line().map(|node| node.played().filter(|_| is_bare(node))).collect())?
}

/// Blanks are left out, since other programs break lines where they like.
fn text_checksum(text: &str) -> String {
    checksum(String::from_iter(text.split_whitespace()).as_bytes())
}

/// It goes by the board, so a change of notation does not affect it.
fn line_checksum(moves: &[Move]) -> String {
    let squares = moves.iter().flat_map(|it| [it.from(), it.to()].into_iter().chain(it.captures()));
    checksum(&Vec::from_iter(squares.map(|square| square.index() as u8)))
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:06x}", crc32fast::hash(bytes) & 0xff_ffff)
}
