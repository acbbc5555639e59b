//! The search that plays: principal variation search, thinned out by the rules in [`pruning`].

use super::draws::Repetition;
use super::ordering::{MoveCode, Picker};
use super::tree::{MAX_PLY, Node, Searched, Tree, across};
use super::tt::Entry;
use super::window::Window;
use super::{Technique, pruning, quiescence};
use crate::cpu::Isa;
use crate::eval::Score;
use crate::rules::{Goal, Ruleset, capture, quiet};

impl<R: Ruleset, I: Isa> Tree<'_, R, I> {
    /// The score of `child` for the side that has just moved.
    #[cfg_attr(optimised, inline(always))]
    pub(super) fn child_score(&mut self, child: &Node, window: Window, depth: i32) -> Searched {
        let key = child.position.key();
        self.walker.memory.evaluations.prefetch(key);
        if depth > 0 {
            self.walker.table.prefetch(key);
        }
        if window.is_open() {
            self.walker.clear_line(child.ply);
        }
        let repetition = self.walker.draws.enter(child, key);
        if repetition == Repetition::Draw || self.walker.draws.is_drawn_by_count(self.rules, child)
        {
            self.walker.visit()?;
            self.walker.counts.count_leaf(child.ply);
            return Ok(Score::DRAW);
        }

        // A second occurrence halves an estimate, so that the side that leads looks for progress.
        let is_halved = repetition == Repetition::Second;
        let window = across(self.rules, &child.position, window);
        let window = if is_halved { window.doubled() } else { window };
        let score = self.search_or_quiesce(child, key, window, depth)?;
        Ok(across(self.rules, &child.position, if is_halved { score.halved() } else { score }))
    }

    #[inline(always)]
    fn search_or_quiesce(&mut self, node: &Node, key: u64, window: Window, depth: i32) -> Searched {
        if depth <= 0 {
            self.walker.quiescence_limit = self.walker.counts.nodes + quiescence::MOST_NODES;
            let score = self.quiesce(node.position, window, node.ply, true)?;
            // Quiescence knows no move counts.
            if !score.is_forced()
                || self.walker.draws.ends_in_time(self.rules, node, score, i32::MAX)
            {
                return Ok(score);
            }
            self.walker.clear_line(node.ply);
        }
        self.search(node, key, window, depth.max(1))
    }

    #[inline(always)]
    pub(super) fn search(&mut self, node: &Node, key: u64, window: Window, depth: i32) -> Searched {
        self.isa.run(
            #[inline(always)]
            || {
                let first_capture = self.walker.captures.len();
                let score = self.search_node(node, key, window, depth);
                self.walker.captures.truncate(first_capture);
                score
            },
        )
    }

    #[inline(always)]
    fn search_node(&mut self, node: &Node, key: u64, window: Window, depth: i32) -> Searched {
        let Node { ref position, ply, .. } = *node;
        self.walker.visit()?;
        if ply >= MAX_PLY {
            return Ok(self.evaluate_leaf(position, ply));
        }
        if let Some(score) = self.walker.look_up(position, Some(node.clocks), ply, window, depth) {
            return Ok(score);
        }
        // No line from here can beat a win that has been found nearer the root.
        let fastest_win = -Score::loss_at(ply + usize::from(R::RULES.goal != Goal::NoMove));
        if fastest_win <= window.alpha {
            return Ok(fastest_win);
        }

        // A forced capture costs no depth, and needs no entry in the table.
        let first_capture = self.walker.captures.len();
        let captures = self.generate_captures(position)?;
        if captures == 1 {
            let forced = self.walker.captures[first_capture];
            let score = self.child_score(&node.child(self.rules, forced), window, depth)?;
            if window.is_open() {
                self.walker.extend_line(ply, forced);
            }
            return Ok(score);
        }

        if captures == 0 && !quiet::exists(self.rules, position) {
            return Ok(self.game_over(ply));
        }

        // This comes first, while the table's entry is on its way from memory.
        let standing = if captures == 0 { Some(self.evaluate(position)) } else { None };
        let plies_left = self.walker.draws.plies_left(self.rules, node);
        let (mut hint, mut proof) = (MoveCode::NONE, None);
        if let Some(entry) = self.walker.table.probe(key, ply) {
            self.walker.counts.tt_hits += 1;
            let Entry { score, plies_left: found_with, .. } = entry;
            if entry.is_proof()
                && self.walker.draws.ends_in_time(self.rules, node, score, found_with)
            {
                proof = Some(entry);
            }
            if !window.is_open()
                && entry.settles(window)
                && if score.is_forced() && entry.shows_lead(window) {
                    proof.is_some()
                } else {
                    entry.depth >= depth && entry.holds_with(plies_left, depth, window)
                }
            {
                self.walker.counts.tt_cutoffs += 1;
                return Ok(entry.score);
            }
            hint = entry.best;
        }

        if self.may_prune(window)
            && let Some(score) = self.safe_lead(node, key, window, depth, standing)?
        {
            self.walker.counts.forward_pruned += 1;
            return Ok(score);
        }

        let mut picker = Picker::new(hint, node.last, first_capture, captures);
        let best = self.best_score(node, &mut picker, window, depth, standing)?;
        let mut entry = Entry { plies_left, ..Entry::new(best, window, depth, picker.best) };
        // A shallow search must not lose a win that a deeper one has proved.
        if let Some(proof) = proof.filter(|proof| proof.score.is_surer_than(best)) {
            self.walker.clear_line(ply);
            entry = proof;
        }
        self.walker.table.store(key, ply, entry);
        Ok(entry.score)
    }

    /// Tries the moves until one reaches beta.
    #[inline(always)]
    fn best_score(
        &mut self,
        node: &Node,
        picker: &mut Picker,
        mut window: Window,
        depth: i32,
        standing: Option<Score>,
    ) -> Searched {
        let (position, mut best) = (&node.position, -Score::INFINITE);
        let futile = standing
            .filter(|_| self.may_prune(window))
            .and_then(|standing| pruning::futile_score(standing, window, depth));
        while let Some(next) = self.pick(picker, position) {
            let (child, tried_before) = (node.child(self.rules, next), picker.tried_before());
            // Once the first move has failed, all the others are likely to be searched.
            if tried_before == 1 && depth > 1 && futile.is_none() {
                for later in picker.untried_quiets() {
                    self.walker.table.prefetch(position.after(self.rules, later).key());
                }
            }

            let mut reduction = 0;
            if let Some(standing) = standing.filter(|_| tried_before > 0 || futile.is_some()) {
                // A move that offers a piece may start a combination.
                let is_sacrifice = capture::exists(self.rules, &child.position);
                let is_calm = !is_sacrifice && child.position.kings.len() == position.kings.len();
                if let Some(futile) = futile.filter(|_| is_calm) {
                    self.walker.counts.forward_pruned += 1;
                    best = best.max(futile);
                    continue;
                }
                if tried_before > 0 && depth > 1 && self.walker.uses(Technique::Reductions) {
                    reduction =
                        pruning::reduction(standing, window, depth, tried_before, is_sacrifice);
                    self.walker.counts.reductions += u64::from(reduction > 0);
                }
            }

            let score = self.move_score(&child, tried_before == 0, window, depth, reduction)?;
            best = best.max(score);
            if score > window.alpha {
                picker.best = picker.latest();
                if score >= window.beta {
                    self.note_cutoff(picker, position, depth);
                    break;
                }
                window.alpha = score;
                self.walker.extend_line(node.ply, next);
            }
        }
        Ok(best)
    }

    /// The first move gets the whole window and depth. A later one has to earn each in turn.
    #[inline(always)]
    fn move_score(
        &mut self,
        child: &Node,
        is_first: bool,
        window: Window,
        depth: i32,
        mut reduction: i32,
    ) -> Searched {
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
