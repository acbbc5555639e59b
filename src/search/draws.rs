//! The draw rules inside the tree: repetitions, and how long the move counts leave.

use super::node::{MAX_PLY, Node};
use super::tt::FAR_FROM_A_DRAW;
use crate::eval::Score;
use crate::rules::{Game, Position, Reason, Ruleset};

/// Older positions of the game matter only if they have arisen twice.
const MAX_EARLIER: usize = 100;
const IGNORED_COUNTS_SALT: u64 = 0x5851_f42d_4c95_7f2d;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repetition {
    None,
    /// The game had the position once before the root. That is no draw yet, but no progress either.
    Second,
    /// It is the third, or the line itself has gone round, which a side that could do better would
    /// not have allowed.
    Draw,
}

pub(super) struct Draws {
    /// The keys of the game's positions that can recur, and then of the present path.
    keys: Vec<u64>,
    /// The root's place in `keys`.
    root: usize,
    /// The positions that draw the game if they arise once more.
    pub(super) repeated: Vec<Position>,
    pub(super) obeys_counts: bool,
    /// Whether a move count has ended any line of this search.
    pub(super) has_counted: bool,
}

impl Draws {
    /// A client that plays on after a draw has other rules, so that rule is dropped for it.
    pub(super) fn new(game: &Game) -> Self {
        let plays_on = game.outcome().is_some_and(|outcome| outcome.reason == Reason::Repetition);
        let repeated = if plays_on { Vec::new() } else { game.repeated_positions() };
        let recent = game.earlier_positions().take(if plays_on { 0 } else { MAX_EARLIER });
        let mut keys: Vec<_> = repeated.iter().chain(recent).map(Position::key).collect();
        let root = keys.len();
        keys.resize(root + MAX_PLY + 1, game.position().key());
        Self { keys, root, repeated, obeys_counts: !game.is_out_of_moves(), has_counted: false }
    }

    /// Differs between searches in which the same position with the same counts may be drawn or not.
    pub(super) fn salt(&self) -> u64 {
        let counts = if self.obeys_counts { 0 } else { IGNORED_COUNTS_SALT };
        self.repeated.iter().fold(counts, |salt, position| salt ^ position.key().rotate_left(1))
    }

    /// Puts a position on the path, and tells whether it has been there or in the game before.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn enter(&mut self, node: &Node, key: u64) -> Repetition {
        let place = self.root + node.ply;
        self.keys[place] = key;
        let reach = usize::from(node.clocks.reversible);
        let first = if reach > node.ply { 0 } else { place - reach };
        // No early exit: a match is rare, and this way the comparisons are vectorised.
        let earlier = || self.keys[first..place].iter();
        if reach < 4 || !earlier().fold(false, |found, &other| found | (other == key)) {
            Repetition::None
        } else if self.keys[self.root..place].contains(&key) || self.is_third(node) {
            Repetition::Draw
        } else {
            Repetition::Second
        }
    }

    #[inline(never)]
    pub(super) fn is_third(&self, node: &Node) -> bool {
        self.repeated.contains(&node.position)
    }

    /// The plies until a move count draws the game, as far as a table entry can hold them.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn plies_left<R: Ruleset>(&self, rules: R, node: &Node) -> i32 {
        let left = if self.obeys_counts { node.clocks.plies_left(rules) } else { u16::MAX };
        left.min(FAR_FROM_A_DRAW).into()
    }

    /// A move that wins the game counts, even if it is the last that the rules allow.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn is_drawn_by_count<R: Ruleset>(&mut self, rules: R, node: &Node) -> bool {
        let is_drawn =
            node.clocks.have_run_out(rules) && self.obeys_counts && node.position.has_move(rules);
        self.has_counted |= is_drawn;
        is_drawn
    }

    /// Whether a forced result still comes before a draw. It was found with `found_with` plies left,
    /// and may rest on moves that start a count again.
    #[inline(never)]
    pub(super) fn ends_in_time<R: Ruleset>(
        &self,
        rules: R,
        node: &Node,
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
