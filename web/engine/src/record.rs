//! The game on the page. The script names a position in it by the number of its node.

use damengine::analysis::review::steps::{Evaluation, GameTree, Layout};
use damengine::analysis::wording::{outcome_text, side_name};
use damengine::pdn::{Node, NodeId, Reader, Record};
use damengine::{Game, Move, Notation, Variant, pasted_moves};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Result, required};

/// A record whose main line is legal.
#[wasm_bindgen]
pub struct GameRecord {
    pub(crate) record: Record,
    pub(crate) variant: Variant,
    /// Those of the last annotation, for the start and the moves of the main line that it covered.
    pub(crate) evaluations: Vec<Evaluation>,
}

/// The form in which the browser stores a game.
#[derive(Serialize, Deserialize, Tsify)]
pub struct SavedGame {
    pdn: String,
    evaluations: Vec<Evaluation>,
}

/// What can happen next in a position.
#[derive(Serialize, Tsify)]
pub struct Outlook {
    turn: &'static str,
    legal: Vec<LegalMove>,
    /// How the game has ended, as a sentence.
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<String>,
    game: HubPosition,
}

/// Its squares are indices into the layout.
#[derive(Serialize, Tsify)]
struct LegalMove {
    text: String,
    from: usize,
    to: usize,
    captured: Vec<usize>,
}

/// The arguments of Hub's `pos`. The engine needs the moves to apply the draw rules.
#[derive(Serialize, Tsify)]
struct HubPosition {
    fen: String,
    moves: Vec<String>,
}

#[wasm_bindgen]
impl GameRecord {
    /// A game with no moves. House rules may follow the variant's name.
    #[wasm_bindgen(constructor)]
    pub fn new(variant: &str, fen: Option<String>) -> Result<Self> {
        let variant = Variant::from_label(variant)?;
        let game = fen.map_or(Ok(Game::new(variant)), |fen| Game::from_fen(variant, &fen))?;
        Ok(Self { record: Record::new("", ["", ""], &game), variant, evaluations: Vec::new() })
    }

    /// One game of a PDN file. `variant` overrules its tags.
    #[wasm_bindgen(js_name = fromFile)]
    pub fn from_file(file: &[u8], index: usize, variant: Option<String>) -> Result<Self> {
        let chosen = variant.as_deref().map(Variant::from_label).transpose()?;
        let read = |variant| -> Result<Record> {
            Ok(required(Reader::new(file, variant, None).nth(index), "the text holds no game")??)
        };
        let mut record = read(chosen)?;
        if record.is_guess() {
            // Settle the guess so that it is written as a tag. New moves could lead to another guess.
            record = read(record.variant())?;
        }
        if let Some(error) = record.error() {
            return Err(JsError::new(&error.to_string()));
        }
        let game = record.game().filter(|game| game.history().len() == record.ply_count());
        let variant = required(game, "the game sets up a new position on its way")?.variant();
        Ok(Self { record, variant, evaluations: Vec::new() })
    }

    #[wasm_bindgen(js_name = fromSaved)]
    pub fn from_saved(saved: Ts<SavedGame>) -> Result<Self> {
        let SavedGame { pdn, evaluations } = saved.to_rust()?;
        Ok(Self { evaluations, ..Self::from_file(pdn.as_bytes(), 0, None)? })
    }

    pub fn saved(&self) -> Result<Ts<SavedGame>> {
        Ok(SavedGame { pdn: self.pdn()?, evaluations: self.evaluations.clone() }.into_ts()?)
    }

    pub fn pdn(&self) -> Result<String> {
        Ok(self.record.to_pdn(None)?)
    }

    pub fn tree(&self) -> Result<Ts<GameTree>> {
        let tree = GameTree::new(&self.record, self.notation(), &self.evaluations)?;
        Ok(required(tree, "the game has no start")?.into_ts()?)
    }

    /// The colour that moves first in this variant.
    pub fn opener(&self) -> String {
        side_name(self.variant.opener()).into()
    }

    #[wasm_bindgen(js_name = setTag)]
    pub fn set_tag(&mut self, name: &str, value: &str) {
        self.record.set_tag(name, value);
    }

    pub fn outlook(&self, node: u32) -> Result<Ts<Outlook>> {
        let (game, layout) = (self.game_at(node.into())?, Layout::new(self.notation()));
        let legal = game.legal_moves().into_iter().filter(|_| game.outcome().is_none());
        let legal = legal.map(|legal| LegalMove {
            text: self.notation().write_path(&game, legal),
            from: layout.index_of(legal.from()),
            to: layout.index_of(legal.to()),
            captured: legal.captures().map(|square| layout.index_of(square)).collect(),
        });
        let moves = game.history().map(|(_, played)| game.move_text(played)).collect();
        let outlook = Outlook {
            turn: side_name(game.turn()),
            legal: legal.collect(),
            ending: game.outcome().map(outcome_text),
            game: HubPosition { fen: game.start().fen(), moves },
        };
        Ok(outlook.into_ts()?)
    }

    /// Some moves after `node`, written as the page shows them.
    #[wasm_bindgen(js_name = moveTexts)]
    pub fn move_texts(&self, node: u32, moves: &str) -> Result<Vec<String>> {
        let game = self.game_at(node.into())?;
        Ok(self.notation().write_line(&game, &self.read_moves(game.clone(), moves)?))
    }

    /// Plays some moves after `node`, and returns the last node. A move that differs from the one in
    /// the game starts a variation, or with `replaces` deletes the rest of the line.
    pub fn play(&mut self, node: u32, moves: &str, replaces: bool) -> Result<u32> {
        let mut last = NodeId::from(node);
        for played in self.read_moves(self.game_at(last)?, moves)? {
            if replaces && self.node(last)?.next().is_some_and(|next| next.played() != Some(played))
            {
                self.delete_after(last)?;
            }
            last = self.record.add_move(last, played)?;
        }
        let ends_main_line = self.record.root().line().last().map(Node::id) == Some(last);
        if let Some(outcome) = self.game_at(last)?.outcome().filter(|_| ends_main_line) {
            self.record.set_winner(outcome.winner);
        }
        Ok(last.into())
    }

    /// Deletes the last move of `side` up to `node`, with all that follows. Returns the node before it.
    #[wasm_bindgen(js_name = takeBack)]
    pub fn take_back(&mut self, node: u32, side: &str) -> Result<u32> {
        let mut earlier = std::iter::successors(self.node(node.into())?.parent(), |it| it.parent());
        let is_sides_turn =
            |node: &Node| node.game().is_some_and(|it| side_name(it.turn()) == side);
        let before = required(earlier.find(is_sides_turn), "You have made no move.")?.id();
        self.delete_after(before)?;
        Ok(before.into())
    }
}

impl GameRecord {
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

    /// Reads moves that a person has typed, or that the engine has sent.
    pub(crate) fn read_moves(&self, mut game: Game, moves: &str) -> Result<Vec<Move>> {
        let read = |text| {
            let typed = |_| self.notation().read_typed_move(&game, text);
            let played = game.parse_move(text).or_else(typed)?;
            game = game.after(played);
            Ok(played)
        };
        pasted_moves(moves).map(read).collect()
    }

    fn delete_after(&mut self, id: NodeId) -> Result<()> {
        // A variation takes the place of a deleted move, so go on until none is left.
        while let Some(next) = self.node(id)?.next().map(Node::id) {
            self.record.delete(next)?;
        }
        if self.node(id)?.is_in_main_line() {
            self.record.set_tag("Result", "*");
            self.evaluations.truncate(self.record.ply_count() + 1);
        }
        Ok(())
    }
}
