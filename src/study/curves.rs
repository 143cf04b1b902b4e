//! Several curves in one result: of several games, starts and values of the parameters.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::expect::{Comparison, ExpectedCurve, Tolerance};
use super::{Accuracy, Context, Curve, CurveOptions, CurvePoint, Notes, Parameters, Settings, Study, curve};
use crate::dynamics::RuleSpec;
use crate::error::{Error, Result};
use crate::limits;
use crate::number::{Exact, Real};
use crate::param::{BETA, EPSILON, Param, SEED, Value, Values, distinct};

/// The most curves in one result.
const CURVES: usize = 1_000;

/// A game and a start, with the names that its curves get.
#[derive(Clone)]
pub struct CurveSource {
    /// The name of the game.
    pub game: String,
    /// The name of the start.
    pub start: String,
    /// The game and the start, and the settings that no list replaces.
    pub study: Study,
}

impl CurveSource {
    /// The study at the first value of each of `lists`.
    pub fn first(&self, lists: &[(&'static Param, Vec<Exact>)]) -> Result<Study> {
        let firsts = lists.iter().filter_map(|(param, values)| Some((*param, values.first()?.clone())));
        let settings =
            firsts.fold(self.study.settings().clone(), |settings, (param, value)| settings.with(param, value));
        Study::new(self.study.subject().clone(), settings)
    }
}

impl From<Study> for CurveSource {
    fn from(study: Study) -> Self {
        Self { game: String::new(), start: study.context().start, study }
    }
}

/// The result of [`curves`]. With one game, start and value of each parameter, it is written just as that [`Curve`] is.
pub struct Curves {
    /// By game and start, and then by the lists, of which the last varies fastest.
    pub parts: Vec<CurvePart>,
    /// Why each missing column is missing.
    pub notes: Notes,
    /// Which of `game` and `start` differ between the parts.
    varied: Vec<&'static str>,
    /// β, and the other parameters that have a list.
    listed: Vec<&'static Param>,
    options: CurveOptions,
}

/// The curve of each rule, for one game, start and value of each parameter.
pub struct CurvePart {
    /// The game, the start and the parameters.
    pub source: CurveSource,
    /// Its curves.
    pub curve: Curve,
}

/// What tells one curve from the others: each column, and its value unless the rule has no such parameter.
pub(crate) type Labels = Vec<(&'static str, Option<Value>)>;

/// [`curve`] for each of the `sources`, at each combination of the values in `lists`.
///
/// A rule has one curve for all the values of a parameter that it does not use. Without given times, each part has
/// the grid that it would have alone.
///
/// ```
/// use logitchain::param::BETA;
/// use logitchain::study::{CurveOptions, Settings, Study, curves};
///
/// let study = Study::new(logitchain::Game::read("fixtures/planted-4x4.json")?, Settings::default())?;
/// let result = curves(&[study.into()], &[(&BETA, vec![5.into(), 10.into()])], &CurveOptions::default())?;
/// assert_eq!(result.parts[1].curve.rules[0].beta, Some(10.into()));
/// # Ok::<(), logitchain::Error>(())
/// ```
pub fn curves(
    sources: &[CurveSource],
    lists: &[(&'static Param, Vec<Exact>)],
    options: &CurveOptions,
) -> Result<Curves> {
    require_room(sources.len(), lists, options)?;
    let lists: Vec<_> = lists.iter().map(|(param, values)| (*param, distinct(values.iter().cloned()))).collect();
    let differs = |name: fn(&CurveSource) -> &String| sources.iter().any(|source| name(source) != name(&sources[0]));
    let varied = [("game", differs(|source| &source.game)), ("start", differs(|source| &source.start))];
    let long = lists.iter().filter(|(_, values)| values.len() > 1).map(|(param, _)| *param);
    let mut result = Curves {
        parts: Vec::new(),
        notes: Notes::default(),
        varied: varied.into_iter().filter_map(|(column, differs)| differs.then_some(column)).collect(),
        listed: distinct([&BETA].into_iter().chain(long)),
        options: options.clone(),
    };
    let mut planned = Vec::new();
    for (index, source) in sources.iter().enumerate() {
        if sources[..index].iter().any(|earlier| (&earlier.game, &earlier.start) == (&source.game, &source.start)) {
            return Err(Error::Input(format!("`{}` from the start `{}` is given twice", source.game, source.start)));
        }
        planned.extend(plan(source, &lists, options).map_err(|error| result.place(source, error))?);
    }
    if planned.len() > 1 {
        result.require_shared_columns(&planned)?;
    }
    for (source, rules) in planned {
        let curve = curve(&source.study, &CurveOptions { rules, ..options.clone() });
        let curve = curve.map_err(|error| result.place(&source, error))?;
        let notes = curve.notes.clone();
        result.notes.merge(if result.varied.contains(&"game") { notes.about(&source.game) } else { notes });
        result.parts.push(CurvePart { source, curve });
    }
    Ok(result)
}

/// A game, a start and parameters, and the rules that have no curve there yet.
type Planned = (CurveSource, Vec<&'static RuleSpec>);

fn plan(source: &CurveSource, lists: &[(&'static Param, Vec<Exact>)], options: &CurveOptions) -> Result<Vec<Planned>> {
    let mut grid: Vec<(Settings, Vec<&'static Param>)> = vec![(source.study.settings().clone(), Vec::new())];
    for (param, values) in lists {
        let each = |(settings, moved): &(Settings, Vec<&'static Param>)| {
            let at = |(index, value): (usize, &Exact)| {
                let moved = moved.iter().copied().chain((index > 0).then_some(*param));
                (settings.clone().with(param, value.clone()), moved.collect())
            };
            values.iter().enumerate().map(at).collect::<Vec<_>>()
        };
        grid = grid.iter().flat_map(each).collect();
    }
    let mut planned = Vec::new();
    for (settings, moved) in grid {
        let study = Study::new(source.study.subject().clone(), settings)?;
        let mut rules = study.rules_or_log_linear(&options.rules)?;
        rules.retain(|rule| moved.iter().all(|param| has_effect(param, rule, &study.settings().values, options)));
        // The first part has every rule, so it alone can tell which options have no effect.
        let study = if moved.is_empty() { study } else { study.into_part() };
        planned.extend((!rules.is_empty()).then(|| (CurveSource { study, ..source.clone() }, rules)));
    }
    Ok(planned)
}

fn has_effect(param: &Param, rule: &RuleSpec, given: &Values, options: &CurveOptions) -> bool {
    let has_beta = !rule.is_matrix() && rule.has_beta(given);
    match param {
        _ if *param == BETA => has_beta,
        _ if *param == EPSILON => has_beta && given.given(&BETA).is_none() && options.anneal.is_none(),
        _ => rule.uses(param, given) || *param == SEED && options.simulate.is_some(),
    }
}

fn require_room(sources: usize, lists: &[(&'static Param, Vec<Exact>)], options: &CurveOptions) -> Result<()> {
    let lengths = lists.iter().map(|(_, values)| values.len());
    let count = lengths.fold(sources.saturating_mul(options.rules.len().max(1)), usize::saturating_mul);
    let (points, limit) = (count.saturating_mul(options.most_times()), CURVES);
    match count {
        0 => Err(Error::Input("there is no curve to compute, as a list is empty".into())),
        _ if count > limit => Err(Error::Limit(format!("there are {count} curves; the limit is {limit}"))),
        _ if count > options.rules.len().max(1) && points > limits::CURVE_POINTS => {
            Err(Error::Limit(format!("the curves have {points} times in all; the limit is {}", limits::CURVE_POINTS)))
        }
        _ => Ok(()),
    }
}

impl Curves {
    /// The only part, if there is just one.
    pub fn single(&self) -> Option<&Curve> {
        if let [only] = &self.parts[..] { Some(&only.curve) } else { None }
    }

    /// What was asked of each part.
    pub fn options(&self) -> &CurveOptions {
        &self.options
    }

    /// Compares the only part with `expected`.
    pub fn compare(&self, expected: &ExpectedCurve, tolerance: &Tolerance) -> Result<Comparison> {
        let cause = "it compares the curve of one game, start and value of each parameter\nhelp: run each by itself";
        self.single().ok_or_else(|| Error::Input(cause.into()).at_option("expect"))?.compare(expected, tolerance)
    }

    /// Gives the result some more `notes`, which a single part shows too.
    pub fn add_notes(&mut self, notes: Notes) {
        self.parts.iter_mut().for_each(|part| part.curve.notes.merge(notes.clone()));
        self.notes.merge(notes);
    }

    /// The labels of the curve of `rule` in `part`.
    pub(crate) fn labels(&self, CurvePart { source, .. }: &CurvePart, rule: &Parameters) -> Labels {
        let names = self.varied.iter().map(|&column| {
            (column, Some(Value::Text(if column == "game" { &source.game } else { &source.start }.clone())))
        });
        let given = &source.study.settings().values;
        let value = |param: &'static Param| match param {
            _ if *param == BETA => rule.beta.clone().map(Value::Number),
            _ => given.get(param).filter(|_| has_effect(param, rule.rule, given, &self.options)),
        };
        names.chain(self.listed.iter().map(|&param| (param.key, value(param)))).collect()
    }

    /// Each rule's curve in each part: its parameters and its points.
    pub(crate) fn each(&self) -> impl Iterator<Item = (&CurvePart, &Parameters, &[CurvePoint])> {
        self.parts.iter().flat_map(|part| {
            let points = part.curve.curve.chunks(part.curve.curve.len() / part.curve.rules.len());
            part.curve.rules.iter().zip(points).map(move |(rule, points)| (part, rule, points))
        })
    }

    fn place(&self, source: &CurveSource, error: Error) -> Error {
        if self.varied.contains(&"game") { error.at(&source.game) } else { error }
    }

    fn require_shared_columns(&self, planned: &[Planned]) -> Result<()> {
        let is_label = |name: &str| self.varied.contains(&name) || self.listed.iter().any(|param| param.key == name);
        if let Some(taken) = self.options.observe.iter().find(|one| is_label(&one.name)) {
            let cause = format!("these curves have a column `{}` already\nhelp: choose another name", taken.name);
            return Err(Error::Input(cause).at_option("observe"));
        }
        let (mut first, mut laws) = (None, 0);
        for (source, rules) in planned.iter().filter(|_| self.options.laws) {
            let states = source.study.model(rules[0])?.states();
            laws += rules.len() * self.options.most_times();
            let bytes = laws as f64 * (states.count() * size_of::<Real>()) as f64;
            limits::require_memory(format_args!("keeping {laws} laws of {} states", states.count()), bytes)?;
            let names: Vec<String> = (0..states.count()).map(|state| states.label(state)).collect();
            if *first.get_or_insert_with(|| names.clone()) != names {
                let cause = "the laws of these curves are over different states\nhelp: ask for one game and rule alone";
                return Err(Error::Input(cause.into()).at_option("laws"));
            }
        }
        Ok(())
    }
}

/// `value`'s own fields after the `labels`.
#[derive(Serialize)]
struct Labelled<'a, T> {
    #[serde(flatten, serialize_with = "serialize_labels")]
    labels: &'a [(&'static str, Option<Value>)],
    #[serde(flatten)]
    value: T,
}

fn serialize_labels<S: Serializer>(
    labels: &[(&'static str, Option<Value>)],
    to: S,
) -> std::result::Result<S::Ok, S::Error> {
    to.collect_map(labels.iter().map(|(key, value)| (key, value)))
}

/// What one of several curves states about its input.
#[derive(Serialize)]
struct Described<'a> {
    name: &'a str,
    #[serde(flatten)]
    parameters: &'a Parameters,
    #[serde(flatten)]
    context: Context,
}

impl Serialize for Curves {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        if let Some(only) = self.single() {
            return only.serialize(to);
        }
        let all: Vec<_> =
            self.each().map(|(part, rule, points)| (part, rule, points, self.labels(part, rule))).collect();
        let (mut described, mut points, mut accuracy) = (Vec::new(), Vec::new(), BTreeMap::<&str, Accuracy>::new());
        for (CurvePart { source, curve }, parameters, own, labels) in &all {
            let context = Context { start: source.start.clone(), ..curve.context.clone() };
            described.push(Described { name: &source.game, parameters, context });
            points.extend(own.iter().map(|value| Labelled { labels, value }));
            for (column, own) in &curve.accuracy {
                let worst = accuracy.remove(&**column).into_iter().fold(own.clone(), Accuracy::or_worse);
                accuracy.insert(column, worst);
            }
        }
        let mut map = to.serialize_map(None)?;
        map.serialize_entry("curves", &described)?;
        if let Some(states) = &self.parts[0].curve.states {
            map.serialize_entry("states", states)?;
        }
        map.serialize_entry("curve", &points)?;
        map.serialize_entry("accuracy", &accuracy)?;
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}
