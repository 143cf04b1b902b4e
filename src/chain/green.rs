//! Green's function: the mean number of visits to each state before a set is left.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2};

use super::Method;
use super::transition::apply_all;
use super::workspace::Arithmetic;
use crate::error::Result;
use crate::linalg::{Factors, Plan, Side, Sparse, block_of, vector_of};

/// G = Σ P^t for P restricted to the states inside a set. Vectors are zero outside it.
///
/// Where P = AB and BA is smaller, only that is eliminated: G = I + A(I − BA)⁻¹B.
pub(super) struct Green<S> {
    /// A, then the factors of B; empty if P itself was eliminated.
    outer: Vec<Sparse<S>>,
    inside: Vec<bool>,
    factors: Factors<S>,
}

impl<S: Arithmetic> Green<S> {
    /// `product` lists the factors of P. Every state inside must be able to leave.
    pub fn new(product: &[Sparse<S>], inside: Vec<bool>, method: Method) -> Result<Self> {
        Self::balanced_by(None, product, inside, method)
    }

    /// The same, and quicker, for a chain that is in detailed balance with a `law`.
    pub fn balanced_by(law: Option<&[S]>, product: &[Sparse<S>], inside: Vec<bool>, method: Method) -> Result<Self> {
        let law = law.filter(|_| product.len() == 1 && method == Method::Auto);
        let eliminate = |rates: &Sparse<S>, leak: &[S], inside: Vec<bool>| {
            log::info!("eliminating {} states in {}", rates.rows(), S::NAME);
            let plan = if method == Method::Dense { Plan::dense(rates.rows()) } else { Plan::new(rates)? };
            Factors::new(Arc::new(plan), rates, leak, inside, law)
        };
        let [first, middle @ .., last] = product else {
            let factors = eliminate(&product[0], &vec![S::zero(); inside.len()], inside.clone())?;
            return Ok(Self { outer: Vec::new(), inside, factors });
        };
        let outside = block_of(indicator(&complement(&inside)));
        let leak = vector_of(apply_all(&product[1..], Side::Column, outside.view()));
        let staying = last.map_entries(|_, state, chance| if inside[state] { chance.clone() } else { S::zero() });
        let core = middle.iter().rev().try_fold(staying.times(first)?, |core, factor| factor.times(&core))?;
        let factors = eliminate(&core, &leak, vec![true; leak.len()])?;
        Ok(Self { outer: product.to_vec(), inside, factors })
    }

    /// xG or Gx for each vector x of `block`.
    pub fn solve(&self, side: Side, block: ArrayView2<S>) -> Array2<S> {
        if self.outer.is_empty() {
            return self.factors.solve(side, block);
        }
        let (first, rest) = self.outer.split_at(1);
        let (into_core, out_of_core) = if side == Side::Row { (first, rest) } else { (rest, first) };
        let block = self.restricted(block.to_owned());
        let solved = self.factors.solve(side, apply_all(into_core, side, block.view()).view());
        self.restricted(apply_all(out_of_core, side, solved.view()) + block)
    }

    pub fn solve_one(&self, side: Side, vector: Vec<S>) -> Vec<S> {
        vector_of(self.solve(side, block_of(vector).view()))
    }

    fn restricted(&self, mut block: Array2<S>) -> Array2<S> {
        (0..self.inside.len())
            .filter(|&state| !self.inside[state])
            .for_each(|state| block.row_mut(state).fill(S::zero()));
        block
    }
}

/// Which of `size` states are among `states`.
pub(super) fn membership<'a>(size: usize, states: impl IntoIterator<Item = &'a usize>) -> Vec<bool> {
    let mut members = vec![false; size];
    states.into_iter().for_each(|&state| members[state] = true);
    members
}

pub(super) fn indicator<S: Arithmetic>(members: &[bool]) -> Vec<S> {
    members.iter().map(|&member| S::count(usize::from(member))).collect()
}

pub(super) fn complement(members: &[bool]) -> Vec<bool> {
    members.iter().map(|member| !member).collect()
}
