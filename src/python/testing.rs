//! The comparison of P with a user's matrix or sample paths.

use pyo3::prelude::*;

use super::arguments::{File, Plain};
use super::chains::{Rule, Tolerances, tolerance};
use super::record::Record;
use super::settings::Settings;
use super::subjects::Given;
use crate::error::Result;
use crate::format::{Input, MovesFile};

/// What notes and errors call an argument that is no file.
struct Argument(File, &'static str);

impl Input for Argument {
    fn title(&self) -> String {
        if let File::Path(_) = self.0 { self.0.title() } else { self.1.into() }
    }

    fn parse_with<T>(&self, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        self.0.parse_with(parse)
    }
}

/// `kind` is `matrix`, `paths`, or `indices` for paths whose numbers count from 0.
#[pyfunction]
pub(super) fn compare_moves(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    rule: Rule,
    expect: File,
    kind: &str,
    tolerances: Tolerances,
) -> PyResult<Record> {
    let (kind, title) = match kind {
        "matrix" => (MovesFile::Matrix, "the matrix"),
        "indices" => (MovesFile::Indices, "the paths"),
        _ => (MovesFile::Paths, "the paths"),
    };
    settings.run(py, subject, move |study| {
        study.compare_moves(rule.plain(), &Argument(expect, title), kind, &tolerance(tolerances)).map(Record::new)
    })
}
