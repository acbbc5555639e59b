//! Changing the marks, comments and commands of a [`Record`].

use super::command::{commands_in, is_command_name, without_spans};
use super::game_text::FORCED;
use super::record::Record;
use super::token::{MAX_TOKEN_LEN, is_mark};
use super::tree::{Entry, NodeId};
use crate::error::{Result, quote, refuse};
use crate::rules::Move;

/// What [`Record::annotate`] adds to one move. The default adds nothing.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Note {
    mark: Option<String>,
    comment: String,
    variation: Vec<Move>,
}

impl Note {
    /// A comment.
    pub fn new(comment: impl Into<String>) -> Self {
        Self { comment: comment.into(), ..Self::default() }
    }

    /// Adds a mark made of `!` and `?`, unless the move has a mark already.
    pub fn marked(self, mark: &str) -> Self {
        let mark = mark.replace(|c| c != '!' && c != '?', "");
        Self { mark: (!mark.is_empty()).then_some(mark), ..self }
    }

    /// Adds a line in place of the move, if that line is legal.
    pub fn with_variation(self, variation: Vec<Move>) -> Self {
        Self { variation, ..self }
    }
}

impl Record {
    /// Adds one note to each of the [`Self::plies`] in turn, unless the move has that comment already.
    pub fn annotate(&mut self, notes: impl IntoIterator<Item = Note>) {
        let moves = self.root().line().filter(|node| node.played().is_some()).map(|node| node.id);
        for (id, note) in Vec::from_iter(moves).into_iter().zip(notes) {
            let entries = &mut self.tree[id].entries;
            let has_mark = entries.iter().any(|it| matches!(it, Entry::Mark(it) if it != FORCED));
            entries.splice(..0, note.mark.filter(|_| !has_mark).map(Entry::Mark));
            let words = || note.comment.split_whitespace();
            let is_same =
                |it: &Entry| matches!(it, Entry::Comment(it) if it.split_whitespace().eq(words()));
            if entries.iter().any(is_same) {
                continue;
            }
            if !note.comment.is_empty() {
                entries.insert(before_variations(entries), Entry::Comment(note.comment));
            }
            // An empty or illegal line is refused, and the rest of the note stands without it.
            self.add_variation(id, &note.variation).ok();
        }
    }

    /// Replaces a node's marks by those in `marks`, which are separated by spaces, as in `!? $14`.
    pub fn set_marks(&mut self, id: NodeId, marks: &str) -> Result<()> {
        if let Some(bad) = marks.split_whitespace().find(|mark| !is_mark(mark)) {
            refuse!(Value, "{} is not a mark such as !, ?? or $14", quote(bad));
        }
        let entries = self.entries_mut(id)?;
        entries.retain(|entry| !matches!(entry, Entry::Mark(_)));
        entries.splice(..0, marks.split_whitespace().map(|mark| Entry::Mark(mark.into())));
        Ok(())
    }

    /// Replaces the text of all of a node's comments by `text`, which may be empty. Their commands stay.
    pub fn set_comment(&mut self, id: NodeId, text: &str) -> Result<()> {
        check_comment(text)?;
        let entries = self.entries_mut(id)?;
        entries.retain_mut(|entry| {
            let Entry::Comment(old) = entry else { return true };
            *old = Vec::from_iter(commands_in(old).map(|command| &old[command.span])).join(" ");
            !old.is_empty()
        });
        if !text.trim().is_empty() {
            entries.insert(before_variations(entries), Entry::Comment(text.into()));
        }
        Ok(())
    }

    /// Adds a comment so that it has this index among the node's
    /// [annotations](super::Node::annotations), or else comes last.
    pub fn insert_comment(&mut self, id: NodeId, index: usize, text: &str) -> Result<()> {
        check_comment(text)?;
        let entries = self.entries_mut(id)?;
        entries.insert(index.min(entries.len()), Entry::Comment(text.into()));
        Ok(())
    }

    /// Replaces the whole comment at this index among the node's
    /// [annotations](super::Node::annotations). An empty text removes it.
    pub fn replace_comment(&mut self, id: NodeId, index: usize, text: &str) -> Result<()> {
        check_comment(text)?;
        let entries = self.entries_mut(id)?;
        match entries.get_mut(index) {
            Some(Entry::Comment(_)) if text.trim().is_empty() => drop(entries.remove(index)),
            Some(Entry::Comment(old)) => *old = text.into(),
            _ => refuse!(Value, "annotation {index} of that move is not a comment"),
        }
        Ok(())
    }

    /// Gives a node the command `[%name value]`, in place of its first one of that name.
    pub fn set_command(&mut self, id: NodeId, name: &str, value: &str) -> Result<()> {
        let command = format!("[%{name} {value}]");
        if !is_command_name(name) || value.contains(['[', ']', '{', '}']) {
            let command = quote(&command);
            refuse!(Value, "{command} is no command: it needs a plain name, and no more brackets");
        }
        check_comment(&command)?;
        let entries = self.entries_mut(id)?;
        for entry in entries.iter_mut() {
            let Entry::Comment(text) = entry else { continue };
            let found = commands_in(text).find(|old| old.name == name).map(|old| old.span);
            if let Some(span) = found {
                text.replace_range(span, &command);
                return Ok(());
            }
        }
        entries.insert(before_variations(entries), Entry::Comment(command));
        Ok(())
    }

    /// Removes all of a node's commands of that name.
    pub fn remove_command(&mut self, id: NodeId, name: &str) -> Result<()> {
        self.entries_mut(id)?.retain_mut(|entry| {
            let Entry::Comment(text) = entry else { return true };
            let named = commands_in(text).filter(|command| command.name == name);
            let spans = Vec::from_iter(named.map(|command| command.span));
            if spans.is_empty() {
                return true;
            }
            *text = without_spans(text, spans);
            !text.is_empty()
        });
        Ok(())
    }

    fn entries_mut(&mut self, id: NodeId) -> Result<&mut Vec<Entry>> {
        self.existing(id)?;
        Ok(&mut self.tree[id].entries)
    }
}

fn before_variations(entries: &[Entry]) -> usize {
    entries.iter().take_while(|entry| !matches!(entry, Entry::Variation(_))).count()
}

/// We must not write what we would refuse to read.
fn check_comment(text: &str) -> Result<()> {
    if text.len() + "{}".len() > MAX_TOKEN_LEN {
        refuse!(Value, "a comment cannot be longer than {} KB", MAX_TOKEN_LEN >> 10);
    }
    Ok(())
}
