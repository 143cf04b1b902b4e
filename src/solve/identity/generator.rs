//! A chain modulo a prime.

use dashu_int::UBig;

use super::krylov::{Krylov, unlucky};
use crate::error::{Error, Result};
use crate::markov::Sparse;
use crate::number::{Element, Field, Residue, Scalar, Size, Wide};
use crate::solve::reference::graph::Graph;

/// Residues that share one bound on their size.
#[derive(Clone)]
pub struct Vector {
    pub elements: Vec<Element>,
    pub size: Size,
}

impl Vector {
    /// The size is that over one common denominator.
    pub fn of<'a>(field: &'static Field, values: impl IntoIterator<Item = &'a Residue>) -> Result<Self> {
        let (mut elements, mut size) = (Vec::new(), Size::of_bits(1));
        for value in values {
            let no_residue = || Error::Accuracy("a move is not made of fractions and their exponentials".into());
            let (element, own) = value.image(field).ok_or_else(no_residue)?;
            elements.push(element);
            size = size.with(&own);
        }
        Ok(Self { elements, size })
    }

    pub fn residues(&self, field: &'static Field) -> Vec<Residue> {
        self.elements.iter().map(|element| Residue::new(field, element.clone(), self.size.clone())).collect()
    }
}

/// Q, which in discrete time is P − I.
pub struct Generator {
    pub field: &'static Field,
    pub graph: Graph,
    /// From where to where each move off the diagonal goes.
    ends: Vec<(usize, usize)>,
    rates: Vec<Element>,
    /// It bounds each entry of Q or P over their common denominator, and so what one step adds to a size. With each
    /// row over its own denominator, it bounds every minor.
    size: Size,
}

impl Generator {
    pub fn new(field: &'static Field, moves: &Sparse<Residue>, graph: Graph) -> Result<Self> {
        let entries = (0..moves.rows()).flat_map(|from| moves.row(from).map(move |(to, rate)| ((from, to), rate)));
        let (ends, rates): (_, Vec<&Residue>) = entries.filter(|((from, to), _)| from != to).unzip();
        let Vector { elements, size } = Vector::of(field, rates)?;
        Ok(Self { field, graph, ends, rates: elements, size: size.with(&Size::of_bits(2 * moves.rows())) })
    }

    /// xQ, which is zero if x is stationary.
    pub fn imbalance(&self, law: &Vector) -> Vector {
        Vector { elements: self.add_flows(&law.elements, self.zeros()), size: law.size.with(&self.size) }
    }

    /// xP^`steps`.
    pub fn law_after(&self, start: &Vector, steps: &UBig) -> Result<Vector> {
        let step = |law: &[Element]| self.add_flows(law, law.to_vec());
        let elements = Krylov { field: self.field, start: &start.elements, step: &step }.power(steps)?;
        Ok(Vector { elements, size: start.size.with(&self.size.repeated(Wide::from_integer(&steps.clone().into()))) })
    }

    /// The stationary law: in proportion to `weights` if they prove to be stationary. Otherwise, as the minimal
    /// polynomial of a law under Q is z·r(z), in proportion to r(Q) applied to it.
    pub fn law(&self, weights: Option<Vector>, require_work: impl Fn() -> Result<()>) -> Result<Vector> {
        let (first, minors) = (self.graph.only_class()?[0], self.ratio_of_minors());
        let is_stationary = |weights: &Vector| self.imbalance(weights).elements.iter().all(Element::is_zero);
        let Vector { elements, size } = match weights.filter(is_stationary) {
            Some(Vector { elements, size }) => Vector { elements, size: size.repeated(Wide::count(2)).with(&minors) },
            None => {
                require_work()?;
                let (mut start, step) = (self.zeros(), |law: &[Element]| self.add_flows(law, self.zeros()));
                start[first] = self.field.integer(1);
                let krylov = Krylov { field: self.field, start: &start, step: &step };
                Vector { elements: krylov.apply(&krylov.minimal_polynomial()?[1..])?, size: minors }
            }
        };
        let scale =
            elements.iter().fold(self.field.integer(0), |total, mass| total + mass).inv().ok_or_else(unlucky)?;
        Ok(Vector { elements: elements.into_iter().map(|mass| mass * &scale).collect(), size })
    }

    /// The solution of −Qh = 1 on the states that are `inside`, and 0 elsewhere. If the minimal polynomial of the
    /// right side is c + z·r(z), then h is r(Q) applied to it, over c.
    pub fn mean_times(&self, inside: &[bool]) -> Result<Vector> {
        let step = |values: &[Element]| {
            let mut change = self.zeros();
            for (&(from, to), rate) in self.ends.iter().zip(&self.rates).filter(|((from, _), _)| inside[*from]) {
                change[from] += (&values[to] - &values[from]) * rate;
            }
            change
        };
        let start: Vec<Element> = inside.iter().map(|&inside| self.field.integer(inside.into())).collect();
        let krylov = Krylov { field: self.field, start: &start, step: &step };
        let minimal = krylov.minimal_polynomial()?;
        let scale = minimal[0].inv().ok_or_else(unlucky)?;
        let elements = krylov.apply(&minimal[1..])?.into_iter().map(|time| time * &scale).collect();
        Ok(Vector { elements, size: self.ratio_of_minors() })
    }

    /// By Cramer's rule; twice that, for the chance that the determinant vanishes modulo the prime.
    fn ratio_of_minors(&self) -> Size {
        self.size.repeated(Wide::count(4))
    }

    fn add_flows(&self, law: &[Element], mut total: Vec<Element>) -> Vec<Element> {
        for (&(from, to), rate) in self.ends.iter().zip(&self.rates).filter(|((from, _), _)| !law[*from].is_zero()) {
            let flow = &law[from] * rate;
            total[from] -= &flow;
            total[to] += flow;
        }
        total
    }

    fn zeros(&self) -> Vec<Element> {
        vec![self.field.integer(0); self.graph.states()]
    }
}
