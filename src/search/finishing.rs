//! Playing on inside compact tables, which know who wins but not how.
//!
//! The root keeps to the moves that hold its value. A winner also keeps to the shortest way to a
//! conversion, which is a capture or a move of a man, unless the search finds a forced win elsewhere.
//! Below the root, a draw by the tables ends a line, and a win does not: the net has to show progress,
//! until a capture leads to a smaller table.

use super::Request;
use super::node::Node;
use super::tree::{Searched, Tree, Worker};
use super::window::Window;
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Move, Position, Ruleset, with_rules};
use crate::tablebase::{TableSet, Wdl};

/// What the tables know of a move of the root.
#[derive(Clone, Copy)]
pub(super) struct TableMove {
    first: Move,
    value: Wdl,
    /// For a win or a loss, the plies until the next conversion, if they are known. They count one
    /// too many if the loser makes it.
    to_conversion: Option<u16>,
}

impl Request<'_> {
    /// Fills in [`Self::table_moves`]. It may have to solve tables first, while `has_time` says so.
    pub(super) fn look_up_moves(&mut self, has_time: &mut dyn FnMut() -> bool) {
        let Some(tables) = self.knowledge.tables.as_deref() else { return };
        if self.game.position().occupied().len() <= self.knowledge.table_pieces {
            tables.is_ready(&mut *has_time);
        }
        // With distances, they are only needed to see that a win comes too late.
        let distance = tables.distance(self.game.position());
        if distance.is_none_or(|it| it.plies(self.game.variant()) > Some(self.plies_left())) {
            self.table_moves = self.moves_by(tables, has_time).unwrap_or_default();
        }
    }

    fn moves_by(
        &self,
        tables: &TableSet,
        has_time: &mut dyn FnMut() -> bool,
    ) -> Option<Vec<TableMove>> {
        let (variant, position) = (self.game.variant(), self.game.position());
        let looked_up = |first| {
            let next = variant.after(position, first);
            (next.occupied().len() <= self.knowledge.table_pieces).then_some(())?;
            let to_conversion = self.game.converts(first).then_some(1);
            Some(TableMove { first, value: tables.value(&next)?.reversed(), to_conversion })
        };
        let mut moves: Vec<_> = self.moves().into_iter().map(looked_up).collect::<Option<_>>()?;
        let is_needed = match best_value(&moves)? {
            Wdl::Win => !moves.iter().any(|it| it.value == Wdl::Win && it.to_conversion.is_some()),
            Wdl::Draw => false,
            Wdl::Loss => self.plies_left() < u16::MAX,
        };
        if is_needed {
            let kings: Vec<_> = moves.iter_mut().filter(|it| it.to_conversion.is_none()).collect();
            let next: Vec<_> = kings.iter().map(|it| variant.after(position, it.first)).collect();
            let found = tables.distances_to_conversion(&next, has_time).unwrap_or_default();
            for (king_move, distance) in kings.into_iter().zip(found) {
                king_move.to_conversion = distance.one_earlier().steps();
            }
        }
        Some(moves)
    }

    /// The plies until a move count draws the game, unless there is a conversion.
    fn plies_left(&self) -> u16 {
        let left = with_rules!(self.game.variant(), |rules| self.game.clocks().plies_left(rules));
        if self.game.is_out_of_moves() { u16::MAX } else { left }
    }

    fn table_move(&self, first: Move) -> Option<&TableMove> {
        self.table_moves.iter().find(|known| known.first == first)
    }

    /// The moves worth searching.
    pub(super) fn root_moves(&self) -> Vec<Move> {
        let Some(best) = best_value(&self.table_moves) else { return self.moves() };
        let mut moves = self.table_moves.clone();
        moves.retain(|it| it.value == best || self.options.multi_pv > 1);
        moves.into_iter().map(|it| it.first).collect()
    }

    /// Whether a move is not among the surest to come through: in a win the shortest ways to a
    /// conversion, and in a loss those that outlast a move count.
    pub(super) fn is_detour(&self, first: Move) -> bool {
        let Some(own) = self.table_move(first).filter(|_| self.options.multi_pv == 1) else {
            return false;
        };
        let mut rivals = self.table_moves.iter().filter(|rival| rival.value == own.value);
        let length = |it: &TableMove| it.to_conversion.unwrap_or(u16::MAX);
        match own.value {
            Wdl::Win => rivals.any(|rival| length(rival) < length(own)),
            Wdl::Draw => false,
            Wdl::Loss => !self.is_drawn(own) && rivals.any(|rival| self.is_drawn(rival)),
        }
    }

    /// By the tables, or because no conversion can be forced before a move count runs out.
    fn is_drawn(&self, known: &TableMove) -> bool {
        known.value == Wdl::Draw
            || known.to_conversion.is_some_and(|plies| plies - 1 > self.plies_left())
    }

    pub(super) fn is_proven_draw(&self, first: Move) -> bool {
        self.table_move(first).is_some_and(|known| self.is_drawn(known))
    }

    /// The most pieces with which the tree looks a position up. In a drawn root, the net chooses
    /// among the drawing moves as if the opponent could go wrong.
    pub(super) fn probed_pieces(&self) -> u32 {
        let is_finishing = best_value(&self.table_moves)
            .is_some_and(|value| value != Wdl::Draw || self.options.multi_pv > 1);
        self.knowledge
            .table_pieces
            .min(self.game.position().occupied().len().saturating_sub((!is_finishing).into()))
    }

    /// What the tables know stands in for an estimate. A draw that the rules force stays one.
    pub(super) fn shown_score(&self, first: Move, score: Score) -> Score {
        match self.table_move(first) {
            Some(known) if self.is_drawn(known) => Score::DRAW,
            Some(_) if score.is_decided() || score == Score::DRAW => score,
            Some(known) if known.value == Wdl::Win => Score::SLOWEST_TABLE_WIN,
            Some(_) => -Score::SLOWEST_TABLE_WIN,
            None => score,
        }
    }
}

fn best_value(moves: &[TableMove]) -> Option<Wdl> {
    [Wdl::Win, Wdl::Draw, Wdl::Loss].into_iter().find(|&it| moves.iter().any(|own| own.value == it))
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

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// The forced result behind the `score` of a compact table, if it matters and lies within
    /// `depth`. Otherwise that score. A table must not hide what a search without it would prove.
    #[inline(never)]
    pub(super) fn forced_beyond_table(
        &mut self,
        node: &Node,
        key: u64,
        window: Window,
        depth: i32,
        score: Score,
    ) -> Searched {
        let is_winner = score > Score::DRAW;
        let for_winner = |window: Window| if is_winner { window } else { -window };
        let asked = for_winner(window);
        let has_distance = |tables: &TableSet| tables.distance(&node.position).is_some();
        if !score.is_decided()
            || score.is_forced()
            || asked.beta <= score.max(-score)
            || self.worker.tablebase.is_some_and(has_distance)
        {
            return Ok(score);
        }
        let alpha = asked.alpha.max(Score::BELOW_FORCED);
        let forced = for_winner(Window { alpha, beta: asked.beta.max(alpha + 1) });
        self.worker.skips_probe = true;
        let found = self.search(node, key, forced, depth)?;
        if found.is_forced() {
            return Ok(found);
        }
        self.worker.clear_pv(node.ply);
        Ok(score)
    }
}
