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

use super::reviewed_move::ReviewedMove;
use crate::analysis::wording::eval_value;
use crate::error::Result;
use crate::eval::Score;
use crate::notation::Notation;
use crate::pdn::{
    Annotation, FORCED, GLYPH_MARKS, MAX_NESTING, Node, NodeId, Record, commands_in, without_spans,
};
use crate::rules::Move;

const COMMAND: &str = "damengine";
const ANNOTATOR: &str = concat!("damengine ", env!("CARGO_PKG_VERSION"));

/// Takes out the notes, marks and lines that a review has added, in the main line and in variations.
/// Those that somebody has changed since are theirs, and stay.
pub fn remove_notes(record: &mut Record) -> Result<()> {
    remove_notes_down_to(record, MAX_NESTING)
}

/// Looks only at the lines that lie at most `max_level` variations deep.
pub(super) fn remove_notes_down_to(record: &mut Record, max_level: usize) -> Result<()> {
    let nodes = record.nodes_with_levels().filter(|&(_, level)| level <= max_level);
    for id in Vec::from_iter(nodes.map(|(node, _)| node.id())) {
        while let Some(note) = record.node(id).and_then(find_note) {
            remove_note(record, id, note)?;
        }
    }
    Ok(())
}

/// Gives each move of a line its note. The line lies `level` variations deep.
pub(super) fn add_notes(record: &mut Record, moves: &[ReviewedMove], level: usize) -> Result<()> {
    for reviewed in moves {
        let words = words(reviewed, !reviewed.ply.marks.is_empty());
        // At the deepest level there is no room for the better line.
        let plies = if level < MAX_NESTING { usize::MAX } else { 0 };
        let advice = reviewed
            .advice
            .as_ref()
            .map(|it| (it.mark, &it.moves.moves[..plies.min(it.moves.moves.len())]));
        write_note(record, reviewed.ply.node, reviewed.assessment.score, &words, advice)?;
    }
    Ok(())
}

/// Names us in the `Annotator` tag, after the others.
pub(super) fn name_annotator(record: &mut Record) {
    let names = record.tag("Annotator").unwrap_or_default().split(';').map(str::trim);
    let others = names.filter(|name| name.split(' ').next() != Some(COMMAND) && !name.is_empty());
    record.set_tag("Annotator", Vec::from_iter(others.chain([ANNOTATOR])).join("; "));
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
                line_checksum(line).is_some_and(|checksum| field("line=") == Some(&checksum))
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
    let marks = record.existing(id)?.marks();
    let mut marks = Vec::from_iter(marks.split_whitespace());
    let found = marks.iter().position(|&mark| mark == ours || Some(mark) == glyph.as_deref());
    let Some(index) = found else { return Ok(()) };
    marks.remove(index);
    record.set_marks(id, &marks.join(" "))
}

/// Adds a note that a later analysis knows as ours. `advice` holds its mark and the better line.
/// The page also uses this, for the notes in a game that it stored in an older format.
pub fn write_note(
    record: &mut Record,
    id: NodeId,
    score: Score,
    words: &str,
    advice: Option<(&str, &[Move])>,
) -> Result<()> {
    let node = record.existing(id)?;
    let (marks, mut fields) = (node.marks(), String::new());
    if let Some((mark, better)) = advice {
        let is_shown = node.variations().any(|line| {
            line.line().map_while(Node::played).take(better.len()).eq(better.iter().copied())
        });
        if marks.split_whitespace().all(|mark| mark == FORCED) {
            record.set_marks(id, &format!("{mark} {marks}"))?;
            fields += &format!(" mark={mark}");
        }
        if !is_shown && !better.is_empty() {
            let line = record.add_variation(id, better)?;
            let checksum = line_checksum(record.existing(line)?).unwrap_or_default();
            fields += &format!(" line={checksum}");
        }
    }
    let text = format!("[%eval {}] {words}", eval_value(score));
    let note = format!("{} [%{COMMAND} {}{fields}]", text.trim_end(), text_checksum(&text));
    // It comes first, so that it does not split a sentence that runs on around a variation.
    let node = record.existing(id)?;
    let is_mark = |annotation: &Annotation| matches!(annotation, Annotation::Mark(_));
    record.insert_comment(id, node.annotations().take_while(is_mark).count(), &note)
}

/// What the number does not say. If the move has a mark of the user's, ours goes into these words.
fn words(reviewed: &ReviewedMove, has_mark: bool) -> String {
    let own = reviewed.assessment.is_in_words().then(|| reviewed.assessment.to_string());
    let Some(advice) = &reviewed.advice else { return own.unwrap_or_default() };
    let own = own.map(|text| text + ". ").unwrap_or_default();
    let mark = if has_mark { format!(" {}", advice.mark) } else { String::new() };
    let link = match advice.assessment.is_in_words() {
        true if advice.assessment.score.is_decided() => "and",
        true => "is a",
        false => "scores",
    };
    let result = advice.assessment.to_string().replace("Proven", "proven");
    format!("{own}{}{mark}; {} {link} {result}", advice.kind, advice.moves.texts[0])
}

/// Blanks are left out, since other programs break lines where they like.
fn text_checksum(text: &str) -> String {
    let hash = crc32fast::hash(String::from_iter(text.split_whitespace()).as_bytes());
    format!("{:06x}", hash & 0xff_ffff)
}

/// `None` if the variation holds anything but legal moves. The checksum is of the Hub protocol's form
/// of the moves, so it stays the same when a file is rewritten with other squares.
fn line_checksum(start: Node) -> Option<String> {
    let is_bare = |node: Node| node.annotations().len() == 0;
    let notation = Notation::standard(start.before().filter(|_| is_bare(start))?.variant());
    let text = |node: Node| Some(notation.write_move(node.played().filter(|_| is_bare(node))?));
    Some(text_checksum(&start.line().map(text).collect::<Option<Vec<_>>>()?.join(",")))
}
