//! What `Engine.review` and `Engine.solve` do and answer.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

use damengine::analysis::wording::men;
use damengine::analysis::{self, Analyst};
use damengine::{Chances, Limits, Move, Options};
use pyo3::prelude::*;

use crate::record::{Node, Record};
use crate::{TICK, refusal, wdl_name};

/// What `Engine.review` has found. `record` is a copy of the game, with our notes.
#[pyclass(module = "damengine", frozen, get_all)]
pub(crate) struct Review {
    record: Py<Record>,
    moves: Vec<Py<ReviewedMove>>,
    variations: Vec<Vec<Py<ReviewedMove>>>,
    players: Vec<Player>,
}

/// A move that was judged. Scores and `wdl` are White's, after the move.
#[pyclass(module = "damengine", frozen, get_all)]
pub(crate) struct ReviewedMove {
    node: Py<Node>,
    side: String,
    r#move: String,
    score: f64,
    wdl: (f64, f64, f64),
    cost: Option<f64>,
    mark: Option<&'static str>,
    fault: Option<String>,
    better: Vec<String>,
    better_score: Option<f64>,
}

/// How one side has played. `accuracy` is in percent, and `None` if no move offered a choice while
/// the game was not yet lost.
#[pyclass(module = "damengine", frozen, get_all)]
#[derive(Clone)]
pub(crate) struct Player {
    name: String,
    moves: u64,
    mistakes: u64,
    blunders: u64,
    accuracy: Option<f64>,
}

/// What `Engine.solve` has found, for the side to move. `second` is another first move that wins too.
#[pyclass(module = "damengine", frozen, get_all)]
pub(crate) struct Solution {
    verdict: &'static str,
    is_proven: bool,
    score: f64,
    moves: Vec<String>,
    second: Option<String>,
}

#[pymethods]
impl ReviewedMove {
    fn __repr__(&self) -> String {
        format!("<ReviewedMove {}{} score={}>", self.r#move, self.mark.unwrap_or(""), self.score)
    }
}

#[pymethods]
impl Player {
    fn __repr__(&self) -> String {
        let Self { name, mistakes, blunders, .. } = self;
        let accuracy = self.accuracy.map_or("None".into(), |accuracy| accuracy.to_string());
        format!("<Player {name:?} mistakes={mistakes} blunders={blunders} accuracy={accuracy}>")
    }
}

#[pymethods]
impl Solution {
    fn __repr__(&self) -> String {
        format!("<Solution {} moves={}>", self.verdict, self.moves.join(" "))
    }
}

impl Review {
    pub(crate) fn new(py: Python, review: analysis::Review) -> PyResult<Self> {
        let record = Py::new(py, Record::wrap(py, review.record)?)?;
        let convert = |reviewed: analysis::ReviewedMove| {
            let (before, advice) = (&reviewed.ply.before, reviewed.advice.as_ref());
            let Chances { win, draw, loss } = reviewed.assessment.chances;
            let converted = ReviewedMove {
                node: Py::new(py, Node::new(record.clone_ref(py), reviewed.ply.node))?,
                side: reviewed.side.to_string(),
                r#move: before.move_text(reviewed.ply.played),
                score: men(reviewed.assessment.score),
                wdl: (win, draw, loss),
                cost: reviewed.cost,
                mark: advice.map(|advice| advice.mark),
                fault: advice.map(|advice| advice.kind.to_string().to_lowercase()),
                better: advice.map(|it| hub_texts(before, &it.moves.moves)).unwrap_or_default(),
                better_score: advice.map(|advice| men(advice.assessment.score)),
            };
            Py::new(py, converted)
        };
        let line = |moves: Vec<_>| moves.into_iter().map(convert).collect::<PyResult<Vec<_>>>();
        let moves = line(review.moves)?;
        let variations =
            review.variations.into_iter().map(|it| line(it.moves)).collect::<PyResult<_>>()?;
        let player = |analysis::Player { name, moves, mistakes, blunders, accuracy, .. }| Player {
            name,
            moves,
            mistakes,
            blunders,
            accuracy,
        };
        Ok(Self {
            record,
            moves,
            variations,
            players: review.players.into_iter().map(player).collect(),
        })
    }
}

impl Solution {
    pub(crate) fn new(game: &damengine::Game, solution: analysis::Solution) -> Self {
        Self {
            verdict: wdl_name(solution.verdict),
            is_proven: solution.is_proven,
            score: men(solution.score),
            moves: hub_texts(game, &solution.moves.moves),
            second: solution.second.map(|second| game.move_text(second.played)),
        }
    }
}

fn hub_texts(game: &damengine::Game, moves: &[Move]) -> Vec<String> {
    moves.iter().map(|&played| game.move_text(played)).collect()
}

/// Runs `work` on as many threads as `options` name, while this one watches for Ctrl-C. The hash table
/// has `usual_tt_size`, as in the program, unless the user has chosen a size.
pub(crate) fn analyse<T: Send>(
    py: Python,
    options: &Options,
    usual_tt_size: u32,
    limits: Limits,
    work: impl FnOnce(Analyst) -> Result<T, damengine::Error> + Send,
) -> PyResult<T> {
    let (mut options, stop) = (options.clone(), Arc::new(AtomicBool::new(false)));
    if options.tt_size == Options::default().tt_size {
        options.tt_size = usual_tt_size;
    }
    let analyst = Analyst::new(&options, limits).stopped_by(stop.clone());
    // The threads end with this call, so that `multiprocessing` can fork afterwards.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads).build();
    let pool = pool.map_err(refusal)?;
    py.detach(|| {
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn(move |_| drop(sender.send(work(analyst))));
            loop {
                match receiver.recv_timeout(TICK) {
                    Err(mpsc::RecvTimeoutError::Timeout) => {}
                    answer => return answer.map_err(refusal)?.map_err(refusal),
                }
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.store(true, Relaxed))?;
            }
        })
    })
}
