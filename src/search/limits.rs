//! How long a search may go on.

use std::time::Duration;

/// What a search is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Choosing a move to play. A forced move is answered at once.
    #[default]
    Think,
    /// Thinking in the opponent's time, until [`Search::ponder_hit`](crate::Search::ponder_hit).
    Ponder,
    /// Studying a position, even one with a forced move.
    Analyze,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeLeft {
    pub(crate) left: Duration,
    pub(crate) increment: Duration,
    pub(crate) moves_to_go: Option<u32>,
}

/// When a search ends: at the first limit that it reaches. With none, it runs until stopped.
///
/// ```
/// use std::time::Duration;
/// use damengine::{Limits, Mode};
///
/// let analysis = Limits::new().depth(Limits::MAX_DEPTH).nodes(10_000).mode(Mode::Analyze);
/// let blitz = Limits::new().clock(Duration::from_secs(180), Duration::from_secs(2), None);
/// assert_ne!(analysis.move_time(Duration::from_millis(100)), blitz);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// No iteration starts after this many nodes.
    pub(crate) enough_nodes: Option<u64>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<TimeLeft>,
    pub(crate) mode: Mode,
}

impl Limits {
    /// The deepest iteration.
    pub const MAX_DEPTH: u32 = 100;

    /// Limits that never end a search. The other methods add to them.
    pub fn new() -> Self {
        Self::default()
    }

    /// Ends after the iteration of this many plies. The value is clamped to the range from 1 to
    /// [`Self::MAX_DEPTH`].
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends after this many nodes, or after the first iteration if that needs more.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Ends after this long.
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Plays on a clock. `left` is all the time that this move could use, `increment` is added for
    /// each later move, and `moves_to_go` counts the moves, this one too, until more time is given.
    pub fn clock(self, left: Duration, increment: Duration, moves_to_go: Option<u32>) -> Self {
        Self { clock: Some(TimeLeft { left, increment, moves_to_go }), ..self }
    }

    /// Sets what the search is for.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Whether the search runs until it is stopped.
    pub(crate) fn is_endless(&self) -> bool {
        self.depth.is_none() && !self.has_budget()
    }

    /// Whether the search ends at a point that does not depend on time.
    pub(super) fn is_repeatable(&self) -> bool {
        !self.is_endless() && self.move_time.is_none() && self.clock.is_none()
    }

    /// Whether anything but depth can end the search.
    pub(crate) fn has_budget(&self) -> bool {
        self.nodes.is_some() || self.move_time.is_some() || self.clock.is_some()
    }
}
