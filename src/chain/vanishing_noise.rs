//! What becomes of a chain as its noise δ vanishes: a move's chance is c·δ^r to leading order, and r is its resistance.

use std::sync::Arc;

use super::handle::Chain;
use crate::error::{Error, Result};
use crate::limits;
use crate::linalg::Sparse;
use crate::markov::source::SourceIn;
use crate::markov::{Facts, Law, Source, closed_classes};
use crate::memo::MemoMap;
use crate::number::{Exact, Leading, Precision, Real, Scalar, sum};
use crate::solve::answer::{Answer, ErrorBound, Solver};
use crate::solve::cycles::{Cycles, path_resistances};
use crate::solve::goal::{Goal, Method, PROMISE};
use crate::solve::refine::{Attempt, refine, require_within};
use crate::solve::rounding::{ENTRY, MOVE, Rounding};
use crate::solve::stationary::small_stationary;

/// Up to this many states, the law of a cycle is found with no set-up.
const SMALL_CYCLE: usize = 16;

/// A chain in the limit of small noise. Its orders count e^x as δ^−x, and a rate of mutation as δ.
pub(crate) struct VanishingNoise {
    chain: Chain,
    /// Fewer moves with the same least trees and paths, but not the same limit.
    skeleton: Option<Sparse<Leading>>,
    /// The moves and their cycles: those of the skeleton, or the chain's own by the bits of their coefficients.
    cycles: MemoMap<Option<usize>, Arc<(Sparse<Leading>, Cycles)>>,
}

impl VanishingNoise {
    pub fn new(chain: Chain) -> Self {
        Self { chain, skeleton: None, cycles: MemoMap::default() }
    }

    pub fn with_skeleton(self, skeleton: Option<Sparse<Leading>>) -> Self {
        Self { skeleton, ..self }
    }

    /// The number of moves that the trees are sought among.
    pub fn moves(&self) -> usize {
        self.skeleton.as_ref().map_or_else(|| self.own_moves(), Sparse::stored)
    }

    /// Whether the trees have been found.
    pub fn has_trees(&self) -> bool {
        !self.cycles.lock().is_empty()
    }

    /// The number of moves that have yet to be looked at, for the limit on so many `stable` states.
    pub fn moves_for_limit(&self, stable: usize) -> usize {
        let is_ready = stable == 1 || self.has_formula() || self.cycles.lock().contains_key(&Some(self.bits()));
        if is_ready { 0 } else { self.own_moves() }
    }

    /// Whether a formula gives the law. The dense method takes no such shortcut.
    pub fn has_formula(&self) -> bool {
        let facts = self.chain.facts();
        (facts.reversible || facts.gibbs.is_some()) && self.chain.goal().method == Method::Auto
    }

    fn own_moves(&self) -> usize {
        let Facts { moves, inner_states, .. } = *self.chain.facts();
        // N players with A actions have about nNA moves, and nN/A lines with 2nN moves to and from them.
        inner_states.map_or(moves, |lines| 2 * (moves as f64 * lines as f64).sqrt() as usize)
    }

    /// For each state, the order of its stationary mass. The stochastically stable states are its zeros.
    pub fn decay_rates(&self) -> Result<Vec<Exact>> {
        let orders = match self.weights(0) {
            Some(weights) => weights.iter().filter_map(Leading::order).cloned().collect(),
            None => self.stochastic_potential()?,
        };
        let least = orders.iter().min().cloned().unwrap_or_default();
        Ok(orders.into_iter().map(|order| order - &least).collect())
    }

    /// For each state, the least resistance of a spanning tree that is directed into it.
    pub fn stochastic_potential(&self) -> Result<Vec<Exact>> {
        let mut resistances = self.trees()?.1.tree_resistances();
        resistances.truncate(self.chain.states());
        Ok(resistances)
    }

    /// The closed classes of the chain without noise.
    pub fn recurrent_classes(&self) -> Result<Vec<Vec<usize>>> {
        let is_free = |chance: &Leading| chance.order().is_some_and(Exact::is_zero);
        let mut classes = closed_classes(&self.trees()?.0, is_free);
        classes.iter_mut().for_each(|class| class.retain(|&state| state < self.chain.states()));
        Ok(classes)
    }

    /// `[i][j]`: the least resistance of a path from the i-th of these recurrent `classes` to the j-th.
    pub fn resistances(&self, classes: &[Vec<usize>]) -> Result<Vec<Vec<Exact>>> {
        if let [_] = classes {
            return Ok(vec![vec![Exact::ZERO]]);
        }
        let cycles = self.trees()?;
        let from = |class: &Vec<usize>| {
            crate::interrupt::checkpoint()?;
            let least = path_resistances(&cycles.0, class);
            Ok(classes.iter().map(|other| least[other[0]].clone().unwrap_or_default()).collect())
        };
        classes.iter().map(from).collect()
    }

    /// The limit of the stationary law, given the `stable` states. A large cycle is solved if it is `affordable`.
    pub fn limit(&self, stable: &[usize], affordable: &dyn Fn(&Facts) -> Result<()>) -> Result<Answer<Law>> {
        let goal = self.chain.goal();
        let masses = |precision: Precision| match (stable.len() > 1).then(|| self.weights(precision.bits())).flatten() {
            None if stable.len() == 1 => Ok((vec![precision.count(1)], Rounding::new(Solver::Formula, 0.0))),
            Some(weights) => {
                let weights = stable.iter().map(|&state| precision.round(weights[state].coefficient()));
                let total = sum(weights.clone());
                Ok((weights.map(|weight| weight / &total).collect(), Rounding::new(Solver::Formula, ENTRY)))
            }
            None => {
                let law_of = |jumps| self.law_of(jumps, precision, affordable);
                self.cycles(Some(precision.bits()))?.1.limit(stable, precision, &law_of)
            }
        };
        refine(
            goal.precision,
            |_| Ok(vec![Solver::Elimination]),
            |step| {
                let (bits, (masses, rounding)) = (step.precision.bits(), masses(step.precision)?);
                let error = rounding.size::<Real>(bits) + Real::one().times_power_of_two(-(self.bits() as i64));
                require_within(&error, &goal.tolerance(PROMISE), step.precision)?;
                let mut law = vec![goal.precision.count(0); self.chain.states()];
                stable.iter().zip(masses).for_each(|(&state, mass)| law[state] = goal.precision.round(mass));
                Ok(rounding.answer(law.into_iter().collect(), ErrorBound::Relative(error), bits))
            },
        )
    }

    fn law_of(
        &self,
        jumps: Sparse<Real>,
        precision: Precision,
        affordable: &dyn Fn(&Facts) -> Result<()>,
    ) -> Attempt<(Vec<Real>, Rounding)> {
        let states = jumps.rows();
        if states <= SMALL_CYCLE {
            let (mut moves, mut law) = (vec![Real::zero(); states * states], vec![Real::zero(); states]);
            for from in 0..states {
                jumps.row(from).for_each(|(to, chance)| moves[from * states + to] = chance.clone());
            }
            small_stationary(&mut moves, &mut law);
            return Ok((law, Rounding::new(Solver::Elimination, 2.0 * MOVE * states as f64)));
        }
        let jumps = Chain::new(Jumps(jumps)).with_goal(Goal { certify: false, ..self.chain.goal() });
        affordable(jumps.facts())?;
        let limit = jumps.refined(precision).limit()?;
        Ok((limit.law.to_vec(), limit.rounding))
    }

    fn bits(&self) -> usize {
        self.chain.goal().precision.bits()
    }

    /// The leading terms of that formula.
    fn weights(&self, bits: usize) -> Option<Vec<Leading>> {
        let weights: Vec<Leading> = self.has_formula().then(|| SourceIn::weights(&*self.chain.source(), bits))??;
        weights.iter().all(|weight| weight.order().is_some()).then_some(weights)
    }

    fn trees(&self) -> Result<Arc<(Sparse<Leading>, Cycles)>> {
        self.cycles(self.skeleton.is_none().then(|| self.bits()))
    }

    fn cycles(&self, bits: Option<usize>) -> Result<Arc<(Sparse<Leading>, Cycles)>> {
        self.cycles.get(bits, || {
            let moves = match (bits, &self.skeleton) {
                (None, Some(skeleton)) => skeleton.clone(),
                _ => self.leading_moves(bits.unwrap_or(0))?,
            };
            Ok((moves.clone(), Cycles::new(moves)?).into())
        })
    }

    /// P; or if that is UV, the chain that takes a step of each in turn, whose further states come last. It has far
    /// fewer moves, and on the states of P it has the same law and the same least trees.
    fn leading_moves(&self, bits: usize) -> Result<Sparse<Leading>> {
        let (source, states) = (self.chain.source(), self.chain.states());
        limits::require_trees(self.own_moves())?;
        let moves = match SourceIn::<Leading>::factors(&*source, bits)? {
            Some([first, second]) => {
                let all = states + second.rows();
                Sparse::from_rows(all, all, first.stored() + second.stored(), |state, row| match state < states {
                    true => row.extend(first.row(state).map(|(next, chance)| (states + next, chance.clone()))),
                    false => row.extend(second.row(state - states).map(|(next, chance)| (next, chance.clone()))),
                })
            }
            None => SourceIn::moves(&*source, bits)?,
        };
        let is_lost = |state| moves.row(state).any(|(next, chance)| next != state && chance.is_lost());
        if (0..moves.rows()).any(is_lost) {
            return Err(Error::Undefined("the rule's chances cancel, or are no ratios of powers of the noise".into()));
        }
        Ok(moves)
    }
}

/// An ergodic chain whose moves have been computed.
struct Jumps(Sparse<Real>);

impl Source for Jumps {
    fn facts(&self) -> Facts {
        Facts { states: self.0.rows(), moves: self.0.stored(), ergodic: true, ..Facts::default() }
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let one = Real::from_exact(&Exact::ONE, bits);
        Ok(self.0.map(|chance| (chance * &one).convert()))
    }
}
