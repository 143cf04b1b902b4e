//! The slow eigenvalues of a reversible chain, on any number of time scales.
//!
//! The resolvent σ(σ + I − P)⁻¹ is an elimination without subtraction, and has the eigenvalue θ = σ/(σ + ℓ) where I − P
//! has ℓ. An absolute error in θ is a small relative one in ℓ if ℓ is within a few powers of ten of σ. So each time
//! scale gets a σ of its own. Eigenvalues near −1 are those near 0 of I + P, which is I − P on the functions that
//! change sign between two copies of the states, if every step changes the copy.

use ndarray::Array2;

use super::mode::Mode;
use crate::linalg::{BlockLanczos, BlockOperator, RitzValue, Side, Sparse, block_of, vector_of};
use crate::markov::{Arithmetic, moves_of};
use crate::number::{Big, Interval, Real, Scalar, Wide, largest};
use crate::solve::answer::Solver;
use crate::solve::flow_tree::{flow_tree, rough_eigenvalues};
use crate::solve::green::{Green, Restriction};
use crate::solve::plan;
use crate::solve::problem::{Limit, Problem};
use crate::solve::refine::{Attempt, Setback, require_range, require_within};
use crate::solve::rounding::{Rounding, units};
use crate::solve::workspace::Workspace;

/// Flows that differ by more roundings than this are not taken to be in balance.
const MOST_IMBALANCE: f64 = 1024.0;
/// The vectors beyond those that are wanted, which hasten convergence.
const SPARE_VECTORS: usize = 6;
/// σ is at most this many times the least eigenvalue that it is to resolve, and that is resolved down to θ = 1/this.
const REACH: f64 = 100.0;
const MOST_CYCLES: usize = 200;
const MOST_SHIFTS: usize = 2000;

/// The `count` eigenvalues of largest modulus of an irreducible chain, and maybe others, each gap within the part
/// `allowed`. It stalls unless the chain is reversible. A periodic one has the eigenvalue −1.
pub fn slow_modes<S: Arithmetic>(
    space: &Workspace<S>,
    limit: &Limit,
    count: usize,
    is_periodic: bool,
    allowed: &Real,
) -> Attempt<(Vec<Mode>, Rounding)> {
    let (problem, transition) = (&space.problem, space.transition()?);
    let (core, law) = core_chain(space, limit)?;
    let masses: Vec<Wide> = law.iter().map(S::convert).collect();
    let flows = core.map_entries(|from, _, chance| masses[from] * chance.convert::<Wide>());
    let imbalance = if problem.facts.reversible { 0.0 } else { imbalance(&core, &law, problem.bits()) };
    if imbalance > MOST_IMBALANCE {
        return Err(Setback::Stalled);
    }
    plan::require_eliminable(&problem.facts)?;
    let (states, continuous) = (law.len(), problem.facts.continuous);
    let search = Search { problem, states, allowed, inherited: Rounding { units: 4.0 * imbalance, ..limit.rounding } };
    let hints = rough_eigenvalues(flow_tree(&flows, &masses), &masses);
    let (slow, mut rounding) = search.least(&core, &law, 1..count.min(states), &hints, None)?;
    let speed = Interval::point(Real::one().times_power_of_two(transition.speed));
    let mut modes: Vec<Mode> =
        std::iter::once(0.into()).chain(slow).map(|gap: Interval| Mode::of_gap(gap * &speed, 1, continuous)).collect();
    // By Gershgorin's theorem no eigenvalue is nearer to −1 than twice the least chance of staying.
    let furthest = largest(modes.iter().map(|mode| mode.gap.upper().to_wide()));
    let staying = |state: usize| core.row(state).find(|(to, _)| *to == state).map_or(Wide::ZERO, |(_, p)| p.convert());
    let is_lazy = (0..states).all(|state| staying(state).times_power_of_two(1) >= furthest);
    if !(continuous || problem.facts.positive_spectrum || is_lazy) {
        let cover = Sparse::from_rows(2 * states, 2 * states, 2 * core.stored(), |state, entries| {
            let other = if state < states { states } else { 0 };
            entries.extend(core.row(state % states).map(|(to, chance)| (to + other, chance.clone())));
        });
        let ranks = usize::from(is_periodic)..count.min(states) - 1;
        let (alternating, more) = search.least(&cover, &[&law[..], &law].concat(), ranks, &[], Some(furthest))?;
        let gaps: Vec<Interval> = is_periodic.then(|| 0.into()).into_iter().chain(alternating).collect();
        modes.truncate(states - gaps.len());
        modes.extend(gaps.into_iter().map(|gap| Mode::of_gap(gap, -1, false)));
        rounding = rounding.max(more);
    }
    Ok((modes, rounding))
}

/// The chain on lines if there is one, which has the same eigenvalues but for zeros, and its law.
pub(super) fn core_chain<S: Arithmetic>(space: &Workspace<S>, limit: &Limit) -> Attempt<(Sparse<S>, Vec<S>)> {
    let (transition, mut law) = (space.transition()?, limit.masses::<S>());
    require_range(transition.is_in_range(limit.law.min().to_f64(), 1))?;
    if let [draw_line, _] = &transition.factors[..] {
        law = vector_of(draw_line.apply(Side::Row, block_of(law).view()));
    }
    Ok((transition.core()?, law))
}

/// The most roundings by which a flow differs from the flow back.
fn imbalance<S: Scalar>(rates: &Sparse<S>, law: &[S], bits: usize) -> f64 {
    let (mut back, mut most) = (vec![S::zero(); law.len()], 0.0f64);
    for state in 0..law.len() {
        rates.transpose().row(state).for_each(|(other, rate)| back[other] = law[other].clone() * rate);
        for (other, rate) in moves_of(rates, state).filter(|(_, rate)| !rate.is_zero()) {
            let flow = law[state].clone() * rate;
            most = most.max(units(&((flow.clone() - &back[other]) / flow), bits));
        }
        rates.transpose().row(state).for_each(|(other, _)| back[other] = S::zero());
    }
    most
}

struct Search<'a> {
    problem: &'a Problem,
    states: usize,
    allowed: &'a Real,
    /// The relative error of every eigenvalue that comes from taking the chain as reversible.
    inherited: Rounding,
}

impl Search<'_> {
    /// The eigenvalues of I − `rates` with these `ranks` from 0, as far as they are not past a `cutoff`. If there are two
    /// copies of the states, on the functions that change sign. `hints` guess those from rank 1 on.
    fn least<S: Arithmetic>(
        &self,
        rates: &Sparse<S>,
        law: &[S],
        ranks: std::ops::Range<usize>,
        hints: &[Wide],
        cutoff: Option<Wide>,
    ) -> Attempt<(Vec<Interval>, Rounding)> {
        // Unit vectors need no wide exponents.
        match self.problem.bits() {
            53 => self.least_in::<S, f64>(rates, law, ranks, hints, cutoff),
            _ => self.least_in::<S, Big>(rates, law, ranks, hints, cutoff),
        }
    }

    fn least_in<S: Arithmetic, T: Scalar>(
        &self,
        rates: &Sparse<S>,
        law: &[S],
        ranks: std::ops::Range<usize>,
        hints: &[Wide],
        cutoff: Option<Wide>,
    ) -> Attempt<(Vec<Interval>, Rounding)> {
        let (bits, states, reach) = (self.problem.bits(), self.states, Wide::from_f64(REACH));
        let hint = |rank: usize| hints.get(rank.wrapping_sub(1)).copied();
        let roots: Vec<S> = law.iter().map(S::sqrt).collect();
        // What applying the resolvent, and the inner products, add to θ.
        let noise = Wide::new(16.0 + (states as f64).sqrt(), -(bits as i64));
        let mut lanczos = BlockLanczos::<T>::new(states, ranks.end + SPARE_VECTORS, bits);
        let (mut found, mut rounding) = (Vec::new(), Rounding::new(Solver::Formula, 0.0));
        let [mut next, mut last] =
            [ranks.start, ranks.end.saturating_sub(1)].map(|rank| hint(rank).unwrap_or(Wide::one()));
        for _ in 0..MOST_SHIFTS {
            let rank = ranks.start + found.len();
            if rank >= ranks.end {
                return Ok((found, rounding));
            }
            let sigma = largest([next, if last < next * reach { last } else { next * reach }]);
            require_range(!S::UNDERFLOWS || sigma.to_f64() > 1e-140)?;
            let shift = sigma.convert::<S>() * S::from_exact(&1.into(), bits);
            let (product, inside) = (std::slice::from_ref(rates), vec![true; law.len()]);
            let green =
                Green::of(self.problem, Restriction { product, inside, balance: Some(law), shift: -shift.clone() })?;
            rounding = self.inherited + green.rounding + Rounding::new(Solver::BlockLanczos, 8.0);
            let relative: Wide = rounding.size(bits);
            require_within(&relative.times_power_of_two(1).into(), self.allowed, self.problem.precision)?;
            let spare = self.allowed.to_wide() - relative;
            let resolvent = |vectors: &[Vec<T>]| -> Vec<Vec<T>> {
                let functions = Array2::from_shape_fn((law.len(), vectors.len()), |(state, index)| {
                    let value = vectors[index][state % states].convert::<S>() / &roots[state];
                    if state < states { value } else { -value }
                });
                let solved = green.solve(Side::Column, functions.view());
                let entry =
                    |state: usize, index: usize| (solved[(state, index)].clone() * &shift * &roots[state]).convert();
                (0..vectors.len()).map(|index| (0..states).map(|state| entry(state, index)).collect()).collect()
            };
            let values = converged(&mut lanczos, &resolvent, rank..ranks.end, noise, spare)?;
            for (theta, error) in &values[rank..ranks.end] {
                let rest = T::one() - theta;
                let weight = theta.convert::<Wide>() * rest.convert::<Wide>();
                if *error >= weight * spare.times_power_of_two(-1) {
                    break;
                }
                let value = (rest / theta).into_real() * shift.clone().into_real();
                if cutoff.is_some_and(|cutoff| value.to_wide() > cutoff) {
                    return Ok((found, rounding));
                }
                found.push(Interval::around(&value, &(value.to_wide() * (relative + *error / weight)).into()));
            }
            // Where θ is lost in the noise at either end, it still says in which direction to go, and at least how far.
            let guess = |rank: usize| {
                let theta = &values[rank].0;
                let [theta, rest] =
                    [theta.clone(), T::one() - theta].map(|part| largest([part.convert(), noise * reach]));
                let (is_lost, guess) = (theta == noise * reach, sigma * rest / theta);
                largest([guess].into_iter().chain(hint(rank).filter(|_| is_lost)))
            };
            [next, last] = [ranks.start + found.len(), ranks.end].map(|rank| guess(rank.min(ranks.end - 1)));
            if ranks.start + found.len() == rank && next <= sigma * reach && sigma <= next * reach {
                if sigma <= next.times_power_of_two(1) && next <= sigma.times_power_of_two(1) {
                    return Err(Setback::Bits(bits + 16));
                }
                last = next;
            }
        }
        Err(Setback::Stalled)
    }
}

/// Each θ and its absolute error, once those among `ranks` that this σ can resolve are within the part `spare` of ℓ.
fn converged<T: Scalar>(
    lanczos: &mut BlockLanczos<T>,
    resolvent: &BlockOperator<T>,
    ranks: std::ops::Range<usize>,
    noise: Wide,
    spare: Wide,
) -> Attempt<Vec<(T, Wide)>> {
    for _ in 0..MOST_CYCLES {
        let values = lanczos.cycle(resolvent)?.ok_or(Setback::Range)?;
        let least = &values.get(ranks.end - 1).and(values.last()).ok_or(Setback::Stalled)?.value;
        let (mut squares, mut is_settled, mut bounded) = (Wide::ZERO, true, Vec::new());
        for (rank, RitzValue { value, residual }) in values.iter().enumerate() {
            // The residuals so far bound the error, and so does their square over the distance to what was not found.
            squares += residual.convert::<Wide>() * residual.convert::<Wide>();
            let apart: Wide = (value.clone() - least).convert();
            let error = if apart > squares.sqrt() { squares / apart } else { squares.sqrt() };
            let (theta, rest): (Wide, Wide) = (value.convert(), (T::one() - value).convert());
            let is_wanted = ranks.contains(&rank) && theta.to_f64() > 0.25 / REACH;
            is_settled &= !is_wanted
                || error <= largest([noise.times_power_of_two(3), theta * rest * spare.times_power_of_two(-3)]);
            bounded.push((value.clone(), error + noise));
        }
        if is_settled {
            return Ok(bounded);
        }
    }
    Err(Setback::Stalled)
}
