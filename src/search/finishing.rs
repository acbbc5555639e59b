//! Playing on inside compact tables, which know who wins but not how.
//!
//! The root keeps to the moves that hold its value. Below it, a draw by the tables ends a line, and
//! a win does not: the net has to show progress, until a capture leads to a smaller table.

use super::Request;
use super::tree::Worker;
use crate::eval::Score;
use crate::rules::{Move, Position, with_rules};
use crate::tablebase::Wdl;

impl Request<'_> {
    pub(super) fn look_up_moves(&mut self) {
        let (game, position) = (self.game, self.game.position());
        let Some(tables) = self.knowledge.tables.as_deref() else { return };
        if position.occupied().len() <= self.knowledge.table_pieces
            && tables.distance(position).is_none()
        {
            let with_value = |next| {
                Some((next, tables.value(&game.variant().after(position, next))?.reversed()))
            };
            self.move_values =
                self.moves().into_iter().map(with_value).collect::<Option<_>>().unwrap_or_default();
        }
    }

    fn root_value(&self) -> Option<Wdl> {
        [Wdl::Win, Wdl::Draw, Wdl::Loss]
            .into_iter()
            .find(|value| self.move_values.iter().any(|(_, own)| own == value))
    }

    /// The moves worth searching.
    pub(super) fn root_moves(&self) -> Vec<Move> {
        let Some(best) = self.root_value().filter(|_| self.options.multi_pv == 1) else {
            return self.moves();
        };
        self.move_values
            .iter()
            .filter(|(_, value)| *value == best)
            .map(|&(holding, _)| holding)
            .collect()
    }

    /// The most pieces with which the tree looks a position up. In a drawn root, the net chooses
    /// among the drawing moves as if the opponent could go wrong.
    pub(super) fn probed_pieces(&self) -> u32 {
        let is_finishing =
            self.root_value().is_some_and(|value| value != Wdl::Draw || self.options.multi_pv > 1);
        self.knowledge
            .table_pieces
            .min(self.game.position().occupied().len().saturating_sub((!is_finishing).into()))
    }

    /// What the tables know stands in for an estimate. A draw that the rules force stays one.
    pub(super) fn shown_score(&self, first: Move, score: Score) -> Score {
        match self.move_values.iter().find(|&&(known, _)| known == first) {
            Some((_, Wdl::Draw)) => Score::DRAW,
            Some(_) if score.is_decided() || score == Score::DRAW => score,
            Some((_, Wdl::Win)) => Score::SLOWEST_TABLE_WIN,
            Some((_, Wdl::Loss)) => -Score::SLOWEST_TABLE_WIN,
            None => score,
        }
    }
}

impl Worker<'_> {
    /// The winner's estimate, bent to stay above a draw.
    #[inline(never)]
    pub(super) fn progress(&mut self, position: &Position, value: Wdl) -> Score {
        let own = with_rules!(self.variant, |rules| self.evaluator.evaluate(rules, position));
        let Score(lead) = if value == Wdl::Win { own } else { -own };
        Score(if lead >= Score::MAN { lead } else { Score::MAN.pow(2) / (2 * Score::MAN - lead) })
    }

    /// The winner's score for a table that has no distance: better when sooner, and when easier.
    pub(super) fn win_without_distance(
        &mut self,
        position: &Position,
        value: Wdl,
        ply: usize,
    ) -> Score {
        let ease = (self.progress(position, value).0 / 4).min(3 * Score::MAN);
        Score::SLOWEST_TABLE_WIN + (Score::MAN + ease - ply as i32)
    }
}
