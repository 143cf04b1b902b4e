//! Stationary laws.

use super::green::{Green, indicator, membership};
use super::sweeps::balance;
use super::workspace::{Arithmetic, Workspace, kept};
use super::{Chain, Class, Law};
use crate::error::Result;
use crate::linalg::{Plan, Side, add_multiple, block_of, invert_small, vector_of};
use crate::number::{Big, Precision, Real, Scalar, Wide, sum};

impl Chain {
    /// μ, with μP = μ. Undefined if the chain has several closed classes.
    pub fn stationary(&self) -> Result<Law> {
        let law = kept(&self.kept.answers.law, || {
            let class = self.only_class()?;
            let by_formula = match self.options().precision {
                Precision::Double => self.law_by_formula::<Wide>(),
                Precision::Digits(_) => self.law_by_formula::<Big>(),
            };
            by_formula.map_or_else(|| self.solve_classes(std::slice::from_ref(class)).map(Law::from_iter), Ok)
        });
        law.cloned()
    }

    /// One law for each closed class, over that class's own states.
    pub fn class_laws(&self) -> Result<Vec<Law>> {
        let closed = &self.kept_classes()?.closed;
        let masses = if closed.len() == 1 { self.stationary()? } else { Law::from_iter(self.solve_classes(closed)?) };
        Ok(closed.iter().map(|class| class.states.iter().map(|&state| masses[state].clone()).collect()).collect())
    }

    pub(super) fn has_formula(&self) -> bool {
        self.facts().reversible && self.problem().takes_shortcuts()
    }

    fn law_by_formula<S: Arithmetic>(&self) -> Option<Law> {
        let problem = self.problem();
        let weights = self.has_formula().then(|| S::source(&*problem.source).weights(problem.bits()))??;
        let total = sum(weights.iter().cloned());
        Some(weights.into_iter().map(|weight| self.answer(weight / &total)).collect())
    }

    fn solve_classes(&self, closed: &[Class]) -> Result<Vec<Real>> {
        solve!(self, |space| masses(space, closed)
            .map(|masses| masses.into_iter().map(|mass| self.answer(mass)).collect()))
    }
}

/// Each class's law, side by side in one vector.
fn masses<S: Arithmetic>(space: &Workspace<S>, closed: &[Class]) -> Result<Vec<S>> {
    let transition = space.transition()?;
    let size = transition.states();
    let swept = if closed[0].states.len() == size { balance(&space.problem, transition, None)? } else { None };
    let masses = if let Some(masses) = swept {
        masses
    } else {
        transition.require_eliminable()?;
        transition.require_range(1.0, 1)?;
        if space.problem.is_unasked {
            space.problem.require_worth_waiting(Plan::new(&transition.core()?)?.work::<S>())?;
        }
        // μ is in proportion to the visits between two returns to one state of its class.
        let grounds = membership(size, closed.iter().map(|class| &class.states[0]));
        let inside = membership(size, closed.iter().flat_map(|class| &class.states[1..]));
        let first_step = vector_of(transition.apply(Side::Row, block_of(indicator(&grounds)).view()));
        let mut visits =
            Green::new(&transition.factors, inside, space.problem.options.method)?.solve_one(Side::Row, first_step);
        for Class { states, .. } in closed {
            visits[states[0]] = S::from_exact(&1.into(), space.problem.bits());
            let total = sum(states.iter().map(|&state| visits[state].clone()));
            states.iter().for_each(|&state| visits[state] = visits[state].clone() / &total);
        }
        visits
    };
    let recurrent = closed.iter().flat_map(|class| &class.states).map(|&state| masses[state].convert::<f64>());
    // `f64::min` would pass over the NaN that an underflowed pivot leaves.
    transition.require_range(recurrent.fold(1.0, |least, mass| if mass >= 0.0 { mass.min(least) } else { 0.0 }), 1)?;
    Ok(masses)
}

/// The law of a tiny irreducible chain, with no set-up. `moves` is row-major and is overwritten.
pub(crate) fn small_stationary<S: Scalar>(moves: &mut [S], law: &mut [S]) {
    let (size, rest) = (law.len(), law.len() - 1);
    for state in 0..rest {
        law[state] = moves[state * size + rest].clone();
        (0..rest).for_each(|next| moves[state * rest + next] = moves[state * size + next].clone());
    }
    let (visits, from_last) = moves.split_at_mut(rest * size);
    invert_small(&mut visits[..rest * rest], &mut law[..rest]);
    law.fill(S::zero());
    (0..rest).for_each(|state| add_multiple(&mut law[..rest], &from_last[state], &visits[state * rest..]));
    law[rest] = S::one();
    let total = sum(law.iter().cloned());
    law.iter_mut().for_each(|mass| *mass = mass.clone() / &total);
}
