//! The chain that imitation makes on the count vectors of a population.

use super::imitation::Imitation;
use super::long_products::{PRODUCT_BITS, is_double};
use super::rows::from_ranged_rows;
use crate::chain::{Chain, Facts, Source, Sparse};
use crate::error::Result;
use crate::game::{Counts, PopulationGame};
use crate::number::{Big, Exact, Scalar};

struct ImitationChain {
    game: PopulationGame,
    counts: Counts,
    imitation: Imitation,
}

impl Imitation {
    /// The chain on the count vectors of `game`.
    pub fn chain(&self, game: &PopulationGame) -> Result<Chain> {
        self.require_fit(game)?;
        Ok(Chain::new(ImitationChain { game: game.clone(), counts: game.counts()?.clone(), imitation: self.clone() }))
    }
}

impl ImitationChain {
    /// The moves from `state` that have a chance.
    fn row<S: Scalar>(&self, state: usize, bits: usize) -> Vec<(usize, S)> {
        let vector = self.counts.vector(state);
        let (mut row, mut next) = (Vec::new(), vector.to_vec());
        let tell = |from: usize, to: usize, chance: S| {
            (next[from], next[to]) = (vector[from] - 1, vector[to] + 1);
            row.push((self.counts.state(&next), chance));
            (next[from], next[to]) = (vector[from], vector[to]);
        };
        let staying = self.imitation.step(vector, |action| self.game.payoff(vector, action, action), bits, tell);
        row.push((state, staying));
        row.retain(|(_, chance)| !chance.is_zero());
        row
    }

    /// μ(k) ∝ Π_{l<k} T⁺(l)/T⁻(l + 1), the law of a chain of births and deaths.
    fn products<S: Scalar>(&self, bits: usize) -> Vec<S> {
        let rows: Vec<_> = (0..self.counts.states()).map(|state| self.row::<S>(state, bits)).collect();
        let chance =
            |from: usize, to| rows[from].iter().find(|(next, _)| *next == to).map_or(S::zero(), |step| step.1.clone());
        let mut weights = vec![S::one()];
        (1..rows.len()).for_each(|k| weights.push(chance(k - 1, k) / chance(k, k - 1) * &weights[k - 1]));
        weights
    }
}

impl Source for ImitationChain {
    fn facts(&self) -> Facts {
        let (states, size, actions) = (self.counts.states(), self.counts.players(), self.counts.actions());
        let ergodic = Exact::ZERO < self.imitation.mutation && self.imitation.mutation < Exact::ONE;
        let moves = states * size / (size + actions - 1) * actions * (actions - 1) + states;
        Facts { states, moves, ergodic, reversible: ergodic && actions == 2, ..Facts::default() }
    }

    fn moves<S: Scalar>(&self, bits: usize) -> Result<Sparse<S>> {
        let Facts { states, moves, .. } = self.facts();
        from_ranged_rows(states, moves, |state| Ok(self.row::<S::Ranged>(state, bits)))
    }

    fn weights<S: Scalar>(&self, bits: usize) -> Option<Vec<S>> {
        self.facts().reversible.then(|| match is_double::<S>() {
            true => self.products::<Big>(PRODUCT_BITS).iter().map(Big::convert).collect(),
            false => self.products(bits),
        })
    }
}
