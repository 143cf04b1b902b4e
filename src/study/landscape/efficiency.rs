//! The least β and the largest ξ whose stationary law is ε-efficient.

use dashu_int::UBig;
use rayon::prelude::*;

use super::family::Family;
use super::search::first_crossing;
use crate::chain::Start;
use crate::dynamics::rules;
use crate::error::{Error, Result};
use crate::number::{Exact, IntoExact, Precision, Real, Scalar, sum};
use crate::param::BETA;
use crate::study::{StateSpace, States};

/// The ratio of neighbours on the grid of a law that is solved for, whose regret need not be monotone.
const GRID_RATIO: f64 = 1.25;

/// The least β at which the stationary regret is at most εs.
pub(super) fn least_beta(family: &Family) -> Result<Real> {
    let gibbs = gibbs_threshold(family)?;
    let is_settled = family.has_gibbs_law || gibbs.is_none() && family.is_unbiased;
    let gibbs = gibbs.unwrap_or_else(|| family.precision().count(0));
    if is_settled {
        return Ok(gibbs);
    }
    let top = family.highest_spread(&gibbs);
    let spreads = std::iter::successors(Some(0.25), |spread| Some(spread * GRID_RATIO).filter(|&next| next <= top));
    let grid = std::iter::once(0.0).chain(spreads).map(|spread| family.beta_of(spread));
    let excess = |beta: &Real| excess(&family.at(beta.into_exact()?)?, &family.allowed);
    first_crossing(grid, excess, family.precision())?.ok_or_else(|| {
        Error::Undefined(format!(
            "the long-run potential is not within ε of its maximum at any β up to {:.3}",
            family.beta_of(top)
        ))
    })
}

/// The root of Σ g e^{−βg} / Σ e^{−βg} = εs, with g = max Φ − Φ, whose left side falls in β.
/// `None` if the uniform law, which an unbiased rule has at β = 0, is ε-efficient.
fn gibbs_threshold(family: &Family) -> Result<Option<Real>> {
    let (objective, precision) = (family.instance.objective()?, family.precision());
    let sizes = family.multiplicities();
    if is_uniform_efficient(family, sizes.as_deref())? {
        return Ok(None);
    }
    let size = |state: usize| sizes.as_ref().map_or(Exact::ONE, |sizes| sizes[state].clone().into());
    let (values, floor) = (objective.values(), objective.max() - &family.allowed);
    let surplus = values.par_iter().enumerate().map(|(state, value)| precision.real(&((value - &floor) * size(state))));
    let surplus: Vec<Real> = surplus.collect();
    let gaps: Vec<Real> = values.par_iter().map(|value| precision.real(&(objective.max() - value))).collect();
    // The ratio of the terms of Σ (g − εs) e^{−βg} that are positive to those that are negative.
    let ratio = |beta: &Real| {
        let terms: Vec<Real> =
            gaps.par_iter().zip(&surplus).map(|(gap, surplus)| (-(gap * beta)).exp() * surplus).collect();
        let part = |negative: bool| sum(terms.iter().filter(|term| (**term < Real::zero()) == negative).map(Real::abs));
        part(true) / part(false)
    };
    let doubling = (0..).map(|power| family.beta_of(1.0).times_power_of_two(2 * power));
    first_crossing(std::iter::once(Real::zero()).chain(doubling), |beta| Ok(ratio(beta).ln()), precision)
}

/// Whether the law in proportion to `sizes`, or else the uniform one, is ε-efficient. Fractions decide a tie.
fn is_uniform_efficient(family: &Family, sizes: Option<&[UBig]>) -> Result<bool> {
    let start = sizes.map_or(Start::Uniform, |sizes| Start::Weights(sizes.iter().cloned().map(Exact::from).collect()));
    let objective = family.instance.objective()?;
    let law = start.law::<Real>(objective.values().len(), Precision::Double.bits())?;
    let ratio = (objective.regret(&law.into_iter().collect()) / Precision::Double.real(&family.allowed)).to_f64();
    Ok(if (ratio - 1.0).abs() > 1e-9 { ratio < 1.0 } else { objective.regret_at_start(&start) <= family.allowed })
}

/// The largest ξ at which fixed-share, at the β of `family`, has a stationary regret of at most εs.
pub(super) fn largest_xi(family: &Family) -> Result<Real> {
    let (study, precision) = (&family.study, family.precision());
    let beta = study.beta()?;
    let sizes =
        if let States::Counts(game) = &family.instance.states { Some(game.counts().multiplicities()) } else { None };
    // At ξ = 1 the law is uniform, unless constraints favour some actions.
    let is_free = match &family.instance.states {
        States::Profiles(game) => game.moves().is_none(),
        States::Counts(game) => game.moves().is_none(),
        _ => true,
    };
    if is_free && is_uniform_efficient(family, sizes.as_deref())? {
        return Ok(precision.count(1));
    }
    let at_share = |xi: &Real| {
        let settings = study.settings().clone().with(&BETA, beta.clone()).with(&rules::XI, xi.into_exact()?);
        let model = study.with_settings(settings)?.model(rules::FIXED_SHARE)?;
        excess(model.smallest()?, &family.allowed)
    };
    // A share far below e^{−β·range}, the rarest choice, changes nothing. The search is in log(1/ξ).
    let deepest = 40.0 + family.spread_of(&precision.real(&beta));
    let depths =
        std::iter::successors(Some(0.1), |&depth| (depth < deepest).then_some(deepest.min(depth * GRID_RATIO)));
    let grid = std::iter::once(0.0).chain(depths).map(Real::from);
    let depth = first_crossing(grid, |depth| at_share(&(-depth.clone()).exp()), precision)?;
    depth.map(|depth| (-depth).exp()).ok_or_else(|| {
        Error::Undefined("no fixed share keeps the long-run potential within ε of its maximum at this β".into())
    })
}

/// The stationary regret as a multiple of the `allowed` one, less 1.
fn excess(instance: &StateSpace, allowed: &Exact) -> Result<Real> {
    let precision = instance.chain.goal().precision;
    Ok(instance.objective()?.regret(&instance.chain.stationary()?) / precision.real(allowed) - Real::one())
}
