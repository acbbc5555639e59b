//! Judging a position without searching it.

pub(crate) mod nnue;
mod rating;
mod score;

use std::sync::Arc;

use crate::cpu::{Cpu, with_isa};
use crate::rules::{Game, Position, Ruleset, with_rules};
use nnue::{Accumulator, Nnue};
pub(crate) use rating::Rating;
pub use score::Score;

/// A way to judge positions, which threads can share.
#[derive(Clone)]
pub(crate) enum Evaluation {
    Nnue(Arc<Nnue>),
    Rating(Rating),
}

impl Evaluation {
    /// Judges one position. A search keeps an [`Evaluator`] instead.
    pub(crate) fn of(&self, game: &Game, cpu: Cpu) -> Score {
        let mut evaluator = Evaluator::new(self, cpu);
        with_rules!(game.variant(), |rules| evaluator.evaluate(rules, game.position()))
    }
}

/// An [`Evaluation`] with one thread's working state.
pub(crate) enum Evaluator {
    Nnue(Box<Accumulator>, Cpu),
    Rating(Rating),
}

impl Evaluator {
    pub(crate) fn new(evaluation: &Evaluation, cpu: Cpu) -> Self {
        match evaluation {
            Evaluation::Nnue(net) => Self::Nnue(Box::new(Accumulator::new(Arc::clone(net))), cpu),
            Evaluation::Rating(rating) => Self::Rating(*rating),
        }
    }

    /// The score for the side to move.
    #[cfg_attr(optimised, inline(always))]
    pub(crate) fn evaluate<R: Ruleset>(&mut self, _: R, position: &Position) -> Score {
        Score::estimate(match self {
            // Games on the same board share one copy of the net's code.
            Self::Nnue(net, cpu) => with_isa!(*cpu, |isa| match R::RULES.board.size {
                10 => net.evaluate::<_, 10>(isa, position),
                _ => net.evaluate::<_, 8>(isa, position),
            }),
            Self::Rating(rating) => rating.rate::<R>(position),
        })
    }
}
