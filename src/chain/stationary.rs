//! Stationary laws.

use super::handle::Chain;
use super::job::{Context, Job, Question};
use crate::error::Result;
use crate::markov::{Arithmetic, Class, Law};
use crate::number::{Real, Scalar};
use crate::solve::answer::{Answer, Solver};
use crate::solve::certify::Certifier;
use crate::solve::plan::Task;
use crate::solve::problem::Limit;
use crate::solve::reference::Dense;
use crate::solve::refine::Attempt;
use crate::solve::rounding::Rounding;
use crate::solve::stationary::masses;
use crate::solve::workspace::Workspace;

/// μ, with μP = μ. Undefined if the chain has several closed classes.
#[derive(Clone, Copy, Debug)]
pub struct Stationary;

/// One law for each closed class, over that class's own states.
#[derive(Clone, Copy, Debug)]
pub struct ClassLaws;

impl Question for Stationary {
    type Value = Law;

    fn answer(&self, chain: &Chain) -> Result<Answer<Law>> {
        chain.kept_classes()?.only()?;
        chain.masses()
    }
}

impl Question for ClassLaws {
    type Value = Vec<Law>;

    fn answer(&self, chain: &Chain) -> Result<Answer<Vec<Law>>> {
        let closed = &chain.kept_classes()?.closed;
        let split = |masses: Law| {
            closed.iter().map(|class| class.states.iter().map(|&state| masses[state].clone()).collect()).collect()
        };
        Ok(chain.masses()?.map(split))
    }
}

/// The laws of these closed classes, side by side in one vector.
struct Masses<'a>(&'a [Class]);

impl Job for Masses<'_> {
    type Value = Law;

    fn task(&self) -> Task {
        Task::Law
    }

    fn fast<S: Arithmetic>(&self, at: &Context, solver: Solver, space: &Workspace<S>) -> Attempt<Answer<Law>> {
        let (masses, rounding) = masses(space, solver, self.0)?;
        at.relative(rounding, || masses.into_iter().map(|mass| at.round(mass)).collect())
    }

    fn dense<S: Arithmetic>(&self, at: &Context, dense: &Dense<S>) -> Attempt<Answer<Law>> {
        let (mut masses, mut rounding) = (vec![Real::zero(); at.chain.states()], Rounding::default());
        for Class { states, .. } in self.0 {
            let law = if self.0.len() == 1 { dense.law()? } else { dense.class_law(states)? };
            rounding = rounding.max(at.dense_rounding(&law));
            states.iter().for_each(|&state| masses[state] = law.value[state].convert());
        }
        at.relative(rounding, || masses.into_iter().map(|mass| at.round(mass)).collect())
    }

    fn certify(&self, at: &Context, certifier: &Certifier, estimate: &Answer<Law>) -> Attempt<Answer<Law>> {
        let states = || self.0.iter().flat_map(|class| &class.states);
        let enclosures = certifier.class_laws()?.into_iter().flatten();
        let recurrent = at.enclosed(Task::Law, states().map(|&state| &estimate.value[state]), enclosures)?;
        Ok(recurrent.map(|values| {
            let mut masses = estimate.value.to_vec();
            states().zip(values).for_each(|(&state, mass)| masses[state] = mass);
            masses.into_iter().collect()
        }))
    }
}

impl Chain {
    /// μ, with μP = μ. Undefined if the chain has several closed classes.
    pub fn stationary(&self) -> Result<Law> {
        Ok(self.solve(Stationary)?.value)
    }

    /// One law for each closed class, over that class's own states.
    pub fn class_laws(&self) -> Result<Vec<Law>> {
        Ok(self.solve(ClassLaws)?.value)
    }

    fn masses(&self) -> Result<Answer<Law>> {
        self.shared.laws.get(self.goal(), || self.run(&Masses(&self.kept_classes()?.closed)))
    }

    /// The stationary law, for a solver at this chain's precision.
    pub(super) fn limit(&self) -> Result<Limit> {
        let answer = self.solve(Stationary)?;
        Ok(Limit { rounding: Rounding::of(&answer, self.goal().precision.bits()), law: answer.value })
    }
}
