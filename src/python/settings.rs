//! The keywords that the commands on chains share.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{Count, FileOr, Number, Plain, one_each};
use super::job::{self, Threads};
use super::params::Params;
use super::subjects::Given;
use crate::chain::{Goal, Method};
use crate::error::{Error, Result};
use crate::format::{read_noise, read_start};
use crate::game::Table;
use crate::number::Precision;
use crate::param::{Param, Value, by_name};
use crate::study::{self, Notes, OptionSet, StartAt, States, Study, Subject};

#[pyclass(frozen, module = "logitchain._core")]
#[derive(Clone)]
pub(super) struct Settings {
    /// All that can be read without the game.
    plain: study::Settings,
    law: Option<FileOr<Vec<Number>>>,
    tables: Vec<(&'static Param, FileOr<Vec<Vec<Number>>>)>,
    threads: Threads,
}

#[pymethods]
impl Settings {
    #[new]
    #[pyo3(signature = (*, start=None, law=None, target=None, digits=None, method=None, certify=false, threads=None, **params))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        start: Option<String>,
        law: Option<FileOr<Vec<Number>>>,
        target: Option<Vec<String>>,
        digits: Option<Count>,
        method: Option<&str>,
        certify: bool,
        threads: Threads,
        params: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let params = params.map(|params| Params::new(OptionSet::Chain, params)).transpose()?.unwrap_or_default();
        params.values.validate()?;
        let plain = study::Settings {
            values: params.values,
            start: start.map_or(StartAt::Uniform, StartAt::State),
            targets: target.unwrap_or_default(),
            goal: Goal { certify, ..goal(digits, method)? },
            notes: Notes::default(),
        };
        Ok(Self { plain, law, tables: params.tables, threads })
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

    /// Runs `work` with these settings, for a game too large for a law or noise to describe.
    pub fn run_without_tables<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(study::Settings) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        if let Some(key) = self.tables.first().map(|(param, _)| param.key).or(self.law.as_ref().map(|_| "start")) {
            return Err(Error::Limit("the game has too many profiles for tables".into()).at_option(key).into());
        }
        let plain = self.plain.clone();
        job::run(py, self.threads, || work(plain))
    }

    pub fn start(self, states: impl FnOnce() -> Result<States>, notes: &mut Notes) -> Result<StartAt> {
        match self.law {
            None => Ok(self.plain.start),
            Some(FileOr::File(path)) => {
                read_start(&path, &states()?).map(|start| start.tell(notes)).map_err(|e| e.at_option("start"))
            }
            Some(law) => law.law(&states()?, notes).map(StartAt::Law).map_err(|e| e.at_option("start")),
        }
    }

    pub fn seed_and_threads(&self) -> (u64, Threads) {
        (self.plain.seed(), self.threads)
    }

    pub fn study(mut self, subject: Subject) -> Result<Study> {
        let mut plain = self.plain.clone();
        for (param, tables) in std::mem::take(&mut self.tables) {
            plain.values.set(param, Value::Tables(noise_tables(tables, &subject).map_err(|e| e.at_option(param.key))?));
        }
        let mut notes = Notes::default();
        let start = match self.law {
            None => self.plain.start,
            Some(_) => subject.read_over_states(|states| self.clone().start(|| Ok(states.clone()), &mut notes))?,
        };
        Study::new(subject, study::Settings { start, notes, ..plain })
    }
}

fn noise_tables(noise: FileOr<Vec<Vec<Number>>>, subject: &Subject) -> Result<Vec<Table>> {
    let game = subject.tabulate()?;
    match noise {
        FileOr::File(path) => read_noise(&path, game.shape()),
        FileOr::Given(tables) if tables.len() == game.shape().players() => {
            let table = |table| one_each(table, &States::Profiles(game.clone())).map(Table::from);
            tables.plain().into_iter().map(table).collect::<Result<_>>()
        }
        FileOr::Given(_) => Err(Error::Input("there must be one table for each player".into())),
    }
}

pub(super) fn goal(digits: Option<Count>, method: Option<&str>) -> Result<Goal> {
    let precision =
        digits.plain().map_or(Ok(Precision::Double), Precision::digits).map_err(|e| e.at_option("digits"))?;
    Ok(Goal {
        precision,
        method: by_name("method", &[Method::Auto, Method::Dense], Method::name, method.unwrap_or("auto"))?,
        ..Goal::default()
    })
}
