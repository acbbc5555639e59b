//! `Engine`, and what a search answers.

use std::ffi::CString;
use std::time::Duration;

use damengine::analysis::Analyst;
use damengine::analysis::wording::men;
use damengine::tablebase::Tablebase;
use damengine::{Chances, Info, Limits, Mode, Move, Options};
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};

use crate::analysis::{Review, Solution, analyse};
use crate::game::Game;
use crate::moves::MoveText;
use crate::record::Record;
use crate::{TICK, refusal, wdl_name};

const USUAL_TIME: Duration = Duration::from_secs(1);

/// One line of play. The score is in men, and it and `wdl` are those of the side to move.
#[pyclass(module = "damengine", frozen, get_all)]
#[derive(Clone, Debug)]
pub(crate) struct Line {
    score: f64,
    pv: Vec<String>,
    wdl: (f64, f64, f64),
    depth: u32,
    nodes: u64,
    time: f64,
    rank: usize,
    is_book: bool,
    is_proven: bool,
}

impl Line {
    fn of(game: &damengine::Game, info: &Info) -> Self {
        let Chances { win, draw, loss } = info.chances(game);
        Self {
            score: men(info.score),
            pv: info.pv.iter().map(|&played| game.move_text(played)).collect(),
            wdl: (win, draw, loss),
            depth: info.depth,
            nodes: info.statistics.nodes,
            time: info.time.as_secs_f64(),
            rank: info.rank.unwrap_or(1),
            is_book: info.is_book,
            is_proven: info.is_proven_draw || info.score.is_forced(),
        }
    }
}

#[pymethods]
impl Line {
    fn __repr__(&self) -> String {
        format!("<Line score={} depth={} pv={}>", self.score, self.depth, self.pv.join(" "))
    }
}

/// The result of a search. `best` is `None` if there is no legal move.
#[pyclass(module = "damengine", frozen, get_all)]
pub(crate) struct Answer {
    best: Option<String>,
    ponder: Option<String>,
    score: f64,
    pv: Vec<String>,
    depth: u32,
    nodes: u64,
    lines: Vec<Line>,
}

#[pymethods]
impl Answer {
    fn __repr__(&self) -> String {
        format!("<Answer score={} depth={} pv={}>", self.score, self.depth, self.pv.join(" "))
    }
}

/// Takes the protocol's parameters, with `_` for `-`: `Engine(threads=2, tt_size=24, tables="tables")`.
#[pyclass(module = "damengine")]
pub(crate) struct Engine(damengine::Engine);

#[pymethods]
impl Engine {
    #[new]
    #[pyo3(signature = (**parameters))]
    fn new(parameters: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let mut options = Options::default();
        options.tablebase = Tablebase::built_in();
        let mut engine = Self(damengine::Engine::with_options(options).map_err(refusal)?);
        engine.configure(parameters).map(|()| engine)
    }

    /// Sets parameters for later searches.
    #[pyo3(signature = (**parameters))]
    fn configure(&mut self, parameters: Option<&Bound<PyDict>>) -> PyResult<()> {
        for (name, value) in parameters.into_iter().flatten() {
            let text = value.str()?.to_string();
            let text = if value.is_instance_of::<PyBool>() { text.to_lowercase() } else { text };
            self.0.set_param(&name.to_string().replace('_', "-"), &text).map_err(refusal)?;
        }
        Ok(())
    }

    /// Forgets earlier searches, so that the next one is repeatable.
    fn new_game(&mut self) {
        self.0.new_game();
    }

    /// Searches until the first limit, or for a second if none is given. `callback` gets each new `Line`,
    /// and stops the search by returning `False`. Other threads run meanwhile, and Ctrl-C interrupts it.
    #[pyo3(signature = (game, *, depth = None, nodes = None, time = None, lines = None, moves = None, analyze = false, callback = None))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn search(
        &mut self,
        game: &Bound<Game>,
        depth: Option<i64>,
        nodes: Option<i64>,
        time: Option<f64>,
        lines: Option<i64>,
        moves: Option<Vec<MoveText>>,
        analyze: bool,
        callback: Option<Py<PyAny>>,
    ) -> PyResult<Answer> {
        let (py, game) = (game.py(), game.try_borrow()?.game.clone());
        let limits = limits(depth, nodes, time)?.unwrap_or(Limits::new().move_time(USUAL_TIME));
        let limits = limits.mode(if analyze { Mode::Analyze } else { Mode::Think });
        let among = moves.iter().flatten().map(|text| game.parse_move(&text.0));
        let among: Vec<_> = among.collect::<Result<_, _>>().map_err(refusal)?;
        let usual_lines = self.0.options.multi_pv;
        lines
            .iter()
            .try_for_each(|lines| self.0.options.set("multi-pv", &lines.to_string()))
            .map_err(refusal)?;

        let found =
            py.detach(|| self.search_interruptibly(&game, &among, limits, callback.as_ref()));
        self.0.options.multi_pv = usual_lines;
        self.warn_of_files(py, &game)?;

        let (found, text) = (found?, |played| game.move_text(played));
        let Line { score, pv, depth, nodes, .. } = Line::of(&game, &found.info);
        let lines = found.lines.iter().map(|info| Line::of(&game, info)).collect();
        Ok(Answer {
            best: found.best.map(text),
            ponder: found.ponder.map(text),
            score,
            pv,
            depth,
            nodes,
            lines,
        })
    }

    /// Scores each move of the main line and marks the bad ones, as `damengine analyze` does. The limits
    /// hold for each position. `record` itself is not changed. With `variations`, those are judged too.
    #[pyo3(signature = (record, *, depth = None, nodes = None, time = None, variations = false))]
    fn review(
        &self,
        record: &Bound<Record>,
        depth: Option<i64>,
        nodes: Option<i64>,
        time: Option<f64>,
        variations: bool,
    ) -> PyResult<Review> {
        let py = record.py();
        let record = record.try_borrow()?.edited(py)?;
        let Some(start) = record.start() else {
            return Err(refusal(record.error().expect("a game with no start has an error")));
        };
        let limits =
            limits(depth, nodes, time)?.unwrap_or(Limits::new().nodes(Analyst::REVIEW_NODES));
        let work = |analyst: Analyst| analyst.with_variations(variations).review(&record);
        let review = analyse(py, &self.0.options, Analyst::REVIEW_TT_SIZE, limits, work)?;
        self.warn_of_files(py, start)?;
        Review::new(py, review)
    }

    /// The result of a position with best play and the line that leads to it, as `damengine solve` gives
    /// them. The limits hold for each of its searches.
    #[pyo3(signature = (game, *, depth = None, nodes = None, time = None))]
    fn solve(
        &self,
        game: &Bound<Game>,
        depth: Option<i64>,
        nodes: Option<i64>,
        time: Option<f64>,
    ) -> PyResult<Solution> {
        let (py, game) = (game.py(), game.try_borrow()?.game.clone());
        let limits =
            limits(depth, nodes, time)?.unwrap_or(Limits::new().nodes(Analyst::SOLVE_NODES));
        let work = |analyst: Analyst| analyst.solve(&game);
        let solution = analyse(py, &self.0.options, Analyst::SOLVE_TT_SIZE, limits, work)?;
        self.warn_of_files(py, &game)?;
        Ok(Solution::new(&game, solution))
    }

    /// The static evaluation in men, for the side to move. It does not search, so it sees no capture.
    fn evaluate(&self, game: PyRef<Game>) -> PyResult<f64> {
        self.0.options.evaluate(&game.game).map(men).map_err(refusal)
    }

    /// The value for the side to move by the endgame tables, and the plies if they are known.
    fn probe(
        &self,
        py: Python,
        game: PyRef<Game>,
    ) -> PyResult<Option<(&'static str, Option<u32>)>> {
        let found = self.0.options.tablebase.probe(&game.game);
        self.warn_of_files(py, &game.game)?;
        Ok(found.map(|found| (wdl_name(found.wdl), found.plies.map(Into::into))))
    }
}

impl Engine {
    /// Waits for a search while checking for Ctrl-C, and passes each new line to `callback`.
    fn search_interruptibly(
        &mut self,
        game: &damengine::Game,
        among: &[Move],
        limits: Limits,
        callback: Option<&Py<PyAny>>,
    ) -> PyResult<damengine::Answer> {
        let mut raised = None;
        let mut goes_on = |info: Option<&Info>| {
            let ask = |py: Python| -> PyResult<bool> {
                py.check_signals()?;
                let Some((callback, info)) = callback.zip(info) else { return Ok(true) };
                Ok(!callback.call1(py, (Line::of(game, info),))?.is(PyBool::new(py, false)))
            };
            raised.is_none()
                && Python::attach(ask).map_err(|error| raised = Some(error)) == Ok(true)
        };
        // `time` is not a game's clock, so nothing is lost by waiting for the tables first.
        self.0.options.prepare_tables(game, || goes_on(None));
        let answer = self.0.start_among(game, among, limits).map(|it| it.watch(TICK, goes_on));
        // `multiprocessing` may fork next, and the child could not join this thread.
        self.0.stop();
        raised.map_or(answer.map_err(refusal), Err)
    }

    fn warn_of_files(&self, py: Python, game: &damengine::Game) -> PyResult<()> {
        let (options, variant) = (&self.0.options, game.variant());
        for problem in options
            .tablebase
            .take_problems(variant)
            .into_iter()
            .chain(options.book_problem(variant))
            .map(|problem| problem.to_string())
            .chain(options.book_notice(variant))
        {
            PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(problem)?, 1)?;
        }
        Ok(())
    }
}

/// `None` if no limit is given.
fn limits(depth: Option<i64>, nodes: Option<i64>, time: Option<f64>) -> PyResult<Option<Limits>> {
    let positive = |name: &str, number: i64| match number {
        1.. => Ok(number as u64),
        _ => Err(refusal(format_args!("{name} must be 1 or more, not {number}"))),
    };
    let mut limits = Limits::new();
    if let Some(depth) = depth {
        limits = limits.depth(positive("depth", depth)?.min(Limits::MAX_DEPTH.into()) as u32);
    }
    if let Some(nodes) = nodes {
        limits = limits.nodes(positive("nodes", nodes)?);
    }
    if let Some(seconds) = time {
        let wrong = |_| refusal(format_args!("time must be a number of seconds, not {seconds}"));
        limits = limits.move_time(Duration::try_from_secs_f64(seconds).map_err(wrong)?);
    }
    Ok((limits != Limits::new()).then_some(limits))
}
