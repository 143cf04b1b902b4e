//! Keywords for the options that rules and families declare.

use std::ops::RangeInclusive;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use super::arguments::{FileOr, Number};
use crate::dynamics::rules;
use crate::number::Exact;
use crate::param::{Domain, LogWeights, Param, Value, Values};
use crate::study::{Family, OptionSet, parse_span, parse_values};

/// The options of one call.
#[derive(Clone, Default)]
pub(super) struct Params {
    pub values: Values,
    /// The values that a sweep goes over.
    pub axes: Vec<(&'static Param, Vec<Exact>)>,
    /// The ranges that a hunt searches.
    pub ranges: Vec<(&'static Param, RangeInclusive<Exact>)>,
    /// Tables, which can be read only once the game is known.
    pub tables: Vec<(&'static Param, FileOr<Vec<Vec<Number>>>)>,
}

impl Params {
    /// Reads `keywords` as options of `set`. One that is `None` is not given.
    pub fn new(set: OptionSet, keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (mut read, params) = (Self::default(), set.params());
        for (key, value) in keywords {
            let key: String = key.extract()?;
            let unexpected = || PyTypeError::new_err(format!("unexpected keyword argument '{key}'"));
            let param = *params.iter().find(|param| param.key == key).ok_or_else(unexpected)?;
            let at = |error: crate::Error| error.at_option(param.key);
            match param.domain {
                _ if value.is_none() => {}
                Domain::Switch if value.is_truthy()? => read.values.set(param, Value::Switch),
                Domain::Switch => {}
                Domain::Tables => read.tables.push((param, value.extract()?)),
                Domain::Text(_) if value.is_callable() => read.values.set(param, Value::Function(log_weights(&value)?)),
                _ if set.is_axis(param) => read.axes.push((param, parse_values(&joined(&value)?).map_err(at)?)),
                _ if set.is_range(param) => read.ranges.push((param, parse_span(&span(&value)?).map_err(at)?)),
                Domain::List(_) => match joined(&value)?.as_str() {
                    "" => {}
                    text => read.values.set(param, param.parse(text).map_err(at)?),
                },
                _ => read.values.set(param, param.parse(value.str()?.to_str()?).map_err(at)?),
            }
        }
        Ok(read)
    }
}

/// A Python `function`, which the threads of a job call in turn. What it raises becomes an error of the input.
fn log_weights(function: &Bound<'_, PyAny>) -> PyResult<LogWeights> {
    let adapted = function.py().import("logitchain._rules")?.call_method1("adapt", (function,))?;
    let (name, reads_current, reads_beta, call): (String, bool, bool, Py<PyAny>) = adapted.extract()?;
    Ok(LogWeights::new(name.clone(), [reads_current, reads_beta], move |utilities, current, beta| {
        Python::attach(|py| {
            let answer = call.bind(py).call1((utilities.to_vec(), current, beta)).and_then(|answer| answer.extract());
            answer.map_err(|error| crate::Error::Input(format!("{name} raised {error}")))
        })
    }))
}

/// What `value` prints as, or else its items with commas between them.
fn joined(value: &Bound<'_, PyAny>) -> PyResult<String> {
    match value.try_iter().ok().filter(|_| !value.is_instance_of::<PyString>()) {
        Some(items) => Ok(items.map(|item| Ok(item?.str()?.to_string())).collect::<PyResult<Vec<_>>>()?.join(",")),
        None => Ok(value.str()?.to_string()),
    }
}

/// The same for a range, which may be a pair of its ends.
pub(super) fn span(value: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(joined(value)?.replace(',', ".."))
}

/// The key and the help of each option of `chain`, `family`, `sweep` or `hunt`, whether it takes tables, and whether `curve` takes a list.
#[pyfunction]
pub(super) fn options(set: &str) -> Vec<(&'static str, String, bool, bool)> {
    let set = match set {
        "family" => OptionSet::Family,
        "sweep" => OptionSet::Sweep,
        "hunt" => OptionSet::Hunt,
        _ => OptionSet::Chain,
    };
    let describe = |param: &'static Param| {
        (param.key, set.help(param), matches!(param.domain, Domain::Tables), OptionSet::Curves.is_axis(param))
    };
    set.params().into_iter().map(describe).collect()
}

/// The names of the rules and of the families.
#[pyfunction]
pub(super) fn names() -> (Vec<&'static str>, Vec<&'static str>) {
    (rules::ALL.iter().map(|rule| rule.name()).collect(), Family::all().map(Family::name).collect())
}
