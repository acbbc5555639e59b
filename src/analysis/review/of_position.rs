//! The best lines of one position as a game that can be saved.

use super::notes::name_annotator;
use super::{Review, ReviewedPosition};
use crate::analysis::best_lines::BestLine;
use crate::analysis::wording::eval_value;
use crate::error::Result;
use crate::pdn::{Node, NodeId, Record};
use crate::rules::Game;

impl Review {
    /// The moves of `game`, followed by the best of its [best lines](crate::analysis::best_lines), with
    /// the others as variations.
    ///
    /// The scores are plain comments, so a later and quicker review of the record keeps them.
    pub fn of_position(game: &Game, lines: &[BestLine]) -> Result<Self> {
        let mut source = Record::new("Analysis", ["?", "?"], game);
        let node = source.root().line().last().map_or(NodeId::ROOT, Node::id);
        game.outcome().into_iter().for_each(|outcome| source.set_winner(outcome.winner));
        let mut record = source.clone();
        for BestLine { assessment, depth, moves, .. } in lines {
            let Some((&first, rest)) = moves.moves.split_first() else { continue };
            let first = record.add_move(node, first)?;
            record.add_line(first, rest)?;
            let eval = eval_value(assessment.score);
            let words =
                if assessment.is_in_words() { format!("{assessment}. ") } else { String::new() };
            record.insert_comment(first, 0, &format!("[%eval {eval}] {words}Depth {depth}"))?;
        }
        name_annotator(&mut record);
        let position = lines.first().map(|best| ReviewedPosition {
            node,
            fen: game.fen(),
            assessment: best.assessment,
            moves: best.moves.clone(),
        });
        Ok(Self { position, ..Self::empty(record, source) })
    }
}
