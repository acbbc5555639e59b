//! Adding, deleting and promoting the lines of a [`Record`].

use super::command::commands_in;
use super::game_text::MAX_NESTING;
use super::node::Node;
use super::record::Record;
use super::tree::{Entry, NodeId, Tree};
use crate::error::{Result, refuse};
use crate::rules::{Game, Move};

impl Record {
    /// Plays a move after `parent`, and returns its node. If another move follows already, the new one
    /// starts a variation. If the same move does, nothing is added.
    ///
    /// ```
    /// use damengine::pdn::{NodeId, Record};
    ///
    /// let mut record: Record = "1. 32-28 19-23 *".parse()?;
    /// let other = record.start().unwrap().parse_move("33-29")?;
    /// let other = record.add_move(NodeId::ROOT, other)?;
    /// record.set_comment(other, "Sharper")?;
    /// record.promote(other)?;
    /// assert!(record.to_pdn(None)?.contains("1. 33-29 {Sharper} ( 1. 32-28 19-23 ) *"));
    ///
    /// record.delete(other)?;
    /// assert!(record.to_pdn(None)?.contains("1. 32-28 19-23 *"));
    /// # Ok::<(), damengine::Error>(())
    /// ```
    pub fn add_move(&mut self, parent: NodeId, played: Move) -> Result<NodeId> {
        self.add_line(parent, &[played])
    }

    /// Does [`Self::add_move`] for each move in turn, and returns the last node. If a move is not
    /// legal, none is added.
    pub fn add_line(&mut self, parent: NodeId, moves: &[Move]) -> Result<NodeId> {
        let mut game = self.check_line(parent, moves)?;
        let mut last = parent;
        for &played in moves {
            game.play_unchecked(played);
            let is_same = |&child: &NodeId| self.tree[child].played() == Some(played);
            last = match (self.tree.children(last).into_iter().find(is_same), self.tree[last].next)
            {
                (Some(known), _) => known,
                (None, Some(next)) if self.tree[next].is_move() => {
                    let start = self.open_variation(next)?;
                    self.tree.append_move(start, played, game.position())
                }
                (None, _) => self.tree.append_move(last, played, game.position()),
            };
        }
        self.update_main_line();
        Ok(last)
    }

    /// Adds a line in place of the move at `replaced`, even if one with the same first move is there.
    /// Returns the start of that variation.
    pub fn add_variation(&mut self, replaced: NodeId, moves: &[Move]) -> Result<NodeId> {
        if !self.existing(replaced)?.data().is_move() || moves.is_empty() {
            refuse!(Value, "a variation needs a move to replace, and a move of its own");
        }
        let mut game = self.check_line(self.tree.branch_point(replaced), moves)?;
        let start = self.open_variation(replaced)?;
        moves.iter().fold(start, |last, &played| {
            game.play_unchecked(played);
            self.tree.append_move(last, played, game.position())
        });
        Ok(start)
    }

    /// Deletes a move and all that follows it. If it has variations, the first takes its place. Given
    /// the start of a variation, it deletes that whole variation.
    pub fn delete(&mut self, id: NodeId) -> Result<()> {
        let node = self.existing(id)?.data();
        let Some(previous) = node.previous else {
            refuse!(Value, "the start of the game cannot be deleted");
        };
        let (is_move, is_variation, before) =
            (node.is_move(), node.is_start(), &self.tree[previous]);
        // The first move of a variation takes the comments before it along.
        let takes_start = !node.is_start()
            && node.variations().next().is_none()
            && previous != NodeId::ROOT
            && before.is_start()
            && before.variations().next().is_none();
        let doomed = match is_move.then(|| self.tree.successor(id)).flatten() {
            Some(successor) => {
                self.tree.swap_with_parent_line(successor);
                successor
            }
            None if takes_start => previous,
            None => id,
        };
        self.tree.remove(doomed);
        // A review deletes a variation for each of its notes, and must not walk the game every time.
        if !is_variation {
            self.update_main_line();
        }
        Ok(())
    }

    /// Swaps the variation that holds `id` with the line that it branches from. In the main line it
    /// does nothing.
    pub fn promote(&mut self, id: NodeId) -> Result<()> {
        self.promote_by(id, 1)
    }

    /// Promotes until the way to `id` is the main line.
    pub fn promote_to_main_line(&mut self, id: NodeId) -> Result<()> {
        self.promote_by(id, usize::MAX)
    }

    fn promote_by(&mut self, id: NodeId, levels: usize) -> Result<()> {
        let node = self.existing(id)?;
        let id = node.next().filter(|_| node.data().is_start()).unwrap_or(node).id;
        let mut tree = self.tree.clone();
        for _ in 0..levels.min(tree.depth(id)) {
            let start = tree.start_of_line(id);
            if tree[start].next.is_none_or(|first| tree[first].played().is_none()) {
                refuse!(Value, "only a line that starts with a legal move can be promoted");
            }
            tree.swap_with_parent_line(start);
        }
        check_depth(tree.walk(NodeId::ROOT).map(|(_, depth)| depth).max().unwrap_or(0))?;
        self.tree = tree;
        self.update_main_line();
        Ok(())
    }

    /// Gives up the text that could not be read, so that the rest of the game can be written. A
    /// comment before the first move says what was wrong.
    #[doc(hidden)]
    pub fn give_up_unreadable(&mut self) {
        if let Some(problem) = self.text_error.take() {
            let comment = format!("Part of this game could not be read: {}.", problem.message);
            self.tree[NodeId::ROOT].entries.insert(0, Entry::Comment(comment));
        }
    }

    pub(crate) fn existing(&self, id: NodeId) -> Result<Node<'_>> {
        match self.node(id) {
            Some(node) => Ok(node),
            None => refuse!(Value, "that move is not in the game; it may have been deleted"),
        }
    }

    /// Fails unless `moves` are legal after `parent`. Returns the game before them.
    fn check_line(&self, parent: NodeId, moves: &[Move]) -> Result<Game> {
        let Some((variant, &position)) = self.variant().zip(self.existing(parent)?.position())
        else {
            refuse!(IllegalMove, "no move can be added after one that is not legal");
        };
        let mut game = Game::starting_from(variant, position);
        moves.iter().try_for_each(|&played| game.play(played))?;
        Ok(game.start())
    }

    fn open_variation(&mut self, owner: NodeId) -> Result<NodeId> {
        check_depth(self.tree.depth(owner) + 1)?;
        Ok(self.tree.open_variation(owner))
    }
}

/// We must not write what we would refuse to read.
fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_NESTING {
        refuse!(Value, "variations cannot be nested more than {MAX_NESTING} deep");
    }
    Ok(())
}

impl Tree {
    /// Afterwards `start` leads the line that its variation has displaced.
    fn swap_with_parent_line(&mut self, start: NodeId) {
        let (Some(owner), Some(promoted)) = (self[start].previous, self[start].next) else {
            return;
        };
        let point = self.branch_point(owner);
        let displaced = self[point].next;
        self.link(point, Some(promoted));
        self.link(start, displaced);

        // What was written before the variation's first move still stands before that move.
        let (leading, nested) = self.take_entries(start);
        self.hang_on(point, leading);
        if point != owner {
            // The variations move over, with the text between them. Marks and commands describe the
            // displaced move, so they stay with it.
            let entries = &mut self[owner].entries;
            let first = entries.iter().position(|entry| matches!(entry, Entry::Variation(_)));
            let moving = entries.extract_if(first.unwrap_or(0).., |entry| match entry {
                Entry::Mark(_) => false,
                Entry::Comment(text) => commands_in(text).next().is_none(),
                Entry::Variation(_) => true,
            });
            let moving = moving.collect();
            self.hang_on(promoted, moving);
        }
        self.hang_on(promoted, nested);
        if displaced.is_none() {
            self.remove(start);
        }
    }

    /// The variation that takes the place of a move which is about to be deleted. Legal moves come first.
    fn successor(&mut self, owner: NodeId) -> Option<NodeId> {
        // A variation with no move cannot, so its text and its own variations are moved out of it.
        loop {
            let empty = self[owner].variations().find(|&start| self[start].next.is_none());
            let Some(start) = empty else { break };
            let (text, nested) = self.take_entries(start);
            self.hang_on(self.branch_point(owner), text);
            self.hang_on(owner, nested);
            self.remove(start);
        }
        self[owner].variations().min_by_key(|&start| {
            self[start].next.map(|first| (self[first].played().is_none(), !self[first].is_move()))
        })
    }

    /// Takes away a node's marks and comments, and its variations.
    fn take_entries(&mut self, id: NodeId) -> (Vec<Entry>, Vec<Entry>) {
        let entries = std::mem::take(&mut self[id].entries).into_iter();
        entries.partition(|entry| !matches!(entry, Entry::Variation(_)))
    }

    fn hang_on(&mut self, owner: NodeId, entries: Vec<Entry>) {
        for entry in entries {
            if let Entry::Variation(start) = entry {
                self[start].previous = Some(owner);
            }
            self[owner].entries.push(entry);
        }
    }

    /// Removes a node with all that hangs on it or follows it.
    fn remove(&mut self, id: NodeId) {
        let Some(previous) = self[id].previous else { return };
        if self[id].is_start() {
            self[previous].entries.retain(|entry| *entry != Entry::Variation(id));
        } else {
            self[previous].next = None;
        }
        for (gone, _) in Vec::from_iter(self.walk(id)) {
            (self[gone].is_deleted, self[gone].entries) = (true, Vec::new());
        }
        // PDN has no empty variation.
        let rest = &self[previous];
        if rest.is_start() && rest.next.is_none() && rest.entries.is_empty() {
            self.remove(previous);
        }
    }
}
