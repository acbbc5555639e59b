//! Adding notes to the main line of a [`Record`], and leaving all that it had in place.

use super::{Item, Record, Replay};
use crate::notation::Notation;
use crate::rules::{Game, Move};

/// What is said about one move.
pub(crate) struct Note {
    /// Such as `?`. It gives way to a mark that the move already has.
    pub(crate) mark: Option<&'static str>,
    pub(crate) comment: String,
    /// A line in place of the move, or none.
    pub(crate) variation: Vec<Move>,
}

impl Record {
    /// A copy with one note for each move of `main`, which is its replayed main line. A note that a
    /// move has already is not repeated.
    pub(crate) fn annotated(&self, main: &Replay, notes: impl Iterator<Item = Note>) -> Self {
        let (mut items, mut copied, mut game) = (Vec::new(), 0, main.start.clone());
        for (step, note) in main.steps.iter().zip(notes) {
            items.extend_from_slice(&self.items[copied..=step.last_item]);
            let trail = self.trail_of(step.last_item);
            let is_remark = |item: &&Item| matches!(item, Item::Mark(_) | Item::Comment(_));
            let (remarks, variations) = trail.split_at(trail.iter().take_while(is_remark).count());
            if !remarks.iter().any(|item| matches!(item, Item::Mark(_))) {
                items.extend(note.mark.map(|mark| Item::Mark(mark.into())));
            }
            items.extend_from_slice(remarks);
            let is_new = !remarks.iter().any(|item| says(item, &note.comment));
            items.extend(is_new.then_some(Item::Comment(note.comment)));
            items.extend_from_slice(variations);
            if is_new && !note.variation.is_empty() {
                let texts = Notation::printed(game.variant()).write_line(&game, &note.variation);
                items.push(Item::Open);
                items.extend(texts.into_iter().map(|text| Item::Move { text, line: 0 }));
                items.push(Item::Close);
            }
            copied = step.last_item + 1 + trail.len();
            game.play_legal(step.played);
        }
        items.extend_from_slice(&self.items[copied..]);
        Self { items, ..self.clone() }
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

    /// `12.` or `12...` for each move of `main`, by the count that [`Self::write`] keeps.
    pub(crate) fn move_numbers(&self, main: &Replay) -> Vec<String> {
        let (mut game, mut turns) = (main.start.clone(), self.turns_before(&main.start));
        let number = |played: Move| {
            let leads = turns.is_multiple_of(2) && !game.position().is_mid_turn();
            let number = format!("{}{}", turns / 2 + 1, if leads { "." } else { "..." });
            game.play_legal(played);
            turns += usize::from(!game.position().is_mid_turn());
            number
        };
        main.steps.iter().map(|step| step.played).map(number).collect()
    }

    /// 1 if the first move is the second of its number. After a FEN, pydraughts expects the numbers
    /// on White's moves, whichever side opens.
    pub(super) fn turns_before(&self, start: &Game) -> usize {
        usize::from(self.tag("FEN").is_some() && start.turn() != crate::Color::White)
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
