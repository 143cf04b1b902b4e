//! A result that stays in Rust until one of its fields or forms is asked for.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use super::arguments::{Keywords, Named};
use super::job;
use super::subjects::Game;
use super::tree::{Tree, Wanted};
use crate::error::{Error, Result};
use crate::format::write_file;
use crate::plot::{AxisOptions, AxisRange, AxisScale, Figure, Image, PlotOptions, Size};
use crate::report::{Report, ReportFormat, game_page, html, whole_page};

/// The names of the forms, as extensions.
const FORMATS: [(&str, ReportFormat); 5] = [
    ("txt", ReportFormat::Text),
    ("json", ReportFormat::Json),
    ("csv", ReportFormat::Csv),
    ("md", ReportFormat::Markdown),
    ("tex", ReportFormat::Latex),
];

/// What can be asked of a report.
pub(super) enum Question<'a> {
    Fields(Wanted<'a>),
    Table,
    Text(ReportFormat),
    Html,
}

impl Question<'_> {
    pub fn answer(self, report: &impl Report) -> Result<Tree> {
        match self {
            Self::Fields(wanted) => Tree::of(report, wanted),
            Self::Table => Tree::of(&report.sheet(), Wanted::All),
            Self::Html => Ok(Tree::Text(html(&whole_page(report)))),
            Self::Text(format) => {
                let mut bytes = Vec::new();
                format.write(report, &mut bytes)?;
                Ok(Tree::Text(String::from_utf8_lossy_owned(bytes)))
            }
        }
    }
}

/// The keywords of `plot`.
pub(super) struct PlotRequest {
    /// The columns across and up the plot of a sweep or a curve.
    pub x: Option<String>,
    pub y: Vec<String>,
    pub landmarks: bool,
    pub options: PlotOptions,
}

impl PlotRequest {
    fn new(keywords: &Keywords<'_>) -> PyResult<Self> {
        let axis = |name: &str| -> PyResult<AxisOptions> {
            Ok(AxisOptions {
                label: keywords.get(&format!("{name}label"))?,
                scale: keywords.plain::<Option<Named<AxisScale>>>(&format!("{name}scale"))?,
                range: keywords.plain::<Option<Named<AxisRange>>>(&format!("{name}lim"))?.unwrap_or_default(),
            })
        };
        let options = PlotOptions {
            title: keywords.get("title")?,
            x: axis("x")?,
            y: axis("y")?,
            legend: keywords.get("legend")?,
            no_legend: keywords.get("no_legend")?,
            size: keywords.plain::<Option<Named<Size>>>("size")?,
            font_size: keywords.get("font_size")?,
        };
        Ok(Self { x: keywords.get("x")?, y: keywords.get("y")?, landmarks: keywords.get("landmarks")?, options })
    }
}

#[pyclass(frozen, module = "logitchain._core")]
pub(super) struct Record {
    answer: Box<dyn Fn(Question<'_>) -> Result<Tree> + Send + Sync>,
    figure: Arc<dyn Fn(PlotRequest) -> Result<Figure> + Send + Sync>,
}

impl Record {
    /// For a report that borrows from what `answer` owns. It has no plot.
    pub fn answering(answer: impl Fn(Question<'_>) -> Result<Tree> + Send + Sync + 'static) -> Self {
        Self { answer: Box::new(answer), figure: Arc::new(|_| Err(Error::Undefined("this result has no plot".into()))) }
    }

    pub fn new(report: impl Report + Send + Sync + 'static) -> Self {
        Self::answering(move |question| question.answer(&report))
    }

    pub fn with_figure(self, figure: impl Fn(PlotRequest) -> Result<Figure> + Send + Sync + 'static) -> Self {
        Self { figure: Arc::new(figure), ..self }
    }

    pub fn drawn<R: Report + Send + Sync + 'static>(report: R, figure: fn(&R, PlotRequest) -> Result<Figure>) -> Self {
        let report = Arc::new(report);
        let shared = report.clone();
        Self::answering(move |question| question.answer(&*shared)).with_figure(move |request| figure(&report, request))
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

    /// `format` is an extension, or `html`.
    fn text<'py>(&self, py: Python<'py>, format: &str) -> PyResult<Bound<'py, PyAny>> {
        let format = FORMATS.iter().find(|(name, _)| *name == format);
        self.ask(py, format.map_or(Question::Html, |known| Question::Text(known.1)))
    }

    /// The figure as SVG or, given the `first_style` that is free on other axes, as its outline. It is written to
    /// `path` if there is one, and a note on that file comes beside it.
    fn plot(
        &self,
        py: Python<'_>,
        path: Option<PathBuf>,
        keywords: Keywords<'_>,
        first_style: Option<usize>,
    ) -> PyResult<(String, Option<String>)> {
        let (figure, request) = (self.figure.clone(), PlotRequest::new(&keywords)?);
        job::run(py, None, move || {
            let options = request.options.clone();
            let figure = figure(request)?.with(&options)?;
            path.iter().try_for_each(|path| figure.write(path))?;
            let text = match first_style {
                Some(first) => figure.outline(first),
                None => String::from_utf8_lossy_owned(figure.render(Image::Svg)?),
            };
            Ok((text, path.and_then(|path| figure.note_on_font(&path))))
        })
    }

    /// The payoffs of `game` as HTML.
    #[staticmethod]
    fn game_html(py: Python<'_>, game: &Game) -> PyResult<String> {
        let game = game.0.clone();
        job::run(py, None, move || Ok(html(&game_page(&game)?)))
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
