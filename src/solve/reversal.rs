//! The reversible chains made from P and its time reversal P*(a,b) = μ(b)P(b,a)/μ(a).

use super::green::{Green, Restriction};
use super::plan;
use super::problem::{Limit, Problem};
use super::refine::{Attempt, require_range};
use super::rounding::{Rounding, units};
use super::workspace::Workspace;
use crate::error::Result;
use crate::linalg::{Side, Sparse, add_multiple, block_of, dot, scaled, vector_of};
use crate::markov::{Arithmetic, Reversal, Transition, closed_classes};
use crate::number::{Scalar, position_of_largest};

/// 3^−this is below the rounding of a double.
const SUM_ROUNDS: usize = 34;

/// A reversible chain K. A function f on its states is held as the vector √μ·f, in which K is symmetric.
pub struct Reversed<'a, S> {
    pub problem: &'a Problem,
    pub transition: &'a Transition<S>,
    pub kind: Reversal,
    pub law: Vec<S>,
    pub root: Vec<S>,
    /// 1/√μ.
    inverse_root: Vec<S>,
    least_mass: f64,
    /// The relative error of K's moves that comes from that of μ.
    pub law_rounding: Rounding,
}

/// The pseudo-inverse of I − K, less a shift.
pub struct Inverse<'a, S> {
    chain: &'a Reversed<'a, S>,
    green: Green<S>,
    /// The relative error of its largest eigenvalue.
    pub rounding: Rounding,
}

impl<S: Arithmetic> Inverse<'_, S> {
    pub fn apply(&self, vector: &[S]) -> Vec<S> {
        let (chain, vector) = (self.chain, self.chain.centred(vector.to_vec()));
        let solved = scaled(&self.green.solve_one(Side::Column, chain.function(&vector)), &chain.root);
        chain.centred(if chain.splits() { midpoint(solved, &chain.inverse_of_sum(&vector)) } else { solved })
    }
}

impl<'a, S: Arithmetic> Reversed<'a, S> {
    pub fn new(space: &'a Workspace<S>, kind: Reversal, limit: &Limit) -> Result<Self> {
        let (least_mass, law) = (limit.law.min().to_f64(), limit.masses::<S>());
        let root: Vec<S> = law.iter().map(S::sqrt).collect();
        let inverse_root = root.iter().map(|root| S::one() / root).collect();
        Ok(Self {
            problem: &space.problem,
            transition: space.transition()?,
            kind,
            law,
            root,
            inverse_root,
            least_mass,
            law_rounding: limit.rounding,
        })
    }

    fn is_reversible(&self) -> bool {
        self.problem.facts.reversible
    }

    pub fn is_in_range(&self) -> bool {
        self.transition
            .is_in_range(self.least_mass, if self.kind == Reversal::Additive || self.splits() { 1 } else { 2 })
    }

    /// The units of rounding by which applying K can move an eigenvalue.
    pub fn step_rounding(&self) -> f64 {
        let steps = if self.kind == Reversal::Additive { 1.0 } else { 2.0 };
        6.0 + steps * (2.0 + units(&self.transition.defect(), self.problem.bits()))
    }

    /// Kx, with no subtraction.
    pub fn apply(&self, vector: &[S]) -> Vec<S> {
        let forward = |vector: &[S]| self.step(Side::Column, vector);
        let backward = |vector: &[S]| self.step(if self.is_reversible() { Side::Column } else { Side::Row }, vector);
        match self.kind {
            Reversal::Multiplicative => forward(&backward(vector)),
            Reversal::Additive if self.is_reversible() => forward(vector),
            Reversal::Additive => midpoint(forward(vector), &backward(vector)),
        }
    }

    /// Px, or from the row side P*x.
    fn step(&self, side: Side, vector: &[S]) -> Vec<S> {
        let (before, after) =
            if side == Side::Column { (&self.inverse_root, &self.root) } else { (&self.root, &self.inverse_root) };
        scaled(&vector_of(self.transition.apply(side, block_of(scaled(vector, before)).view())), after)
    }

    /// Whether K = P², and (I − P²)⁻¹ is taken as the mean of (I − P)⁻¹ and (I + P)⁻¹.
    fn splits(&self) -> bool {
        self.kind == Reversal::Multiplicative && plan::splits_square(&self.problem.facts, self.problem.precision)
    }

    /// Whether [`Self::inverse`] takes a shift.
    pub fn may_shift(&self) -> bool {
        !self.splits()
    }

    /// (I + P)⁻¹x, from y = ⅔(x − (P − ½)y). The eigenvalues of P are in [0, 1], so each round leaves ⅓ of the error.
    fn inverse_of_sum(&self, vector: &[S]) -> Vec<S> {
        let third = S::one() / S::count(3);
        (0..SUM_ROUNDS).fold(vector.to_vec(), |guess, _| {
            let terms = self.step(Side::Column, &guess).into_iter().zip(vector).zip(guess);
            terms.map(|((moved, given), guess)| (guess - (moved - given) * S::count(2)) * &third).collect()
        })
    }

    /// The part of `vector` with mean zero.
    pub fn centred(&self, mut vector: Vec<S>) -> Vec<S> {
        let mean = dot(&vector, &self.root);
        add_multiple(&mut vector, &-mean, &self.root);
        vector
    }

    /// The function that `vector` stands for.
    pub fn function(&self, vector: &[S]) -> Vec<S> {
        scaled(vector, &self.inverse_root)
    }

    /// The pseudo-inverse of I − K − `shift`, for a shift below the gap. `None` if K is reducible, as PP* can be.
    pub fn inverse(&self, shift: S) -> Attempt<Option<Inverse<'_, S>>> {
        plan::require_eliminable(&self.problem.facts)?;
        require_range(self.is_in_range())?;
        let product = self.product()?;
        if let [matrix] = &product[..]
            && self.transition.holding().contains(&0.0)
            && closed_classes(matrix, |_| true).len() > 1
        {
            return Ok(None);
        }
        // Grounded at the heaviest state, centring takes away no more than it must. A shift needs no ground.
        let ground = shift.is_zero().then(|| position_of_largest(&self.law));
        let inside = (0..self.law.len()).map(|state| Some(state) != ground).collect();
        let green =
            Green::of(self.problem, Restriction { product: &product, inside, balance: Some(&self.law), shift })?;
        Ok(Some(Inverse { chain: self, rounding: green.rounding, green }))
    }

    /// What is eliminated, K or P, as a product of stochastic matrices through the fewest states.
    fn product(&self) -> Result<Vec<Sparse<S>>> {
        let (law, factors) = (&self.law, &self.transition.factors);
        if (self.kind == Reversal::Additive && self.is_reversible()) || self.splits() {
            return Ok(factors.clone());
        }
        let [draw_line, draw_state] = &factors[..] else { return self.whole(&self.transition.core()?) };
        let (states, lines) = (draw_line.rows(), draw_line.width());
        if self.kind == Reversal::Additive && 2 * lines >= states {
            return self.whole(&draw_line.times(draw_state)?);
        }
        let line_law = vector_of(draw_line.apply(Side::Row, block_of(law.clone()).view()));
        let (undo_line, undo_state) = (reverse(draw_line, law, &line_law), reverse(draw_state, &line_law, law));
        if self.kind == Reversal::Multiplicative {
            return Ok(vec![draw_line.clone(), draw_state.times(&undo_state)?, undo_line]);
        }
        // A coin picks the direction, and each line is listed once for each.
        let stored = self.transition.stored();
        let first = average(draw_line, &undo_state, lines);
        let second = Sparse::from_rows(2 * lines, states, stored, |line, entries| {
            entries.extend(
                [draw_state, &undo_line][line / lines].row(line % lines).map(|(state, chance)| (state, chance.clone())),
            );
        });
        Ok(vec![first, second])
    }

    fn whole(&self, matrix: &Sparse<S>) -> Result<Vec<Sparse<S>>> {
        let reversed = reverse(matrix, &self.law, &self.law);
        Ok(vec![if self.kind == Reversal::Additive {
            average(matrix, &reversed, 0).with_dissection(matrix.dissection.clone())
        } else {
            matrix.times(&reversed)?
        }])
    }
}

pub fn midpoint<S: Scalar>(one: Vec<S>, other: &[S]) -> Vec<S> {
    let half = S::from_f64(0.5);
    one.into_iter().zip(other).map(|(one, other)| (one + other) * &half).collect()
}

/// The reversal of a step that takes the law `before` to the law `after`.
fn reverse<S: Scalar>(step: &Sparse<S>, before: &[S], after: &[S]) -> Sparse<S> {
    step.transpose().map_entries(|to, from, chance| before[from].clone() * chance / &after[to])
}

/// Half of `left` plus half of `right`, whose columns are moved along by `offset`.
fn average<S: Scalar>(left: &Sparse<S>, right: &Sparse<S>, offset: usize) -> Sparse<S> {
    let half = S::from_f64(0.5);
    Sparse::from_terms(left.rows(), right.width() + offset, left.stored(), |row, terms| {
        let entries = left.row(row).chain(right.row(row).map(|(column, value)| (column + offset, value)));
        entries.for_each(|(column, value)| terms.add(column, half.clone() * value));
    })
}
