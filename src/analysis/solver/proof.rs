//! A search for a win in which the defender never has a free move. It evaluates nothing, so it finds
//! the combinations that give everything away and end by blocking the last pieces.

use crate::analysis::line::Line;
use crate::board::Color;
use crate::eval::Score;
use crate::rules::{Game, Move};

const MAX_PLIES: usize = 41;

/// The shortest such win that starts with one of `moves`, if `nodes` are enough to find it.
pub(super) fn forced_win(game: &Game, moves: &[Move], nodes: u64) -> Option<Line> {
    let mut search = Proof { game: game.clone(), attacker: game.turn(), nodes, was_cut: true };
    for plies in (1..=MAX_PLIES).step_by(2) {
        if !std::mem::take(&mut search.was_cut) {
            break;
        }
        if let Some(mut moves) = moves.iter().find_map(|&first| search.win_after(first, plies)) {
            moves.reverse();
            let score = Score::WON.delayed(moves.len() as i32);
            return Some(Line { score, moves, is_proven_draw: false });
        }
    }
    None
}

struct Proof {
    game: Game,
    attacker: Color,
    /// How many more moves may be played.
    nodes: u64,
    /// Whether more plies would allow more lines.
    was_cut: bool,
}

impl Proof {
    /// The longest defence against a win within `plies`, from its last move back to `played`.
    fn win_after(&mut self, played: Move, plies: usize) -> Option<Vec<Move>> {
        self.nodes = self.nodes.checked_sub(1)?;
        self.game.play_unchecked(played);
        let line = self.win(plies - 1);
        self.game.undo();
        line.map(|mut line| {
            line.push(played);
            line
        })
    }

    fn win(&mut self, plies: usize) -> Option<Vec<Move>> {
        if let Some(outcome) = self.game.outcome() {
            return (outcome.winner == Some(self.attacker)).then(Vec::new);
        }
        let (moves, is_ours) = (self.game.legal_moves(), self.game.turn() == self.attacker);
        if !is_ours && moves.len() > 1 && !moves[0].is_capture() {
            return None;
        }
        if plies == 0 {
            self.was_cut = true;
            return None;
        }
        let mut lines = moves.into_iter().map(|next| self.win_after(next, plies));
        if is_ours {
            return lines.flatten().next();
        }
        lines.try_fold(Vec::new(), |longest, line| {
            Some(std::cmp::max_by_key(longest, line?, Vec::len))
        })
    }
}
