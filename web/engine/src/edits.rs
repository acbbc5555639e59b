//! Changing the page's game. Only `delete` takes a move away.

use damengine::Move;
use damengine::analysis::review::steps::move_mark;
use damengine::pdn::{Annotation, Node, NodeId, commands_in, typed_moves, without_commands};
use wasm_bindgen::prelude::*;

use crate::record::GameRecord;
use crate::{Result, required, side};

#[wasm_bindgen]
impl GameRecord {
    /// Tries some moves after `node`, and returns the last node. If the game `is_closed`, moves after
    /// its last one do not join it, but go into a variation that repeats that move.
    #[wasm_bindgen(js_name = addMoves)]
    pub fn add_moves(&mut self, node: u32, moves: &str, is_closed: bool) -> Result<u32> {
        let mut last = NodeId::from(node);
        let moves = typed_moves(&self.game_at(last)?, moves)?;
        for played in moves {
            if is_closed && self.main_line().last() == Some(&last) {
                last = self.repetition_of(last)?;
            }
            last = self.record.add_move(last, played)?;
        }
        Ok(last.into())
    }

    /// Plays one move of a game against the engine. Moves that were taken back become a variation.
    pub fn advance(&mut self, node: u32, text: &str) -> Result<u32> {
        let moves = typed_moves(&self.game_at(node.into())?, text)?;
        let played = required(<[Move; 1]>::try_from(moves).ok(), "type one move at a time")?;
        let added = self.record.add_line(node.into(), &played)?;
        self.record.promote_to_main_line(added)?;
        Ok(added.into())
    }

    /// Ends the main line at `node`, and returns its last node. `winner` is a side, or else it is a draw.
    pub fn finish(&mut self, node: u32, winner: &str) -> Result<u32> {
        let mut last = NodeId::from(node);
        if let (Some(played), Some(_)) = (self.node(last)?.played(), self.node(last)?.next()) {
            let start = self.record.add_variation(last, &[played])?;
            last = self.record.add_move(start, played)?;
            self.record.promote_to_main_line(last)?;
        }
        self.record.set_winner(side(winner));
        Ok(last.into())
    }

    /// Gives the game the result that its main line has on the board, if any.
    #[wasm_bindgen(js_name = settleResult)]
    pub fn settle_result(&mut self) {
        match self.record.game().and_then(|game| game.outcome()) {
            Some(outcome) => self.record.set_winner(outcome.winner),
            None => self.record.set_tag("Result", "*"),
        }
    }

    pub fn delete(&mut self, node: u32) -> Result<()> {
        Ok(self.record.delete(node.into())?)
    }

    pub fn promote(&mut self, node: u32, to_main_line: bool) -> Result<()> {
        match to_main_line {
            true => self.record.promote_to_main_line(node.into())?,
            false => self.record.promote(node.into())?,
        }
        // A line that went on after the game's last move leaves only a bare copy of that move behind.
        let path = std::iter::successors(Some(self.node(node.into())?), |it| it.parent());
        let copies = path
            .flat_map(|owner| owner.variations().filter(move |&line| only_repeats(line, owner)));
        Vec::from_iter(copies.map(Node::id))
            .into_iter()
            .try_for_each(|id| Ok(self.record.delete(id)?))
    }

    /// Replaces the mark that judges the move, and keeps its other glyphs. `mark` may be empty.
    #[wasm_bindgen(js_name = setMark)]
    pub fn set_mark(&mut self, node: u32, mark: &str) -> Result<()> {
        let old = self.node(node.into())?.marks();
        let others =
            old.split_whitespace().filter(|old| old.starts_with('$') && move_mark(old).is_none());
        let marks = Vec::from_iter([mark].into_iter().chain(others));
        Ok(self.record.set_marks(node.into(), &marks.join(" "))?)
    }

    /// The words of each of the user's comments on a node.
    pub fn comments(&self, node: u32) -> Result<Vec<String>> {
        Ok(own_comments(self.node(node.into())?).map(|(_, text)| without_commands(text)).collect())
    }

    /// Replaces the words of one of the `comments`, or adds a comment if there is none at `slot`.
    #[wasm_bindgen(js_name = setComment)]
    pub fn set_comment(&mut self, node: u32, slot: usize, words: &str) -> Result<()> {
        let (id, node) = (NodeId::from(node), self.node(node.into())?);
        let old = own_comments(node).nth(slot).map(|(index, text)| (index, text.to_owned()));
        let is_variation = |annotation: &Annotation| matches!(annotation, Annotation::Variation(_));
        let before_variations = node.annotations().take_while(|it| !is_variation(it)).count();
        match old {
            Some((index, old)) => {
                let commands = commands_in(&old).map(|command| &old[command.span]);
                let text = Vec::from_iter(commands.chain([words])).join(" ");
                self.record.replace_comment(id, index, text.trim())?;
            }
            None if words.trim().is_empty() => {}
            None => self.record.insert_comment(id, before_variations, words.trim())?,
        }
        Ok(())
    }

    /// Notes the time that was left after a move, as in `0:04:57`.
    #[wasm_bindgen(js_name = setClock)]
    pub fn set_clock(&mut self, node: u32, time: &str) -> Result<()> {
        Ok(self.record.set_command(node.into(), "clk", time)?)
    }

    #[wasm_bindgen(js_name = setTag)]
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.record.set_tag(name, value);
    }
}

impl GameRecord {
    /// The first move of a variation that repeats the move at `id`. A start or a set-up is returned as
    /// it is, since it has no move to repeat.
    fn repetition_of(&mut self, id: NodeId) -> Result<NodeId> {
        let node = self.node(id)?;
        let Some(played) = node.played() else { return Ok(id) };
        let same = node.variations().filter_map(Node::next).find(|it| it.played() == Some(played));
        if let Some(same) = same {
            return Ok(same.id());
        }
        let start = self.record.add_variation(id, &[played])?;
        Ok(self.record.add_move(start, played)?)
    }
}

fn only_repeats(variation: Node, owner: Node) -> bool {
    let is_bare = |node: Node| node.annotations().len() == 0;
    let is_copy = |first: Node| first.played() == owner.played() && first.next().is_none();
    is_bare(variation) && variation.next().is_some_and(|first| is_copy(first) && is_bare(first))
}

/// The comments that have words and are not our notes, each with its index among the annotations.
fn own_comments(node: Node<'_>) -> impl Iterator<Item = (usize, &str)> {
    let comments = node.annotations().enumerate().filter_map(|(index, it)| match it {
        Annotation::Comment(text) => Some((index, text)),
        _ => None,
    });
    let is_note = |text| commands_in(text).any(|command| command.name == "damengine");
    comments.filter(move |(_, text)| !is_note(text) && !without_commands(text).is_empty())
}
