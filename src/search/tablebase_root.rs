//! Chooses the move when the root is in a table with distances, and extends a principal variation
//! to the end of the game.

use std::cmp::Reverse;

use super::control::Control;
use super::node::Node;
use super::tablebase::Proof;
use super::tree::Worker;
use super::{Algorithm, Info, Request};
use crate::eval::Score;
use crate::rules::{Move, with_rules};
use crate::tablebase::{Distance, Wdl};

/// The node limit for finding out how the draw rules affect the root's wins and losses.
const MAX_PROOF_NODES: u64 = 1_000_000;
/// The node limit for finding each further ply of a winning line.
const LINE_PROOF_NODES: u64 = 1000;
/// A drawn line has no end, so it is shown for this many plies.
const DRAWN_PLIES: usize = 6;

impl Worker<'_> {
    /// The best lines according to the tables, best first. Returns `None` if there is no legal
    /// move, or if any move leads out of the tables. Moves that a draw rule makes equal stay in the
    /// order that they would have without that rule.
    pub(super) fn table_lines(&mut self, request: &Request) -> Option<Vec<Info>> {
        let (root, wanted) = (Node::root(request.game), request.options.multi_pv);
        let Control::Main(_, timer) = self.control else { return None };
        let is_allowed = root.position.occupied().len() <= request.knowledge.table_pieces;
        self.tablebase.filter(|_| is_allowed)?.distance(&root.position)?;
        let mut moves = self.ranked_moves(&root).filter(|moves| !moves.is_empty())?;
        moves.retain(|&(first, ..)| request.allows(first));
        let start = |(first, child, distance)| {
            self.counts.count_leaf(1);
            let mut proof = self.start_proof(child, distance);
            if request.is_proven_draw(first) {
                proof.mark_drawn();
            }
            (first, proof)
        };
        let mut proofs: Vec<_> = moves.into_iter().map(start).collect();
        self.counts.table_hits = proofs.len() as u64;
        self.counts.nodes = 1 + proofs.len() as u64;

        while let Some(proof) = next_to_prove(&mut proofs, wanted)
            && self.improve(proof, MAX_PROOF_NODES).is_ok()
            && self.control.may_deepen(1.0)
        {}
        proofs.sort_by_key(|(_, proof)| proof.score());
        let mut infos = Vec::new();
        for (&(first, proof), rank) in proofs.iter().zip(1..).take(wanted) {
            let (score, mut pv) = (-proof.score(), vec![first]);
            self.finish_pv(&root, &mut pv, score);
            let (rank, time) = ((wanted > 1).then_some(rank), timer.elapsed());
            let statistics = self.counts;
            let is_proven_draw = score == Score::DRAW;
            let (depth, is_book) = (1, false);
            infos.push(Info { depth, score, pv, rank, time, statistics, is_book, is_proven_draw });
        }
        let Info { time, statistics, .. } = *infos.last()?;
        Some(infos.into_iter().map(|info| Info { time, statistics, ..info }).collect())
    }

    /// [`Self::table_moves`], with draws ordered by how many of the opponent's replies lose.
    fn ranked_moves(&self, node: &Node) -> Option<Vec<(Move, Node, Distance)>> {
        let (tables, mut moves) = (self.tablebase?, self.table_moves(node)?);
        moves.sort_by_cached_key(|(_, child, distance)| {
            let is_draw = distance.value() == Wdl::Draw;
            let replies =
                if is_draw { self.variant.legal_moves(&child.position) } else { Vec::new() };
            let loses = |&&reply: &&Move| {
                tables.value(&self.child(child, reply).position) == Some(Wdl::Win)
            };
            (distance.preference(), Reverse(replies.iter().filter(loses).count()), replies.len())
        });
        Some(moves)
    }

    /// The winning move and its score, if the transposition table has a proof for the root.
    pub(super) fn proved_win(&mut self, root: &Node, request: &Request) -> Option<(Move, Score)> {
        let is_wanted = request.options.multi_pv == 1 && self.algorithm == Algorithm::Full;
        let entry = self.tt.probe(root.position.key(), 0)?;
        let is_win = is_wanted && entry.is_proof() && entry.score > Score::DRAW;
        let first = is_win
            .then(|| entry.best.among(self.variant.board(), &request.game.legal_moves()))??;
        let is_in_time = with_rules!(self.variant, |rules| {
            self.draws.ends_in_time(rules, &root.cast(), entry.score, entry.plies_left)
        });
        (is_in_time && request.allows(first)).then_some((first, entry.score))
    }

    /// Extends a line that stops short because it reached the endgame tables, or a win that the
    /// transposition table holds from an earlier search.
    pub(super) fn finish_pv(&mut self, root: &Node, line: &mut Vec<Move>, score: Score) {
        let mut node = line.iter().fold(*root, |node, &played| self.child(&node, played));
        let length = match score.plies_to_end() {
            Some(end) => end as usize,
            None => DRAWN_PLIES,
        };
        while line.len() < length
            && (line.len() < 2 || !self.control.is_late())
            && (score == Score::DRAW || !self.is_drawn(&node))
            && !(self.variant.rules().draws_one_against_one && node.position.is_one_against_one())
            && let Some(next) = self.expected_move(&node, score)
        {
            line.push(next);
            node = self.child(&node, next);
        }
    }

    fn expected_move(&mut self, node: &Node, score: Score) -> Option<Move> {
        let Some(own) = self.tablebase.and_then(|tables| tables.distance(&node.position)) else {
            let moves =
                self.variant.legal_moves_unless(&node.position, &mut || self.control.is_late())?;
            let entry = self.tt.probe(node.position.key(), node.ply);
            return entry
                .map(|entry| entry.best)
                .unwrap_or_default()
                .among(self.variant.board(), &moves);
        };
        let must_win = score.is_forced() && own.value() == Wdl::Win;
        let mut moves = self.ranked_moves(node)?.into_iter();
        let (target, last_node) = (score.max(-score), self.counts.nodes + LINE_PROOF_NODES);
        let wins_in_time = |&(_, child, distance): &(Move, Node, Distance)| {
            let known = self.start_proof(child, distance);
            distance.value() == Wdl::Loss
                && self.prove(&known, target, last_node).is_ok_and(|found| found >= target)
        };
        if must_win { moves.find(wins_in_time) } else { moves.next() }.map(|(next, ..)| next)
    }
}

/// The unfinished proof to work on next, or `None` once no such move can be among the `wanted`
/// best. The move with the best possible score comes first.
fn next_to_prove(proofs: &mut [(Move, Proof)], wanted: usize) -> Option<&mut Proof> {
    let at_best =
        |proof: &Proof| if proof.score() < Score::DRAW { proof.ceiling } else { Score::DRAW };
    let open = (0..proofs.len()).filter(|&index| proofs[index].1.can_improve());
    let next =
        open.min_by_key(|&index| Reverse((at_best(&proofs[index].1), proofs[index].1.ceiling)))?;
    let best_case = at_best(&proofs[next].1);
    let as_good =
        proofs.iter().filter(|(_, other)| other.is_exact() && -other.score() >= best_case);
    (as_good.count() < wanted).then(|| &mut proofs[next].1)
}
