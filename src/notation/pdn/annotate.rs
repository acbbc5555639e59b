//! Adding notes to the main line of a [`Record`], and leaving all that it had in place.

use super::{FORCED, Item, Record, Replay};
use crate::rules::Move;

/// What is said about one move.
pub(crate) struct Note {
    /// Such as `?`. It gives way to a mark that the move already has.
    pub(crate) mark: Option<&'static str>,
    pub(crate) comment: String,
    /// A line in place of the move, or none.
    pub(crate) variation: Vec<Move>,
}

impl Record {
    /// [`Self::write`] with one note for each move of `main`, and `annotator` as a tag unless there
    /// is one. A note that a move has already is not repeated.
    pub(crate) fn write_annotated(
        &self,
        main: &Replay,
        annotator: &str,
        notes: impl Iterator<Item = Note>,
    ) -> String {
        let (mut items, mut copied) = (Vec::new(), 0);
        for ((step, (game, _)), note) in main.steps.iter().zip(main.moves()).zip(notes) {
            items.extend_from_slice(&self.items[copied..=step.last_item]);
            let trail = self.trail_of(step.last_item);
            let setup =
                outside_variations(trail).find(|(_, item)| matches!(item, Item::Setup { .. }));
            let trail = &trail[..setup.map_or(trail.len(), |(place, _)| place)];
            let is_remark = |item: &&Item| matches!(item, Item::Mark(_) | Item::Comment(_));
            let (remarks, variations) = trail.split_at(trail.iter().take_while(is_remark).count());
            if !remarks.iter().any(|item| matches!(item, Item::Mark(mark) if mark != FORCED)) {
                items.extend(note.mark.map(|mark| Item::Mark(mark.into())));
            }
            items.extend_from_slice(remarks);
            let is_new = !remarks.iter().any(|item| says(item, &note.comment));
            items.extend(is_new.then_some(Item::Comment(note.comment)));
            items.extend_from_slice(variations);
            if is_new && !note.variation.is_empty() {
                let texts = main.notation.write_line(&game, &note.variation);
                items.push(Item::Open);
                items.extend(texts.into_iter().map(|text| Item::Move {
                    text,
                    line: 0,
                    turns: None,
                }));
                items.push(Item::Close);
            }
            copied = step.last_item + 1 + trail.len();
        }
        items.extend_from_slice(&self.items[copied..]);
        let mut record = Self { items, ..self.clone() };
        if record.tag("Annotator").is_none() {
            record.set_tag("Annotator", annotator);
        }
        let replay = record.replay(main.notation).expect("it starts as before");
        record.write(&Replay { is_guess: main.is_guess, ..replay }, None)
    }

    /// The comments before the first move of `main`, and then those on each of its moves.
    pub(crate) fn comments(&self, main: &Replay) -> Vec<String> {
        let first = self.items.iter().take_while(|item| !matches!(item, Item::Move { .. })).count();
        let trails = main.steps.iter().map(|step| self.trail_of(step.last_item));
        let comments = |trail: &[Item]| {
            let texts = outside_variations(trail).filter_map(|(_, item)| match item {
                Item::Comment(text) => Some(text.trim()),
                _ => None,
            });
            texts.collect::<Vec<_>>().join(" ")
        };
        [&self.items[..first]].into_iter().chain(trails).map(comments).collect()
    }

    /// The items between a move of the main line and the next.
    fn trail_of(&self, item: usize) -> &[Item] {
        let rest = &self.items[item + 1..];
        let next = outside_variations(rest).find(|(_, item)| matches!(item, Item::Move { .. }));
        &rest[..next.map_or(rest.len(), |(place, _)| place)]
    }
}

/// Writing may have broken the comment's lines.
fn says(item: &Item, comment: &str) -> bool {
    matches!(item, Item::Comment(text) if text.split_whitespace().eq(comment.split_whitespace()))
}

fn outside_variations(items: &[Item]) -> impl Iterator<Item = (usize, &Item)> {
    let mut depth = 0;
    items.iter().enumerate().filter(move |(_, item)| {
        depth += i32::from(**item == Item::Open) - i32::from(**item == Item::Close);
        depth == 0
    })
}
