//! A search for a proven win through lines in which the defender has no free move. It evaluates
//! nothing, so it finds the combinations that give away most of the men to block the defender's.

use std::collections::HashMap;

use crate::analysis::line::Line;
use crate::board::{Bitboard, Color};
use crate::engine::Searcher;
use crate::error::Result;
use crate::eval::Score;
use crate::rules::{Game, Move, Position, quiet, with_rules};
use crate::search::{Limits, Mode};

const MAX_PLIES: usize = 41;
/// A position is a block if at least so many of the defender's pieces are stuck, and this share of all.
const MIN_STUCK: u32 = 3;
const MIN_STUCK_SHARE: f64 = 0.4;
/// A block gets a search of this size, to see whether the defender's other pieces run out of moves.
const BLOCK_NODES: u64 = 60_000;
/// How many nodes of the budget a move costs.
const STEP_COST: u64 = 2;

/// A win that starts with one of `moves`, if about `nodes` are enough to prove it.
pub(super) fn forced_win(
    game: &Game,
    moves: &[Move],
    nodes: u64,
    searcher: &mut Searcher,
) -> Result<Option<Line>> {
    let mut search = Proof {
        game: game.clone(),
        attacker: game.turn(),
        stuck_at_start: stuck_pieces(game),
        blocks: HashMap::new(),
        searcher,
        nodes_left: nodes,
        was_cut: true,
    };
    for plies in (1..=MAX_PLIES).step_by(2) {
        if !std::mem::take(&mut search.was_cut) {
            break;
        }
        for &first in moves {
            if let Some(line) = search.win_after(first, plies)? {
                return Ok(Some(line));
            }
        }
    }
    Ok(None)
}

/// How many pieces of the side that is not to move can never step, while the others stand still.
fn stuck_pieces(game: &Game) -> u32 {
    let mut position = game.position().passed();
    loop {
        let mut free = Bitboard::EMPTY;
        with_rules!(game.variant(), |rules| {
            quiet::generate(rules, &position.cast(), |step| free |= step.from.bit());
        });
        if free.is_empty() {
            return position.own.len();
        }
        (position.own, position.kings) = (position.own ^ free, position.kings & !free);
    }
}

/// The lines that it returns have the attacker's score.
struct Proof<'a> {
    game: Game,
    attacker: Color,
    stuck_at_start: u32,
    /// The blocks that have been searched, since each iteration meets them again.
    blocks: HashMap<Position, Option<Line>>,
    searcher: &'a mut Searcher,
    nodes_left: u64,
    /// Whether more plies would allow more lines.
    was_cut: bool,
}

impl Proof<'_> {
    fn win_after(&mut self, played: Move, plies: usize) -> Result<Option<Line>> {
        let Some(nodes_left) = self.nodes_left.checked_sub(STEP_COST) else { return Ok(None) };
        self.nodes_left = nodes_left;
        self.game.play_unchecked(played);
        let line = self.win(plies - 1)?;
        self.game.undo();
        let longer = |line: Line| Line {
            score: line.score.delayed(1),
            moves: [&[played], &line.moves[..]].concat(),
            ..line
        };
        Ok(line.map(longer))
    }

    fn win(&mut self, plies: usize) -> Result<Option<Line>> {
        if let Some(outcome) = self.game.outcome() {
            let won = Line { score: Score::WON, moves: Vec::new(), is_proven_draw: false };
            return Ok((outcome.winner == Some(self.attacker)).then_some(won));
        }
        let (moves, is_ours) = (self.game.legal_moves(), self.game.turn() == self.attacker);
        if !is_ours && moves.len() > 1 && !moves[0].is_capture() {
            return Ok(None);
        }
        if is_ours && let Some(line) = self.win_by_block()? {
            return Ok(Some(line));
        }
        self.was_cut |= plies == 0;
        let mut longest = None::<Line>;
        for &next in moves.iter().filter(|_| plies > 0) {
            match self.win_after(next, plies)? {
                line if line.is_some() == is_ours => return Ok(line),
                line => longest = longest.into_iter().chain(line).min_by_key(|line| line.score),
            }
        }
        Ok(longest)
    }

    fn win_by_block(&mut self) -> Result<Option<Line>> {
        let (position, stuck) = (*self.game.position(), stuck_pieces(&self.game));
        let is_block = stuck >= MIN_STUCK.max(self.stuck_at_start + 1)
            && f64::from(stuck) >= MIN_STUCK_SHARE * f64::from(position.enemy.len());
        // A result is kept by position, so no earlier move may matter to the draw rules.
        if !is_block || self.game.recent().history().len() > 0 {
            return Ok(None);
        }
        if self.nodes_left >= BLOCK_NODES && !self.blocks.contains_key(&position) {
            let limits = Limits::new().nodes(BLOCK_NODES).mode(Mode::Analyze);
            let info = self.searcher.search(&self.game, limits)?.info;
            self.nodes_left = self.nodes_left.saturating_sub(info.statistics.nodes);
            self.blocks.insert(position, (info.score > Score::BELOW_FORCED).then(|| info.into()));
        }
        Ok(self.blocks.get(&position).cloned().flatten())
    }
}
