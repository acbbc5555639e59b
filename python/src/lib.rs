//! The Python package. `damengine/_native.pyi` has its types, and `docs/python.md` is its manual.

mod analysis;
mod book;
mod engine;
mod find;
mod game;
mod moves;
mod reading;
mod record;
mod selfplay;

use std::io;
use std::path::Path;
use std::time::Duration;

use damengine::ErrorKind;
use damengine::tablebase::Wdl;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// How often a thread that waits for a search looks for Ctrl-C.
const TICK: Duration = Duration::from_millis(20);

fn wdl_name(value: Wdl) -> &'static str {
    match value {
        Wdl::Win => "win",
        Wdl::Draw => "draw",
        Wdl::Loss => "loss",
    }
}

fn refusal(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// A file that cannot be read raises the `OSError` that opening it gives, and a damaged one `ValueError`.
fn file_error(path: &Path, error: damengine::Error) -> PyErr {
    if error.kind() != ErrorKind::Io {
        return refusal(error);
    }
    let kind = std::fs::File::open(path).err().map_or(io::ErrorKind::Other, |cause| cause.kind());
    io::Error::new(kind, error.to_string()).into()
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    damengine::tablebase::Tablebase::cache_built_in_for_user();
    let names = damengine::Variant::ALL.iter().map(ToString::to_string);
    module.add("VARIANTS", PyTuple::new(module.py(), names)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<game::Game>()?;
    module.add_class::<moves::Move>()?;
    module.add_class::<book::Book>()?;
    module.add_class::<book::BookMove>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<engine::Answer>()?;
    module.add_class::<engine::Line>()?;
    module.add_class::<record::Record>()?;
    module.add_class::<record::Node>()?;
    module.add_class::<analysis::Review>()?;
    module.add_class::<analysis::ReviewedMove>()?;
    module.add_class::<analysis::Player>()?;
    module.add_class::<analysis::Solution>()?;
    module.add_function(wrap_pyfunction!(find::find, module)?)?;
    module.add_function(wrap_pyfunction!(selfplay::games_files, module)?)?;
    module.add_function(wrap_pyfunction!(selfplay::selfplay_columns, module)?)?;
    module.add_function(wrap_pyfunction!(reading::read_records, module)?)?;
    module.add_function(wrap_pyfunction!(reading::read_pdn, module)?)
}
