//! Probes the endgame tables from inside the search, taking the draw rules into account.
//!
//! The tables know nothing of repetitions or move counts. Those rules can only delay a win or turn
//! it into a draw, so a table's distance is the best that the winning side can hope for. Where a
//! draw rule might interfere, an iterative-deepening A* search over the tables finds the true
//! result.

use super::control::Stopped;
use super::node::Node;
use super::ordering::MoveCode;
use super::tree::{SearchResult, Worker};
use super::tt::TtEntry;
use super::window::Window;
use crate::board::Word;
use crate::eval::Score;
use crate::rules::{DrawClocks, Move, Position, with_rules};
use crate::tablebase::{Distance, TableSet, Wdl};

/// Looking up a distance costs about a hundred times as much as a WDL value. From this depth on, a
/// probe replaces such a large subtree that it always looks up the distance.
const EXACT_DEPTH: i32 = 10;
/// The nodes that a probe at depth 0 may spend on proving a win. Each ply of depth doubles them.
const LEAF_PROOF_NODES: u64 = 32;
/// Proofs continue up to this node count even if time has run out, so that the search still sees an
/// immediate draw.
const GRACE_NODES: u64 = 300;
/// The longest win that a proof looks for. In a game without a move count, the search for ever
/// longer wins might otherwise never end.
const MAX_PROOF_PLIES: u32 = 400;
/// The most kings whose placements a probe may solve, which takes up to 30 ms once.
const MAX_KINGS: u32 = 3;

/// The bounds that are known on the winning side's score in a position of the tables.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    node: Node,
    distance: Distance,
    /// The true score lies between `floor` and `ceiling`. Each is a forced win or a draw.
    floor: Score,
    pub(super) ceiling: Score,
}

impl Proof {
    pub(super) fn is_exact(&self) -> bool {
        self.floor >= self.ceiling
    }

    /// Records that a move count draws the game before the win is reached.
    pub(super) fn mark_drawn(&mut self) {
        (self.floor, self.ceiling) = (Score::DRAW, Score::DRAW);
    }

    pub(super) fn can_improve(&self) -> bool {
        !self.is_exact() && self.ceiling.plies_to_end().is_some_and(|end| end < MAX_PROOF_PLIES)
    }

    /// The score for the side to move. A win that is neither proved nor refuted is scored as a
    /// table win without a distance.
    pub(super) fn score(&self) -> Score {
        let is_open = self.floor == Score::DRAW && !self.is_exact();
        let score = if is_open { self.ceiling.unproved() } else { self.floor };
        if self.distance.value() == Wdl::Win { score } else { -score }
    }
}

impl Worker<'_> {
    /// The position's score, if the tables have it. `clocks` is `None` when the move counts are not
    /// known, and they are then taken to start from zero.
    #[inline(always)]
    pub(super) fn probe_tablebase<W: Word>(
        &mut self,
        position: &Position<W>,
        clocks: Option<DrawClocks>,
        ply: usize,
        window: Window,
        depth: i32,
    ) -> Option<Score> {
        if position.occupied().len() > self.table_pieces {
            None
        } else {
            self.probe_within_tablebase(&position.cast(), clocks, ply, window, depth)
        }
    }

    #[inline(never)]
    fn probe_within_tablebase(
        &mut self,
        &position: &Position,
        clocks: Option<DrawClocks>,
        ply: usize,
        window: Window,
        depth: i32,
    ) -> Option<Score> {
        let (tables, key) = (self.tablebase?, position.key());
        self.state.probe_cache.prefetch(key);
        if std::mem::take(&mut self.skips_probe)
            || !tables.is_ready(|| self.is_repeatable)
            || tables.is_unstored_capture(&position)
        {
            return None;
        }
        let value = self.state.probe_cache.get_or(key, || tables.stored_value(&position))?;
        self.counts.table_hits += 1;
        let for_mover = |winners: Score| if value == Wdl::Win { winners } else { -winners };
        // With as many pieces as at the root, all won positions would score alike and the search
        // could not make progress. So it searches on, and evaluates the leaves.
        if value != Wdl::Draw && position.occupied().len() == self.root_pieces {
            return (depth <= 0).then(|| for_mover(self.progress(&position, value)));
        }
        self.counts.count_leaf(ply);
        let is_cheap = depth < EXACT_DEPTH;
        let win = Score::SLOWEST_TABLE_WIN;
        match value {
            Wdl::Draw => return Some(Score::DRAW),
            Wdl::Win if is_cheap && win >= window.beta => return Some(win),
            Wdl::Loss if is_cheap && -win <= window.alpha => return Some(-win),
            _ => {}
        }
        let fresh =
            || with_rules!(self.variant, |rules| DrawClocks::start(rules, &position.cast()));
        let node = Node::without_last_move(position, clocks.unwrap_or_else(fresh), ply);
        let Some(distance) = tables.distance(&position) else {
            return Some(match self.kings_are_too_slow(&node, u16::MAX) {
                true => Score::DRAW,
                false => for_mover(self.win_without_distance(&position, value, ply)),
            });
        };
        let mut proof = self.start_proof(node, distance);
        let last_node = self.counts.nodes + (LEAF_PROOF_NODES << depth.min(EXACT_DEPTH));
        while proof.can_improve() && self.improve(&mut proof, last_node).is_ok() {}
        self.poll_soon();
        Some(proof.score())
    }

    /// The bounds on the score that are known without a search.
    pub(super) fn start_proof(&mut self, node: Node, distance: Distance) -> Proof {
        let ceiling = self.best_case_score(&node, distance);
        let floor = match ceiling == Score::DRAW || self.is_safe(&node, ceiling) {
            true => ceiling,
            false => {
                self.tt.probe(self.proof_key(&node), node.ply).map_or(Score::DRAW, |won| won.score)
            }
        };
        Proof { node, distance, floor, ceiling }
    }

    /// Tests whether the ceiling can be reached. If so it raises the floor, and if not it lowers
    /// the ceiling.
    pub(super) fn improve(&mut self, proof: &mut Proof, last_node: u64) -> Result<(), Stopped> {
        let score = self.prove(proof, proof.ceiling, last_node)?;
        *if score >= proof.ceiling { &mut proof.floor } else { &mut proof.ceiling } = score;
        Ok(())
    }

    /// A null-window search for the winning side's score. The result is a lower bound if it reaches
    /// `target`, and otherwise an upper bound.
    pub(super) fn prove(&mut self, known: &Proof, target: Score, last_node: u64) -> SearchResult {
        if known.floor >= target {
            return Ok(known.floor);
        }
        if known.ceiling < target {
            return Ok(known.ceiling);
        }
        // Lower bounds are stored under `key` and upper bounds under `!key`, so that neither
        // replaces the other.
        let (key, ply) = (self.proof_key(&known.node), known.node.ply);
        if let Some(failed) = self.tt.probe(!key, ply).filter(|failed| failed.score < target) {
            return Ok(failed.score);
        }
        let nodes = self.counts.nodes;
        if nodes >= last_node || nodes >= GRACE_NODES && self.control.is_late() {
            return Err(Stopped);
        }

        let is_winners_turn = known.distance.value() == Wdl::Win;
        let mut best = if is_winners_turn { Score::DRAW } else { known.ceiling };
        for (_, child, distance) in self.table_moves(&known.node).ok_or(Stopped)? {
            if is_winners_turn && distance.value() != Wdl::Loss {
                break;
            }
            self.visit()?;
            let child = self.start_proof(child, distance);
            let score = self.prove(&child, target, last_node)?;
            best = if is_winners_turn { best.max(score) } else { best.min(score) };
            if (best >= target) == is_winners_turn {
                break;
            }
        }
        let entry = TtEntry::new(best, Window::FULL, EXACT_DEPTH, MoveCode::NONE);
        self.tt.store(if best >= target { key } else { !key }, ply, entry);
        Ok(best)
    }

    /// Each legal move with the node and the distance that it leads to, best first by distance.
    /// Returns `None` if any move leads out of the tables.
    pub(super) fn table_moves(&self, node: &Node) -> Option<Vec<(Move, Node, Distance)>> {
        let after = |played| {
            let child = self.child(node, played);
            Some((played, child, self.tablebase?.distance(&child.position)?))
        };
        let moves = self.variant.legal_moves(&node.position).into_iter();
        let mut moves: Vec<_> = moves.map(after).collect::<Option<_>>()?;
        moves.sort_by_key(|(.., distance)| distance.preference());
        Some(moves)
    }

    #[inline(never)]
    pub(super) fn child(&self, node: &Node, played: Move) -> Node {
        with_rules!(self.variant, |rules| node.cast().child(rules, played.cast()).cast())
    }

    #[inline(never)]
    pub(super) fn is_drawn(&mut self, node: &Node) -> bool {
        self.draws.is_third_occurrence(node)
            || with_rules!(self.variant, |rules| self.draws.is_drawn_by_count(rules, &node.cast()))
    }

    /// The winning side's score if no draw rule interferes after `node`.
    fn best_case_score(&mut self, node: &Node, distance: Distance) -> Score {
        match distance.plies(self.variant) {
            Some(plies) if !self.is_drawn(node) && !self.kings_are_too_slow(node, plies) => {
                -Score::loss_at(node.ply + usize::from(plies))
            }
            _ => Score::DRAW,
        }
    }

    /// Whether a move count ends a win of at most `plies` plies before any capture. A proof
    /// search needs very many nodes to show that. The distance to a conversion shows it at once, and
    /// for a few kings without men it is cheap enough to ask for inside the tree.
    #[inline(never)]
    fn kings_are_too_slow(&self, Node { position, clocks, .. }: &Node, plies: u16) -> bool {
        let left = with_rules!(self.variant, |rules| clocks.plies_left(rules));
        let is_cheap = position.kings == position.occupied() && position.kings.len() <= MAX_KINGS;
        let to_conversion = |tables: &TableSet| {
            tables.distances_to_conversion(&[*position], &mut || !self.control.is_late())?[0]
                .steps()
        };
        plies > left
            && is_cheap
            && self.draws.obeys_counts
            // The distance is one too high when the losing side makes the conversion.
            && self.tablebase.and_then(to_conversion).is_some_and(|steps| steps > left + 1)
    }

    /// Whether no draw rule can prevent the shortest win. The distance falls with every ply of that
    /// win, so it can only run into a repeated position that is nearer to the end.
    #[inline(never)]
    fn is_safe(&self, node: &Node, best_case: Score) -> bool {
        let plies = best_case.plies_to_end().map_or(u32::MAX, |end| end - node.ply as u32);
        let longest = with_rules!(self.variant, |rules| node.clocks.longest_safe_win(rules));
        let is_nearer = |repeated| {
            let distance = self.tablebase.and_then(|tables| tables.distance(repeated));
            distance
                .and_then(|known| known.plies(self.variant))
                .is_some_and(|own| u32::from(own) < plies)
        };
        let may_repeat = usize::from(node.clocks.reversible) >= node.ply;
        (plies <= longest.into() || !self.draws.obeys_counts)
            && !(may_repeat && self.draws.repeated.iter().any(is_nearer))
    }

    #[inline(never)]
    fn proof_key(&self, node: &Node) -> u64 {
        node.position.key() ^ with_rules!(self.variant, |rules| node.clocks.key(rules))
    }
}
