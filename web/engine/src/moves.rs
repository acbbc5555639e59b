//! What can be played in a position of the page's game.

use damengine::analysis::draw_offer;
use damengine::analysis::review::steps::{Layout, Route};
use damengine::analysis::wording::side_name;
use damengine::pdn::{Node, NodeId};
use damengine::{Game, Outcome, Reason};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::record::GameRecord;
use crate::{Result, required};

/// What can happen next in a position.
#[derive(Serialize, Tsify)]
pub struct Outlook {
    legal: Vec<LegalMove>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ending: Option<Ending>,
    game: HubPosition,
}

#[derive(Serialize, Tsify)]
struct LegalMove {
    text: String,
    /// The same move as the engine writes it.
    hub: String,
    route: Route,
}

#[derive(Serialize, Tsify)]
struct Ending {
    #[tsify(type = "Side | \"draw\"")]
    winner: &'static str,
    /// Why, as a sentence.
    reason: String,
}

/// The arguments of Hub's `pos`. The engine needs the moves to apply the draw rules.
#[derive(Serialize, Tsify)]
struct HubPosition {
    fen: String,
    moves: Vec<String>,
}

/// A legal move that starts as a person has entered it so far.
#[derive(Serialize, Tsify)]
pub struct Candidate {
    /// Its index among the legal moves.
    index: usize,
    /// The pieces that have been jumped, and the squares on which the next hop may land.
    taken: Vec<usize>,
    next: Vec<usize>,
}

#[derive(Serialize, Tsify)]
pub struct NumberedMove {
    number: String,
    text: String,
}

#[wasm_bindgen]
impl GameRecord {
    pub fn outlook(&self, node: u32) -> Result<Ts<Outlook>> {
        let (game, layout) = (self.game_at(node.into())?, Layout::new(self.notation()));
        let legal = game.legal_moves().into_iter().filter(|_| game.outcome().is_none());
        let legal = legal.map(|legal| LegalMove {
            text: self.notation().write_path(&game, legal),
            hub: game.move_text(legal),
            route: layout.route(&game, legal),
        });
        let moves = game.history().map(|(_, played)| game.move_text(played)).collect();
        let outlook = Outlook {
            legal: legal.collect(),
            ending: game.outcome().map(|outcome| ending(&game, outcome)),
            game: HubPosition { fen: game.start().fen(), moves },
        };
        Ok(outlook.into_ts()?)
    }

    /// The moves of the piece on `from` that can start with these `landings`.
    pub fn candidates(
        &self,
        node: u32,
        from: usize,
        landings: &[usize],
    ) -> Result<Vec<Ts<Candidate>>> {
        let (game, layout) = (self.game_at(node.into())?, Layout::new(self.notation()));
        let landings = Vec::from_iter(landings.iter().filter_map(|&index| layout.square(index)));
        let own = game.legal_moves().into_iter().enumerate();
        let own = own.filter(|(_, legal)| Some(legal.from()) == layout.square(from));
        let candidates = own.filter_map(|(index, legal)| {
            let (taken, next) = game.follow(legal, &landings)?;
            Some(Candidate {
                index,
                taken: layout.indices_of(&taken),
                next: layout.indices_of(&next),
            })
        });
        candidates.map(|candidate| Ok(candidate.into_ts()?)).collect()
    }

    /// The engine's moves after `node`, up to the end of the game, with the numbers that they would have.
    pub fn numbered(&self, node: u32, moves: &str) -> Result<Vec<Ts<NumberedMove>>> {
        let (game, mut scratch) = (self.game_at(node.into())?, self.record.clone());
        let mut reached = game.clone();
        let read = |text| {
            let played = reached.parse_move(text).ok().filter(|_| reached.outcome().is_none())?;
            reached.play_unchecked(played);
            Some(played)
        };
        let moves = Vec::from_iter(moves.split(' ').map_while(read));
        let last = scratch.add_line(NodeId::from(node), &moves)?;
        let last = required(scratch.node(last), "that move is not in the game")?;
        let nodes = std::iter::successors(Some(last), |node| node.parent()).take(moves.len());
        let numbers = Vec::from_iter(nodes.map(Node::number)).into_iter().rev();
        let numbered = numbers.zip(self.notation().write_line(&game, &moves));
        numbered.map(|(number, text)| Ok(NumberedMove { number, text }.into_ts()?)).collect()
    }

    /// Whether the engine agrees to a draw, if the side to move offers one and can expect `points`.
    #[wasm_bindgen(js_name = acceptsDraw)]
    pub fn accepts_draw(&self, node: u32, points: f64) -> Result<bool> {
        Ok(draw_offer::accepts(&self.game_at(node.into())?, points))
    }
}

fn ending(game: &Game, Outcome { winner, reason, .. }: Outcome) -> Ending {
    let (stuck, has_pieces) =
        (side_name(game.turn()), game.position().squares(game.turn()).next().is_some());
    let reason = match reason {
        Reason::NoMove if has_pieces => format!("{stuck} cannot move."),
        Reason::NoMove => format!("{stuck} has no pieces left."),
        Reason::Repetition => "The same position has arisen three times.".into(),
        Reason::Promotion => format!("{} has made the first king.", side_name(!game.turn())),
        Reason::OnePieceEach => "Each side has one piece left.".into(),
        _ => "The moves that the rules allow without progress are used up.".into(),
    };
    Ending { winner: winner.map_or("draw", side_name), reason }
}
