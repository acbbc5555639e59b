//! A solution as running text, with its comments and variations.

use super::escaped;
use crate::pdn::{Annotation, GLYPH_MARKS, Node, NodeId, NodeKind, Record, without_commands};

/// Everything that is written in `record`, apart from the set-ups up to `start`.
pub(super) fn text(record: &Record, start: Node) -> String {
    let mut words = Vec::new();
    add_line(&mut words, record.root(), Some(start.id()));
    words.join(" ").replace("( ", "(").replace(" )", ")")
}

/// The set-ups up to the node `drawn` are left out. This recurses only as deep as variations can be nested.
fn add_line(words: &mut Vec<String>, first: Node, mut drawn: Option<NodeId>) {
    let mut needs_number = true;
    for node in std::iter::once(first).chain(first.line()) {
        match node.kind() {
            NodeKind::Start => {}
            NodeKind::Setup if drawn.is_some() => {}
            NodeKind::Setup => {
                words.push(format!("<i>From {}:</i>", escaped(&node.text())));
                needs_number = true;
            }
            NodeKind::Move(_) | NodeKind::Unplayed => {
                let number = node.number();
                let is_numbered = std::mem::take(&mut needs_number) || !number.ends_with("...");
                let number = if is_numbered { number + " " } else { String::new() };
                let text = escaped(&(node.text() + &marks(node)));
                words.push(format!("<span class=\"move\">{number}{text}</span>"));
            }
        }
        drawn.take_if(|drawn| *drawn == node.id());
        for annotation in node.annotations() {
            match annotation {
                Annotation::Mark(_) => {}
                Annotation::Comment(comment) => {
                    let text = Some(without_commands(comment)).filter(|text| !text.is_empty());
                    words.extend(text.map(|text| format!("<i>{}</i>", escaped(&text))));
                }
                Annotation::Variation(start) => {
                    words.push("(".into());
                    add_line(words, start, None);
                    words.push(")".into());
                    needs_number = true;
                }
            }
        }
    }
}

/// The marks made of `!` and `?`. Other glyphs would be only numbers on paper.
fn marks(node: Node) -> String {
    let shown = |mark| match str::strip_prefix(mark, '$') {
        Some(number) => GLYPH_MARKS.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied(),
        None => Some(mark),
    };
    node.marks().split_whitespace().filter_map(shown).collect()
}
