//! `read_pdn` and `read_records`.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Mutex;

use damengine::Variant;
use damengine::pdn::{self, Encoding, Reader};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::game::Game;
use crate::record::Record;
use crate::refusal;

type Convert = fn(Python, pdn::Record) -> PyResult<Py<PyAny>>;

/// The games of a file, read as they are asked for. It can go on after one has raised an error.
#[pyclass(module = "damengine")]
pub(crate) struct Games {
    reader: Mutex<Reader<Box<dyn Read + Send>>>,
    is_strict: bool,
    count: u64,
    /// Makes a `Game` or a `Record`.
    convert: Convert,
}

/// An object with `read`, and what is left of its last answer.
struct Stream(Py<PyAny>, Cursor<Vec<u8>>);

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.position() == self.1.get_ref().len() as u64 {
            self.1 = Cursor::new(Python::attach(|py| {
                let part = self.0.call_method1(py, "read", (1 << 16,))?;
                let text = part.extract::<PyBackedStr>(py).map(|text| text.as_bytes().to_vec());
                text.or_else(|_| PyResult::Ok(part.extract::<PyBackedBytes>(py)?.to_vec()))
            })?);
        }
        self.1.read(buffer)
    }
}

/// The games of a path or an open file, each at the end of its main line.
///
/// A bad game raises `ValueError`. With `strict=False` it is given as far as it goes, and has an `error`.
#[pyfunction]
#[pyo3(signature = (source, *, variant = None, encoding = None, strict = true))]
pub(crate) fn read_pdn(
    source: &Bound<PyAny>,
    variant: Option<&str>,
    encoding: Option<&str>,
    strict: bool,
) -> PyResult<Games> {
    open(source, variant, encoding, strict, |py, record| Game::read(py, record)?.into_py_any(py))
}

/// Like `read_pdn`, but each game is a `Record` with its whole tree of comments and variations.
#[pyfunction]
#[pyo3(signature = (source, *, variant = None, encoding = None, strict = true))]
pub(crate) fn read_records(
    source: &Bound<PyAny>,
    variant: Option<&str>,
    encoding: Option<&str>,
    strict: bool,
) -> PyResult<Games> {
    open(source, variant, encoding, strict, |py, record| Record::wrap(py, record)?.into_py_any(py))
}

fn open(
    source: &Bound<PyAny>,
    variant: Option<&str>,
    encoding: Option<&str>,
    is_strict: bool,
    convert: Convert,
) -> PyResult<Games> {
    let (variant, encoding) = (variant_of(variant)?, encoding_of(encoding)?);
    let reader = Mutex::new(Reader::new(open_source(source)?, variant, encoding));
    Ok(Games { reader, is_strict, count: 0, convert })
}

pub(crate) fn variant_of(label: Option<&str>) -> PyResult<Option<Variant>> {
    label.map(Variant::from_label).transpose().map_err(refusal)
}

pub(crate) fn encoding_of(label: Option<&str>) -> PyResult<Option<Encoding>> {
    label.map(str::parse).transpose().map_err(refusal)
}

/// `source` is a path, or an object with `read`.
pub(crate) fn open_source(source: &Bound<PyAny>) -> PyResult<Box<dyn Read + Send>> {
    if source.hasattr("read")? {
        return Ok(Box::new(Stream(source.clone().unbind(), Cursor::default())));
    }
    let path: PathBuf = source.extract()?;
    let named = |error: io::Error| {
        io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
    };
    Ok(Box::new(File::open(&path).map_err(named)?))
}

#[pymethods]
impl Games {
    fn __iter__(this: PyRef<Self>) -> PyRef<Self> {
        this
    }

    fn __next__(&mut self, py: Python) -> PyResult<Option<Py<PyAny>>> {
        py.check_signals()?;
        let Some(record) = self.reader.get_mut().map_err(refusal)?.next().transpose()? else {
            return Ok(None);
        };
        self.count += 1;
        match record.error().filter(|_| self.is_strict) {
            Some(problem) => Err(refusal(format_args!("game {}, {problem}", self.count))),
            None => (self.convert)(py, record).map(Some),
        }
    }
}
