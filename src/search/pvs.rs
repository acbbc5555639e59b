//! The main search: principal variation search (PVS) with a transposition table. It is made
//! selective by [`pruning`], and continues in [`quiescence`] when its depth runs out.

use super::draws::Repetition;
use super::node::{MAX_PLY, Node, flip_view};
use super::ordering::{MoveCode, MovePicker};
use super::team::CLAIM_DEPTH;
use super::tree::{SearchResult, Tree};
use super::tt::TtEntry;
use super::window::Window;
use super::{Technique, pruning, quiescence};
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Goal, Ruleset, capture, quiet};

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// Searches `child`, and returns its score for the side that has just moved.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn child_score(
        &mut self,
        child: &Node<R::Word>,
        window: Window,
        depth: i32,
    ) -> SearchResult {
        let key = child.position.key();
        self.worker.state.eval_cache.prefetch(key);
        if depth > 0 {
            self.worker.tt.prefetch(key);
        }
        if window.is_pv() {
            self.worker.clear_pv(child.ply);
        }
        let repetition = self.worker.draws.enter(child, key);
        if repetition == Repetition::Draw
            || R::RULES.draws_one_against_one && child.position.is_one_against_one()
            || self.worker.draws.is_drawn_by_count(self.rules, child)
        {
            self.worker.visit()?;
            self.worker.counts.count_leaf(child.ply);
            return Ok(Score::DRAW);
        }

        // The evaluation of a position that occurs for the second time is halved, so that the side
        // that is ahead prefers to make progress.
        let is_halved = repetition == Repetition::Second;
        let window = flip_view(self.rules, &child.position, window);
        let window = if is_halved { window.doubled() } else { window };
        let score = self.search_or_quiesce(child, key, window, depth)?;
        Ok(flip_view(self.rules, &child.position, if is_halved { score.halved() } else { score }))
    }

    #[inline(always)]
    fn search_or_quiesce(
        &mut self,
        node: &Node<R::Word>,
        key: u64,
        window: Window,
        depth: i32,
    ) -> SearchResult {
        if depth <= 0 {
            self.worker.quiescence_limit = self.worker.counts.nodes + quiescence::MAX_NODES;
            let score = self.quiesce(node.position, window, node.ply, true)?;
            // The quiescence search ignores the move counts, so a forced result that may come too
            // late is checked by a full search of one ply.
            if !score.is_forced()
                || self.worker.draws.ends_in_time(self.rules, node, score, i32::MAX)
            {
                return Ok(score);
            }
            self.worker.clear_pv(node.ply);
        }
        self.search(node, key, window, depth.max(1))
    }

    #[inline(always)]
    pub(super) fn search(
        &mut self,
        node: &Node<R::Word>,
        key: u64,
        window: Window,
        depth: i32,
    ) -> SearchResult {
        self.isa.run(
            #[inline(always)]
            || {
                let first_capture = self.captures.len();
                let score = self.search_node(node, key, window, depth);
                self.captures.truncate(first_capture);
                score
            },
        )
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        node: &Node<R::Word>,
        key: u64,
        window: Window,
        depth: i32,
    ) -> SearchResult {
        let Node { ref position, ply, .. } = *node;
        self.worker.visit()?;
        if ply >= MAX_PLY {
            return Ok(self.evaluate_leaf(position, ply));
        }
        if let Some(score) =
            self.worker.probe_tablebase(position, Some(node.clocks), ply, window, depth)
        {
            return self.search_past_table(node, key, window, depth, score);
        }
        // Mate distance pruning: no line from here can beat a win that has been found nearer the root.
        let fastest_win =
            -Score::loss_at(ply + usize::from(self.rules.table().goal != Goal::NoMove));
        if fastest_win <= window.alpha {
            return Ok(fastest_win);
        }

        // A single legal capture does not use up depth, and gets no transposition table entry.
        let first_capture = self.captures.len();
        let captures = self.generate_captures(position)?;
        if captures == 1 {
            let forced = self.captures[first_capture];
            let score = self.child_score(&node.child(self.rules, forced), window, depth)?;
            if window.is_pv() {
                self.worker.update_pv(ply, forced);
            }
            return Ok(score);
        }

        if captures == 0 && !quiet::exists(self.rules, position) {
            return Ok(self.game_over(ply));
        }

        // Evaluating before the probe gives the prefetch of the table entry time to finish.
        let static_eval = if captures == 0 { Some(self.evaluate(position)) } else { None };
        let plies_left = self.worker.draws.plies_left(self.rules, node);
        let (mut tt_move, mut tt_depth, mut proof) = (MoveCode::NONE, 0, None);
        // A stored forced result gives a cutoff at any depth, provided that it ends before a draw.
        // Any other score has to be deep enough, and valid for the present move counts.
        if let Some(entry) = self.worker.tt.probe(key, ply) {
            self.worker.counts.tt_hits += 1;
            let TtEntry { score, plies_left: found_with, .. } = entry;
            if entry.is_proof()
                && self.worker.draws.ends_in_time(self.rules, node, score, found_with)
            {
                proof = Some(entry);
            }
            if !window.is_pv()
                && entry.allows_cutoff(window)
                && if score.is_forced() && entry.shows_lead(window) {
                    proof.is_some()
                } else {
                    entry.depth >= depth && entry.holds_with(plies_left, depth, window)
                }
            {
                self.worker.counts.tt_cutoffs += 1;
                return Ok(entry.score);
            }
            (tt_move, tt_depth) = (entry.best, entry.depth);
        }

        if let Some(static_eval) = static_eval.filter(|_| self.may_prune(window))
            && let Some(score) = match self.futility_floor(position, static_eval, window, depth) {
                None => self.probcut(node, key, window, depth, static_eval)?,
                floor => floor,
            }
        {
            self.worker.counts.forward_pruned += 1;
            return Ok(score);
        }

        let mut picker = MovePicker::new(tt_move, node.last, first_capture, captures);
        let best = self.best_score(node, &mut picker, window, depth, static_eval)?;
        let mut entry = TtEntry { plies_left, ..TtEntry::new(best, window, depth, picker.best) };
        // A shallow search must not lose a win that a deeper one has proved.
        if let Some(proof) = proof.filter(|proof| proof.score.is_more_decisive_than(best)) {
            self.worker.clear_pv(ply);
            entry = proof;
        }
        // ProbCut and reductions often search a position less deeply than before. Such a result
        // must not replace a much deeper entry.
        if tt_depth <= depth + 1 || window.is_pv() || entry.score.is_decided() {
            self.worker.tt.store(key, ply, entry);
        }
        Ok(entry.score)
    }

    /// The move loop: searches the moves until one fails high, and returns the best score.
    #[inline(always)]
    fn best_score(
        &mut self,
        node: &Node<R::Word>,
        picker: &mut MovePicker,
        mut window: Window,
        depth: i32,
        static_eval: Option<Score>,
    ) -> SearchResult {
        let (position, mut best) = (&node.position, -Score::INFINITE);
        let futile = static_eval
            .filter(|_| self.may_prune(window))
            .and_then(|static_eval| self.futility_ceiling(static_eval, window, depth));
        picker.only_sharp = futile.is_some();
        while let Some(next) = self.pick(picker, position) {
            let (child, tried_before) = (node.child(self.rules, next), picker.lateness());
            // If the first move did not fail high, all the others will probably be searched, so
            // prefetch their transposition table entries.
            if tried_before == 1 && depth > 1 && futile.is_none() {
                for later in picker.untried_quiets() {
                    self.worker.tt.prefetch(position.after(self.rules, later).key());
                }
            }

            let mut reduction = 0;
            if let Some(static_eval) = static_eval.filter(|_| tried_before > 0 || futile.is_some())
            {
                // A move that offers a piece may start a combination.
                let is_sacrifice = capture::exists(self.rules, &child.position);
                if let Some(futile) = futile
                    && match is_sacrifice {
                        true => self.is_futile_sacrifice(&child.position, window, depth)?,
                        false => child.position.kings.len() == position.kings.len(),
                    }
                {
                    self.worker.counts.forward_pruned += 1;
                    best = best.max(futile);
                    continue;
                }
                if tried_before > 0 && depth > 1 && self.worker.uses(Technique::Reductions) {
                    let by_move = self.move_reduction(node, &child.position, is_sacrifice, window);
                    reduction = pruning::lmr(
                        self.family(),
                        static_eval,
                        window,
                        depth,
                        tried_before,
                        by_move,
                    );
                }
            }

            let team =
                self.worker.team.filter(|_| tried_before > 0 && depth - reduction > CLAIM_DEPTH);
            let claim = team.map(|team| team.claim(child.position.key()));
            if matches!(claim, Some(None)) && picker.postpone() {
                continue;
            }
            self.worker.counts.reductions += u64::from(reduction > 0);
            let score = self.move_score(&child, tried_before == 0, window, depth, reduction)?;
            best = best.max(score);
            if score > window.alpha {
                picker.best = picker.latest();
                if score >= window.beta {
                    self.note_cutoff(picker, position, depth);
                    break;
                }
                window.alpha = score;
                self.worker.update_pv(node.ply, next);
            }
        }
        self.worker.counts.forward_pruned += picker.left_out as u64;
        Ok(futile.filter(|_| picker.left_out > 0).map_or(best, |futile| best.max(futile)))
    }

    /// Searches one move. The first move gets the full window and depth. A later move starts with a
    /// null window and its reduction. If it beats alpha, it is searched again at the full depth,
    /// and then with the full window.
    #[inline(always)]
    fn move_score(
        &mut self,
        child: &Node<R::Word>,
        is_first: bool,
        window: Window,
        depth: i32,
        mut reduction: i32,
    ) -> SearchResult {
        let mut asked = if is_first { window } else { Window::above(window.alpha) };
        loop {
            let score = self.child_score(child, asked, depth - 1 - reduction)?;
            if score > window.alpha && reduction > 0 {
                reduction = 0;
            } else if score >= asked.beta && score < window.beta {
                asked = window;
            } else {
                return Ok(score);
            }
        }
    }
}
