//! The keywords that name claims, and state bounds and values as formulas.

use std::path::PathBuf;

use pyo3::prelude::*;

use super::job;
use super::record::Record;
use crate::error::Result;
use crate::report::QuantityList;
use crate::study::{self, BoundOptions, BoundsFile};

#[pyclass(frozen, module = "logitchain._core")]
pub(super) struct Bounds(pub study::Bounds);

#[pymethods]
impl Bounds {
    #[new]
    fn new(
        py: Python<'_>,
        claims: Vec<String>,
        bounds: Vec<String>,
        files: Vec<PathBuf>,
        given: Vec<String>,
        variables: Vec<String>,
        definitions: Vec<String>,
    ) -> PyResult<Self> {
        job::run(py, None, move || {
            let files = files.iter().map(BoundsFile::read).collect::<Result<_>>()?;
            study::Bounds::new(BoundOptions { claims, bounds, given, variables, definitions, files }).map(Self)
        })
    }
}

#[pyfunction]
pub(super) fn library() -> String {
    BoundsFile::library().text
}

#[pyfunction]
pub(super) fn quantities() -> Record {
    Record::new(QuantityList::default())
}
