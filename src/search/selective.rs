//! The search that plays: principal variation search with reductions and forward pruning.
//!
//! There is no null move, because having to move is so often what loses a game of draughts.

use super::Technique;
use super::ordering::{MoveCode, Picker};
use super::table::Entry;
use super::tree::{MAX_PLY, Node, Searched, Tree, across};
use super::tuning::*;
use super::window::Window;
use crate::eval::Score;
use crate::eval::net::Kernel;
use crate::rules::{Move, Ruleset, capture};

impl<R: Ruleset, I: Kernel> Tree<'_, R, I> {
    /// The score of `child` for the side that has just moved.
    #[inline(always)]
    pub(super) fn child_score(&mut self, child: &Node, window: Window, depth: i32) -> Searched {
        let key = child.position.key();
        if depth > 0 {
            self.walker.table.prefetch(key);
        }
        if window.is_open() {
            self.walker.clear_line(child.ply);
        }
        if self.walker.repeats(child, key) || self.is_drawn_by_count(child) {
            self.walker.visit()?;
            self.walker.counts.count_leaf(child.ply);
            return Ok(Score::DRAW);
        }

        let window = across(self.rules, &child.position, window);
        let score = if depth > 0 {
            self.search(child, key, window, depth)?
        } else {
            self.quiesce(child.position, window, child.ply, true)?
        };
        Ok(across(self.rules, &child.position, score))
    }

    /// A move that wins the game counts, even if it is the last that the rules allow.
    #[inline(always)]
    fn is_drawn_by_count(&self, node: &Node) -> bool {
        node.clocks.have_run_out(self.rules) && node.position.has_move(self.rules)
    }

    #[inline(always)]
    fn search(&mut self, node: &Node, key: u64, window: Window, depth: i32) -> Searched {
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
        if let Some(score) = self.walker.look_up(position, ply) {
            return Ok(score);
        }
        // No line from here can beat a win that has been found nearer the root.
        let fastest_win = -Score::loss_at(ply + 1);
        if fastest_win <= window.alpha {
            return Ok(fastest_win);
        }

        // A forced capture costs no depth, and needs no entry in the table.
        let first_capture = self.walker.captures.len();
        let captures = capture::generate(self.rules, position, &mut self.walker.captures);
        if captures == 1 {
            let forced = self.walker.captures[first_capture];
            let score = self.child_score(&node.child(self.rules, forced), window, depth)?;
            if window.is_open() {
                self.walker.extend_line(ply, forced);
            }
            return Ok(score);
        }

        let mut hint = MoveCode::NONE;
        if let Some(entry) = self.walker.table.probe(key, ply) {
            self.walker.counts.tt_hits += 1;
            if !window.is_open() && entry.depth >= depth && entry.settles(window) {
                self.walker.counts.tt_cutoffs += 1;
                return Ok(entry.score);
            }
            hint = entry.best;
        }

        // A shallow search that beats beta by a wide margin stands in for the deep one.
        let may_prune = !window.is_open() && self.walker.uses(Technique::ForwardPruning);
        if may_prune && depth >= PROBE_DEPTH && !window.beta.is_decided() {
            let margin = PROBE_MARGIN_PER_PLY * depth;
            let raised = Window::above(window.alpha + margin);
            let score = self.search(node, key, raised, depth * PROBE_DEPTH_PERCENT / 100)?;
            if score >= raised.beta {
                self.walker.counts.forward_pruned += 1;
                return Ok(if score.is_decided() { score } else { score - margin });
            }
        }

        let mut picker = Picker::new(hint, first_capture, captures);
        let (mut best, mut rest) = (-Score::INFINITE, window);
        while let Some(next) = self.pick(&mut picker, position) {
            // Once the first move has failed, all the others are likely to be searched.
            if picker.tried_before() == 1 && depth > 1 {
                for later in picker.untried_quiets() {
                    self.walker.table.prefetch(position.after(self.rules, later).key());
                }
            }
            let score = self.move_score(node, next, picker.tried_before(), rest, depth)?;
            best = best.max(score);
            if score > rest.alpha {
                hint = picker.latest();
                if score >= rest.beta {
                    self.note_cutoff(&picker, position, depth);
                    break;
                }
                rest.alpha = score;
                self.walker.extend_line(ply, next);
            }
        }
        if best == -Score::INFINITE {
            return Ok(self.lost(ply));
        }
        self.walker.table.store(key, ply, Entry::new(best, window, depth, hint));
        Ok(best)
    }

    /// The first move gets the whole window and depth. A later one has to earn each in turn.
    #[inline(always)]
    fn move_score(
        &mut self,
        node: &Node,
        played: Move,
        tried_before: usize,
        window: Window,
        depth: i32,
    ) -> Searched {
        let child = node.child(self.rules, played);
        let mut reduction = 0;
        let is_late = tried_before > 0 && !played.is_capture();
        if is_late && depth >= 2 && self.walker.uses(Technique::Reductions) {
            // A move that offers a piece may start a combination, and the reply costs no depth.
            let is_sacrifice = capture::exists(self.rules, &child.position);
            let spared = i32::from(window.is_open()) + i32::from(is_sacrifice);
            reduction = (late_move_reduction(depth, tried_before) - spared).clamp(0, depth - 1);
            self.walker.counts.reductions += u64::from(reduction > 0);
        }
        let mut asked = if tried_before == 0 { window } else { Window::above(window.alpha) };
        loop {
            let score = self.child_score(&child, asked, depth - 1 - reduction)?;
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

#[inline(always)]
fn late_move_reduction(depth: i32, tried_before: usize) -> i32 {
    let product = log2_sixteenths(depth as u32) * log2_sixteenths(tried_before as u32);
    (REDUCTION_BASE + REDUCTION_SCALE * product / 256) / 1024
}

/// Sixteen times the logarithm, straight between powers of two. Floats could differ between CPUs.
#[inline(always)]
fn log2_sixteenths(value: u32) -> i32 {
    let whole = (value | 1).ilog2();
    (16 * whole + (value << 4 >> whole)) as i32 - 16
}
