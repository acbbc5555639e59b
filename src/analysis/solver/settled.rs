//! Ending a search before its limit, once more of it would not change the answer.

use crate::eval::Score;
use crate::search::{Info, Monitor};

/// An answer has to last for this many iterations.
const STABLE_ITERATIONS: u32 = 4;
/// In men. Such a lead is played out without waiting for a deeper search.
const CLEAR_LEAD: f64 = 1.5;
/// In men. Moves that score less show no sign of a win.
const NO_LEAD: f64 = 0.3;

/// The estimates at which a search may end. A proof always ends it.
#[derive(Clone, Copy, Default)]
pub(super) struct Patience {
    /// After this many nodes, a clear lead for the side to move is enough.
    pub(super) for_lead: Option<u64>,
    /// After this many, so is the lack of any lead.
    pub(super) for_no_lead: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    /// With its length, which still shrinks for some iterations after the first proof.
    Proven(Score),
    Lead,
    NoLead,
}

/// A monitor that stops the search when its answer is settled, or when `caller` does.
pub(super) struct Settled<'a> {
    caller: &'a mut dyn Monitor,
    patience: Patience,
    /// The latest answer, and the depth at which it first appeared.
    since: (Option<Answer>, u32),
    pub(super) is_settled: bool,
}

impl<'a> Settled<'a> {
    pub(super) fn new(caller: &'a mut dyn Monitor, patience: Patience) -> Self {
        Self { caller, patience, since: (None, 0), is_settled: false }
    }
}

impl Monitor for Settled<'_> {
    fn report(&mut self, info: &Info) {
        let (answer, min_nodes) = match info.score.men() {
            _ if info.score.is_forced() => (Some(Answer::Proven(info.score)), Some(0)),
            CLEAR_LEAD.. => (Some(Answer::Lead), self.patience.for_lead),
            ..NO_LEAD => (Some(Answer::NoLead), self.patience.for_no_lead),
            _ => (None, None),
        };
        if answer != self.since.0 {
            self.since = (answer, info.depth);
        }
        self.is_settled |= info.depth >= self.since.1 + STABLE_ITERATIONS
            && min_nodes.is_some_and(|nodes| info.statistics.nodes >= nodes);
    }

    fn should_stop(&mut self) -> bool {
        self.is_settled || self.caller.should_stop()
    }
}
