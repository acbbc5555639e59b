//! The Python package. `damengine/_native.pyi` has its types, and `docs/python.md` is its manual.

mod engine;
mod game;
mod reading;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

fn refusal(cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    let names = damengine::Variant::ALL.iter().map(ToString::to_string);
    module.add("VARIANTS", PyTuple::new(module.py(), names)?)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<game::Game>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<engine::Answer>()?;
    module.add_class::<engine::Line>()?;
    module.add_function(wrap_pyfunction!(reading::read_pdn, module)?)
}
