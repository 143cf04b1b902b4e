//! The keywords that the commands on chains share.

use pyo3::prelude::*;

use super::arguments::{Count, FileOr, Number, Plain, one_each};
use super::job::{self, Threads};
use super::subjects::Given;
use crate::chain::{Method, Options};
use crate::dynamics::rules::{ALPHA, NOISE, NOISE_BOUND, XI};
use crate::error::{Error, Result};
use crate::format::{read_noise, read_start};
use crate::game::Table;
use crate::number::Precision;
use crate::param::by_name;
use crate::param::{BETA, EPSILON, SEED, Value};
use crate::study::{self, StartAt, States, Study, Subject};

#[pyclass(frozen, module = "logitchain._core")]
#[derive(Clone)]
pub(super) struct Settings {
    /// All that can be read without the game.
    plain: study::Settings,
    law: Option<FileOr<Vec<Number>>>,
    noise: Option<FileOr<Vec<Vec<Number>>>>,
    threads: Threads,
}

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (
        *, beta=None, epsilon=None, xi=None, noise_bound=None, noise=None, seed=None, alpha=None, start=None,
        law=None, target=None, digits=None, method=None, threads=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        beta: Option<Number>,
        epsilon: Option<Number>,
        xi: Option<Number>,
        noise_bound: Option<Number>,
        noise: Option<FileOr<Vec<Vec<Number>>>>,
        seed: Option<Number>,
        alpha: Option<Number>,
        start: Option<String>,
        law: Option<FileOr<Vec<Number>>>,
        target: Option<Vec<String>>,
        digits: Option<Count>,
        method: Option<&str>,
        threads: Threads,
    ) -> PyResult<Self> {
        let usual = study::Settings::default();
        let numbers = [
            (&BETA, beta),
            (&EPSILON, epsilon),
            (&XI, xi),
            (&NOISE_BOUND, noise_bound),
            (&ALPHA, alpha),
            (&SEED, seed),
        ];
        let plain = study::Settings {
            values: numbers.into_iter().filter_map(|(param, number)| Some((param, number.plain()?.into()))).collect(),
            start: start.map_or(usual.start, StartAt::State),
            targets: target.unwrap_or_default(),
            options: options(digits, method)?,
        };
        Ok(Self { plain, law, noise, threads })
    }
}

impl Settings {
    /// Runs `work` on `subject` with these settings.
    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        subject: Given,
        work: impl FnOnce(Study) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let settings = self.clone();
        job::run(py, self.threads, || work(settings.study(subject.subject()?)?))
    }

    pub fn start(self, states: impl FnOnce() -> Result<States>) -> Result<StartAt> {
        match self.law {
            None => Ok(self.plain.start),
            Some(FileOr::File(path)) => read_start(&path, &states()?).map_err(|e| e.at("--start")),
            Some(law) => law.law(&states()?).map(StartAt::Law).map_err(|e| e.at("--start")),
        }
    }

    pub fn seed_and_threads(&self) -> (u64, Threads) {
        (self.plain.seed(), self.threads)
    }

    fn study(mut self, subject: Subject) -> Result<Study> {
        let noise = self.noise.take().map(|noise| noise_tables(noise, &subject)).transpose()?;
        let plain = noise.into_iter().fold(self.plain.clone(), |plain, noise| plain.with(&NOISE, Value::Tables(noise)));
        let start = self.start(|| Ok(subject.states()))?;
        Study::new(subject, study::Settings { start, ..plain })
    }
}

fn noise_tables(noise: FileOr<Vec<Vec<Number>>>, subject: &Subject) -> Result<Vec<Table>> {
    let game = subject.tabulate()?;
    match noise {
        FileOr::File(path) => read_noise(&path, game.shape()),
        FileOr::Given(tables) if tables.len() == game.shape().players() => {
            let table = |table| one_each(table, &States::Profiles(game.clone())).map(Table::from);
            tables.plain().into_iter().map(table).collect::<Result<_>>().map_err(|error| error.at("--noise"))
        }
        FileOr::Given(_) => Err(Error::Input("--noise: there must be one table for each player".into())),
    }
}

pub(super) fn options(digits: Option<Count>, method: Option<&str>) -> Result<Options> {
    let precision = digits.plain().map_or(Ok(Precision::Double), Precision::digits).map_err(|e| e.at("--digits"))?;
    Ok(Options {
        precision,
        method: by_name("method", &[Method::Auto, Method::Dense], Method::name, method.unwrap_or("auto"))?,
    })
}
