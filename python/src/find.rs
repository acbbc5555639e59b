//! `find`.

use std::io::Read;
use std::sync::Mutex;

use damengine::Color;
use damengine::pdn::{self, Conditions, Finder, LazyRecord, ParallelReader, Winner};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::reading::{encoding_of, open_source, variant_of};
use crate::record::Record;
use crate::refusal;

/// How many games are passed over between two looks for Ctrl-C.
const GAMES_AT_ONCE: usize = 10_000;

enum Finding {
    /// With the first ply at which it matches.
    Match(usize, Box<pdn::Record>),
    /// A bad game, of which we cannot tell whether it would have matched.
    Bad(String),
    /// The conditions mean nothing in its variant, for this reason.
    Misfit(String),
    Miss,
}

/// The games that `find` has found. It can go on after one has raised an error.
#[pyclass(module = "damengine")]
pub(crate) struct Matches {
    reader: Mutex<ParallelReader<Box<dyn Read + Send>, Finding>>,
    is_strict: bool,
    count: u64,
    /// How many games were misfits, and why the first was one.
    misfits: (u64, Option<String>),
}

/// The games that meet every condition, as records. The conditions are the flags of `damengine pdn find`.
#[pyfunction]
#[pyo3(signature = (source, *, player = None, white = None, black = None, winner = None, year = None,
    tags = None, fen = None, moves = None, pattern = None, material = None, either_color = false,
    together = false, variant = None, encoding = None, strict = true))]
#[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
pub(crate) fn find(
    source: &Bound<PyAny>,
    player: Option<&Bound<PyAny>>,
    white: Option<String>,
    black: Option<String>,
    winner: Option<&str>,
    year: Option<&Bound<PyAny>>,
    tags: Option<&Bound<PyDict>>,
    fen: Option<String>,
    moves: Option<&Bound<PyAny>>,
    pattern: Option<String>,
    material: Option<String>,
    either_color: bool,
    together: bool,
    variant: Option<&str>,
    encoding: Option<&str>,
    strict: bool,
) -> PyResult<Matches> {
    let mut all = Conditions::default();
    (all.white, all.black, all.fen, all.pattern, all.material) =
        (white, black, fen, pattern, material);
    (all.either_color, all.together) = (either_color, together);
    all.players = player.map(texts).transpose()?.unwrap_or_default();
    all.moves = moves.map(texts).transpose()?.map(|moves| moves.join(" "));
    all.year = year.map(ToString::to_string);
    all.tags = tags
        .into_iter()
        .flatten()
        .map(|(name, text)| (name.to_string(), text.to_string()))
        .collect();
    all.winner = match winner {
        None => None,
        Some("white") => Some(Winner::Side(Color::White)),
        Some("black") => Some(Winner::Side(Color::Black)),
        Some("draw" | "none") => Some(Winner::Draw),
        Some(other) => {
            return Err(refusal(format_args!(
                "winner must be white, black or draw, not {other:?}"
            )));
        }
    };
    let (variant, encoding) = (variant_of(variant)?, encoding_of(encoding)?);
    let finder = Finder::new(&all, variant).map_err(refusal)?;
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let reader =
        ParallelReader::new(open_source(source)?, variant, encoding, threads, move |game| {
            examine(&finder, game)
        });
    Ok(Matches { reader: Mutex::new(reader), is_strict: strict, count: 0, misfits: (0, None) })
}

/// One text, or the texts of a sequence.
fn texts(given: &Bound<PyAny>) -> PyResult<Vec<String>> {
    let each = |_| given.try_iter()?.map(|item| Ok(item?.to_string())).collect();
    given.extract().map(|text| vec![text]).or_else(each)
}

fn examine(finder: &Finder, mut game: LazyRecord) -> Finding {
    if let Some(cause) = game.variant().and_then(|variant| finder.misfit(variant)) {
        return Finding::Misfit(cause.to_string());
    }
    match (finder.find(&mut game), game.replayed().and_then(pdn::Record::error)) {
        (Some(ply), _) => Finding::Match(ply, game.into_record().into()),
        (None, Some(problem)) => Finding::Bad(problem.to_string()),
        (None, None) => Finding::Miss,
    }
}

impl Matches {
    /// The next match or bad game, or a miss if there has been neither for a while.
    fn advance(&mut self) -> PyResult<Option<Finding>> {
        let reader = self.reader.get_mut().map_err(refusal)?;
        for _ in 0..GAMES_AT_ONCE {
            let Some(finding) = reader.next().transpose()? else {
                let cause = self.misfits.1.take().filter(|_| self.misfits.0 == self.count);
                return cause.map_or(Ok(None), |cause| Err(refusal(cause)));
            };
            self.count += 1;
            match finding {
                Finding::Miss => {}
                Finding::Misfit(cause) => {
                    self.misfits = (self.misfits.0 + 1, self.misfits.1.take().or(Some(cause)))
                }
                finding => return Ok(Some(finding)),
            }
        }
        Ok(Some(Finding::Miss))
    }
}

#[pymethods]
impl Matches {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Record>> {
        loop {
            py.check_signals()?;
            let problem = match py.detach(|| self.advance())? {
                None => return Ok(None),
                Some(Finding::Match(ply, record)) => {
                    match record.error().filter(|_| self.is_strict) {
                        Some(problem) => problem.to_string(),
                        None => return Ok(Some(Record::wrap(py, *record)?.found_at(ply))),
                    }
                }
                Some(Finding::Bad(problem)) if self.is_strict => problem,
                Some(_) => continue,
            };
            return Err(refusal(format_args!("game {}, {problem}", self.count)));
        }
    }
}
