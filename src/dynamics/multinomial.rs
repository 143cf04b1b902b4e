//! A step on count vectors in which all agents move at once, each by the law of her present action.
//!
//! The next counts are a sum of one multinomial draw for each action. The count vectors of n < N agents are numbered as
//! the first ones of N, with the absent agents put on the first action.

use crate::game::Counts;
use crate::number::{Exact, Scalar};

/// 0!, 1!, …, `most`!.
pub(super) fn factorials<S: Scalar>(most: usize, bits: usize) -> Vec<S> {
    let mut factorials = vec![S::from_exact(&Exact::ONE, bits)];
    (1..=most).for_each(|n| factorials.push(S::count(n) * &factorials[n - 1]));
    factorials
}

/// The terms of a multinomial law: n!, and for each action the q^m/m! of its chance q, for m up to n.
pub(super) struct Draw<S> {
    agents: usize,
    orders: S,
    powers: Vec<Vec<S>>,
}

impl<S: Scalar> Draw<S> {
    /// So many `agents` draw from `law`. The powers are taken in its arithmetic, and rounded once.
    pub fn new<Fine: Scalar>(agents: usize, law: &[Fine], factorials: &[Fine]) -> Self {
        let powers = |chance: &Fine| {
            let powers = std::iter::successors(Some(Fine::one()), |power| Some(power.clone() * chance));
            powers.zip(&factorials[..=agents]).map(|(power, orders)| (power / orders).convert()).collect()
        };
        Self { agents, orders: factorials[agents].convert(), powers: law.iter().map(powers).collect() }
    }

    /// The outcomes that have a chance.
    fn outcomes<'a>(&self, counts: &'a Counts) -> Vec<(&'a [usize], S)> {
        let absent = counts.players() - self.agents;
        let outcome = |vector: &'a [usize]| {
            let others = vector.iter().zip(&self.powers).skip(1).filter(|(count, _)| **count > 0);
            let first = self.orders.clone() * &self.powers[0][vector[0] - absent];
            (vector, others.fold(first, |chance, (&count, powers)| chance * &powers[count]))
        };
        let vectors = (0..counts.states()).map(|state| counts.vector(state)).take_while(|vector| vector[0] >= absent);
        vectors.map(outcome).filter(|(_, chance)| !chance.is_zero()).collect()
    }
}

/// The law of the sum of `draws`, which together have all the agents: the states that have a chance.
pub(super) fn sum_of_draws<S: Scalar>(counts: &Counts, draws: &[Draw<S>]) -> Vec<(usize, S)> {
    let (mut law, mut next) = (vec![(0, S::one())], vec![0; counts.actions()]);
    for draw in draws {
        let (outcomes, mut totals) = (draw.outcomes(counts), vec![S::zero(); counts.states()]);
        for (state, chance) in &law {
            for (outcome, own) in &outcomes {
                next.iter_mut().zip(counts.vector(*state)).zip(*outcome).for_each(|((next, a), b)| *next = a + b);
                next[0] -= counts.players();
                totals[counts.state(&next)] += own.clone() * chance;
            }
        }
        law = totals.into_iter().enumerate().filter(|(_, chance)| !chance.is_zero()).collect();
    }
    law
}

/// The roundings of one chance: each draw has a power and a product for each action, and adds up its terms in turn.
pub(super) fn roundings(counts: &Counts) -> usize {
    let (agents, actions) = (counts.players(), counts.actions());
    let (draws, terms) = (actions.min(agents), Counts::number(agents.div_ceil(actions), actions));
    draws * (2 * draws + 2) + (draws - 1) * terms as usize / 4
}

/// About the most products that one row takes, which is where the agents are spread evenly.
pub(super) fn row_work(counts: &Counts) -> f64 {
    let (agents, actions) = (counts.players(), counts.actions());
    let group = agents.div_ceil(actions);
    (0..agents).step_by(group).map(|earlier| Counts::number(earlier, actions) * Counts::number(group, actions)).sum()
}
