//! Reviewing games, solving positions and finding puzzles.
//!
//! An [`Analyst`] does all three. Its results implement `Serialize`, and give the JSON that the
//! commands `analyze`, `solve` and `puzzles` print.
//!
//! ```
//! use damengine::analysis::{AdviceKind, Analyst};
//! use damengine::pdn::Record;
//! use damengine::{Limits, Options};
//!
//! let mut options = Options::default();
//! options.tt_size = Analyst::REVIEW_TT_SIZE;
//! let analyst = Analyst::new(&options, Limits::new().nodes(20_000));
//!
//! let record: Record = "1. 32-28 18-23 2. 37-32 {Natural} 23-29 *".parse()?;
//! let review = analyst.review(&record)?;
//! assert_eq!(review.moves[2].advice.as_ref().unwrap().kind, AdviceKind::Blunder);
//! assert_eq!(review.players[0].blunders, 1);
//!
//! let annotated = review.record.to_pdn(None)?;
//! assert!(annotated.contains("37-32??") && annotated.contains("{Natural}"));
//! assert_eq!(analyst.review(&review.record)?.record.to_pdn(None)?, annotated);
//! # Ok::<(), damengine::Error>(())
//! ```

mod analyst;
mod assessment;
mod best_lines;
#[doc(hidden)]
pub mod book_tree;
#[doc(hidden)]
pub mod draw_offer;
mod line;
mod puzzles;
#[doc(hidden)]
pub mod review;
#[doc(hidden)]
pub mod sheet;
mod solver;
#[doc(hidden)]
pub mod wording;

#[cfg(test)]
mod tests;

pub use analyst::Analyst;
pub use assessment::Assessment;
pub use best_lines::{BestLine, best_lines};
pub use line::Continuation;
pub use puzzles::{Puzzle, PuzzleFinder};
#[doc(inline)]
pub use review::{
    Advice, AdviceKind, Player, PlayerTotals, Review, ReviewedMove, ReviewedPosition,
    ReviewedVariation, remove_notes,
};
pub use solver::{SecondSolution, Solution};
