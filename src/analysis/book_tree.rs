//! A book as one game with variations.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use rayon::prelude::*;

use super::analyst::Analyst;
use super::wording::eval_value;
use crate::board::Color;
use crate::book::listing::scored_moves;
use crate::book::{Book, BookMove};
use crate::error::Result;
use crate::eval::Score;
use crate::notation::Notation;
use crate::pdn::{MAX_GAME_LEN, MAX_NESTING, Node, NodeId, Record};
use crate::rules::{Game, Position};

/// What the PDN of a move may take beside its text and its counts: two move numbers, a score, the
/// word for a transposition, and brackets.
const BYTES_AROUND_A_MOVE: usize = 50;
/// In hundredths of a man. A long line of best moves matters less than a short one that loses a little.
const PLY_COST: i64 = 2;

/// The moves of a book from one position on. Each position's moves appear once.
pub struct BookTree {
    start: Game,
    /// The most important first, so each comes after its parent.
    branches: Vec<Branch>,
    /// Whether moves were left out because a game of PDN has no room for them.
    pub is_cut: bool,
    has_games: bool,
}

struct Branch {
    parent: Option<usize>,
    before: Position,
    known: BookMove,
    plies: u32,
    /// How many variations deep it lies.
    level: usize,
    /// Whether the moves after it are elsewhere in the tree.
    transposes: bool,
}

impl BookTree {
    /// Takes the moves within `max_plies` of `start` that occur in at least `min_games` games. If they
    /// are too many, those that were played most or score best are kept.
    pub fn new(book: &Book, start: &Game, max_plies: u32, min_games: u32) -> Self {
        let (variant, has_games) = (book.variant(), book.games() > 0);
        let mut tree =
            Self { start: start.clone(), branches: Vec::new(), is_cut: false, has_games };
        let (mut waiting, mut queue, mut opened) = (Vec::new(), BinaryHeap::new(), HashSet::new());
        let mut room = (MAX_GAME_LEN as usize).saturating_sub(4096 + 64 * start.history().len());
        let (mut position, mut cost) = (*start.position(), 0);
        loop {
            let parent = tree.branches.len().checked_sub(1);
            let (plies, level) = tree.branches.last().map_or((0, 0), |it| (it.plies, it.level));
            let mut moves = scored_moves(book, &Game::starting_from(variant, position));
            moves.retain(|known| known.games >= min_games && plies < max_plies);
            moves.sort_by_key(|known| Reverse(known.games));
            if !moves.is_empty() && !opened.insert(position) {
                moves.clear();
                tree.branches.last_mut().into_iter().for_each(|last| last.transposes = true);
            }
            let best = moves.iter().filter_map(|known| known.score).max().filter(|_| !has_games);
            for (rank, known) in moves.into_iter().enumerate() {
                let loss = best.zip(known.score).map_or(0.0, |(best, own)| best.men() - own.men());
                let cost = cost + PLY_COST + (100.0 * loss) as i64;
                queue.push((known.games, Reverse((cost, waiting.len()))));
                let (plies, level) = (plies + 1, level + usize::from(rank > 0));
                waiting.push(Some(Branch {
                    parent,
                    before: position,
                    known,
                    plies,
                    level,
                    transposes: false,
                }));
            }
            let Some((_, Reverse((next_cost, index)))) = queue.pop() else { return tree };
            let branch: Branch = waiting[index].take().expect("each is in the queue once");
            let game = Game::starting_from(variant, branch.before);
            let text = Notation::printed(variant).write_path(&game, branch.known.played);
            let bytes = BYTES_AROUND_A_MOVE + text.len() + tree.counts(&branch.known).len();
            if bytes > room || branch.level > MAX_NESTING {
                return Self { is_cut: true, ..tree };
            }
            (position, cost) = (variant.after(&branch.before, branch.known.played), next_cost);
            room -= bytes;
            tree.branches.push(branch);
        }
    }

    /// How many moves it has.
    pub fn moves(&self) -> usize {
        self.branches.len()
    }

    /// How many of them have no score.
    pub fn unscored(&self) -> usize {
        self.branches.iter().filter(|branch| branch.known.score.is_none()).count()
    }

    /// Searches each of those, and calls `progress` after it.
    pub fn score(&mut self, analyst: &Analyst, progress: &(dyn Fn() + Sync)) -> Result<()> {
        let variant = self.start.variant();
        let unscored = self.branches.par_iter_mut().filter(|branch| branch.known.score.is_none());
        unscored.try_for_each(|Branch { before, known, .. }| {
            known.score =
                Some(analyst.score_move(&Game::starting_from(variant, *before), known.played)?);
            progress();
            Ok(())
        })
    }

    fn counts(&self, &BookMove { games, results: [won, drawn, lost], .. }: &BookMove) -> String {
        match games {
            0 => String::new(),
            1 => format!("1 game: +{won} ={drawn} -{lost}"),
            _ => format!("{games} games: +{won} ={drawn} -{lost}"),
        }
    }

    /// The game that led to the start, and then the tree. The main line has the moves that were played
    /// most, or else the best.
    pub fn record(&self) -> Result<Record> {
        let mut record = Record::new("Opening book", ["?", "?"], &self.start);
        let start = record.root().line().last().map_or(NodeId::ROOT, Node::id);
        let legend = self
            .has_games
            .then_some("Games won, drawn and lost are those of the side that has moved.");
        let cut =
            self.is_cut.then_some("The least important moves are left out, for lack of room.");
        record
            .set_comment(NodeId::ROOT, &Vec::from_iter(legend.into_iter().chain(cut)).join(" "))?;
        let mut nodes = Vec::new();
        for Branch { parent, before, known, transposes, .. } in &self.branches {
            let node =
                record.add_move(parent.map_or(start, |parent| nodes[parent]), known.played)?;
            let for_white =
                |score: Score| if before.turn() == Color::White { score } else { -score };
            let eval = known.score.map(|score| format!("[%eval {}]", eval_value(for_white(score))));
            let counts = Some(self.counts(known)).filter(|counts| !counts.is_empty());
            let words = [eval, counts, transposes.then(|| "Transposes".into())];
            record.set_comment(node, &Vec::from_iter(words.into_iter().flatten()).join(" "))?;
            nodes.push(node);
        }
        Ok(record)
    }
}
