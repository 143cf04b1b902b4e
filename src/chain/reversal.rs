//! The reversible chains made from P and its time reversal P*(a,b) = μ(b)P(b,a)/μ(a).

use super::classes::closed_classes;
use super::green::Green;
use super::transition::Transition;
use super::workspace::{Arithmetic, Problem, Workspace};
use super::{Chain, Law};
use crate::error::{Error, Result};
use crate::linalg::{Side, Sparse, add_multiple, block_of, dot, vector_of};
use crate::number::{Real, Scalar, position_of_largest};

/// 3^−this is below the rounding of a double.
const SUM_ROUNDS: usize = 34;

/// A reversible chain made from P, whose gap and log-Sobolev constant can be asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reversal {
    /// (P + P*)/2, which is P itself when that is reversible.
    Additive,
    /// PP*.
    Multiplicative,
}

impl Chain {
    /// The stationary law, if `kind` is defined for this chain.
    pub(super) fn law_for(&self, kind: Reversal) -> Result<Law> {
        let reason = match self.only_class()?.states.len() {
            _ if kind == Reversal::Multiplicative && self.facts().continuous => "a chain in continuous time has no PP*",
            recurrent if recurrent < self.states() => "the chain has transient states, and so no time reversal",
            1 => "the chain has one state, and so no second eigenvalue",
            _ => return self.stationary(),
        };
        Err(Error::Undefined(reason.into()))
    }
}

/// A reversible chain K. A function f on its states is held as the vector √μ·f, in which K is symmetric.
pub(super) struct Reversed<'a, S> {
    pub problem: &'a Problem,
    pub transition: &'a Transition<S>,
    pub kind: Reversal,
    pub law: Vec<S>,
    pub root: Vec<S>,
    /// 1/√μ.
    inverse_root: Vec<S>,
    least_mass: f64,
}

impl<'a, S: Arithmetic> Reversed<'a, S> {
    pub fn new(space: &'a Workspace<S>, kind: Reversal, law: &Law) -> Result<Self> {
        let (least_mass, law) = (law.min().to_f64(), law.iter().map(Real::convert).collect::<Vec<S>>());
        let root: Vec<S> = law.iter().map(S::sqrt).collect();
        let inverse_root = root.iter().map(|root| S::one() / root).collect();
        Ok(Self { problem: &space.problem, transition: space.transition()?, kind, law, root, inverse_root, least_mass })
    }

    fn is_reversible(&self) -> bool {
        self.problem.facts.reversible && self.problem.takes_shortcuts()
    }

    pub fn require_range(&self) -> Result<()> {
        self.transition
            .require_range(self.least_mass, if self.kind == Reversal::Additive || self.splits() { 1 } else { 2 })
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

    /// Whether K = P², and (I − P²)⁻¹ is quicker as the mean of (I − P)⁻¹ and (I + P)⁻¹. P² has far more entries.
    fn splits(&self) -> bool {
        let Transition { factors, .. } = self.transition;
        self.kind == Reversal::Multiplicative
            && self.problem.facts.positive_spectrum
            && self.problem.may_iterate()
            && factors.len() == 1
            && 30 * factors[0].stored() < self.law.len().pow(2)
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

    /// The pseudo-inverse of I − K, or `None` if K is reducible, as PP* can be.
    pub fn inverse(&self) -> Result<Option<impl Fn(&[S]) -> Vec<S>>> {
        self.transition.require_eliminable()?;
        self.require_range()?;
        let product = self.product()?;
        if let [matrix] = &product[..]
            && self.transition.holding().contains(&0.0)
            && closed_classes(matrix, |_| true).len() > 1
        {
            return Ok(None);
        }
        // Grounded at the heaviest state, centring takes away no more than it must.
        let ground = position_of_largest(&self.law);
        let green = Green::balanced_by(
            Some(&self.law),
            &product,
            (0..self.law.len()).map(|state| state != ground).collect(),
            self.problem.options.method,
        )?;
        Ok(Some(move |vector: &[S]| {
            let vector = self.centred(vector.to_vec());
            let solved = scaled(&green.solve_one(Side::Column, self.function(&vector)), &self.root);
            self.centred(if self.splits() { midpoint(solved, &self.inverse_of_sum(&vector)) } else { solved })
        }))
    }

    /// What is eliminated, K or P, as a product of stochastic matrices through the fewest states.
    fn product(&self) -> Result<Vec<Sparse<S>>> {
        let (law, factors) = (&self.law, &self.transition.factors);
        if (self.kind == Reversal::Additive && self.is_reversible()) || self.splits() {
            return Ok(factors.clone());
        }
        let [draw_line, draw_state] = &factors[..] else { return self.whole(&factors[0]) };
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

pub(super) fn scaled<S: Scalar>(vector: &[S], factors: &[S]) -> Vec<S> {
    vector.iter().zip(factors).map(|(entry, factor)| entry.clone() * factor).collect()
}

pub(super) fn midpoint<S: Scalar>(one: Vec<S>, other: &[S]) -> Vec<S> {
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
