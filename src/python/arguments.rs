//! Python's numbers, names and arrays as the library's.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use ndarray::{Array, ArrayD, Dimension};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::error::{Error, Result};
use crate::format::{Input, read_law};
use crate::number::{Exact, exact_text, parse_exact};
use crate::study::{Notes, States};

/// Whatever prints as a number. A float stands for the decimal that it prints as.
#[derive(Clone)]
pub(super) struct Number(pub Exact);

impl FromPyObject<'_, '_> for Number {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(parse_exact(value.str()?.to_str()?)?))
    }
}

/// A whole number from 0 up, which may be written `1e6`.
pub(super) struct Count<T = usize>(pub T);

impl<T: TryFrom<dashu_int::IBig>> FromPyObject<'_, '_> for Count<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Number(value) = value.extract()?;
        let count = value.is_int().then(|| T::try_from(value.trunc()).ok()).flatten().map(Self);
        Ok(count.ok_or_else(|| Error::Input(format!("{} is not a whole number from 0 to 2^64", exact_text(&value))))?)
    }
}

/// A rule, a field or the like, by its name.
pub(super) struct Named<T>(pub T);

impl<T: FromStr<Err = Error>> FromPyObject<'_, '_> for Named<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(value.str()?.to_str()?.parse()?))
    }
}

/// An argument that is extracted through a wrapper, and what the wrapper holds.
pub(super) trait Plain {
    type Inner;

    fn plain(self) -> Self::Inner;
}

impl Plain for Number {
    type Inner = Exact;

    fn plain(self) -> Exact {
        self.0
    }
}

impl<T> Plain for Count<T> {
    type Inner = T;

    fn plain(self) -> T {
        self.0
    }
}

impl<T> Plain for Named<T> {
    type Inner = T;

    fn plain(self) -> T {
        self.0
    }
}

impl<T: Plain> Plain for Option<T> {
    type Inner = Option<T::Inner>;

    fn plain(self) -> Self::Inner {
        self.map(T::plain)
    }
}

impl<T: Plain> Plain for Vec<T> {
    type Inner = Vec<T::Inner>;

    fn plain(self) -> Self::Inner {
        self.into_iter().map(T::plain).collect()
    }
}

/// The keywords of a command that has many, as a dict. A derived extraction would turn each error into a `TypeError`.
#[derive(FromPyObject)]
pub(super) struct Keywords<'py>(Bound<'py, PyAny>);

impl<'py> Keywords<'py> {
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<T> {
        self.0.get_item(name)?.extract::<T>().or_else(|error| {
            let error: PyErr = error.into();
            error.add_note(self.0.py(), format!("while processing '{name}'"))?;
            Err(error)
        })
    }

    pub fn plain<T: FromPyObjectOwned<'py> + Plain>(&self, name: &str) -> PyResult<T::Inner> {
        self.get::<T>(name).map(T::plain)
    }

    pub fn count<T: TryFrom<dashu_int::IBig>>(&self, name: &str) -> PyResult<Option<T>> {
        self.plain::<Option<Count<T>>>(name)
    }
}

/// A copy of an array of doubles, in any layout.
pub(super) struct Doubles(pub ArrayD<f64>);

impl FromPyObject<'_, '_> for Doubles {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let buffer = PyBuffer::<f64>::get(&value)?;
        let array = ArrayD::from_shape_vec(buffer.shape(), buffer.to_vec(value.py())?);
        Ok(Self(array.map_err(|error| Error::Input(error.to_string()))?))
    }
}

impl Doubles {
    /// The array of `what`, if it has the axes of `D`.
    pub fn with_axes<D: Dimension>(self, what: &str) -> Result<Array<f64, D>> {
        let (axes, shape) = (D::NDIM.unwrap_or_default(), self.0.shape());
        let misshapen = Error::Input(format!("{what} needs {axes} axes, but this array has shape {shape:?}"));
        self.0.into_dimensionality().map_err(|_| misshapen)
    }
}

/// A file, or an object of pandas as the CSV that holds its labels.
#[derive(Clone)]
pub(super) enum File {
    Path(PathBuf),
    Frame(Arc<[u8]>),
}

impl FromPyObject<'_, '_> for File {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match value.cast::<PyBytes>() {
            Ok(text) => Ok(Self::Frame(text.as_bytes().into())),
            Err(_) => value.extract().map(Self::Path),
        }
    }
}

impl Input for File {
    fn title(&self) -> String {
        if let Self::Path(path) = self { path.title() } else { "the labelled table".into() }
    }

    fn parse_with<T>(&self, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
        match self {
            Self::Path(path) => path.parse_with(parse),
            Self::Frame(text) => parse(text),
        }
    }
}

/// Numbers in a file, or given as they are.
#[derive(Clone)]
pub(super) enum FileOr<T> {
    File(File),
    Given(T),
}

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for FileOr<T> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        value.extract().map(Self::File).or_else(|_| value.extract().map(Self::Given).map_err(Into::into))
    }
}

impl FileOr<Vec<Number>> {
    /// One weight for each of `states`.
    pub fn law(self, states: &States, notes: &mut Notes) -> Result<Arc<[Exact]>> {
        match self {
            Self::File(path) => read_law(&path, states).map(|law| law.tell(notes)),
            Self::Given(weights) => one_each(weights.plain(), states).map(Arc::from),
        }
    }
}

/// Refuses `values` unless there is one for each of `states`.
pub(super) fn one_each<T>(values: Vec<T>, states: &States) -> Result<Vec<T>> {
    match (values.len(), states.count()) {
        (found, count) if found == count => Ok(values),
        (found, count) => Err(Error::Input(format!("{found} entries are given for {count} states"))),
    }
}
