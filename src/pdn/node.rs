//! Looking at the tree of a [`Record`].

use std::fmt;

use super::command::{Command, commands_in, without_commands};
use super::game_text::Problem;
use super::record::Record;
use super::tree::{Content, Entry, NodeData, NodeId};
use crate::rules::{Game, Move, Position};

/// A point in a [`Record`]: a move with what was written after it, or the start of a line.
///
/// [`Self::children`] and [`Self::parent`] see the game as a tree of moves. [`Self::next`] and
/// [`Self::annotations`] see it as it is written. To change a node, pass its [`Self::id`] to the record.
///
/// ```
/// use damengine::pdn::{Annotation, Record};
///
/// let record: Record = "1. 32-28! {[%clk 0:05:00] Best, though} (1. 33-28) {is common.} *".parse()?;
/// let [main, other] = record.root().children()[..] else { panic!("there are two first moves") };
/// assert_eq!([main.text(), other.text(), main.marks()], ["32-28", "33-28", "!"]);
/// assert_eq!(main.comment(), "Best, though is common.");
/// assert_eq!(main.command("clk"), Some("0:05:00"));
/// assert!(matches!(main.annotations().nth(2), Some(Annotation::Variation(_))));
/// # Ok::<(), damengine::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) record: &'a Record,
    pub(super) id: NodeId,
}

/// What a [`Node`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The start of the game or of a variation. It holds the comments before the first move.
    Start,
    /// A legal move.
    Move(Move),
    /// A `/FEN "..."/` command, which puts another position on the board.
    Setup,
    /// Text that is not legal, or that follows such text in its line. It is kept and written out again.
    Unplayed,
}

/// One thing that is written after a move.
#[derive(Clone, Copy, Debug)]
pub enum Annotation<'a> {
    /// Such as `!?` or `$4`.
    Mark(&'a str),
    /// The whole text between a pair of braces, with its commands.
    Comment(&'a str),
    /// The start of a line that replaces the move.
    Variation(Node<'a>),
}

impl<'a> Node<'a> {
    pub(super) fn data(self) -> &'a NodeData {
        &self.record.tree[self.id]
    }

    fn at(self, id: NodeId) -> Self {
        Self { id, ..self }
    }

    /// Its name in the record.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// What it stands for.
    pub fn kind(self) -> NodeKind {
        match self.data().content {
            Content::Start => NodeKind::Start,
            Content::Move { played, .. } => NodeKind::Move(played),
            Content::Setup => NodeKind::Setup,
            Content::Unplayed(_) => NodeKind::Unplayed,
        }
    }

    /// Its move, if it is a legal one.
    pub fn played(self) -> Option<Move> {
        self.data().played()
    }

    /// The move in the record's notation, the FEN of a set-up, or unplayed text as it was read.
    /// A start has none.
    pub fn text(self) -> String {
        let notation = self.record.notation();
        let text = || match &self.data().content {
            Content::Start => None,
            Content::Move { played, .. } => Some(notation?.write_path(&self.before()?, *played)),
            Content::Setup => Some(notation?.write_fen(self.position()?)),
            Content::Unplayed(unplayed) => Some(unplayed.text.clone()),
        };
        text().unwrap_or_default()
    }

    /// `12.` or `12...`. A start or a set-up has the number of the move that follows it.
    pub fn number(self) -> String {
        self.data().number.to_string()
    }

    /// Why it is not legal, if it is the first unplayed node of its line.
    pub fn error(self) -> Option<&'a Problem> {
        match &self.data().content {
            Content::Unplayed(unplayed) => unplayed.problem.as_ref(),
            _ => None,
        }
    }

    /// The position after it. An unplayed node has none.
    pub fn position(self) -> Option<&'a Position> {
        self.data().position.as_ref()
    }

    /// The position in which its move is played, as a game with no history.
    pub fn before(self) -> Option<Game> {
        let tree = &self.record.tree;
        Some(Game::starting_from(
            self.record.variant()?,
            tree[tree.branch_point(self.id)].position?,
        ))
    }

    /// The game after it, with the moves since the last position that was set up. It takes time in
    /// proportion to those moves.
    pub fn game(self) -> Option<Game> {
        self.position()?;
        let is_variation = self.data().is_start() && self.id != NodeId::ROOT;
        let (mut first, mut moves) = (if is_variation { self.parent()? } else { self }, Vec::new());
        while let Some(played) = first.played() {
            moves.push(played);
            first = first.parent()?;
        }
        let mut game = Game::starting_from(self.record.variant()?, *first.position()?);
        moves.into_iter().rev().for_each(|played| game.play_unchecked(played));
        Some(game)
    }

    /// The node after it in its own line.
    pub fn next(self) -> Option<Self> {
        self.data().next.map(|next| self.at(next))
    }

    /// The nodes after it in its own line.
    pub fn line(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.next(), |node| node.next())
    }

    /// The start of its line: the root, or the start of a variation.
    pub fn start_of_line(self) -> Self {
        self.at(self.record.tree.start_of_line(self.id))
    }

    /// Whether it lies in no variation.
    pub fn is_in_main_line(self) -> bool {
        self.start_of_line().id == NodeId::ROOT
    }

    /// The node that it is a [child](Self::children) of.
    pub fn parent(self) -> Option<Self> {
        self.record.tree.parent(self.id).map(|parent| self.at(parent))
    }

    /// The moves that may follow: the [next](Self::next), and then the first of each variation.
    pub fn children(self) -> Vec<Self> {
        self.record.tree.children(self.id).into_iter().map(|child| self.at(child)).collect()
    }

    /// Its marks, comments and variations, in the order written.
    pub fn annotations(self) -> impl ExactSizeIterator<Item = Annotation<'a>> {
        self.data().entries.iter().map(move |entry| match entry {
            Entry::Mark(mark) => Annotation::Mark(mark),
            Entry::Comment(comment) => Annotation::Comment(comment),
            Entry::Variation(start) => Annotation::Variation(self.at(*start)),
        })
    }

    /// The start of each line that replaces its move.
    pub fn variations(self) -> impl Iterator<Item = Self> {
        self.data().variations().map(move |start| self.at(start))
    }

    /// Its marks with spaces between them, as in `!? $14`.
    pub fn marks(self) -> String {
        let marks = self.annotations().filter_map(|annotation| match annotation {
            Annotation::Mark(mark) => Some(mark),
            _ => None,
        });
        Vec::from_iter(marks).join(" ")
    }

    /// The whole text of each comment.
    pub fn comments(self) -> impl Iterator<Item = &'a str> {
        self.annotations().filter_map(|annotation| match annotation {
            Annotation::Comment(comment) => Some(comment),
            _ => None,
        })
    }

    /// Its comments as one text, without their commands.
    pub fn comment(self) -> String {
        let texts = self.comments().map(without_commands).filter(|text| !text.is_empty());
        Vec::from_iter(texts).join(" ")
    }

    /// The commands in its comments.
    pub fn commands(self) -> impl Iterator<Item = Command<'a>> {
        self.comments().flat_map(commands_in)
    }

    /// The value of its first command of that name, such as `clk`.
    pub fn command(self, name: &str) -> Option<&'a str> {
        self.commands().find(|command| command.name == name).map(|command| command.value)
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Node({}: {} {})", u32::from(self.id), self.number(), self.text())
    }
}

impl Record {
    /// The start of the game.
    pub fn root(&self) -> Node<'_> {
        Node { record: self, id: NodeId::ROOT }
    }

    /// The node of that name, unless it has been deleted.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        self.tree.contains(id).then_some(Node { record: self, id })
    }

    /// Every node, in the order written.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes_with_levels().map(|(node, _)| node)
    }

    /// Each comes with how many variations deep it lies.
    pub(crate) fn nodes_with_levels(&self) -> impl Iterator<Item = (Node<'_>, usize)> {
        self.tree.walk(NodeId::ROOT).map(|(id, level)| (Node { record: self, id }, level))
    }
}
