//! A name that goes over a list of values.

use std::sync::Arc;

use crate::number::Exact;

/// A name for each of whose values a claim must hold, as in `t = 1..100`.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its name in formulas.
    pub name: String,
    /// Its values.
    pub values: Arc<[Exact]>,
}

/// Every choice of one value for each of `variables`. The first varies slowest.
pub(super) fn combinations(variables: &[Variable]) -> impl Iterator<Item = Vec<(&str, &Exact)>> {
    (0..variables.iter().map(|variable| variable.values.len()).product()).map(|mut index: usize| {
        let mut point = Vec::new();
        for Variable { name, values } in variables.iter().rev() {
            point.insert(0, (name.as_str(), &values[index % values.len()]));
            index /= values.len();
        }
        point
    })
}
