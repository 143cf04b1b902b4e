//! What independent runs say of the potential, and of observables, at each time.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::number::{Exact, Precision, Real, Scalar, largest, serialize_exact, sum};
use crate::param::Value;

/// Φ, or an observable, over independent runs at one time.
#[derive(Clone, Debug, Serialize)]
pub struct Estimate {
    /// The time.
    #[serde(serialize_with = "serialize_exact")]
    pub t: Exact,
    /// The mean.
    pub mean: Real,
    /// The sample standard deviation; one run has none.
    pub std: Option<Real>,
    /// The standard error of the mean.
    pub standard_error: Option<Real>,
}

impl Estimate {
    /// From each run's value less `centre`, which is taken off so that a large constant costs no digits.
    pub(super) fn new(t: Exact, centre: &Real, differences: &[Real]) -> Self {
        let unit = Some(largest(differences.iter().map(Real::abs))).filter(|most| !most.is_zero());
        let unit = unit.map_or(Real::from(1.0), |unit| Precision::Double.round(unit));
        let scaled: Vec<f64> = differences.iter().map(|difference| (difference / &unit).to_f64()).collect();
        Self::of_scaled(t, centre, &unit, scaled.iter().copied())
    }

    /// The same from differences that are given in a `unit`.
    pub(super) fn of_scaled(
        t: Exact,
        centre: &Real,
        unit: &Real,
        differences: impl ExactSizeIterator<Item = f64> + Clone,
    ) -> Self {
        let (runs, (mean, std)) = (differences.len() as f64, moments(differences));
        let scaled = |value: f64| Real::from(value) * unit;
        let standard_error = std.map(|std| scaled(std / runs.sqrt()));
        Self { t, mean: Precision::Double.round(centre + scaled(mean)), std: std.map(scaled), standard_error }
    }
}

/// The mean of `values`, and their sample standard deviation if there are two or more.
pub(super) fn moments(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, Option<f64>) {
    let count = values.len() as f64;
    let mean = sum(values.clone()) / count;
    (mean, (count > 1.0).then(|| (sum(values.map(|value| (value - mean).powi(2))) / (count - 1.0)).sqrt()))
}

/// One observable over the runs.
#[derive(Clone, Debug)]
pub struct Observation {
    /// Its name.
    pub name: String,
    /// Its estimate at each time.
    pub curve: Vec<Estimate>,
    /// Its value at each time, on each of the runs that are given in full.
    pub paths: Vec<Vec<Real>>,
}

/// The estimates of Φ at one time, with each observable's mean and standard error as further fields.
#[derive(Clone, Debug)]
pub(super) struct Row {
    t: Exact,
    fields: Vec<(String, Option<Real>)>,
}

impl Row {
    /// One for each of `times`, unless there is nothing to tell.
    pub fn all(times: &[Exact], potential: Option<&[Estimate]>, observed: &[Observation]) -> Option<Vec<Self>> {
        let row = |(index, t): (usize, &Exact)| {
            let own = potential.map(|curve| curve[index].clone());
            let own = own.map_or([None, None, None], |own| [Some(own.mean), own.std, own.standard_error]);
            let others = observed.iter().flat_map(|Observation { name, curve, .. }| {
                let Estimate { mean, standard_error, .. } = curve[index].clone();
                [(name.clone(), Some(mean)), (format!("{name}_standard_error"), standard_error)]
            });
            let fields = ["mean", "std", "standard_error"].map(String::from).into_iter().zip(own).chain(others);
            Self { t: t.clone(), fields: fields.collect() }
        };
        (potential.is_some() || !observed.is_empty()).then(|| times.iter().enumerate().map(row).collect())
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(1 + self.fields.len()))?;
        map.serialize_entry("t", &Value::Number(self.t.clone()))?;
        self.fields.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}
