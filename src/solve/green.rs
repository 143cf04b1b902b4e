//! Green's function: the mean number of visits to each state before a set is left.
//!
//! It is one elimination without subtraction (Grassmann, Taksar and Heyman 1985). Each of its steps is exact
//! for rates that are off by a few roundings, so its answers keep their digits however small they are.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2};

use super::answer::Solver;
use super::plan::UNMEASURED_PATH;
use super::problem::Problem;
use super::rounding::{self, Rounding};
use crate::error::Result;
use crate::linalg::{EliminationOrder, Factors, Side, Sparse, block_of, vector_of};
use crate::markov::{Arithmetic, apply_all, complement, indicator, multiply_out};

/// G = Σ P^t for P restricted to the states inside a set. Vectors are zero outside it.
///
/// Where P = AB and BA is smaller, only that is eliminated: G = I + A(I − BA)⁻¹B.
pub struct Green<S> {
    /// A, then the factors of B; empty if P itself was eliminated.
    outer: Vec<Sparse<S>>,
    inside: Vec<bool>,
    factors: Factors<S>,
    /// 1 − the shift.
    diagonal: S,
    /// The relative error of each entry of G.
    pub rounding: Rounding,
}

/// What is inverted: (1 − `shift`)I − P on the states `inside`.
pub struct Restriction<'a, S> {
    /// The factors of P.
    pub product: &'a [Sparse<S>],
    pub inside: Vec<bool>,
    /// A law that P is in detailed balance with, which halves the work.
    pub balance: Option<&'a [S]>,
    pub shift: S,
}

impl<S: Arithmetic> Green<S> {
    /// `product` lists the factors of P. Every state inside must be able to leave.
    pub fn new(problem: &Problem, product: &[Sparse<S>], inside: Vec<bool>) -> Result<Self> {
        Self::of(problem, Restriction { product, inside, balance: None, shift: S::zero() })
    }

    pub fn of(problem: &Problem, Restriction { product, inside, balance, shift }: Restriction<S>) -> Result<Self> {
        if product.len() > 2 && product[0].width() >= product[0].rows() {
            // These are stages that pass through no fewer states.
            return Self::of(problem, Restriction { product: &[multiply_out(product)?], inside, balance, shift });
        }
        let (core, leak, core_inside, balance) = if let [first, middle @ .., last] = product {
            let outside = block_of(indicator(&complement(&inside)));
            let leak = vector_of(apply_all(&product[1..], Side::Column, outside.view()));
            let staying = last.map_entries(|_, state, chance| if inside[state] { chance.clone() } else { S::zero() });
            let core = middle.iter().rev().try_fold(staying.times(first)?, |core, factor| factor.times(&core))?;
            (core, leak, vec![true; first.width()], None)
        } else {
            (product[0].clone(), vec![S::zero(); inside.len()], inside.clone(), balance)
        };
        log::info!("eliminating {} states in {}", core.rows(), S::NAME);
        let order = Arc::new(EliminationOrder::new(&core)?);
        problem.afford(order.work::<S>())?;
        let leak: Vec<S> = leak.into_iter().map(|leak| leak - &shift).collect();
        let factors = Factors::new(order.clone(), &core, &leak, core_inside.clone(), balance)?;
        let moves = if core.rows() <= UNMEASURED_PATH || !shift.is_zero() {
            core.rows().min(UNMEASURED_PATH)
        } else {
            let visits = vector_of(factors.solve(Side::Row, block_of(indicator(&core_inside)).view()));
            let exits: Vec<bool> =
                leak.iter().zip(&core_inside).map(|(leak, inside)| !(*inside && leak.is_zero())).collect();
            // Flow also takes other paths than the best, whose errors add up like a random walk.
            rounding::longest_path(&core, &visits, &exits) + 2 * core.rows().isqrt()
        };
        let units = 2.0 * rounding::ENTRY + rounding::MOVE * moves as f64 + 2.0 * rounding::of_sum(order.longest_sum());
        let outer = if product.len() > 1 { product.to_vec() } else { Vec::new() };
        Ok(Self {
            outer,
            inside,
            factors,
            diagonal: S::one() - shift,
            rounding: Rounding::new(Solver::Elimination, units),
        })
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
        let total = self.restricted(apply_all(out_of_core, side, solved.view()) + block);
        if self.diagonal == S::one() { total } else { total.mapv_into(|entry| entry / &self.diagonal) }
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
