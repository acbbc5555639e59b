//! Wins an endgame with compact tables, which store win, draw or loss (WDL) but no distance.
//!
//! The root searches only the moves that keep its WDL value. The winning side also takes the
//! shortest way to a conversion (a capture or a move of a man), unless the search finds a forced
//! win after another move.
//!
//! Below the root, a draw in the tables ends the line. A win does not: all winning moves would look
//! alike, so the evaluation measures progress until a capture leads to a smaller table.

use super::Request;
use super::node::Node;
use super::table_move::{TableMove, best_value};
use super::tree::{SearchResult, Tree, Worker};
use super::window::Window;
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Move, Position, Ruleset, with_rules};
use crate::tablebase::{TableSet, Wdl};

impl Request<'_> {
    /// Fills in [`Self::table_moves`]. Some tables may have to be solved first, which goes on for
    /// as long as `has_time` returns true.
    pub(super) fn look_up_moves(&mut self, has_time: &mut dyn FnMut() -> bool) {
        let Some(tables) = self.knowledge.tables.as_deref() else { return };
        if self.game.position().occupied().len() <= self.knowledge.table_pieces {
            tables.is_ready(&mut *has_time);
        }
        // A table with distances can choose the move by itself. The WDL values are then needed only
        // if a move count would run out before its win.
        let distance = tables.distance(self.game.position());
        if distance.is_none_or(|it| it.plies(self.game.variant()) > Some(self.plies_left())) {
            self.table_moves = self.probe_root_moves(tables, has_time).unwrap_or_default();
        }
    }

    /// Looks up every root move in `tables`. Returns `None` if any of them leads out of the tables.
    fn probe_root_moves(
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

    /// The plies until a move count draws the game, if no conversion resets it.
    fn plies_left(&self) -> u16 {
        let left = with_rules!(self.game.variant(), |rules| self.game.clocks().plies_left(rules));
        if self.game.is_out_of_moves() { u16::MAX } else { left }
    }

    fn table_move(&self, first: Move) -> Option<&TableMove> {
        self.table_moves.iter().find(|known| known.first == first)
    }

    /// The moves to search: those that keep the root's WDL value, or all of them for multi-PV.
    pub(super) fn root_moves(&self) -> Vec<Move> {
        let Some(best) = best_value(&self.table_moves) else { return self.moves() };
        let mut moves = self.table_moves.clone();
        moves.retain(|it| it.value == best || self.options.multi_pv > 1);
        moves.into_iter().map(|it| it.first).collect()
    }

    /// Whether the tables know a safer move than `first`. In a won position that is a move with a
    /// shorter way to a conversion. In a lost position it is a move that holds out until a move
    /// count draws the game.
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

    /// Whether the move draws, either by its WDL value or because no conversion can be forced
    /// before a move count runs out.
    fn is_drawn(&self, known: &TableMove) -> bool {
        known.value == Wdl::Draw
            || known.to_conversion.is_some_and(|plies| plies - 1 > self.plies_left())
    }

    pub(super) fn is_proven_draw(&self, first: Move) -> bool {
        self.table_move(first).is_some_and(|known| self.is_drawn(known))
    }

    /// The largest number of pieces for which the search probes the tables. If the root is drawn,
    /// positions with as many pieces as the root are not probed. The evaluation then picks among
    /// the drawing moves, and so keeps the opponent under pressure.
    pub(super) fn probed_pieces(&self) -> u32 {
        let is_finishing = best_value(&self.table_moves)
            .is_some_and(|value| value != Wdl::Draw || self.options.multi_pv > 1);
        self.knowledge
            .table_pieces
            .min(self.game.position().occupied().len().saturating_sub((!is_finishing).into()))
    }

    /// The score to report for a root move. A WDL value replaces an estimate, but a forced result
    /// or a draw by rule that the search found is kept.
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

impl Worker<'_> {
    /// The evaluation for the winning side, squeezed so that it stays above a draw.
    #[inline(never)]
    pub(super) fn progress(&mut self, position: &Position, value: Wdl) -> Score {
        let own =
            with_rules!(self.variant, |rules| self.evaluator.evaluate(rules, &position.cast()));
        let Score(lead) = if value == Wdl::Win { own } else { -own };
        Score(if lead >= Score::MAN { lead } else { Score::MAN.pow(2) / (2 * Score::MAN - lead) })
    }

    /// The winning side's score in a table without distances. It is higher when the table is
    /// reached sooner and when the evaluation finds the position easier.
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
    /// Searches past a compact table's `score` for a forced result within `depth`, if one could
    /// matter in `window`. Returns `score` if there is none. Without this, the tables would hide
    /// short wins that a search without tables proves.
    #[inline(never)]
    pub(super) fn search_past_table(
        &mut self,
        node: &Node<R::Word>,
        key: u64,
        window: Window,
        depth: i32,
        score: Score,
    ) -> SearchResult {
        let is_winner = score > Score::DRAW;
        let for_winner = |window: Window| if is_winner { window } else { -window };
        let asked = for_winner(window);
        let has_distance = |tables: &TableSet| tables.distance(&node.position.cast()).is_some();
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
