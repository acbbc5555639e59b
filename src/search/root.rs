//! The root of the search: iterative deepening, aspiration windows and multi-PV.

use std::cmp::Reverse;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::control::{Stopped, Timer};
use super::family::Family;
use super::node::Node;
use super::pruning::root_lmr;
use super::root_move::RootMove;
use super::skill;
use super::time::Difficulty;
use super::tree::{DynTree, SearchResult, Worker, specialise};
use super::tuning::{aspiration_depth, aspiration_margin};
use super::window::Window;
use super::{Info, Limits, Mode, Request, Technique};
use crate::eval::Score;
use crate::rules::{Move, with_rules};

/// A single legal move is searched only this deep, which is enough for a score and a ponder move.
const FORCED_MOVE_DEPTH: u32 = 4;
/// In a timed game, the search stops once its depth exceeds the length of a forced win or loss by
/// this many plies.
const PROOF_MARGIN: u32 = 6;

pub(super) struct Root<'a> {
    pub(super) request: &'a Request<'a>,
    pub(super) tree: Box<dyn DynTree<'a> + 'a>,
    pub(super) node: Node,
    family: Family,
    /// The root moves, best first.
    pub(super) moves: Vec<RootMove>,
    /// The lines that the search would answer with now, best first.
    pub(super) answer: Vec<RootMove>,
    /// The move and score of a win that an earlier search proved. They are kept in case this search
    /// has too little time to find the win again.
    proof: Option<(Move, Score)>,
    /// The node count at the last report.
    reported: Option<u64>,
}

impl<'a> Root<'a> {
    /// `moves` must not be empty.
    pub(super) fn new(request: &'a Request<'a>, moves: &[Move], worker: Worker<'a>) -> Self {
        let (node, mut moves) = (Node::root(request.game), moves.to_vec());
        let mut tree = specialise(request, worker);
        if request.seed != 0 {
            let seed = request.seed ^ node.position.key();
            moves.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        }
        let mut next_bonus = skill::bonuses(request);
        let unsearched = |first| {
            let bonus = next_bonus();
            let score = bonus.added_to(tree.static_score(&node, first));
            let is_detour = request.is_detour(first);
            RootMove { line: vec![first], score, bonus, is_detour, depth: 0, nodes: 0 }
        };
        let moves: Vec<_> = moves.into_iter().map(unsearched).collect();
        let answer = Vec::from_iter(moves.iter().min_by_key(|first| first.order()).cloned());
        let proof = tree.worker().proved_win(&node, request);
        let family = Family::of(request.game.variant().rules());
        Self { request, tree, node, family, moves, answer, proof, reported: None }
    }

    /// Runs the search of a helper thread. Only the main thread reports lines and manages the time.
    pub(super) fn help(mut self) {
        let _ = (1..=self.last_depth()).try_for_each(|depth| self.iterate_together(depth));
        self.tree.worker().publish();
    }

    fn last_depth(&self) -> u32 {
        let limits = &self.request.limits;
        let is_forced = self.moves.len() == 1 && limits.mode != Mode::Analyze;
        let max_depth = if is_forced { FORCED_MOVE_DEPTH } else { Limits::MAX_DEPTH };
        limits.depth.unwrap_or(u32::MAX).clamp(1, max_depth)
    }

    /// Iterative deepening: calls `iterate` for every `step`th depth until a limit is reached.
    pub(super) fn deepen(
        &mut self,
        timer: &Timer,
        step: u32,
        iterate: fn(&mut Self, u32) -> Result<(), Stopped>,
    ) {
        let (limits, control) = (&self.request.limits, self.tree.worker().control);
        let (last, mut difficulty) = (self.last_depth(), Difficulty::default());
        for depth in ((last - 1) % step + 1..=last).step_by(step as usize) {
            // Another thread may already have finished this depth.
            if depth <= self.answer[0].depth {
                continue;
            }
            let (old_move, old_score) = (self.answer[0].line[0], self.answer[0].score);
            let finished = iterate(self, depth);
            self.tree.worker().publish();
            if finished.is_err() {
                break;
            }
            self.tree.worker().has_answer = true;
            self.report(timer);
            let best = &self.answer[0];
            let share = (best.nodes as f64 / self.tree.worker().counts.nodes as f64).min(1.0);
            let fall = old_score.men() - best.score.men();
            let factor = difficulty.update(best.line[0] != old_move, fall, share);
            let is_proved =
                best.score.plies_to_end().is_some_and(|end| depth >= end + PROOF_MARGIN);
            let has_enough =
                limits.enough_nodes.is_some_and(|enough| self.tree.worker().counts.nodes >= enough);
            if has_enough || is_proved && limits.clock.is_some() || !control.may_deepen(factor) {
                break;
            }
        }
    }

    /// Returns the best lines, and reports them once more if nodes have been searched since the
    /// last report.
    pub(super) fn conclude(mut self, timer: &Timer) -> Vec<Info> {
        let lines = self.infos(timer);
        if self.reported != Some(lines[0].statistics.nodes) {
            timer.report(&lines);
        }
        lines
    }

    fn report(&mut self, timer: &Timer) {
        let lines = self.infos(timer);
        self.reported = Some(lines[0].statistics.nodes);
        timer.report(&lines);
    }

    fn restore_proved_win(&mut self) {
        if let Some((first, score)) = self.proof.filter(|&(_, score)| score > self.answer[0].score)
        {
            let mut line = vec![first];
            self.tree.worker().finish_pv(&self.node, &mut line, score);
            self.answer[0] = RootMove { line, score, ..self.answer[0] };
        }
    }

    fn infos(&mut self, timer: &Timer) -> Vec<Info> {
        self.restore_proved_win();
        let (time, statistics) = (timer.elapsed(), self.tree.worker().control.progress().totals());
        let info = |(root_move, rank): (&RootMove, usize)| Info {
            depth: root_move.depth,
            score: self
                .request
                .shown_score(root_move.line[0], root_move.bonus.taken_from(root_move.score)),
            pv: root_move.line.clone(),
            rank: (self.request.options.multi_pv > 1).then_some(rank),
            time,
            statistics,
            is_book: false,
            is_proven_draw: self.request.is_proven_draw(root_move.line[0]),
        };
        self.answer.iter().zip(1..).map(info).collect()
    }

    /// Runs one iteration. For multi-PV it finds the best move, then the best of the rest, until it
    /// has enough lines.
    pub(super) fn iterate(&mut self, depth: u32) -> Result<(), Stopped> {
        let lines = self.request.options.multi_pv.min(self.moves.len());
        if depth == 1 {
            self.order_by_quiescence()?;
        }
        for rank in 0..lines {
            self.search_with_aspiration(rank, depth)?;
        }
        self.moves[..lines].sort_by_key(|root_move| Reverse(root_move.score));
        self.answer = self.moves[..lines].to_vec();
        if self.is_drawn_by_count(depth) {
            self.choose_ignoring_counts(depth)?;
        }
        Ok(())
    }

    /// Whether the best move scores a draw that may be due to a move count.
    fn is_drawn_by_count(&mut self, depth: u32) -> bool {
        let (variant, worker) = (self.request.game.variant(), self.tree.worker());
        let plies_left =
            with_rules!(variant, |rules| worker.draws.plies_left(rules, &self.node.cast()));
        self.moves[0].score == Score::DRAW
            && (worker.draws.count_ended_a_line || plies_left <= depth as i32)
    }

    /// Among the moves that hold the draw, puts first the one that would be best without the move
    /// counts. The opponent's program may count differently and play on.
    fn choose_ignoring_counts(&mut self, depth: u32) -> Result<(), Stopped> {
        let (mut window, holds) = (Window::FULL, Window::above(Score::DRAW - 1));
        for index in 0..self.moves.len() {
            if index > 0 && self.moves[index].is_detour {
                continue;
            }
            let next = self.moves[index].line[0];
            self.tree.worker().obey_counts(false);
            let score = self.move_score(next, index, window, depth);
            self.tree.worker().obey_counts(true);
            let (score, line) = (score?, self.tree.worker().line(1).to_vec());
            if score > window.alpha
                && (index == 0
                    || self.tree.value(&self.node, next, holds, depth as i32)? >= Score::DRAW)
            {
                window.alpha = score;
                let root_move = &mut self.moves[index];
                root_move.line.splice(1.., line);
                (root_move.score, root_move.depth) = (Score::DRAW, depth);
                self.moves[..=index].rotate_right(1);
                self.answer = self.moves[..self.answer.len()].to_vec();
            }
        }
        Ok(())
    }

    fn order_by_quiescence(&mut self) -> Result<(), Stopped> {
        for root_move in &mut self.moves {
            let first = root_move.line[0];
            let score = self.tree.value(&self.node, first, Window::FULL, 1)?;
            root_move.score = root_move.bonus.added_to(score);
        }
        self.moves.sort_by_key(RootMove::order);
        Ok(())
    }

    /// Searches with an aspiration window around the last score, and widens the window until the
    /// score lies inside it.
    fn search_with_aspiration(&mut self, rank: usize, depth: u32) -> Result<(), Stopped> {
        let expected = self.moves[rank].score;
        let mut margin = aspiration_margin();
        let mut window = Window::FULL;
        if depth as i32 >= aspiration_depth() && !expected.is_decided() {
            window = Window { alpha: expected - margin, beta: expected + margin };
        }
        loop {
            let score = self.bring_best_to(rank, window, depth)?;
            margin = (2 * margin).min(Score::INFINITE.0);
            if score <= window.alpha {
                window.alpha = (score - margin).max(Window::FULL.alpha);
            } else if score >= window.beta {
                window.beta = (score + margin).min(Window::FULL.beta);
            } else {
                return Ok(());
            }
        }
    }

    /// Searches the moves from index `rank` on, and moves the best of them to that index.
    fn bring_best_to(&mut self, rank: usize, mut window: Window, depth: u32) -> SearchResult {
        self.tree.worker().visit()?;
        let mut best = -Score::INFINITE;
        let mut waiting =
            Vec::from_iter(self.moves[rank..].iter().map(|first| first.line[0]).enumerate());
        while let Some(((tried_before, next), _claim)) = self.take_next(&mut waiting) {
            let index =
                self.moves.iter().position(|first| first.line[0] == next).expect("it is listed");
            let bonus = self.moves[index].bonus;
            let nodes_before = self.tree.worker().counts.nodes;
            let [alpha, beta] = [window.alpha, window.beta].map(|bound| bonus.taken_from(bound));
            if self.moves[index].is_detour && !self.forces_win(next, depth)? {
                continue;
            }
            let score = self.move_score(next, tried_before, Window { alpha, beta }, depth)?;
            let score = bonus.added_to(score);
            let (worker, root_move) = (self.tree.worker(), &mut self.moves[index]);
            root_move.nodes += worker.counts.nodes - nodes_before;
            best = best.max(score);
            if score <= window.alpha {
                continue;
            }
            // A fail high has no principal variation, so the move keeps its old line.
            if score < window.beta {
                root_move.line.splice(1.., worker.line(1).iter().copied());
                if score.is_decided() {
                    worker.finish_pv(&self.node, &mut root_move.line, score);
                }
            }
            (root_move.score, root_move.depth) = (score, depth);
            self.moves[rank..=index].rotate_right(1);
            // The previous best move was searched first, so this move is at least as good, and can
            // be played if time runs out before the iteration ends.
            if self.request.options.multi_pv == 1 {
                self.answer[0].clone_from(&self.moves[0]);
            }
            if score >= window.beta {
                worker.counts.count_cutoff(tried_before, waiting.len());
                break;
            }
            window.alpha = score;
        }
        Ok(best)
    }

    fn forces_win(&mut self, next: Move, depth: u32) -> Result<bool, Stopped> {
        let forced = Window::above(Score::BELOW_FORCED);
        Ok(self.tree.value(&self.node, next, forced, depth as i32)? > forced.alpha)
    }

    fn move_score(
        &mut self,
        next: Move,
        tried_before: usize,
        window: Window,
        depth: u32,
    ) -> SearchResult {
        let depth = depth as i32;
        if tried_before > 0 && self.tree.worker().uses(Technique::NullWindows) {
            let asked = Window::above(window.alpha);
            let may_reduce = !next.is_capture() && self.tree.worker().uses(Technique::Reductions);
            let variant = self.request.game.variant();
            let is_sacrifice = variant.must_capture(&variant.after(&self.node.position, next));
            let reduction = if may_reduce {
                root_lmr(self.family, depth, tried_before, is_sacrifice)
            } else {
                0
            };
            self.tree.worker().counts.reductions += u64::from(reduction > 0);
            for depth in (reduction > 0).then_some(depth - reduction).into_iter().chain([depth]) {
                let score = self.tree.value(&self.node, next, asked, depth)?;
                if score <= window.alpha {
                    return Ok(score);
                }
            }
        }
        self.tree.value(&self.node, next, window, depth)
    }
}
