//! Ending a search before its limit, once more of it would not change the answer.

use crate::eval::Score;
use crate::search::{Info, Monitor};

/// An answer has to last for this many iterations.
const STABLE_ITERATIONS: u32 = 4;
/// In men. Moves that score less show no sign of a win.
const NO_LEAD: f64 = 0.3;
/// In men. With such a lead, the search has seen the point of a combination.
const CLEAR_LEAD: f64 = 1.0;

#[derive(Clone, Copy, PartialEq)]
enum Answer {
    /// With its length, which still shrinks for some iterations after the first proof.
    Proven(Score),
    NoLead,
}

/// A monitor that stops the search when its answer is settled, or when `caller` does. A lead never
/// settles it, since a deeper search often turns that into a proof.
pub(super) struct Settled<'a> {
    caller: &'a mut dyn Monitor,
    /// After this many nodes, the lack of a lead is an answer too.
    patience: Option<u64>,
    /// The latest answer, and the depth at which it first appeared.
    since: (Option<Answer>, u32),
    is_settled: bool,
    /// The nodes that it took to find a clear lead, if that has lasted.
    pub(super) nodes_to_lead: Option<u64>,
}

impl<'a> Settled<'a> {
    pub(super) fn new(caller: &'a mut dyn Monitor, patience: Option<u64>) -> Self {
        Self { caller, patience, since: (None, 0), is_settled: false, nodes_to_lead: None }
    }
}

impl Monitor for Settled<'_> {
    fn report(&mut self, info: &Info) {
        let (men, nodes) = (info.score.men(), info.statistics.nodes);
        self.nodes_to_lead = self.nodes_to_lead.or(Some(nodes)).filter(|_| men >= CLEAR_LEAD);
        let (answer, min_nodes) = match men {
            _ if info.score.is_forced() => (Some(Answer::Proven(info.score)), Some(0)),
            ..NO_LEAD => (Some(Answer::NoLead), self.patience),
            _ => (None, None),
        };
        if answer != self.since.0 {
            self.since = (answer, info.depth);
        }
        self.is_settled |= info.depth >= self.since.1 + STABLE_ITERATIONS
            && min_nodes.is_some_and(|min_nodes| nodes >= min_nodes);
    }

    fn should_stop(&mut self) -> bool {
        self.is_settled || self.caller.should_stop()
    }
}
