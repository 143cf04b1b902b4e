//! Everything that a chain is asked, and the accuracy promise on each answer.

use logitchain::number::{Scalar, parse_exact};
use logitchain::{Chain, Error, Exact, Law, Objective, Real, Result, Start};

/// What is asked of a chain.
pub struct Questions {
    pub start: Start,
    pub objective: Objective,
    pub allowed: Exact,
    pub times: Vec<Exact>,
    /// The chain that distances are taken from.
    pub other: Option<Chain>,
}

pub fn times(list: &str) -> Vec<Exact> {
    list.split(',').map(|time| parse_exact(time).unwrap()).collect()
}

fn relative(found: &Real, truth: &Real) -> f64 {
    if found == truth {
        0.0
    } else if truth.is_zero() {
        f64::INFINITY
    } else {
        ((found - truth) / truth).abs().to_f64()
    }
}

/// Each broken promise of `chain`, where `truth` is the same chain computed another way.
pub fn misses(chain: &Chain, truth: &Chain, questions: &Questions) -> Vec<String> {
    let Questions { start, objective, allowed, times, other } = questions;
    let mut misses = Vec::new();
    let mut compare = |name: &str, tolerance: f64, ask: &dyn Fn(&Chain) -> Result<Real>| match (ask(chain), ask(truth))
    {
        (Ok(found), Ok(truth)) if relative(&found, &truth) <= tolerance => {}
        (Err(Error::Undefined(_)), Err(Error::Undefined(_))) => {}
        (Err(Error::Limit(cause)), Err(Error::Limit(_))) if cause.contains("hovers near its threshold") => {}
        (found, truth) => misses.push(format!("{name}: {found:?} for {truth:?}")),
    };
    compare("gap", 1e-11, &Chain::gap);
    compare("gap of PP*", 1e-11, &Chain::gap_pp_star);
    compare("hitting time", 1e-11, &|chain| chain.hitting_time(start, &objective.maximisers()));
    compare("mixing time", 1e-8, &Chain::mixing_time);
    compare("convergence time", 1e-8, &|chain| chain.convergence_time(start, objective, allowed));
    compare("worst convergence time", 1e-8, &|chain| chain.worst_convergence_time(objective, allowed));
    if let Some(other) = other {
        compare("distance of the laws", 1e-8, &|chain| chain.stationary_distance(other));
        compare("distance of the matrices", 1e-8, &|chain| chain.matrix_distance(other));
    }
    let mut bound = |name: String, error: f64, allowed: f64| {
        misses.extend((error.is_nan() || error > allowed).then(|| format!("{name} is off by {error:e}")))
    };
    let [law, true_law] =
        [chain, truth].map(|chain| chain.class_laws().unwrap().iter().flat_map(|law| law.to_vec()).collect::<Law>());
    bound(
        "the stationary law".into(),
        law.iter().zip(&*true_law).map(|(a, b)| relative(a, b)).fold(0.0, f64::max),
        1e-11,
    );
    let [curve, true_curve] = [chain, truth].map(|chain| chain.curve(start, times, Some(objective), true).unwrap());
    for (point, truth) in curve.iter().zip(&true_curve) {
        let apart = |a: &Option<Real>, b: &Option<Real>| {
            a.as_ref().zip(b.as_ref()).map_or(0.0, |(a, b)| (a - b).abs().to_f64())
        };
        let at = |name: &str| format!("{name} at t = {}", logitchain::number::exact_text(&point.t));
        let laws = point.law.as_ref().unwrap().iter().zip(&**truth.law.as_ref().unwrap());
        bound(at("the law"), laws.map(|(a, b)| (a - b).abs().to_f64()).sum(), 1e-11);
        bound(at("the total variation"), apart(&point.tv, &truth.tv), 1e-11);
        bound(
            at("the relative entropy"),
            apart(&point.relative_entropy, &truth.relative_entropy),
            1e-11 * (1.0 - true_law.min().to_f64().max(1e-300).ln()),
        );
        // A double holds a potential near 1e9 no better than to its own rounding.
        let rounding = 2e-16 * objective.max().to_f64().value().abs();
        bound(
            at("the expected potential"),
            apart(&point.expected_potential, &truth.expected_potential),
            1e-11 * objective.range().to_f64().value() + rounding,
        );
    }
    misses
}
