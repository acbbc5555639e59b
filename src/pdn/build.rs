//! Building the tree of a game from its text.

use super::game_text::{GameText, Item, PASS};
use super::replay::Replay;
use super::tree::{Content, Entry, MoveNumber, NodeData, NodeId, Tree, Unplayed};
use crate::board::Color;
use crate::rules::{Game, Position};

/// The turns before the first move from a set-up position, if the text does not number it. We put the
/// numbers at White's moves, as pydraughts expects after a FEN.
fn turns_after_setup(turns_so_far: u32, position: &Position) -> u32 {
    turns_so_far / 2 * 2 + u32::from(position.turn != Color::White)
}

/// Moves the comments out of `text`. `main` is the replayed main line, or `None` if there is no position to start from.
pub(super) fn build_tree(text: &mut GameText, main: Option<&Replay>) -> Tree {
    let has_fen = text.tags.fen().is_some();
    let mut line = OpenLine::new(NodeId::ROOT, 0);
    line.follows_setup = has_fen;
    let start = main.map(|main| *main.start.position());
    let number = main.map(|main| line.next_number(text, main, main.start.position()));
    let mut tree = Tree::new(start, number.unwrap_or_default(), text.items.len());
    let mut variations: Vec<(OpenLine, Option<Replay>)> = Vec::new();

    for index in 0..text.items.len() {
        let (line, replay) = match variations.last_mut() {
            Some((line, replay)) => (line, replay.as_ref()),
            None => (&mut line, main),
        };
        match &mut text.items[index] {
            Item::Mark(mark) => tree[line.last].entries.push(Entry::Mark(std::mem::take(mark))),
            Item::Comment(comment) if comment.is_empty() && lift_comments(&mut tree, line.last) => {
            }
            Item::Comment(comment) => {
                tree[line.last].entries.push(Entry::Comment(std::mem::take(comment)));
            }
            Item::Move { .. } | Item::Setup { .. } | Item::Pass { .. } => {
                if let Some(node) = line.node_for(text, index, replay) {
                    line.last = tree.insert_after(line.last, node);
                }
            }
            Item::Open => {
                if replay.is_some_and(|replay| line.goes_on_in_brackets(text, index, replay)) {
                    line.is_in_brackets = true;
                    continue;
                }
                let start = tree.open_variation(line.last);
                let replay = main.zip(tree[start].position).map(|(main, position)| {
                    let game = Game::starting_from(main.start.variant(), position);
                    text.replay_line(main.notation, game, index + 1)
                });
                variations.push((OpenLine::new(start, tree[start].number.turns), replay));
            }
            Item::Close if line.is_in_brackets => line.is_in_brackets = false,
            Item::Close => drop(variations.pop()),
        }
    }
    tree
}

/// We write a comment between two variations at the start of the second, and an empty comment after
/// it. If `start` is such a start, this puts its comments back.
fn lift_comments(tree: &mut Tree, start: NodeId) -> bool {
    let Some(owner) = tree[start].previous.filter(|_| tree[start].is_start()) else { return false };
    let is_comment = |entry: &Entry| matches!(entry, Entry::Comment(_));
    let comments = &tree[start].entries;
    let is_lifted = !comments.is_empty()
        && comments.iter().all(is_comment)
        && tree[owner].variations().nth(1).is_some();
    if is_lifted {
        let (comments, last) =
            (std::mem::take(&mut tree[start].entries), tree[owner].entries.len() - 1);
        tree[owner].entries.splice(last..last, comments);
    }
    is_lifted
}

/// The main line or a variation, as far as it has been built.
struct OpenLine {
    last: NodeId,
    /// How many of the replay's steps and set-ups have their nodes.
    steps: usize,
    setups: usize,
    turns: u32,
    follows_setup: bool,
    is_legal: bool,
    /// Whether the open bracket holds a move of this line.
    is_in_brackets: bool,
}

impl OpenLine {
    fn new(last: NodeId, turns: u32) -> Self {
        let (follows_setup, is_legal, is_in_brackets) = (false, true, false);
        Self { last, steps: 0, setups: 0, turns, follows_setup, is_legal, is_in_brackets }
    }

    /// Whether the bracket at `index` holds the line's next move.
    fn goes_on_in_brackets(&self, text: &GameText, index: usize, replay: &Replay) -> bool {
        let next = replay.steps.get(self.steps).filter(|step| step.is_bracketed);
        next.is_some_and(|step| !text.items[index..step.first_item].contains(&Item::Close))
    }

    /// The node for the move or set-up at `index`. A capture that is written hop by hop gets its node
    /// at the first hop.
    fn node_for(
        &mut self,
        text: &GameText,
        index: usize,
        replay: Option<&Replay>,
    ) -> Option<NodeData> {
        let (written, is_setup) = match &text.items[index] {
            Item::Move { text, .. } => (text.as_str(), false),
            Item::Setup { fen, .. } => (fen.as_str(), true),
            Item::Pass { .. } => (PASS, false),
            _ => return None,
        };
        let is_pass = written == PASS && !is_setup;
        if let Some(replay) = replay {
            if replay.steps[..self.steps].last().is_some_and(|step| index <= step.last_item) {
                return None;
            }
            if let Some(step) = replay.steps.get(self.steps).filter(|it| it.first_item == index) {
                let number = self.next_number(text, replay, &step.before);
                self.turns = number.turns + u32::from(!step.after.is_mid_turn());
                (self.steps, self.follows_setup) = (self.steps + 1, false);
                let ambiguous = step.is_ambiguous.then(|| written.into());
                let content = Content::Move { played: step.played, ambiguous };
                return Some(NodeData::new(content, Some(step.after), number));
            }
            if let Some(setup) = replay.setups.get(self.setups).filter(|it| it.item == index) {
                (self.setups, self.follows_setup) =
                    (self.setups + 1, self.follows_setup || is_setup);
                self.turns += u32::from(is_pass);
                let number = self.next_number(text, replay, &setup.position);
                return Some(NodeData::new(Content::Setup, Some(setup.position), number));
            }
            // What is left in the legal part of a line is a dash or a cross that plays nothing.
            if replay.error.is_none() || is_pass && self.is_legal {
                return None;
            }
        }
        let is_first = std::mem::take(&mut self.is_legal);
        let problem = replay.filter(|_| is_first).and_then(|replay| replay.error.clone());
        let content =
            Content::Unplayed(Unplayed { text: written.into(), is_setup, problem }.into());
        // A threat such as `(2... 23x32)` after White's move keeps its side.
        let is_kept = |&turns: &u32| self.follows_setup || is_first && turns == self.turns + 1;
        let as_written = text.items[index].turns().filter(is_kept);
        let turns = as_written.unwrap_or(self.turns);
        (self.turns, self.follows_setup) = (turns + u32::from(!is_setup), false);
        Some(NodeData::new(content, None, MoveNumber { turns, is_mid_turn: false }))
    }

    /// Moves are counted, except that after a set-up position the numbers go on as the text has them.
    fn next_number(&self, text: &GameText, replay: &Replay, before: &Position) -> MoveNumber {
        let is_mid_turn = before.is_mid_turn();
        if !self.follows_setup {
            return MoveNumber { turns: self.turns, is_mid_turn };
        }
        let written = |ply: usize| text.items[replay.steps.get(ply)?.first_item].turns();
        let (ply, unwritten) = (self.steps, turns_after_setup(self.turns, before));
        if is_mid_turn {
            let turns = turns_after_setup(written(ply).unwrap_or(0), before);
            return MoveNumber { turns, is_mid_turn };
        }
        // People write `23. 20-25` for `23... 20-25`, and only the next move's number shows it.
        let leads_to_next = replay.steps.get(ply).is_some_and(|step| {
            let setup = replay.setups.get(self.setups);
            !step.after.is_mid_turn()
                && step.first_item == step.last_item
                && setup.is_none_or(|setup| setup.steps_before != ply + 1)
        });
        let by_next = written(ply + 1).filter(|_| leads_to_next).and_then(|it| it.checked_sub(1));
        MoveNumber { turns: by_next.or(written(ply)).unwrap_or(unwritten), is_mid_turn }
    }
}
