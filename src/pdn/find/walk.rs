//! Following the main line of a plain game, with no history and no tree.
//!
//! It gives up at anything that a full replay has to interpret, such as an ambiguous capture, or
//! brackets, which may hold a variation or the reply.

use super::target::Targets;
use crate::board::Square;
use crate::notation::Notation;
use crate::notation::moves::with_path;
use crate::pdn::game_text::{GameText, Item};
use crate::rules::{Game, Move, Position, Ruleset, Variant, capture, quiet, with_rules};

pub(super) enum Walked {
    /// After this many plies.
    Found(usize),
    Missed,
    /// Only a full replay can tell.
    Unclear,
}

pub(super) fn walk(text: &GameText, variant: Variant, targets: &Targets) -> Walked {
    let notation = Notation::printed(variant);
    let start = match text.tags.fen() {
        None => variant.start_position(),
        Some(fen) => match notation.read_fen(fen) {
            Ok(game) if !fen.starts_with('?') => *game.position(),
            _ => return Walked::Unclear,
        },
    };
    with_rules!(variant, |rules| walk_from(rules, notation, start, &text.items, targets))
}

fn walk_from<R: Ruleset>(
    rules: R,
    notation: Notation,
    mut position: Position,
    items: &[Item],
    targets: &Targets,
) -> Walked {
    let (mut progress, order) = (targets.progress(), notation.number_order());
    if progress.is_complete_at(&position) {
        return Walked::Found(0);
    }
    let (mut plies, mut captures) = (0, Vec::new());
    for (index, item) in items.iter().enumerate() {
        let text = match item {
            Item::Move { text, .. } => text,
            Item::Setup { .. } | Item::Pass { .. } | Item::Open => return Walked::Unclear,
            _ => continue,
        };
        captures.clear();
        let narrow = &position.cast();
        capture::generate(rules, narrow, &mut captures);
        let played = match order.two_numbers(text) {
            Some(ends) => between(rules, narrow, &captures, ends),
            None => match notation.squares_of_move(text).as_deref() {
                Ok(&[from, to]) => between(rules, narrow, &captures, [from, to]),
                Ok(path) => {
                    let game = Game::starting_from(notation.variant, position);
                    let captures: Vec<_> = captures.iter().map(|capture| capture.cast()).collect();
                    only(with_path(&game, &captures, path)).map(Move::cast)
                }
                Err(_) => None,
            },
        };
        let Some(played) = played else { return Walked::Unclear };
        (position, plies) = (narrow.after(rules, played).cast(), plies + 1);
        if progress.is_complete_at(&position) {
            return Walked::Found(plies);
        }
        if played.is_capture() && !progress.can_complete_after(&position) {
            let sets_up = items[index..].iter().any(|item| matches!(item, Item::Setup { .. }));
            return if sets_up { Walked::Unclear } else { Walked::Missed };
        }
    }
    Walked::Missed
}

/// The legal move between two squares, if there is exactly one.
#[inline]
fn between<R: Ruleset>(
    rules: R,
    position: &Position<R::Word>,
    captures: &[Move<R::Word>],
    [from, to]: [Square; 2],
) -> Option<Move<R::Word>> {
    if captures.is_empty() {
        return Some(Move::quiet(from, to)).filter(|&step| quiet::allows(rules, position, step));
    }
    only(captures.iter().copied().filter(|capture| (capture.from, capture.to) == (from, to)))
}

fn only<T>(mut moves: impl Iterator<Item = T>) -> Option<T> {
    moves.next().filter(|_| moves.next().is_none())
}
