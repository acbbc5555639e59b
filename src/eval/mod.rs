//! Static evaluation, which scores a position without searching it.
//!
//! The default is a small neural net, [`nnue`]. The hand-written [`Rating`] functions are for
//! teaching and experiments, and for starting to train a net from nothing.

mod chances;
pub(crate) mod nnue;
mod rating;
mod score;

use std::sync::Arc;

use crate::cpu::{Cpu, with_isa};
use crate::error::Result;
use crate::rules::{Game, Position, Ruleset, Variant, with_rules};
pub use chances::Chances;
use nnue::{Accumulator, Nnue, Weights};
pub use rating::{Rating, Terms};
pub use score::Score;

/// A net to use in place of the built-in one.
///
/// ```
/// use damengine::{Net, Options, Variant};
///
/// let mut options = Options::default();
/// options.net = Some(Net::from_bytes(&std::fs::read("nets/english.net")?)?);
/// assert_eq!(Net::load("nets/english.net".as_ref())?.variant(), Variant::ENGLISH);
///
/// let own = Variant::from_label("normal goal=no-move kings=short")?;
/// assert_eq!(Net::nearest(own).map(|net| net.variant()), own.nearest_with_net());
/// assert_eq!(own.nearest_with_net(), Some(Variant::LOSING));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Net {
    pub(crate) nnue: Arc<Nnue>,
    /// The path of its file, or empty if it was not loaded from one.
    pub(crate) path: String,
    /// Whether it takes the role of a built-in net. Such a net may play any variant on its board.
    pub(crate) is_supplied: bool,
}

impl Net {
    /// Reads a net from the bytes of its file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self {
            nnue: Arc::new(Nnue::new(Weights::from_bytes(bytes)?)),
            path: String::new(),
            is_supplied: false,
        })
    }

    /// Reads a net's file.
    pub fn load(path: &std::path::Path) -> Result<Self> {
        Ok(Self { path: path.display().to_string(), ..nnue::FORMAT.load(path, Self::from_bytes)? })
    }

    /// The built-in net of the [nearest game](Variant::nearest_with_net).
    pub fn nearest(variant: Variant) -> Option<Self> {
        let nearest = variant.nearest_with_net().filter(|_| !cfg!(feature = "unbundled"))?;
        Some(Self { nnue: Nnue::built_in(nearest), path: String::new(), is_supplied: true })
    }

    /// Marks this net as a built-in one, so that it may play other variants on the same board. It
    /// is for a front end that downloads the built-in nets.
    #[cfg(feature = "unbundled")]
    #[must_use]
    pub fn as_built_in(&self) -> Self {
        Self { is_supplied: true, ..self.clone() }
    }

    pub(crate) fn may_play(&self, variant: Variant) -> bool {
        self.variant().shares_nets_with(variant)
            || self.is_supplied && self.variant().board() == variant.board()
    }

    /// The variant that the net was trained for.
    pub fn variant(&self) -> Variant {
        self.nnue.weights().variant
    }
}

/// The choice of evaluation function. It has no mutable state, so threads can share it.
#[derive(Clone)]
pub(crate) enum Evaluation {
    Nnue(Arc<Nnue>),
    Rating(Rating),
}

impl PartialEq for Evaluation {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Nnue(net), Self::Nnue(other)) => Arc::ptr_eq(net, other),
            (Self::Rating(rating), Self::Rating(other)) => rating == other,
            _ => false,
        }
    }
}

impl Evaluation {
    /// Evaluates one position. A search keeps an [`Evaluator`] instead, which updates
    /// incrementally.
    pub(crate) fn of(&self, game: &Game, cpu: Cpu) -> Score {
        let mut evaluator = Evaluator::new(self, cpu);
        with_rules!(game.variant(), |rules| evaluator.evaluate(rules, &game.position().cast()))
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
    pub(crate) fn evaluate<R: Ruleset>(&mut self, rules: R, position: &Position<R::Word>) -> Score {
        Score::estimate(match self {
            // The net's code depends only on the board, so variants on the same board share one copy.
            Self::Nnue(net, cpu) => {
                with_isa!(*cpu, |isa| net.evaluate::<_, R::Shape>(isa, position))
            }
            Self::Rating(rating) => rating.rate(rules, position),
        })
    }
}
