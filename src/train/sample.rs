//! One training sample: a position, with the target that the net should learn.

use crate::board::{Bitboard, Color};
use crate::eval::Score;
use crate::eval::nnue::{SCORE_PER_LOGIT, phase};
use crate::rules::Game;

/// A position, turned so that the side to move plays up the board.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sample {
    pub(super) own: Bitboard,
    pub(super) enemy: Bitboard,
    pub(super) kings: Bitboard,
    pub(super) phase: u8,
    /// The expected result for the side to move, from 0 to 1.
    pub(super) target: f32,
}

/// Whether to train on this position. One with a pending capture is left out, because the search
/// never evaluates it. So is one that is over halfway to a draw by a move count, because the net
/// cannot see the count and the score would mislead it.
pub(super) fn is_worth_learning(game: &Game) -> bool {
    game.variant().rules().reversible_moves.is_none_or(|moves| game.clocks().reversible <= moves)
        && !game.variant().must_capture(game.position())
}

pub(super) fn sample(game: &Game, target: f32) -> Sample {
    let (board, position) = (game.variant().board(), game.position());
    let view = |set| if position.turn == Color::White { set } else { board.turned_set(set) };
    Sample {
        own: view(position.own),
        enemy: view(position.enemy),
        kings: view(position.kings),
        phase: phase(game.variant(), position.occupied().len()) as u8,
        target,
    }
}

/// Converts the log-odds of winning into the expected result, from 0 to 1.
pub(super) fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The result that a search's score predicts, from 0 to 1.
pub(super) fn expected_result(score: Score) -> f32 {
    sigmoid(score.0 as f32 / SCORE_PER_LOGIT as f32)
}
