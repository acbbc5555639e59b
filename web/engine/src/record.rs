//! The game on the page: opening it, storing it and drawing it. The script names a position in it by
//! the number of its node.

use damengine::analysis::review::steps::{Evaluation, Evaluations, GameTree, Header, Performance};
use damengine::pdn::{Node, NodeId, Reader, Record};
use damengine::{Game, Notation, Variant};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Result, required};

/// A record that has a position to start from.
#[wasm_bindgen]
#[derive(Clone)]
pub struct GameRecord {
    pub(crate) record: Record,
    pub(crate) variant: Variant,
    pub(crate) evaluations: Evaluations,
    /// White's and Black's in the last review, and the main line that it judged.
    pub(crate) players: Vec<Performance>,
    pub(crate) reviewed_line: Vec<NodeId>,
}

/// The form in which the browser stores a game.
#[derive(Serialize, Deserialize, Tsify)]
pub struct SavedGame {
    pdn: String,
    /// One for each position, in the order written, since the ids of nodes do not outlive the PDN.
    evaluations: Vec<Option<Evaluation>>,
    players: Vec<Performance>,
}

/// What is wrong with a game. The error comes with the number of the move, if it is about one.
#[derive(Serialize, Tsify)]
pub struct Problems {
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    number: Option<String>,
}

#[wasm_bindgen]
impl GameRecord {
    /// A game with no moves. House rules may follow the variant's name.
    #[wasm_bindgen(constructor)]
    pub fn new(variant: &str, fen: Option<String>) -> Result<Self> {
        let variant = Variant::from_label(variant)?;
        let game = fen.map_or(Ok(Game::new(variant)), |fen| Game::from_fen(variant, &fen))?;
        Ok(Self::of(Record::new("", ["", ""], &game), variant))
    }

    /// The first game of a PDN text, as far as it can be read. `variant` overrules its tags.
    #[wasm_bindgen(js_name = fromPdn)]
    pub fn from_pdn(pdn: &str, variant: Option<String>) -> Result<Self> {
        let read = |variant| -> Result<Record> {
            let first = Reader::new(pdn.as_bytes(), variant, None).next();
            Ok(required(first, "the text holds no game")??)
        };
        let mut record = read(variant.as_deref().map(Variant::from_label).transpose()?)?;
        if record.is_guess() {
            // Settle the guess so that it is written as a tag. New moves could lead to another guess.
            record = read(record.variant())?;
        }
        let cause = record.error().map_or("", |error| &error.message);
        let variant = required(record.start(), cause)?.variant();
        record.give_up_unreadable();
        Ok(Self::of(record, variant))
    }

    #[wasm_bindgen(js_name = fromSaved)]
    pub fn from_saved(saved: Ts<SavedGame>) -> Result<Self> {
        let SavedGame { pdn, evaluations, players } = saved.to_rust()?;
        let game = Self::from_pdn(&pdn, None)?;
        let placed = game.positions().zip(evaluations).filter_map(|(id, it)| Some((id, it?)));
        Ok(Self { evaluations: placed.collect(), players, reviewed_line: game.main_line(), ..game })
    }

    pub fn saved(&self) -> Result<Ts<SavedGame>> {
        let evaluations = self.positions().map(|id| self.evaluations.get(&id).cloned()).collect();
        let is_reviewed = self.reviewed_line == self.main_line();
        let players = if is_reviewed { self.players.clone() } else { Vec::new() };
        Ok(SavedGame { pdn: self.record.to_pdn(None)?, evaluations, players }.into_ts()?)
    }

    /// Its nodes have the same numbers as this record's.
    pub fn copy(&self) -> Self {
        self.clone()
    }

    pub fn header(&self) -> Result<Ts<Header>> {
        Ok(Header::new(&self.record).into_ts()?)
    }

    pub fn problems(&self) -> Result<Ts<Problems>> {
        let bad = self.record.root().line().find(|node| node.error().is_some());
        let error = self.record.error().map(|error| error.message.clone());
        Ok(Problems { error, number: bad.map(Node::number) }.into_ts()?)
    }

    pub fn tree(&self) -> Result<Ts<GameTree>> {
        let tree = GameTree::new(&self.record, self.notation(), &self.evaluations)?;
        Ok(required(tree, "the game has no start")?.into_ts()?)
    }
}

impl GameRecord {
    fn of(record: Record, variant: Variant) -> Self {
        let (evaluations, players, reviewed_line) = Default::default();
        Self { record, variant, evaluations, players, reviewed_line }
    }

    /// The page always names the squares as the variant's books do, whatever the file did.
    pub(crate) fn notation(&self) -> Notation {
        Notation::printed(self.variant)
    }

    pub(crate) fn node(&self, id: NodeId) -> Result<Node<'_>> {
        required(self.record.node(id), "that move is not in the game")
    }

    pub(crate) fn game_at(&self, id: NodeId) -> Result<Game> {
        required(self.node(id)?.game(), "that move is not legal")
    }

    /// The start and the nodes of the main line.
    pub(crate) fn main_line(&self) -> Vec<NodeId> {
        std::iter::once(NodeId::ROOT).chain(self.record.root().line().map(Node::id)).collect()
    }

    /// The start and every legal move.
    fn positions(&self) -> impl Iterator<Item = NodeId> {
        let moves = self.record.nodes().filter(|node| node.played().is_some());
        std::iter::once(NodeId::ROOT).chain(moves.map(Node::id))
    }
}
