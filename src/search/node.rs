//! A node of the search tree: a position, with what the search needs to know about the way there.

use std::ops::Neg;

use super::ordering::MoveCode;
use crate::board::Word;
use crate::rules::{DrawClocks, Game, Move, Position, Ruleset};

/// The search follows no line further than this from the root.
pub(super) const MAX_PLY: usize = 127;

/// Converts a score or a window between the point of view of `child` and that of its parent.
/// Negamax negates it, except when the same side moves in both positions, as under the hill rule.
#[inline(always)]
pub(super) fn flip_view<R: Ruleset, T: Neg<Output = T>>(
    _: R,
    child: &Position<R::Word>,
    value: T,
) -> T {
    if R::RULES.has_zones && child.is_mid_turn() { value } else { -value }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<W: Word = u128> {
    pub(super) position: Position<W>,
    pub(super) clocks: DrawClocks,
    pub(super) ply: usize,
    /// The start and end squares of the move that led here.
    pub(super) last: MoveCode,
    /// Whether that move was a capture, which suggests that a combination is under way.
    pub(super) follows_capture: bool,
}

impl Node {
    pub(super) fn root(game: &Game) -> Self {
        Self::without_last_move(*game.position(), game.clocks(), 0)
    }

    pub(super) fn without_last_move(position: Position, clocks: DrawClocks, ply: usize) -> Self {
        Self { position, clocks, ply, last: MoveCode::NONE, follows_capture: false }
    }
}

impl<W: Word> Node<W> {
    /// The same node in another word.
    #[inline(always)]
    pub(super) fn cast<To: Word>(&self) -> Node<To> {
        let Self { position, clocks, ply, last, follows_capture } = *self;
        Node { position: position.cast(), clocks, ply, last, follows_capture }
    }

    #[cfg_attr(optimised, inline(always))]
    pub(super) fn child<R: Ruleset<Word = W>>(&self, rules: R, played: Move<W>) -> Self {
        let position = self.position.after(rules, played);
        let clocks = self.clocks.after(rules, &self.position, &position);
        let (last, follows_capture) = (MoveCode::of_quiet(played), played.is_capture());
        Self { position, clocks, ply: self.ply + 1, last, follows_capture }
    }
}
