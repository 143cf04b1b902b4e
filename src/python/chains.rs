//! The commands that study the chain of a rule, or a matrix.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::{Count, File, FileOr, Keywords, Named, Number, Plain, one_each};
use super::bounds::Bounds;
use super::job;
use super::params::Params;
use super::record::{PlotRequest, Record};
use super::settings::Settings;
use super::subjects::Given;
use super::tree::array;
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::format::read_expected_law;
use crate::number::{Real, Scalar};
use crate::plot::Figure;
use crate::plot::figures::{self, CurvePlot};
use crate::report::{Compared, InFull, Report};
use crate::study::{
    self, Comparison, CurveOptions, CurveSource, ExpectedLaw, FixationOptions, LandscapeOptions, Notes, Observable,
    OptionSet, PassageOptions, SimulateOptions, SpectrumOptions, Tolerance, Transitions,
};

pub(super) type Rule = Option<Named<&'static RuleSpec>>;
type Rules = Vec<Named<&'static RuleSpec>>;

/// `rtol`, `atol` and `significance`.
pub(super) type Tolerances = (Option<Named<Real>>, Option<Named<Real>>, Option<f64>);

pub(super) fn tolerance((rtol, atol, significance): Tolerances) -> Tolerance {
    let usual = Tolerance::default();
    Tolerance {
        rtol: rtol.plain().unwrap_or(usual.rtol),
        atol: atol.plain(),
        significance: significance.unwrap_or(usual.significance),
    }
}

/// The record of `report`, with a field `expect` if it was compared.
fn checked<R: Report + Send + Sync + 'static>(
    report: R,
    comparison: Option<Comparison>,
    figure: impl Fn(&R, PlotRequest) -> Result<Figure> + Send + Sync + 'static,
) -> Record {
    let report = Arc::new(report);
    let shared = report.clone();
    let record = Record::answering(move |question| match &comparison {
        Some(expect) => question.answer(&Compared { report: &*shared, expect }),
        None => question.answer(&*shared),
    });
    record.with_figure(move |request| figure(&report, request))
}

#[pyfunction]
pub(super) fn analyze(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    rules: Rules,
    only: Vec<String>,
    values: &Bounds,
) -> PyResult<Record> {
    let only = values.0.fields(&only)?;
    settings.run(py, subject, move |study| study::analyze(&study, &rules.plain(), &only).map(Record::new))
}

#[pyfunction]
pub(super) fn stationary(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    rule: Rule,
    expect: Option<FileOr<Vec<Number>>>,
    tolerances: Tolerances,
) -> PyResult<Record> {
    settings.run(py, subject, |study| {
        let (mut result, precision) = (study::stationary(&study, rule.plain())?, study.settings().goal.precision);
        let expected = expect.map(|expect| match expect {
            FileOr::File(path) => {
                read_expected_law(&path, &result.states, precision).map(|law| law.tell(&mut result.notes))
            }
            FileOr::Given(values) => {
                let values = one_each(values.plain(), &result.states).map_err(|error| error.at_option("expect"))?;
                Ok(ExpectedLaw::masses_or_counts(values.iter().map(|value| precision.real(value)).collect()))
            }
        });
        let comparison = expected.map(|expected| result.compare(&expected?, &tolerance(tolerances))).transpose()?;
        Ok(checked(result, comparison, |result, _| Ok(figures::stationary(result))))
    })
}

#[pyfunction]
pub(super) fn curve(
    py: Python<'_>,
    sources: Vec<(String, String, Given, PyRef<'_, Settings>)>,
    lists: &Bound<'_, PyDict>,
    keywords: Keywords<'_>,
    expect: Option<File>,
    tolerances: Tolerances,
) -> PyResult<Record> {
    let mut options = CurveOptions {
        rules: keywords.plain::<Rules>("rule")?,
        times: keywords.plain::<Vec<Number>>("times")?,
        points: keywords.count("points")?.unwrap_or(CurveOptions::default().points),
        laws: keywords.get("laws")?,
        observe: Observable::parse_each(&keywords.get::<Vec<String>>("observe")?)?,
        anneal: keywords.get("anneal")?,
        simulate: keywords.count("simulate")?,
        simulate_until: keywords.plain::<Option<Number>>("simulate_until")?,
    };
    let lists = Params::new(OptionSet::Curves, lists)?.axes;
    let threads =
        sources.first().ok_or_else(|| Error::Input("a curve needs a game and a start".into()))?.3.seed_and_threads().1;
    let sources: Vec<_> = sources
        .into_iter()
        .map(|(game, start, subject, settings)| (game, start, subject, Settings::clone(&settings)))
        .collect();
    job::run(py, threads, move || {
        let source = |(game, start, subject, settings): (_, _, Given, Settings)| {
            Ok(CurveSource { game, start, study: settings.study(subject.subject()?)? })
        };
        let (sources, mut notes) = (sources.into_iter().map(source).collect::<Result<Vec<_>>>()?, Notes::default());
        let expected = expect.as_ref().map(|path| options.read_expected(path, &sources[0].first(&lists)?));
        let expected = expected.transpose()?.map(|expected| expected.tell(&mut notes));
        let mut result = study::curves(&sources, &lists, &options)?;
        result.add_notes(notes);
        let comparison = expected.map(|expected| result.compare(&expected, &tolerance(tolerances))).transpose()?;
        Ok(checked(result, comparison, |result, PlotRequest { y, landmarks, options, .. }| {
            CurvePlot { y, no_landmarks: !landmarks }.figure(result, &options)
        }))
    })
}

#[pyfunction]
pub(super) fn passage(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    rule: Rule,
    avoid: Vec<String>,
    pairs: bool,
) -> PyResult<Record> {
    let options = PassageOptions { rule: rule.plain(), avoid, pairs };
    settings.run(py, subject, move |study| study::passage(&study, &options).map(Record::new))
}

#[pyfunction]
pub(super) fn spectrum(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    rule: Rule,
    count: Option<Count>,
) -> PyResult<Record> {
    let options =
        SpectrumOptions { rule: rule.plain(), count: count.plain().unwrap_or(SpectrumOptions::default().count) };
    settings.run(py, subject, move |study| study::spectrum(&study, &options).map(Record::new))
}

#[pyfunction]
pub(super) fn fixation(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    keywords: Keywords<'_>,
) -> PyResult<Record> {
    let options = FixationOptions {
        rule: keywords.plain::<Rule>("rule")?,
        mutant: keywords.get("mutant")?,
        resident: keywords.get("resident")?,
        count: keywords.plain::<Count>("count")?,
    };
    settings.run(py, subject, move |study| study::fixation(&study, &options).map(Record::new))
}

/// The entries that are not zero, as the arrays of compressed rows: values, columns and row starts. The notes
/// come beside them.
#[pyfunction]
pub(super) fn matrix<'py>(
    py: Python<'py>,
    subject: Given,
    settings: &Settings,
    rule: Rule,
    log10: bool,
) -> PyResult<([Bound<'py, PyAny>; 3], Vec<String>)> {
    let double = move |value: &Real| match log10 {
        true if *value < Real::zero() => Err(Error::Input("a generator's diagonal has no logarithm".into())),
        true => Ok(value.log10()),
        false => value.as_double().ok_or_else(|| {
            Error::Limit(format!("an entry, {value:.5}, is outside the range of a double\nhelp: pass log10=True"))
        }),
    };
    let (values, columns, starts, notes) = settings.run(py, subject, move |study| {
        let Transitions { matrix, notes, .. } = study::matrix(&study, rule.plain())?;
        let (mut values, mut columns, mut starts) = (Vec::new(), Vec::new(), vec![0]);
        for from in 0..matrix.rows() {
            for (to, value) in matrix.row(from).filter(|(_, value)| !value.is_zero()) {
                values.push(double(value)?);
                columns.push(to as i64);
            }
            starts.push(values.len() as i64);
        }
        Ok((values, columns, starts, notes.lines().to_vec()))
    })?;
    let places = |places: &[i64]| array(py, places, i64::to_ne_bytes, "int64");
    Ok(([array(py, &values, f64::to_ne_bytes, "float64")?, places(&columns)?, places(&starts)?], notes))
}

#[pyfunction]
pub(super) fn check(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    bounds: &Bounds,
    rules: Rules,
    all: bool,
) -> PyResult<Record> {
    let bounds = bounds.0.clone();
    settings.run(py, subject, move |study| {
        let result = bounds.check(&study, &rules.plain())?;
        Ok(match all {
            true => Record::drawn(InFull(result), |result, _| figures::every_slack(&result.0)),
            false => Record::drawn(result, |result, _| figures::slack(result)),
        })
    })
}

#[pyfunction]
pub(super) fn compare(
    py: Python<'_>,
    first: Given,
    second: Given,
    settings: &Settings,
    rule: Rule,
) -> PyResult<Record> {
    settings.run(py, first, |study| study::compare(&study, second.subject()?, rule.plain()).map(Record::new))
}

#[pyfunction]
pub(super) fn landscape(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    rule: Rule,
    passages: Option<Count>,
    full: bool,
) -> PyResult<Record> {
    let passages = passages.plain().unwrap_or(LandscapeOptions::default().passages);
    settings.run(py, subject, move |study| {
        let landscape = study::landscape(&study, &LandscapeOptions { rule: rule.plain(), passages, full })?;
        Ok(Record::drawn(landscape, |landscape, _| figures::barrier_tree(landscape)))
    })
}

#[pyfunction]
pub(super) fn simulate(
    py: Python<'_>,
    subject: Given,
    settings: &Settings,
    keywords: Keywords<'_>,
) -> PyResult<Record> {
    let usual = SimulateOptions::default();
    let options = SimulateOptions {
        rule: keywords.plain::<Rule>("rule")?,
        runs: keywords.count("runs")?.unwrap_or(usual.runs),
        steps: keywords.plain::<Option<Number>>("steps")?.unwrap_or(usual.steps),
        every: keywords.plain::<Option<Number>>("every")?,
        paths: keywords.plain::<Count>("paths")?,
        observe: Observable::parse_each(&keywords.get::<Vec<String>>("observe")?)?,
        anneal: keywords.get("anneal")?,
    };
    if let Given::Game(game) = &subject
        && study::is_played(game)
    {
        let game = game.clone();
        return settings.run_without_tables(py, move |settings| {
            Ok(Record::drawn(study::play(&game, &settings, &options)?, |result, _| figures::play(result)))
        });
    }
    settings.run(py, subject, move |study| {
        Ok(Record::drawn(study::simulate(&study, &options)?, |result, _| Ok(figures::simulation(result))))
    })
}
