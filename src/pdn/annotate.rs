//! Adding notes to the main line of a [`GameText`], and leaving all that it had in place.

use std::ops::Range;

use super::{FORCED, GameText, Item, Replay};
use crate::rules::Move;

/// What is said about one move. The default says nothing.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Note {
    mark: Option<String>,
    comment: String,
    variation: Vec<Move>,
    may_repeat: bool,
}

impl Note {
    /// A comment.
    pub fn new(comment: impl Into<String>) -> Self {
        Self { comment: comment.into(), ..Self::default() }
    }

    /// Adds a mark made of `!` and `?`. It gives way to one that the move already has.
    pub fn marked(self, mark: &str) -> Self {
        let mark = mark.replace(|c| c != '!' && c != '?', "");
        Self { mark: (!mark.is_empty()).then_some(mark), ..self }
    }

    /// Adds a line in place of the move.
    pub fn with_variation(self, variation: Vec<Move>) -> Self {
        Self { variation, ..self }
    }

    /// Has it added even to a move with the same comment, so that taking it out leaves that one.
    pub fn even_if_repeated(self) -> Self {
        Self { may_repeat: true, ..self }
    }
}

impl GameText {
    /// Adds one note to each move of `main`.
    pub(super) fn annotate(&mut self, main: &Replay, notes: impl Iterator<Item = Note>) {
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
                items.extend(note.mark.map(Item::Mark));
            }
            items.extend_from_slice(remarks);
            let is_new = note.may_repeat || !remarks.iter().any(|item| says(item, &note.comment));
            items.extend(
                (is_new && !note.comment.is_empty()).then_some(Item::Comment(note.comment)),
            );
            items.extend_from_slice(variations);
            let texts = main.notation.write_line(&game, &note.variation);
            if is_new && !texts.is_empty() {
                items.push(Item::Open);
                items.extend(texts.into_iter().map(|text| Item::Move {
                    text: text.into(),
                    line: 0,
                    turns: None,
                }));
                items.push(Item::Close);
            }
            copied = step.last_item + 1 + trail.len();
        }
        items.extend_from_slice(&self.items[copied..]);
        self.items = items;
    }

    /// Takes out the last comment on each move of `main` that `ours` knows, with the mark and the variation
    /// that it names.
    pub(super) fn remove_notes(
        &mut self,
        main: &Replay,
        ours: impl Fn(&str) -> Option<[String; 2]>,
    ) {
        let mut is_kept = vec![true; self.items.len()];
        for step in &main.steps {
            let (trail, kept) = (self.trail_of(step.last_item), &mut is_kept[step.last_item + 1..]);
            let outside: Vec<_> = outside_variations(trail).collect();
            let known = outside.iter().rev().find_map(|&(place, item)| match item {
                Item::Comment(text) => Some((place, ours(text)?)),
                _ => None,
            });
            if let Some((place, [mark, first])) = known {
                kept[place] = false;
                let has_mark = |(_, item): &&(usize, &Item)| matches!(item, Item::Mark(own) if mark.split(' ').any(|mark| mark == own));
                outside.iter().filter(has_mark).take(1).for_each(|&(place, _)| kept[place] = false);
                // Ours came last, and holds nothing but moves.
                let is_ours = |span: &Range<usize>| {
                    let is_move = |item: &Item| matches!(item, Item::Move { .. });
                    let inside = &trail[span.clone()];
                    inside.iter().all(is_move)
                        && matches!(inside.first(), Some(Item::Move { text, .. }) if is_same_move(text, &first))
                };
                if let Some(span) = variation_spans(trail).into_iter().rfind(is_ours) {
                    kept[span.start - 1..=span.end].fill(false);
                }
            }
        }
        let mut is_kept = is_kept.into_iter();
        self.items.retain(|_| is_kept.next() == Some(true));
    }

    /// The `!`, `?` and glyphs on the move that ends with `item`.
    pub(super) fn marks_after(&self, item: usize) -> String {
        let marks = outside_variations(self.trail_of(item)).filter_map(|(_, item)| match item {
            Item::Mark(mark) if mark != FORCED => Some(mark.as_str()),
            _ => None,
        });
        marks.collect::<Vec<_>>().join(" ")
    }

    /// The comments on the move that ends with `item`, or else those before the first move.
    pub(super) fn comment_after(&self, item: Option<usize>) -> String {
        let first =
            || self.items.iter().take_while(|item| !matches!(item, Item::Move { .. })).count();
        let trail = item.map_or_else(|| &self.items[..first()], |item| self.trail_of(item));
        let texts = outside_variations(trail).filter_map(|(_, item)| match item {
            Item::Comment(text) => Some(text.trim()),
            _ => None,
        });
        texts.collect::<Vec<_>>().join(" ")
    }

    /// The items inside each variation on the move that ends with `item`.
    pub(super) fn variations_after(&self, item: usize) -> Vec<&[Item]> {
        let trail = self.trail_of(item);
        variation_spans(trail).into_iter().map(|span| &trail[span]).collect()
    }

    /// The items between a move of the main line and the next.
    fn trail_of(&self, item: usize) -> &[Item] {
        let rest = &self.items[item + 1..];
        let next = outside_variations(rest).find(|(_, item)| matches!(item, Item::Move { .. }));
        &rest[..next.map_or(rest.len(), |(place, _)| place)]
    }
}

/// What lies between the brackets of each variation.
fn variation_spans(trail: &[Item]) -> Vec<Range<usize>> {
    let mut next = 0;
    let inside = |(place, item): (usize, &Item)| {
        let open = std::mem::replace(&mut next, place + 1);
        (*item == Item::Close).then_some(open + 1..place)
    };
    outside_variations(trail).filter_map(inside).collect()
}

/// Writing may have changed the sign of a capture, or left out the squares between its ends.
fn is_same_move(one: &str, other: &str) -> bool {
    let signs = ['-', 'x', ':'];
    one.split(signs).next() == other.split(signs).next()
        && one.rsplit(signs).next() == other.rsplit(signs).next()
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
