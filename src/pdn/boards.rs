//! Finding out how a game names its squares, since programs lay out some boards in their own ways.

use super::game_text::{GameText, Problem};
use super::infer::declared_layout;
use super::replay::Replay;
use crate::board::Color;
use crate::notation::layout::Layout;
use crate::notation::{Notation, SquareForm};
use crate::rules::Variant;

type Replayed = Result<Replay, Problem>;

fn plies(replay: &Replayed) -> Option<usize> {
    replay.as_ref().ok().map(|replay| replay.steps.len())
}

fn is_legal(replay: &Replayed) -> bool {
    replay.as_ref().is_ok_and(|replay| replay.error.is_none())
}

/// Programs get the attributes of `GameType` wrong, above all the corner of square 1. So the game is
/// replayed in both the usual and the declared layout, and the one with more legal moves is taken. A tie
/// goes to the declared layout only if it has a1-style squares or keeps the usual numbers.
pub(super) fn replay_as_declared(text: &GameText, variant: Variant) -> Replayed {
    let usual = text.replay(Notation::printed(variant));
    let Some(layout) = declared_layout(&text.tags, variant) else {
        return or_undeclared(usual, text, variant, |notation| text.replay(notation));
    };
    let declared = text.replay(Notation::laid_out(variant, layout));
    let wins_ties =
        layout.form == SquareForm::Algebraic || layout == layout.in_form(variant, layout.form);
    let gain = plies(&declared).cmp(&plies(&usual));
    if gain.is_gt() || gain.is_eq() && wins_ties { declared } else { usual }
}

/// The replay by which a guess judges `variant`.
pub(super) fn replay_for_guess(text: &GameText, variant: Variant) -> Replayed {
    let usual = text.replay(Notation::printed(variant));
    match is_from_checkerboard(text, variant) {
        true => or_undeclared(usual, text, variant, |notation| text.replay(notation)),
        false => usual,
    }
}

/// Tries the board that some program uses without saying so. CheckerBoard has its own for Czech and
/// Brazilian, and PlayStrategy plays the mirrored games on the board of the others.
pub(super) fn or_undeclared(
    usual: Replayed,
    text: &GameText,
    variant: Variant,
    replay_in: impl FnOnce(Notation) -> Replayed,
) -> Replayed {
    // After a `FEN` tag the two Brazilian boards differ only in whose points come first.
    let wins_ties = variant == Variant::BRAZILIAN && is_from_checkerboard(text, variant);
    if is_legal(&usual) && !wins_ties {
        return usual;
    }
    let layout = Layout::usual(variant);
    let other = match text.square_form() {
        Some(SquareForm::Numeric) => Layout::of_checkerboard(variant),
        _ => layout.in_form(variant, SquareForm::Algebraic).unmirrored(),
    };
    if other == layout.in_form(variant, other.form) {
        return usual;
    }
    let replay = replay_in(Notation::laid_out(variant, other));
    let gain = plies(&replay).cmp(&plies(&usual));
    // A typo must not be blamed on a board that fits a few plies by chance.
    let is_convincing = is_legal(&replay) || plies(&usual).unwrap_or(0) == 0;
    if gain.is_gt() && is_convincing || gain.is_eq() && wins_ties { replay } else { usual }
}

/// Whether the game has just the tags that CheckerBoard writes, and a board that it lays out in its own way.
pub(super) fn is_from_checkerboard(text: &GameText, variant: Variant) -> bool {
    if ![Variant::BRAZILIAN, Variant::CZECH].contains(&variant) {
        return false;
    }
    let [first, second] = match Layout::of_checkerboard(variant).opener {
        Color::White => ["White", "Black"],
        Color::Black => ["Black", "White"],
    };
    let names = text.tags.0.iter().map(|(name, _)| name.as_str()).filter(|&name| name != "FEN");
    names.eq(["Event", "Date", first, second, "Result"])
        && text.square_form() == Some(SquareForm::Numeric)
}
