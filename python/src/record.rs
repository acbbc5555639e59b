//! `Record` and `Node`: a game with its whole tree.

use damengine::pdn::{self, NodeId, Program, Reader};
use damengine::{Notation, Variant};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::game::{Game, check_tag_name};
use crate::moves::MoveText;
use crate::reading::variant_of;
use crate::refusal;

/// A game with its tags, comments and variations. `Record(game)` records a game's moves so far.
#[pyclass(module = "damengine")]
pub(crate) struct Record {
    record: pdn::Record,
    /// The PDN tags.
    #[pyo3(get, set)]
    tags: Py<PyDict>,
    /// The first ply at which it matched, if `find` has found it.
    #[pyo3(get)]
    found_ply: Option<usize>,
}

impl Record {
    pub(crate) fn wrap(py: Python, record: pdn::Record) -> PyResult<Self> {
        let tags = PyDict::new(py);
        for (name, value) in record.tags() {
            // Of a repeated tag, the first counts.
            if !tags.contains(name)? {
                tags.set_item(name, value)?;
            }
        }
        Ok(Self { record, tags: tags.unbind(), found_ply: None })
    }

    pub(crate) fn found_at(self, ply: usize) -> Self {
        Self { found_ply: Some(ply), ..self }
    }

    /// The library's record, with the changes that have been made to the dictionary of tags.
    pub(crate) fn edited(&self, py: Python) -> PyResult<pdn::Record> {
        let (mut record, tags) = (self.record.clone(), self.tags.bind(py).copy()?);
        for (name, _) in self.record.tags() {
            if !tags.contains(name)? {
                record.remove_tag(name);
            }
        }
        for (name, value) in tags {
            let (name, value) = (name.str()?.to_string(), value.str()?.to_string());
            match record.tags().iter().find(|(old, _)| *old == name) {
                Some((_, old)) if *old == value => continue,
                Some(_) => {}
                None => check_tag_name(&name)?,
            }
            record.set_tag(&name, value);
        }
        Ok(record)
    }
}

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (game = None))]
    fn new(py: Python, game: Option<PyRef<Game>>) -> PyResult<Self> {
        let empty = || pdn::Record::new("?", ["?", "?"], &damengine::Game::new(Variant::NORMAL));
        Self::wrap(py, game.map_or_else(|| Ok(empty()), |game| game.to_record(py))?)
    }

    /// The first game of a text. A bad game does not raise an exception, but has an `error`.
    #[staticmethod]
    #[pyo3(signature = (text, variant = None))]
    fn from_pdn(py: Python, text: &str, variant: Option<&str>) -> PyResult<Self> {
        let variant = variant_of(variant)?;
        let first = Reader::new(text.as_bytes(), variant, None).next().transpose()?;
        Self::wrap(py, first.ok_or_else(|| refusal("the text holds no game"))?)
    }

    /// The node before the first move.
    #[getter]
    fn root(this: Py<Self>) -> Node {
        Node::new(this, NodeId::ROOT)
    }

    /// The game's name with any house rules, or `None` for a game that we do not play.
    #[getter]
    fn variant(&self) -> Option<String> {
        self.record.variant().map(Variant::label)
    }

    /// The first thing that is wrong with it. An illegal move in a variation does not count.
    #[getter]
    fn error(&self) -> Option<String> {
        self.record.error().map(ToString::to_string)
    }

    /// The nodes of the main line, without the root.
    fn mainline(this: Py<Self>, py: Python) -> PyResult<Vec<Node>> {
        Self::root(this).mainline(py)
    }

    /// The game as PDN 3.0. Raises `ValueError` if some of its text could not be read.
    /// `program` names one that is to read it, as `pdn rewrite --for` does.
    #[pyo3(signature = (program = None))]
    fn pdn(&self, py: Python, program: Option<&str>) -> PyResult<String> {
        let (record, program) = (self.edited(py)?, program.map(program_named).transpose()?);
        program.map_or_else(|| record.to_pdn(None), |it| record.to_pdn_for(it)).map_err(refusal)
    }

    /// Another record that can be edited on its own.
    fn copy(&self, py: Python) -> PyResult<Self> {
        Ok(Self {
            record: self.record.clone(),
            tags: self.tags.bind(py).copy()?.unbind(),
            found_ply: self.found_ply,
        })
    }

    fn __copy__(&self, py: Python) -> PyResult<Self> {
        self.copy(py)
    }

    fn __deepcopy__(&self, py: Python, _memo: &Bound<PyAny>) -> PyResult<Self> {
        self.copy(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        // A guess was made from the whole file, and this game alone might lead to another.
        let variant = self.variant().filter(|_| self.record.is_guess());
        let read = py.get_type::<Self>().getattr("from_pdn")?;
        Ok((read, (self.pdn(py, None)?, variant)).into_pyobject(py)?.into_any())
    }

    fn __repr__(&self) -> String {
        format!("<Record of {} plies>", self.record.ply_count())
    }
}

fn program_named(name: &str) -> PyResult<Program> {
    let found = Program::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    let names = || Program::NAMES.map(|(known, _)| known).join(" ");
    let unknown = || refusal(format_args!("unknown program {name:?}; valid values: {}", names()));
    found.map(|&(_, program)| program).ok_or_else(unknown)
}

/// A move of a record with what is written after it, or the record's start.
#[pyclass(module = "damengine", frozen)]
pub(crate) struct Node {
    record: Py<Record>,
    id: NodeId,
}

impl Node {
    pub(crate) fn new(record: Py<Record>, id: NodeId) -> Self {
        Self { record, id }
    }

    fn at(&self, py: Python, id: NodeId) -> Self {
        Self::new(self.record.clone_ref(py), id)
    }

    fn read<T>(&self, py: Python, look: impl FnOnce(pdn::Node) -> T) -> PyResult<T> {
        let record = self.record.try_borrow(py)?;
        record.record.node(self.id).map(look).ok_or_else(|| refusal("this node has been deleted"))
    }

    fn edit<T>(
        &self,
        py: Python,
        change: impl FnOnce(&mut pdn::Record, NodeId) -> Result<T, damengine::Error>,
    ) -> PyResult<T> {
        change(&mut self.record.try_borrow_mut(py)?.record, self.id).map_err(refusal)
    }

    fn played_game(&self, py: Python) -> PyResult<damengine::Game> {
        let game = self.read(py, |node| node.game())?;
        game.ok_or_else(|| refusal("there is no position here, since the line is not legal"))
    }
}

#[pymethods]
impl Node {
    /// The move in Hub form. `None` for the root, for a set-up position and for a move that is not legal.
    #[getter]
    fn r#move(&self, py: Python) -> PyResult<Option<String>> {
        self.read(py, |node| {
            Some(Notation::standard(node.before()?.variant()).write_move(node.played()?))
        })
    }

    /// The move as PDN has it, whether or not it is legal.
    #[getter]
    fn text(&self, py: Python) -> PyResult<String> {
        self.read(py, |node| node.text())
    }

    /// `12.` or `12...`.
    #[getter]
    fn number(&self, py: Python) -> PyResult<String> {
        self.read(py, |node| node.number())
    }

    /// Why the move is not legal, if it is the first such move of its line.
    #[getter]
    fn error(&self, py: Python) -> PyResult<Option<String>> {
        self.read(py, |node| node.error().map(ToString::to_string))
    }

    /// Its comments as one text, without their commands. Setting it keeps the commands.
    #[getter]
    fn comment(&self, py: Python) -> PyResult<String> {
        self.read(py, |node| node.comment())
    }

    #[setter]
    fn set_comment(&self, py: Python, text: &str) -> PyResult<()> {
        self.edit(py, |record, id| record.set_comment(id, text))
    }

    /// The comment before the move, if that is the first of a variation.
    #[getter]
    fn starting_comment(&self, py: Python) -> PyResult<String> {
        self.read(py, |node| {
            let start = node.start_of_line();
            let is_first = start.next().is_some_and(|first| first.id() == node.id());
            if is_first && !node.is_in_main_line() { start.comment() } else { String::new() }
        })
    }

    /// Its marks with spaces between them, as in `!? $14`.
    #[getter]
    fn marks(&self, py: Python) -> PyResult<String> {
        self.read(py, |node| node.marks())
    }

    #[setter]
    fn set_marks(&self, py: Python, marks: &str) -> PyResult<()> {
        self.edit(py, |record, id| record.set_marks(id, marks))
    }

    /// The value of a command in its comments, such as `clk` for `[%clk 0:05:00]`.
    fn command(&self, py: Python, name: &str) -> PyResult<Option<String>> {
        self.read(py, |node| node.command(name).map(String::from))
    }

    /// Sets a command, or removes it if the value is `None`.
    fn set_command(&self, py: Python, name: &str, value: Option<&str>) -> PyResult<()> {
        self.edit(py, |record, id| match value {
            Some(value) => record.set_command(id, name, value),
            None => record.remove_command(id, name),
        })
    }

    /// The node before it, or `None` for the root.
    #[getter]
    fn parent(&self, py: Python) -> PyResult<Option<Self>> {
        self.read(py, |node| Some(self.at(py, node.parent()?.id())))
    }

    /// The moves that may follow. The first goes on with this line.
    #[getter]
    fn variations(&self, py: Python) -> PyResult<Vec<Self>> {
        self.read(py, |node| node.children().iter().map(|child| self.at(py, child.id())).collect())
    }

    /// Whether it lies in no variation.
    #[getter]
    fn is_mainline(&self, py: Python) -> PyResult<bool> {
        self.read(py, |node| node.is_in_main_line())
    }

    /// The nodes after it in its own line.
    fn mainline(&self, py: Python) -> PyResult<Vec<Self>> {
        self.read(py, |node| node.line().map(|next| self.at(py, next.id())).collect())
    }

    /// The game after its move.
    fn game(&self, py: Python) -> PyResult<Game> {
        Ok(Game::wrap(py, self.played_game(py)?))
    }

    /// Plays a move after this node and returns its node. A move that is there already is not added again.
    fn add_variation(&self, py: Python, r#move: MoveText) -> PyResult<Self> {
        self.add_line(py, vec![r#move])
    }

    /// Does `add_variation` for each move in turn and returns the last node. If one is illegal, none is added.
    fn add_line(&self, py: Python, moves: Vec<MoveText>) -> PyResult<Self> {
        let mut game = self.played_game(py)?;
        let id = self.edit(py, |record, id| {
            let read = |MoveText(text): &MoveText| {
                let played = game.parse_move(text)?;
                game.play(played).map(|()| played)
            };
            record.add_line(id, &moves.iter().map(read).collect::<Result<Vec<_>, _>>()?)
        })?;
        Ok(self.at(py, id))
    }

    /// Swaps its variation with the line that it branches from.
    fn promote(&self, py: Python) -> PyResult<()> {
        self.edit(py, pdn::Record::promote)
    }

    /// Makes the way to this node the main line.
    fn promote_to_main(&self, py: Python) -> PyResult<()> {
        self.edit(py, pdn::Record::promote_to_main_line)
    }

    /// Deletes the move and all that follows it. The next alternative, if there is one, takes its place.
    fn delete(&self, py: Python) -> PyResult<()> {
        self.edit(py, pdn::Record::delete)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.record.is(&other.record) && self.id == other.id
    }

    fn __hash__(&self) -> u64 {
        u32::from(self.id).into()
    }

    fn __repr__(&self, py: Python) -> String {
        let describe = |node: pdn::Node| match node.parent() {
            Some(_) => format!("{} {}", node.number(), node.text()),
            None => "root".into(),
        };
        format!("<Node {}>", self.read(py, describe).unwrap_or_else(|_| "deleted".into()))
    }
}
