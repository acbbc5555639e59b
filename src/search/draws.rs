//! Applies the draw rules inside the search tree: repetitions, and the move counts that draw a game
//! after so many moves without progress.

use super::node::{MAX_PLY, Node};
use super::tt::FAR_FROM_A_DRAW;
use crate::board::Word;
use crate::eval::Score;
use crate::rules::{Game, Position, Reason, Ruleset};

/// How many of the game's latest positions are kept. An older one is kept only if it has already
/// occurred twice.
const MAX_EARLIER: usize = 100;
/// Mixed into the transposition table's keys while the search ignores the move counts.
const IGNORED_COUNTS_SALT: u64 = 0x5851_f42d_4c95_7f2d;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repetition {
    None,
    /// The position occurred once in the game before the root. This is not yet a draw, but it is
    /// not progress either.
    Second,
    /// The position occurs for the third time, or for the second time within the searched line. The
    /// latter counts as a draw because a side that could do better would have avoided it.
    Draw,
}

pub(super) struct Draws {
    /// The keys of the game's positions that can recur, followed by those of the current search
    /// path.
    keys: Vec<u64>,
    /// The index of the root in `keys`.
    root: usize,
    /// The positions that draw the game if they arise once more.
    pub(super) repeated: Vec<Position>,
    /// Whether the move counts can draw the game. They cannot in a game that has been played past
    /// one.
    pub(super) obeys_counts: bool,
    /// Whether a move count has ended any line of this search in a draw.
    pub(super) count_ended_a_line: bool,
}

impl Draws {
    /// A client that plays on after a draw by repetition or by a move count evidently has other
    /// rules, so the search drops the rule that the client ignored.
    pub(super) fn new(game: &Game) -> Self {
        let plays_on = game.outcome().is_some_and(|outcome| outcome.reason == Reason::Repetition);
        let repeated = if plays_on { Vec::new() } else { game.repeated_positions() };
        let recent = game.earlier_positions().take(if plays_on { 0 } else { MAX_EARLIER });
        let mut keys: Vec<_> = repeated.iter().chain(recent).map(Position::key).collect();
        let root = keys.len();
        keys.resize(root + MAX_PLY + 1, game.position().key());
        Self {
            keys,
            root,
            repeated,
            obeys_counts: !game.is_out_of_moves(),
            count_ended_a_line: false,
        }
    }

    /// A value to mix into the transposition table's keys. It differs between searches that could
    /// disagree on whether the same position is drawn, so that they do not share scores.
    pub(super) fn salt(&self) -> u64 {
        let counts = if self.obeys_counts { 0 } else { IGNORED_COUNTS_SALT };
        self.repeated.iter().fold(counts, |salt, position| salt ^ position.key().rotate_left(1))
    }

    /// Records `node` on the search path, and returns whether it repeats a position of the path or
    /// of the game.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn enter<W: Word>(&mut self, node: &Node<W>, key: u64) -> Repetition {
        let index = self.root + node.ply;
        self.keys[index] = key;
        let reach = usize::from(node.clocks.reversible);
        let first = if reach > node.ply { 0 } else { index - reach };
        // The scan has no early exit: a match is rare, and a plain loop is vectorised.
        let earlier = || self.keys[first..index].iter();
        if reach < 4 || !earlier().fold(false, |found, &other| found | (other == key)) {
            Repetition::None
        } else if self.keys[self.root..index].contains(&key) || self.is_third_occurrence(node) {
            Repetition::Draw
        } else {
            Repetition::Second
        }
    }

    #[inline(never)]
    pub(super) fn is_third_occurrence<W: Word>(&self, node: &Node<W>) -> bool {
        self.repeated.contains(&node.position.cast())
    }

    /// The plies until a move count draws the game, capped at what a transposition table entry can
    /// store.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn plies_left<R: Ruleset>(&self, rules: R, node: &Node<R::Word>) -> i32 {
        let left = if self.obeys_counts { node.clocks.plies_left(rules) } else { u16::MAX };
        left.min(FAR_FROM_A_DRAW).into()
    }

    /// Whether a move count draws the game at `node`. A move that wins the game still wins if it is
    /// the last one that the count allows.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn is_drawn_by_count<R: Ruleset>(&mut self, rules: R, node: &Node<R::Word>) -> bool {
        let is_drawn =
            node.clocks.have_run_out(rules) && self.obeys_counts && node.position.has_move(rules);
        self.count_ended_a_line |= is_drawn;
        is_drawn
    }

    /// Whether the forced win or loss `score` is reached before a move count draws the game. The
    /// score was found when `found_with` plies were left, and its line may include moves that reset
    /// a count.
    #[inline(never)]
    pub(super) fn ends_in_time<R: Ruleset>(
        &self,
        rules: R,
        node: &Node<R::Word>,
        score: Score,
        found_with: i32,
    ) -> bool {
        let length = score.plies_to_end().map_or(0, |end| end as i32 - node.ply as i32);
        let left = self.plies_left(rules, node);
        let is_no_worse = left >= found_with || node.clocks.reversible == 0;
        !self.obeys_counts
            || length <= left
            || is_no_worse && length <= node.clocks.plies_left_by_material(rules).into()
    }
}
