//! The keywords that the commands on chains share.

use pyo3::prelude::*;

use super::arguments::{Count, FileOr, Number, Plain, one_each};
use super::job::{self, Threads};
use super::subjects::Given;
use crate::chain::{Method, Options};
use crate::dynamics::by_name;
use crate::error::{Error, Result};
use crate::format::{read_noise, read_start};
use crate::game::Table;
use crate::number::Precision;
use crate::study::{self, Setup, StartAt, States, Subject};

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
        seed: Option<Count<u64>>,
        alpha: Option<Number>,
        start: Option<String>,
        law: Option<FileOr<Vec<Number>>>,
        target: Option<Vec<String>>,
        digits: Option<Count>,
        method: Option<&str>,
        threads: Threads,
    ) -> PyResult<Self> {
        let usual = study::Settings::default();
        let plain = study::Settings {
            beta: beta.plain(),
            epsilon: epsilon.plain().unwrap_or(usual.epsilon),
            xi: xi.plain().unwrap_or(usual.xi),
            noise_bound: noise_bound.plain(),
            noise: None,
            seed: seed.plain().unwrap_or(usual.seed),
            alpha: alpha.plain().unwrap_or(usual.alpha),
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
        work: impl FnOnce(Setup) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let settings = self.clone();
        job::run(py, self.threads, || work(settings.setup(subject.subject()?)?))
    }

    pub fn start(self, states: impl FnOnce() -> Result<States>) -> Result<StartAt> {
        match self.law {
            None => Ok(self.plain.start),
            Some(FileOr::File(path)) => read_start(&path, &states()?).map_err(|e| e.at("--start")),
            Some(law) => law.law(&states()?).map(StartAt::Law).map_err(|e| e.at("--start")),
        }
    }

    pub fn seed_and_threads(&self) -> (u64, Threads) {
        (self.plain.seed, self.threads)
    }

    fn setup(mut self, subject: Subject) -> Result<Setup> {
        let noise = self.noise.take().map(|noise| noise_tables(noise, &subject)).transpose()?;
        let plain = self.plain.clone();
        let start = self.start(|| Ok(subject.states()))?;
        Setup::new(subject, study::Settings { noise, start, ..plain })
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
