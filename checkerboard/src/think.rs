//! One search for the GUI. It runs on the GUI's own thread, so nothing of ours outlives the call.

use damengine::{Game, Info, Limits, Monitor, Notation, Options, Searcher};

use crate::board::GameType;
use crate::record::MoveRecord;

/// All that a search needs, copied from the session.
pub(crate) struct Task {
    pub(crate) kind: GameType,
    pub(crate) game: Game,
    pub(crate) options: Options,
    /// Warnings to show at the start of each status line.
    pub(crate) notice: String,
}

struct Gui<'a> {
    task: &'a Task,
    show: &'a dyn Fn(&str),
    must_stop: &'a dyn Fn() -> bool,
    has_stopped: bool,
}

impl Task {
    /// Searches until `limits` or `must_stop`. `None` if there is no move. `kept` carries the hash
    /// table from move to move.
    pub(crate) fn run(
        &self,
        kept: &mut Option<Searcher>,
        limits: Limits,
        show: &dyn Fn(&str),
        must_stop: &dyn Fn() -> bool,
    ) -> Result<Option<MoveRecord>, String> {
        let mut search = || {
            let searcher = kept.take().map_or_else(|| Searcher::new(self.options.clone()), Ok)?;
            let searcher = kept.insert(searcher);
            searcher.options = self.options.clone();
            searcher.search_with(
                &self.game,
                limits,
                &mut Gui { task: self, show, must_stop, has_stopped: false },
            )
        };
        let best = search().map_err(|error| error.to_string())?.best;
        let record = |best| {
            MoveRecord::of(self.kind, &self.game, best).ok_or("the capture is too long for the GUI")
        };
        Ok(best.map(record).transpose()?)
    }
}

impl Monitor for Gui<'_> {
    fn report(&mut self, info: &Info) {
        let Info { depth, score, pv, time, statistics, is_book, .. } = info;
        let proof = if info.is_proven_draw { " (proven draw)" } else { "" };
        let Task { kind, game, notice, .. } = self.task;
        let line = Notation::standard(kind.variant).write_line(game, pv).join(" ");
        let (line, nodes, time) = (
            GameType::renumber(&line, kind.ours, kind.theirs),
            statistics.nodes,
            time.as_secs_f64(),
        );
        let effort = match is_book {
            true => "book move".into(),
            false => format!("depth {depth}, {nodes} nodes, {time:.2} s"),
        };
        (self.show)(&format!("{notice}score {score}{proof}, {effort}, pv {line}"));
    }

    fn should_stop(&mut self) -> bool {
        self.has_stopped |= (self.must_stop)();
        self.has_stopped
    }
}
