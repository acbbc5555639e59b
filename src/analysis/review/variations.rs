//! Judging the user's variations, each as a short game of its own.

use std::collections::HashMap;

use rayon::prelude::*;
use serde::Serialize;

use super::judge::played_on;
use super::reviewed_move::ReviewedMove;
use crate::analysis::analyst::Analyst;
use crate::error::Result;
use crate::notation::Notation;
use crate::pdn::{Node, NodeId, NodeKind, Record};
use crate::rules::Game;

/// A variation of a reviewed game.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReviewedVariation {
    /// The node with which it starts.
    #[serde(skip)]
    pub start: NodeId,
    /// How many plies of the main line come before the point at which it, or the variation that it
    /// lies in, branches off.
    #[serde(rename = "ply")]
    pub main_plies: usize,
    /// 1 if it branches from the main line, 2 if from such a variation, and so on.
    pub level: usize,
    /// The number of its first move, as in `12...`.
    pub number: String,
    /// The position before that move.
    pub fen: String,
    /// Its legal moves.
    pub moves: Vec<ReviewedMove>,
}

/// What is known at a node.
#[derive(Clone)]
struct Reached {
    /// It has only the history that the draw rules need, so that copying it takes constant time.
    game: Game,
    main_plies: usize,
}

impl Analyst {
    /// Every variation that has a legal move, in the order written.
    pub(super) fn judge_variations(
        &self,
        record: &Record,
        notation: Notation,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<ReviewedVariation>> {
        let judge = |(start, level, Reached { game, main_plies }): (NodeId, usize, Reached)| {
            let plies = record.plies_from(start);
            let Some(first) = plies.first() else { return Ok(None) };
            let (number, fen) = (first.number.clone(), first.before.fen());
            let (_, moves) = self.judge_moves(&game, plies, notation, progress)?;
            Ok(Some(ReviewedVariation { start, main_plies, level, number, fen, moves }))
        };
        let judged = starts(record).into_par_iter().with_max_len(1).map(judge);
        judged.filter_map(Result::transpose).collect()
    }
}

/// The start of each variation that has a position, with its level. One pass finds them all.
fn starts(record: &Record) -> Vec<(NodeId, usize, Reached)> {
    let (mut reached, mut starts) = (HashMap::<NodeId, Reached>::new(), Vec::new());
    for (node, level) in record.nodes_with_levels().filter(|(node, _)| node.position().is_some()) {
        let before = node.parent().map(Node::id).and_then(|parent| reached.get(&parent));
        let main_plies = before.map_or(0, |before| before.main_plies);
        let here = match (node.kind(), before) {
            (NodeKind::Move(played), Some(before)) => Reached {
                game: played_on(&before.game).after(played).recent(),
                main_plies: main_plies + usize::from(level == 0),
            },
            (NodeKind::Start, Some(before)) => {
                starts.push((node.id(), level, before.clone()));
                continue;
            }
            _ => Reached { game: node.game().expect("it has a position"), main_plies },
        };
        reached.insert(node.id(), here);
    }
    starts
}
