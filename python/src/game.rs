//! `Game`.

use damengine::pdn::Record;
use damengine::{Move, Notation, Piece, Variant};
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString};

use crate::moves::{self, MoveText};
use crate::refusal;

/// A game in progress. Moves are text in Hub form: `32-28`, or `28x19x23` for from, to and the captured.
#[pyclass(module = "damengine")]
pub(crate) struct Game {
    pub(crate) game: damengine::Game,
    /// The PDN tags.
    #[pyo3(get, set)]
    tags: Py<PyDict>,
    /// What it was read from, with the comments and the variations.
    record: Option<Box<Record>>,
}

impl Game {
    pub(crate) fn read(py: Python, record: Record) -> PyResult<Self> {
        let tags = PyDict::new(py);
        record.tags().iter().try_for_each(|(name, value)| tags.set_item(name, value))?;
        let start = || damengine::Game::new(record.variant().unwrap_or(Variant::NORMAL));
        Ok(Self {
            game: record.game().cloned().unwrap_or_else(start),
            tags: tags.unbind(),
            record: Some(record.into()),
        })
    }

    pub(crate) fn wrap(py: Python, game: damengine::Game) -> Self {
        Self { game, tags: PyDict::new(py).unbind(), record: None }
    }

    pub(crate) fn to_record(&self, py: Python) -> PyResult<Record> {
        let is_as_read = |record: &&Record| {
            record.game().is_some_and(|read| read.history().eq(self.game.history()))
        };
        let read =
            self.record.as_deref().filter(|record| record.error().is_none()).filter(is_as_read);
        let mut record = read.cloned().unwrap_or_else(|| Record::new("?", ["?", "?"], &self.game));
        for (name, value) in self.tags.bind(py).copy()? {
            let (name, value) = (name.str()?.to_string(), value.str()?.to_string());
            check_tag_name(&name)?;
            // These tags follow from the moves. A result that was read is kept only with the moves that
            // were read.
            let is_fixed = ["fen", "gametype", "setup"].contains(&name.to_lowercase().as_str());
            let is_stale = name == "Result"
                && self.record.as_ref().is_some_and(|old| old.tag("Result") == Some(&value));
            match record.read_result(&value).filter(|_| name == "Result") {
                _ if is_fixed || is_stale => {}
                Some(winner) => record.set_winner(winner.side()),
                None => record.set_tag(&name, value),
            }
        }
        if let Some(outcome) =
            self.game.outcome().filter(|_| record.result().is_none_or(|result| result == "*"))
        {
            record.set_winner(outcome.winner);
        }
        Ok(record)
    }

    fn notation(&self) -> Notation {
        Notation::standard(self.game.variant())
    }

    /// Making a string costs more than finding a move, so the string of each quiet move is cached.
    fn text(&self, py: Python, played: Move) -> Py<PyString> {
        /// No board has a square with so high a number.
        const NUMBERS: usize = 80;
        static QUIET: [PyOnceLock<Py<PyString>>; NUMBERS * NUMBERS] =
            [const { PyOnceLock::new() }; _];
        let make = || PyString::new(py, &self.game.move_text(played)).unbind();
        if played.is_capture() {
            return make();
        }
        let [from, to] =
            [played.from(), played.to()].map(|end| self.notation().number(end) as usize);
        QUIET[NUMBERS * from + to].get_or_init(py, make).clone_ref(py)
    }
}

pub(crate) fn check_tag_name(name: &str) -> PyResult<()> {
    if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return Err(refusal(format_args!("{name:?} cannot be the name of a tag")));
    }
    Ok(())
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (variant = "normal", fen = None))]
    fn new(py: Python, variant: &str, fen: Option<&str>) -> PyResult<Self> {
        // Parsing a label takes as long as reading a FEN, and most are a plain name.
        let plain = Variant::ALL.iter().copied().find(|known| known.name() == variant);
        let variant = plain.map_or_else(|| Variant::from_label(variant), Ok).map_err(refusal)?;
        let game = fen.map_or(Ok(damengine::Game::new(variant)), |fen| {
            damengine::Game::from_fen(variant, fen)
        });
        Ok(Self::wrap(py, game.map_err(refusal)?))
    }

    /// Its name, with any house rules.
    #[getter]
    fn variant(&self) -> String {
        self.game.variant().label()
    }

    /// The side to move.
    #[getter]
    fn turn(&self) -> String {
        self.game.turn().to_string()
    }

    /// The moves so far.
    #[getter]
    fn moves(&self, py: Python) -> Vec<Py<PyString>> {
        self.game.history().map(|(_, played)| self.text(py, played)).collect()
    }

    /// What was wrong with it, if it was read with `strict=False`.
    #[getter]
    fn error(&self) -> Option<String> {
        self.record.as_ref()?.error().map(ToString::to_string)
    }

    /// A draw does not empty the list, so ask `result` whether the game is over.
    fn legal_moves(&self, py: Python) -> Vec<Py<PyString>> {
        self.game.legal_moves().into_iter().map(|legal| self.text(py, legal)).collect()
    }

    /// Takes a `Move`, or text in the forms of Hub and of PDN. Raises `ValueError` with the cause if the
    /// move is illegal.
    fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        let known =
            r#move.cast::<moves::Move>().ok().and_then(|object| object.get().of(&self.game));
        let played = match known {
            Some(played) => played,
            None => self.game.parse_move(&r#move.extract::<MoveText>()?.0).map_err(refusal)?,
        };
        self.game.play_unchecked(played);
        Ok(())
    }

    /// The legal moves as objects, in the same order.
    fn legal_move_objects(&self) -> Vec<moves::Move> {
        self.game
            .legal_moves()
            .into_iter()
            .map(|legal| moves::Move::new(&self.game, legal))
            .collect()
    }

    /// The legal move that a text means, as an object. It is not played.
    fn parse_move(&self, text: &str) -> PyResult<moves::Move> {
        Ok(moves::Move::new(&self.game, self.game.parse_move(text).map_err(refusal)?))
    }

    /// Takes the last move back, and returns it.
    fn undo(&mut self, py: Python) -> PyResult<Py<PyString>> {
        let played =
            self.game.undo().ok_or_else(|| PyIndexError::new_err("there is no move to undo"))?;
        Ok(self.text(py, played))
    }

    /// The position.
    fn fen(&self) -> String {
        self.game.fen()
    }

    /// The winner or "draw" by the game's full rules, and `None` while it goes on.
    fn result(&self) -> Option<String> {
        Some(self.game.outcome()?.winner.map_or("draw".into(), |side| side.to_string()))
    }

    /// The rule that has ended the game, and `None` while it goes on.
    fn reason(&self) -> Option<String> {
        Some(self.game.outcome()?.reason.to_string())
    }

    /// `w` or `b` for a man, `W` or `B` for a king, or `None`. A square is a number, or a name such as "c3".
    fn piece(&self, square: &Bound<PyAny>) -> PyResult<Option<char>> {
        let square = self.notation().square(&square.str()?.to_cow()?).map_err(refusal)?;
        Ok(self.game.position().piece(square).map(Piece::letter))
    }

    /// The game with its tags. One that was read keeps its notes while its moves are unchanged.
    fn pdn(&self, py: Python) -> PyResult<String> {
        self.to_record(py)?.to_pdn(None).map_err(refusal)
    }

    /// The board as a picture.
    #[pyo3(signature = (flipped = false))]
    fn svg(&self, flipped: bool) -> String {
        let (game, opener) = (&self.game, self.game.variant().opener());
        let last_move = game.history().next_back().map(|(_, played)| [played.from(), played.to()]);
        let near = if flipped { !opener } else { opener };
        let highlighted = last_move.into_iter().flatten().collect();
        damengine::Notation::printed(game.variant()).svg(game.position(), near, highlighted)
    }

    fn _repr_svg_(&self) -> String {
        self.svg(false)
    }

    /// Another game that can be played on without changing this one.
    fn copy(&self, py: Python) -> PyResult<Self> {
        Ok(Self {
            game: self.game.clone(),
            tags: self.tags.bind(py).copy()?.unbind(),
            record: self.record.clone(),
        })
    }

    fn __copy__(&self, py: Python) -> PyResult<Self> {
        self.copy(py)
    }

    fn __deepcopy__(&self, py: Python, _memo: &Bound<PyAny>) -> PyResult<Self> {
        self.copy(py)
    }

    fn __getnewargs__(&self) -> (String, String) {
        (self.variant(), self.game.start().fen())
    }

    fn __getstate__(&self, py: Python) -> (Vec<Py<PyString>>, Py<PyDict>) {
        (self.moves(py), self.tags.clone_ref(py))
    }

    fn __setstate__(&mut self, state: (Vec<Bound<PyAny>>, Py<PyDict>)) -> PyResult<()> {
        self.tags = state.1;
        state.0.iter().try_for_each(|text| self.play(text))
    }

    fn __str__(&self) -> String {
        let (variant, cell) = (self.game.variant(), |_, letter| format!(" {letter} "));
        Notation::printed(variant).diagram(self.game.position(), variant.opener(), cell).join("\n")
    }

    fn __repr__(&self) -> String {
        format!("Game('{}', fen='{}')", self.variant(), self.fen())
    }
}
