//! `Move`.

use damengine::{Notation, Position, Square, Variant};
use pyo3::prelude::*;

/// A legal move of one position. It prints in Hub form, and `Game.play` takes it.
#[pyclass(module = "damengine", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub(crate) struct Move {
    variant: Variant,
    before: Position,
    played: damengine::Move,
}

impl Move {
    pub(crate) fn new(game: &damengine::Game, played: damengine::Move) -> Self {
        Self { variant: game.variant(), before: *game.position(), played }
    }

    /// The library's move, if this one was made for the position of `game`, and so is legal there.
    pub(crate) fn of(&self, game: &damengine::Game) -> Option<damengine::Move> {
        (self.before == *game.position() && self.variant == game.variant()).then_some(self.played)
    }

    fn number(&self, square: Square) -> u32 {
        Notation::standard(self.variant).number(square)
    }

    fn game(&self) -> PyResult<damengine::Game> {
        damengine::Game::from_position(self.variant, self.before).map_err(crate::refusal)
    }
}

#[pymethods]
impl Move {
    /// The number of the square on which the piece stood.
    #[getter(from_square)]
    fn start(&self) -> u32 {
        self.number(self.played.from())
    }

    /// The number of the square on which it ends.
    #[getter(to_square)]
    fn end(&self) -> u32 {
        self.number(self.played.to())
    }

    /// The squares of the pieces that it takes, in ascending order.
    #[getter]
    fn captures(&self) -> Vec<u32> {
        let mut numbers = Vec::from_iter(self.played.captures().map(|square| self.number(square)));
        numbers.sort_unstable();
        numbers
    }

    /// Whether it takes a piece.
    #[getter]
    fn is_capture(&self) -> bool {
        self.played.is_capture()
    }

    /// Whether it crowns a man.
    #[getter]
    fn is_promotion(&self) -> bool {
        let (side, after) =
            (self.before.turn(), self.before.play_unchecked(self.variant, self.played));
        after.kings(side).len() > self.before.kings(side).len()
    }

    /// The first square, and then each square on which the piece lands.
    #[getter]
    fn path(&self) -> PyResult<Vec<u32>> {
        let squares = [self.played.from()].into_iter().chain(self.game()?.route(self.played));
        Ok(squares.map(|square| self.number(square)).collect())
    }

    /// The move as the books of its game print it, such as `32x23x12` or `c3-d4`.
    #[getter]
    fn text(&self) -> PyResult<String> {
        Ok(Notation::printed(self.variant).write_path(&self.game()?, self.played))
    }

    pub(crate) fn __str__(&self) -> String {
        Notation::standard(self.variant).write_move(self.played)
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.__str__())
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let parse = py.get_type::<crate::game::Game>().getattr("parse_move")?;
        let arguments = (crate::game::Game::wrap(py, self.game()?), self.__str__());
        Ok((parse, arguments).into_pyobject(py)?.into_any())
    }
}

/// An argument that may be a `Move` or its text.
pub(crate) struct MoveText(pub(crate) String);

impl<'py> FromPyObject<'_, 'py> for MoveText {
    type Error = PyErr;

    fn extract(given: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        given.cast::<Move>().map_or_else(|_| given.extract(), |it| Ok(it.get().__str__())).map(Self)
    }
}
