//! A result that stays in Rust until one of its fields or forms is asked for.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use super::job;
use super::tree::{Tree, Wanted};
use crate::error::{Error, Result};
use crate::format::write_file;
use crate::plot::{Figure, Image};
use crate::report::{Report, ReportFormat};

/// The names of the forms, as extensions.
const FORMATS: [(&str, ReportFormat); 3] =
    [("txt", ReportFormat::Text), ("json", ReportFormat::Json), ("csv", ReportFormat::Csv)];

/// What can be asked of a report.
pub(super) enum Question<'a> {
    Fields(Wanted<'a>),
    Table,
    Text(ReportFormat),
}

impl Question<'_> {
    pub fn answer(self, report: &impl Report) -> Result<Tree> {
        match self {
            Self::Fields(wanted) => Tree::of(report, wanted),
            Self::Table => Tree::of(&report.sheet(), Wanted::All),
            Self::Text(format) => {
                let mut bytes = Vec::new();
                format.write(report, &mut bytes)?;
                Ok(Tree::Text(String::from_utf8_lossy_owned(bytes)))
            }
        }
    }
}

/// The columns across and up the plot of a sweep.
pub(super) type Columns = (Option<String>, Vec<String>);

#[pyclass(frozen, module = "logitchain._core")]
pub(super) struct Record {
    answer: Box<dyn Fn(Question<'_>) -> Result<Tree> + Send + Sync>,
    figure: Arc<dyn Fn(Columns) -> Result<Figure> + Send + Sync>,
}

impl Record {
    /// For a report that borrows from what `answer` owns. It has no plot.
    pub fn answering(answer: impl Fn(Question<'_>) -> Result<Tree> + Send + Sync + 'static) -> Self {
        Self { answer: Box::new(answer), figure: Arc::new(|_| Err(Error::Undefined("this result has no plot".into()))) }
    }

    pub fn new(report: impl Report + Send + Sync + 'static) -> Self {
        Self::answering(move |question| question.answer(&report))
    }

    pub fn with_figure(self, figure: impl Fn(Columns) -> Result<Figure> + Send + Sync + 'static) -> Self {
        Self { figure: Arc::new(figure), ..self }
    }

    pub fn drawn<R: Report + Send + Sync + 'static>(report: R, figure: fn(&R, Columns) -> Result<Figure>) -> Self {
        let report = Arc::new(report);
        let shared = report.clone();
        Self::answering(move |question| question.answer(&*shared)).with_figure(move |columns| figure(&report, columns))
    }

    fn ask<'py>(&self, py: Python<'py>, question: Question<'_>) -> PyResult<Bound<'py, PyAny>> {
        py.detach(|| (self.answer)(question))?.into_python(py)
    }
}

#[pymethods]
impl Record {
    /// Every field by name, with `None` for all but the one that is `wanted`.
    fn fields<'py>(&self, py: Python<'py>, wanted: &str) -> PyResult<Bound<'py, PyAny>> {
        self.ask(py, Question::Fields(Wanted::Only(wanted)))
    }

    fn table<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.ask(py, Question::Table)
    }

    fn text<'py>(&self, py: Python<'py>, format: &str) -> PyResult<Bound<'py, PyAny>> {
        let format = FORMATS.iter().find(|(name, _)| *name == format).map_or(ReportFormat::Text, |known| known.1);
        self.ask(py, Question::Text(format))
    }

    /// The figure as SVG, after it is written to `path` if there is one.
    fn plot(&self, py: Python<'_>, path: Option<PathBuf>, columns: Columns) -> PyResult<String> {
        let figure = self.figure.clone();
        job::run(py, None, move || {
            let figure = figure(columns)?;
            path.map_or(Ok(()), |path| figure.write(path))?;
            Ok(String::from_utf8_lossy_owned(figure.render(Image::Svg)?))
        })
    }
}

/// The form that the extension of `path` names.
#[pyfunction]
pub(super) fn format_of(path: PathBuf) -> PyResult<&'static str> {
    let format = ReportFormat::of_path(&path)?;
    Ok(FORMATS.iter().find(|(_, known)| Some(*known) == format).unwrap_or(&FORMATS[0]).0)
}

/// Writes `text` whole or not at all.
#[pyfunction]
pub(super) fn write_text(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    Ok(py.detach(|| write_file(&path, |out| Ok(out.write_all(text.as_bytes())?)))?)
}
