//! The captions and series that several figures have.

use crate::number::{Exact, Precision, Real};
use crate::param::{SEED, Value};
use crate::plot::{Mark, Series, number_text};
use crate::study::{Context, Estimate, Parameters};

/// The most observables that are drawn, side by side.
pub(super) const OBSERVED_PANELS: usize = 3;

pub(super) fn real(value: &Exact) -> Real {
    Precision::Double.real(value)
}

/// The rule in a few words, such as `fixed-share, β = 90.2, ξ = 0.01`.
pub(super) fn caption(parameters: &Parameters) -> String {
    let values = parameters.reported().filter(|(param, _)| **param != SEED).map(|(param, value)| match value {
        Value::Number(number) => format!(", {} = {}", param.symbol, number_text(&real(&number))),
        other => format!(", {} = {other}", param.symbol),
    });
    std::iter::once(parameters.rule.to_string()).chain(values).collect()
}

/// max Φ − εs, if there is a potential.
pub(super) fn target(context: &Context) -> Option<f64> {
    Some(real(&(context.game.max_potential.as_ref()? - &context.epsilon * context.game.scale.as_ref()?)).to_f64())
}

pub(super) fn target_rule(context: &Context) -> Option<Series> {
    let label = if context.game.scale == Some(Exact::ONE) { "max Φ − ε" } else { "max Φ − εs" };
    Some(Series::new(Mark::Horizontal(target(context)?)).grey().dashed().label(label))
}

/// The band of `width` on each side of the means, with `x` giving the coordinate of a time.
pub(super) fn band(
    estimates: &[Estimate],
    x: impl Fn(&Exact) -> f64,
    width: impl Fn(&Estimate) -> Option<Real>,
) -> Series {
    let row = |estimate: &Estimate| {
        let (mean, width) = (&estimate.mean, width(estimate)?);
        Some([x(&estimate.t), (mean - &width).to_f64(), (mean + &width).to_f64()])
    };
    Series::new(Mark::Band(estimates.iter().filter_map(row).collect()))
}
