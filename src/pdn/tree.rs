//! How the moves and annotations of a game are stored.
//!
//! The tree has the shape of the text. A line is a chain of nodes that begins with a start node, and
//! a variation hangs among the annotations of the move that it replaces. All nodes live in one `Vec`,
//! so nothing recurses, not even `clone` or `drop`.

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::game_text::Problem;
use crate::notation::squares::push_number;
use crate::rules::{Move, Position};

/// Names a [`Node`](super::Node) of one record. It stays valid through every edit, until that node is
/// deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeId(u32);

impl NodeId {
    /// The start of the game.
    pub const ROOT: Self = Self(0);
}

impl From<u32> for NodeId {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

impl From<NodeId> for u32 {
    fn from(id: NodeId) -> Self {
        id.0
    }
}

/// A move number, which is shown as `12.` or `12...`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MoveNumber {
    /// How many turns came before the move.
    pub(super) turns: u32,
    /// Whether the move is the second half of a turn, which some house rules allow.
    pub(super) is_mid_turn: bool,
}

impl MoveNumber {
    pub(super) fn opens_pair(self) -> bool {
        self.turns.is_multiple_of(2) && !self.is_mid_turn
    }

    pub(super) fn push_to(self, text: &mut String) {
        push_number(text, self.turns / 2 + 1);
        *text += if self.opens_pair() { "." } else { "..." };
    }
}

impl std::fmt::Display for MoveNumber {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut text = String::new();
        self.push_to(&mut text);
        f.write_str(&text)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    /// The start of the game or of a variation.
    Start,
    /// `ambiguous` is the text that was read, if that fits another legal move too.
    Move { played: Move, ambiguous: Option<Box<str>> },
    /// A `/FEN "..."/` command.
    Setup,
    /// A move or a `/FEN` command that is not legal, or that follows one which is not.
    Unplayed(Box<Unplayed>),
}

#[derive(Clone, Debug)]
pub(super) struct Unplayed {
    pub(super) text: String,
    pub(super) is_setup: bool,
    /// Only the first unplayed node of a line has one.
    pub(super) problem: Option<Problem>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Mark(String),
    Comment(String),
    /// The start node of a variation.
    Variation(NodeId),
}

#[derive(Clone, Debug)]
pub(super) struct NodeData {
    pub(super) content: Content,
    /// The position after this node, if the line is legal up to here.
    pub(super) position: Option<Position>,
    /// A start or a set-up has the number of the move that follows it.
    pub(super) number: MoveNumber,
    /// The node before it in its line. For the start of a variation, the node on which that hangs.
    pub(super) previous: Option<NodeId>,
    pub(super) next: Option<NodeId>,
    pub(super) entries: Vec<Entry>,
    pub(super) is_deleted: bool,
}

impl NodeData {
    pub(super) fn new(content: Content, position: Option<Position>, number: MoveNumber) -> Self {
        let (previous, next, entries) = (None, None, Vec::new());
        Self { content, position, number, previous, next, entries, is_deleted: false }
    }

    pub(super) fn played(&self) -> Option<Move> {
        match self.content {
            Content::Move { played, .. } => Some(played),
            _ => None,
        }
    }

    pub(super) fn is_start(&self) -> bool {
        matches!(self.content, Content::Start)
    }

    /// Whether it is a move, legal or not. A variation on a move replaces that move, while one on a
    /// start or a set-up goes on from there.
    pub(super) fn is_move(&self) -> bool {
        match &self.content {
            Content::Move { .. } => true,
            Content::Unplayed(unplayed) => !unplayed.is_setup,
            Content::Start | Content::Setup => false,
        }
    }

    pub(super) fn variations(&self) -> impl DoubleEndedIterator<Item = NodeId> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Variation(start) => Some(*start),
            _ => None,
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tree(Vec<NodeData>);

impl Index<NodeId> for Tree {
    type Output = NodeData;

    fn index(&self, id: NodeId) -> &NodeData {
        &self.0[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Tree {
    fn index_mut(&mut self, id: NodeId) -> &mut NodeData {
        &mut self.0[id.0 as usize]
    }
}

impl Tree {
    pub(super) fn new(start: Option<Position>, number: MoveNumber, capacity: usize) -> Self {
        let mut nodes = Vec::with_capacity(capacity + 1);
        nodes.push(NodeData::new(Content::Start, start, number));
        Self(nodes)
    }

    pub(super) fn contains(&self, id: NodeId) -> bool {
        self.0.get(id.0 as usize).is_some_and(|node| !node.is_deleted)
    }

    fn push(&mut self, node: NodeData) -> NodeId {
        self.0.push(node);
        NodeId(self.0.len() as u32 - 1)
    }

    /// Makes `next` follow `id` in its line.
    pub(super) fn link(&mut self, id: NodeId, next: Option<NodeId>) {
        self[id].next = next;
        if let Some(next) = next {
            self[next].previous = Some(id);
        }
    }

    pub(super) fn insert_after(&mut self, id: NodeId, node: NodeData) -> NodeId {
        let (new, next) = (self.push(node), self[id].next);
        self.link(id, Some(new));
        self.link(new, next);
        new
    }

    /// Inserts a legal move that leads to `after`.
    pub(super) fn append_move(&mut self, last: NodeId, played: Move, after: &Position) -> NodeId {
        let node = &self[last];
        let is_mid_turn = node.position.is_some_and(|before| before.is_mid_turn());
        let turns = node.number.turns + u32::from(node.is_move() && !is_mid_turn);
        let (content, number) =
            (Content::Move { played, ambiguous: None }, MoveNumber { turns, is_mid_turn });
        self.insert_after(last, NodeData::new(content, Some(*after), number))
    }

    /// Adds an empty variation to `owner`, and returns its start.
    pub(super) fn open_variation(&mut self, owner: NodeId) -> NodeId {
        let (position, number) = (self[self.branch_point(owner)].position, self[owner].number);
        let start = NodeData::new(Content::Start, position, number);
        let start = self.push(NodeData { previous: Some(owner), ..start });
        self[owner].entries.push(Entry::Variation(start));
        start
    }

    /// The node whose position the variations on `owner` start from.
    pub(super) fn branch_point(&self, owner: NodeId) -> NodeId {
        self[owner].previous.filter(|_| self[owner].is_move()).unwrap_or(owner)
    }

    /// `first` and the nodes that follow it in its line.
    pub(super) fn line(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(first), |&id| self[id].next)
    }

    /// The start node of the line that `id` is in.
    pub(super) fn start_of_line(&self, mut id: NodeId) -> NodeId {
        while let Some(previous) = self[id].previous.filter(|_| !self[id].is_start()) {
            id = previous;
        }
        id
    }

    /// The node that play has reached just before `id`. The starts of variations are passed over.
    pub(super) fn parent(&self, mut id: NodeId) -> Option<NodeId> {
        loop {
            let previous = self[id].previous?;
            id = if self[id].is_start() { self.branch_point(previous) } else { previous };
            if id == NodeId::ROOT || !self[id].is_start() {
                return Some(id);
            }
        }
    }

    /// Every node that can follow `id`: the next of its line, and then the first of each variation.
    pub(super) fn children(&self, id: NodeId) -> Vec<NodeId> {
        let (mut children, mut waiting) = (Vec::new(), vec![id]);
        while let Some(point) = waiting.pop() {
            children.extend(self[point].next);
            let own = Some(point).filter(|&point| !self[point].is_move());
            let replaced = self[point].next.filter(|&next| self[next].is_move());
            let owners = replaced.into_iter().chain(own);
            waiting.extend(owners.flat_map(|owner| self[owner].variations().rev()));
        }
        children
    }

    /// `first` and all that hangs on it or follows it, in the order written. Each node comes with how
    /// many variations deep it lies below `first`.
    pub(super) fn walk(&self, first: NodeId) -> impl Iterator<Item = (NodeId, usize)> {
        let mut waiting = vec![(first, 0)];
        std::iter::from_fn(move || {
            let (id, depth) = waiting.pop()?;
            waiting.extend(self[id].next.map(|next| (next, depth)));
            waiting.extend(self[id].variations().rev().map(|start| (start, depth + 1)));
            Some((id, depth))
        })
    }

    /// How many variations deep `id` lies.
    pub(super) fn depth(&self, id: NodeId) -> usize {
        std::iter::successors(Some(id), |&id| self[self.start_of_line(id)].previous).count() - 1
    }

    /// A variation as a tree of its own.
    pub(super) fn copy_of(&self, start: NodeId) -> Self {
        let ids = Vec::from_iter(self.walk(start).map(|(id, _)| id));
        let new_ids: HashMap<_, _> = ids.iter().zip((0..).map(NodeId)).collect();
        let copy = |&id: &NodeId| {
            let mut node = self[id].clone();
            for link in [&mut node.previous, &mut node.next] {
                *link = link.and_then(|old| new_ids.get(&old).copied());
            }
            for entry in &mut node.entries {
                if let Entry::Variation(start) = entry {
                    *start = new_ids[start];
                }
            }
            node
        };
        Self(ids.iter().map(copy).collect())
    }
}
