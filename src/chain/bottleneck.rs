//! The set of states that a chain is slowest to leave.

use super::derived::Inputs;
use super::gap::Gap;
use super::handle::Chain;
use super::job::Question;
use super::moves::Moves;
use super::stationary::Stationary;
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::Sparse;
use crate::markov::Reversal;
use crate::number::{Big, Interval, Precision, Real, Scalar, Wide};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::cuts::{Cut, least_cut, symmetric_flows, tree_bounds};
use crate::solve::plan::Task;

/// The least Σ_{a∈S, b∉S} μ(a)P(a, b)/μ(S) over sets with 0 < μ(S) ≤ ½, and such a set. Past
/// [`limits::CUT_STATES`] it is the best set that was found, and the error is a bracket that is seldom narrow.
#[derive(Clone, Copy, Debug)]
pub struct Bottleneck;

impl Question for Bottleneck {
    type Value = (Real, Vec<usize>);

    fn answer(&self, chain: &Chain) -> Result<Answer<Self::Value>> {
        chain.require_irreducible()?;
        if chain.states() == 1 {
            return Err(Error::Undefined("the chain has one state, and so no cut".into()));
        } else if chain.states() > limits::CUT_STATES {
            return chain.refine(Task::Derived, &|_, at| Ok(bracket(&Inputs::new(at))?));
        }
        let mut answer = chain.derive(|inputs| match inputs.chain.goal().precision {
            Precision::Double => exact::<Wide>(inputs),
            Precision::Digits(_) => exact::<Big>(inputs),
        })?;
        answer.trace.solvers = answer.trace.solvers | Solver::AllCuts;
        Ok(answer)
    }
}

fn flows<S: Scalar>(inputs: &Inputs<'_>) -> Result<(Sparse<S>, Vec<S>)> {
    let law: Vec<S> = inputs.read(Stationary, 2)?.iter().map(Real::convert).collect();
    Ok((symmetric_flows(&inputs.read(Moves, 1)?.map(Real::convert), &law), law))
}

fn members<S>(cut: &Cut<S>) -> Vec<usize> {
    (0..cut.is_inside.len()).filter(|&state| cut.is_inside[state]).collect()
}

fn exact<S: Scalar>(inputs: &Inputs<'_>) -> Result<(Real, Vec<usize>)> {
    let (flows, law) = flows::<S>(inputs)?;
    let cut = least_cut(&flows, &law)?;
    inputs.count(law.len().pow(2) + 8);
    Ok((inputs.at.round(cut.ratio.clone()), members(&cut)))
}

/// From below, the tree's bound or Cheeger's, gap ≤ 2·bottleneck.
fn bracket(inputs: &Inputs<'_>) -> Result<Answer<(Real, Vec<usize>)>> {
    let (flows, law) = flows::<Wide>(inputs)?;
    let (by_tree, cut) = tree_bounds(&flows, &law);
    let rounding = Real::count(law.len() + 128).times_power_of_two(-52);
    let spread = Interval::around(&Real::one(), &(inputs.error() + rounding));
    let gap = inputs.chain.solve(Gap(Reversal::Additive))?;
    inputs.rest_on(&gap);
    let lower = (Interval::point(by_tree.into()) * &spread).max(&(gap.interval() / Interval::from(2)));
    let upper = Interval::point(cut.ratio.into()) * spread;
    let error = ErrorBound::Within(Interval::new(lower.lower().clone(), upper.upper().clone()));
    let mut answer = inputs.answer((inputs.at.round(cut.ratio), members(&cut)), error);
    answer.trace.solvers = answer.trace.solvers | Solver::FlowTree;
    Ok(answer)
}
