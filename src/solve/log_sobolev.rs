//! A bracket on the log-Sobolev constant ρ = inf 𝓔(f, f)/Ent(f²) of a reversible chain.

use super::answer::Solver;
use super::gap::{Mode, mild_mode, slowest_mode};
use super::refine::{Attempt, Setback, require_range};
use super::reversal::{Inverse, Reversed};
use super::rounding::Rounding;
use crate::linalg::{Lanczos, dot, norm, scaled};
use crate::markov::{Arithmetic, complement, indicator, membership};
use crate::number::{Interval, Real, Scalar, Wide, largest, position_of_least, sum};

/// Bounds on a log-Sobolev constant ρ.
#[derive(Clone, Debug, PartialEq)]
pub struct LogSobolev {
    /// The best bounds that hold for any chain.
    pub bracket: Interval,
    /// The best upper bound from test functions alone, which does not rest on 2ρ ≤ λ.
    pub tested_upper: Real,
}

/// Bounds that are not tight for any chain are computed to this relative error, and widened by it.
const LOOSE: f64 = 1e-8;
/// Among crowded eigenvalues, so many steps of Lanczos's method leave an error of 0.2%.
const CROWDED_STEPS: usize = 400;

/// Bounds that hold for any chain, widened by their error. The gap is found on the way, and returned too.
/// With a `known` gap nothing is solved, and the bracket is wider.
pub fn bracket<S: Arithmetic>(
    chain: &Reversed<S>,
    solver: Solver,
    known: Option<Mode<S>>,
) -> Attempt<(LogSobolev, Mode<S>)> {
    let (mode, [lower, tested]) = bounds(chain, solver, known)?;
    let upper = least([mode.gap.times_power_of_two(-1), tested.clone()].into_iter());
    // A bound is a quotient of the gap or a flow, and masses. The margin is never so thin that it depends on the method.
    let rounding = mode.rounding + chain.law_rounding.times(3.0);
    let error: Real = Rounding { units: rounding.units.max(262_144.0), ..rounding }.size(chain.problem.bits());
    let widened = |bound: S, by: &Real| {
        let bound = chain.problem.precision.round(bound).times_power_of_two(chain.transition.speed);
        &bound + &bound * by
    };
    let bracket = Interval::new(widened(lower, &-error.clone()), widened(upper, &error));
    Ok((LogSobolev { bracket, tested_upper: widened(tested, &error) }, mode))
}

/// A centred function f, and 𝓔(f, f).
struct Trial<S> {
    vector: Vec<S>,
    energy: S,
}

/// The gap, then the lower bound and the upper bound from test functions.
fn bounds<S: Arithmetic>(chain: &Reversed<S>, solver: Solver, known: Option<Mode<S>>) -> Attempt<(Mode<S>, [S; 2])> {
    let (mode, weighted, trials): (_, _, Vec<_>) = if let Some(mode) = known {
        require_range(chain.is_in_range())?;
        (mode, S::zero(), Vec::new())
    } else if solver == Solver::Lanczos {
        let mut mode = mild_mode(chain, true)?;
        let trial = |vector: Vec<S>| {
            let vector = chain.centred(vector);
            Trial { energy: dot(&vector, &vector) - dot(&vector, &chain.apply(&vector)), vector }
        };
        let trials = mode.vector.take().into_iter().map(trial).collect();
        (mode, S::zero(), trials)
    } else {
        let Some(inverse) = chain.inverse(S::zero())? else { return Ok((Mode::frozen(), [S::zero(), S::zero()])) };
        let mut mode = slowest_mode(chain, &inverse, true)?;
        let (weighted, extremal) = weighted_bound(chain, &inverse)?;
        // If (I − K)f = g, then 𝓔(f, f) = ⟨f, g⟩, with no difference of values of f.
        let trial = |source: Vec<S>| {
            let (source, vector) = (chain.centred(source.clone()), inverse.apply(&source));
            Trial { energy: dot(&vector, &source), vector }
        };
        let trials = mode.vector.take().into_iter().chain([extremal]).map(trial).collect();
        (mode, weighted, trials)
    };
    let lightest = position_of_least(&chain.law);
    let alone = membership(chain.law.len(), [&lightest]);
    // Of equally light states the first is tested, whatever their rounding.
    let light = S::from_f64(1.0 + LOOSE) * &chain.law[lightest];
    let first_light = membership(chain.law.len(), &chain.law.iter().position(|mass| *mass <= light));
    // Diaconis and Saloff-Coste (1996), Corollary A.4.
    let by_gap = mode.gap.clone() * logarithmic_mean(mass_of(chain, &alone), mass_of(chain, &complement(&alone)));
    let by_sets = trials
        .iter()
        .flat_map(|trial| level_sets(chain, &trial.vector))
        .chain([first_light])
        .map(|set| two_valued(chain, &set));
    let tested = least(by_sets.chain(trials.iter().filter_map(|trial| shifted(chain, trial))));
    Ok((mode, [largest([by_gap, weighted]), tested]))
}

fn least<S: Scalar>(values: impl Iterator<Item = S>) -> S {
    values.reduce(|least, value| if value < least { value } else { least }).expect("there is always a bound")
}

/// ρ ≥ 1/λ_max(W^½ G W^½) with W = diag(2 + log 1/μ), by Rothaus's lemma. Also W^½ times its eigenvector.
fn weighted_bound<S: Arithmetic>(chain: &Reversed<S>, inverse: &Inverse<S>) -> Attempt<(S, Vec<S>)> {
    let weights: Vec<S> =
        chain.law.iter().map(|mass| S::from_f64((2.0 - mass.convert::<Wide>().ln().to_f64()).sqrt())).collect();
    let operator = |vector: &[S]| scaled(&inverse.apply(&scaled(vector, &weights)), &weights);
    let (size, bits) = (weights.len(), chain.problem.bits());
    let lanczos = Lanczos { size, bits, most_steps: CROWDED_STEPS, with_vector: true, operator: &operator };
    let pair = lanczos.largest(|pair| pair.excess <= S::from_f64(LOOSE) * &pair.value)?.ok_or(Setback::Range)?;
    let excess = largest([pair.excess.clone(), S::from_f64(LOOSE) * &pair.value]);
    Ok((S::one() / (excess + &pair.value), scaled(&lanczos.eigenvector(&pair), &weights)))
}

/// Λ(x, y) = (x − y)/log(x/y) = (x + y)/2 · u/artanh u, with u = (x − y)/(x + y).
fn logarithmic_mean<S: Scalar>(x: S, y: S) -> S {
    let u = (x.clone() - &y) / (x.clone() + &y);
    if u.abs() > S::from_f64(0.01) {
        return (x.clone() - &y) / (x / y).ln();
    }
    let (mut series, mut power, square) = (S::one(), S::one(), u.clone() * u);
    for odd in (3..).step_by(2) {
        power = power * &square;
        let longer = power.clone() / S::count(odd) + &series;
        if std::mem::replace(&mut series, longer) == series {
            break;
        }
    }
    (x + y).times_power_of_two(-1) / series
}

fn mass_of<S: Arithmetic>(chain: &Reversed<S>, set: &[bool]) -> S {
    sum(chain.law.iter().zip(set).filter(|(_, member)| **member).map(|(mass, _)| mass.clone()))
}

/// A few of the proper sets on which a function is above some level.
fn level_sets<S: Arithmetic>(chain: &Reversed<S>, vector: &[S]) -> Vec<Vec<bool>> {
    let function = chain.function(vector);
    let size = largest(function.iter().map(S::abs));
    let above = |part: f64| {
        let level = S::from_f64(part) * &size;
        function.iter().map(|value| *value > level).collect::<Vec<bool>>()
    };
    let mut sets = [-0.9, -0.5, -0.1, 0.0, 0.1, 0.5, 0.9].map(above).to_vec();
    sets.dedup();
    sets.retain(|set| set.contains(&true) && set.contains(&false));
    sets
}

/// The best function with one value on `set` and one off it gives flow·Λ(s, 1 − s)/(s(1 − s)), s = μ(set).
fn two_valued<S: Arithmetic>(chain: &Reversed<S>, set: &[bool]) -> S {
    let rest = complement(set);
    let [on, off] = [set, &rest].map(|set| scaled(&indicator(set), &chain.root));
    let (inside, outside) = (mass_of(chain, set), mass_of(chain, &rest));
    dot(&on, &chain.apply(&off)) / &inside / &outside * logarithmic_mean(inside, outside)
}

/// The least 𝓔(f, f)/Ent((f + c)²) over a few constants c.
fn shifted<S: Arithmetic>(chain: &Reversed<S>, trial: &Trial<S>) -> Option<S> {
    let length = Some(norm(&trial.vector)).filter(|length| !length.is_zero())?;
    let rough = |value: &S| value.convert::<f64>();
    let states: Vec<[f64; 3]> = (trial.vector.iter().zip(&chain.root))
        .map(|(entry, root)| {
            [rough(&(entry.clone() / &length)), rough(root), 2.0 * root.convert::<Wide>().ln().to_f64()]
        })
        .collect();
    let entropy = |constant: f64| {
        let total = 1.0 + constant * constant;
        sum(states.iter().map(|[entry, root, log_mass]| {
            let square = (entry + constant * root).powi(2);
            if square > 0.0 { square * ((square / total).ln() - log_mass) } else { 0.0 }
        }))
    };
    let most = largest([0.125, 0.5, 1.0, 2.0, 8.0, 32.0, 256.0].into_iter().flat_map(|c| [c, -c]).map(entropy));
    let bound = trial.energy.clone() / &length / &length / S::from_f64(most * (1.0 - LOOSE));
    (bound > S::zero()).then_some(bound)
}
