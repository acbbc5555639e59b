//! A book's searched positions as a graph, for backing up their scores by minimax and for choosing
//! where the book grows next.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::DECISIVE;
use super::{Book, HUNDREDTH, flip_view};
use crate::eval::Score;
use crate::rules::Position;

/// The book grows at the end of its cheapest line. A line costs this much for each ply that has
/// more than one legal move.
const PLY_COST: u32 = 2;
/// The extra cost of a move of ours that is not the best: a fixed part, and a part for each
/// hundredth of a man that it loses.
const OWN_COSTS: [u32; 2] = [12, 6];
/// The same for a move of the opponent's.
const OPPONENT_COSTS: [u32; 2] = [5, 2];
/// In the first plies no move costs more than this extra, because a tournament may draw any of them
/// as its opening.
const MAX_EARLY_COST: u32 = 6;
/// In these first plies, the engine by default picks at random among the moves within
/// [`RANDOM_MARGIN`] hundredths of the best. Such moves therefore cost very little.
const RANDOM_PLIES: u32 = 4;
const RANDOM_MARGIN: u32 = 4;
/// Lines that have their first plies in common up to this number belong to the same shard.
const SHARED_PLIES: u32 = 4;

/// A move with a score.
struct Edge {
    child: Position,
    /// The child's index in the graph, or `None` if the line leaves the book here.
    index: Option<usize>,
    score: Score,
}

struct Vertex {
    position: Position,
    choices: usize,
    edges: Vec<Edge>,
}

impl Vertex {
    fn value(&self) -> Score {
        self.edges.iter().map(|edge| edge.score).max().unwrap_or(Score::DRAW)
    }
}

/// The searched positions that can be reached from some roots, in breadth-first order.
pub(super) struct Graph(Vec<Vertex>);

/// A position, with the cost and the length of the cheapest line to it.
#[derive(Clone, Copy)]
pub(super) struct Reached {
    pub(super) position: Position,
    pub(super) cost: u32,
    plies: u32,
    /// The key that assigns it to a shard. A position without one belongs to every shard.
    pub(super) branch: Option<u64>,
}

impl Graph {
    pub(super) fn of(book: &Book, roots: &[Position]) -> Self {
        let (mut vertices, mut indices) = (Vec::new(), HashMap::new());
        let mut index_of = |position: Position, vertices: &mut Vec<_>| {
            book.is_searched(&position).then(|| {
                *indices.entry(position.key()).or_insert_with(|| {
                    let choices = book.variant.legal_moves(&position).len();
                    vertices.push(Vertex { position, choices, edges: Vec::new() });
                    vertices.len() - 1
                })
            })
        };
        for &root in roots {
            index_of(root, &mut vertices);
        }
        let mut next = 0;
        while let Some(&Vertex { position, .. }) = vertices.get(next) {
            for known in book.entry(&position).into_iter().flat_map(|entry| &entry.moves) {
                let Some(score) = known.score else { break };
                let child = book.variant.after(&position, known.played);
                let index = index_of(child, &mut vertices);
                vertices[next].edges.push(Edge { child, index, score });
            }
            next += 1;
        }
        Self(vertices)
    }

    /// Backs up the scores by minimax: each move gets the value of the position after it, both in
    /// this graph and in `book`.
    ///
    /// Moves that stay in the book start as draws, and the sweeps repeat until nothing changes. So
    /// a cycle stays a draw, as under the repetition rule, unless a side can force a better way out
    /// of it.
    pub(super) fn back_up(&mut self, book: &mut Book) {
        let edges = self.0.iter_mut().flat_map(|vertex| &mut vertex.edges);
        edges.filter(|edge| edge.index.is_some()).for_each(|edge| edge.score = Score::DRAW);
        while self.sweep() {}
        for Vertex { position, edges, .. } in &self.0 {
            let entry = book.entries.get_mut(&position.key()).expect("the graph is of this book");
            entry
                .moves
                .iter_mut()
                .zip(edges)
                .for_each(|(known, edge)| known.score = Some(edge.score));
            entry.sort();
        }
    }

    /// Updates each move's score from its child once, and returns whether any score changed.
    fn sweep(&mut self) -> bool {
        let mut has_changed = false;
        for parent in (0..self.0.len()).rev() {
            for edge in 0..self.0[parent].edges.len() {
                let Edge { child, index: Some(index), score } = self.0[parent].edges[edge] else {
                    continue;
                };
                let value = flip_view(&child, self.0[index].value());
                has_changed |= value != score;
                self.0[parent].edges[edge].score = value;
            }
        }
        has_changed
    }

    /// The positions in which every scored move stays in the book although there are other legal
    /// moves. Each needs a search for its best move out of the book.
    pub(super) fn without_drop_out(&self) -> impl Iterator<Item = Position> {
        let is_closed = |vertex: &&Vertex| {
            vertex.edges.len() < vertex.choices
                && vertex.edges.iter().all(|edge| edge.index.is_some())
        };
        self.0.iter().filter(is_closed).map(|vertex| vertex.position)
    }

    /// Finds the cheapest line from the first root to every position, by Dijkstra's algorithm.
    /// Returns the positions in the book, and then those just outside it.
    ///
    /// `we_start` says whether we play the side to move at the root. In the first `wide_plies`
    /// plies, every move counts as playable.
    pub(super) fn cheapest_lines(&self, we_start: bool, wide_plies: u32) -> [Vec<Reached>; 2] {
        let (mut inside, mut ends) = (Vec::new(), Vec::new());
        let mut is_done = vec![false; self.0.len()];
        let mut queue = BinaryHeap::from_iter(self.0.first().map(|_| Reverse((0, 0, 0, None))));
        while let Some(Reverse((cost, plies, index, branch))) = queue.pop() {
            if std::mem::replace(&mut is_done[index], true) {
                continue;
            }
            let vertex = &self.0[index];
            inside.push(Reached { position: vertex.position, cost, plies, branch });
            let is_ours = (vertex.position.turn == self.0[0].position.turn) == we_start;
            let (best, is_early) = (vertex.value(), plies < wide_plies);
            // Break ties by key. The edges are ordered by their scores before backing up, which a
            // saved book does not keep, so a resumed run would choose differently.
            let equals = vertex.edges.iter().filter(|edge| edge.score == best);
            let main_line = equals.map(|edge| edge.child.key()).min();
            for edge in &vertex.edges {
                let loss = ((best.0 - edge.score.0) / HUNDREDTH) as u32;
                let [fixed, each] = if is_ours { OWN_COSTS } else { OPPONENT_COSTS };
                let extra_cost = match fixed + each * loss {
                    _ if Some(edge.child.key()) == main_line => 0,
                    _ if plies < RANDOM_PLIES && loss <= RANDOM_MARGIN => loss / 2,
                    extra_cost if is_early => extra_cost.min(MAX_EARLY_COST),
                    extra_cost => extra_cost,
                };
                let (cost, plies) =
                    (cost + extra_cost + PLY_COST * u32::from(vertex.choices > 1), plies + 1);
                let branch = branch.or((plies >= SHARED_PLIES).then(|| edge.child.key()));
                match edge.index {
                    Some(index) => queue.push(Reverse((cost, plies, index, branch))),
                    None if edge.score.0.abs() >= DECISIVE.0 && !is_early => {}
                    None => ends.push(Reached { position: edge.child, cost, plies, branch }),
                }
            }
        }
        [inside, ends]
    }
}

impl Reached {
    /// A sort key that puts the cheapest first, and breaks ties the same way in every run.
    pub(super) fn rank(&self) -> (u32, u32, u64) {
        (self.cost, self.plies, self.position.key())
    }
}
