//! Polynomials in a sparse matrix, modulo a prime (Wiedemann's method). It needs only products with vectors, and
//! so has no fill-in. A polynomial lists its coefficients from the constant on.

use dashu_base::BitTest;
use dashu_int::UBig;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::error::{Error, Result};
use crate::interrupt::checkpoint;
use crate::number::{Element, Field};

/// A `start` vector, and a linear `step` A.
pub struct Krylov<'a> {
    pub field: &'static Field,
    pub start: &'a [Element],
    pub step: &'a dyn Fn(&[Element]) -> Vec<Element>,
}

impl Krylov<'_> {
    /// p(A) applied to the start.
    pub fn apply(&self, polynomial: &[Element]) -> Result<Vec<Element>> {
        polynomial.iter().rev().try_fold(vec![self.field.integer(0); self.start.len()], |total, coefficient| {
            checkpoint()?;
            Ok((self.step)(&total).into_iter().zip(self.start).map(|(moved, own)| moved + own * coefficient).collect())
        })
    }

    /// The monic polynomial of least degree that takes the start to zero. It is found on one projection, and checked.
    pub fn minimal_polynomial(&self) -> Result<Vec<Element>> {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let projection: Vec<Element> = self.start.iter().map(|_| self.field.integer(random.random())).collect();
        let (mut vector, mut sequence) = (self.start.to_vec(), Vec::new());
        for _ in 0..2 * self.start.len() {
            checkpoint()?;
            sequence.push(self.dot(vector.iter().zip(&projection)));
            vector = (self.step)(&vector);
        }
        let polynomial = self.recurrence(&sequence)?;
        if self.apply(&polynomial)?.iter().all(Element::is_zero) { Ok(polynomial) } else { Err(unlucky()) }
    }

    /// A^`power` applied to the start.
    pub fn power(&self, power: &UBig) -> Result<Vec<Element>> {
        if let Some(steps) = usize::try_from(power).ok().filter(|&steps| steps <= 4 * self.start.len()) {
            return (0..steps).try_fold(self.start.to_vec(), |vector, _| checkpoint().map(|()| (self.step)(&vector)));
        }
        let (minimal, mut remainder) = (self.minimal_polynomial()?, vec![self.field.integer(1)]);
        for bit in (0..power.bit_len()).rev() {
            checkpoint()?;
            let mut square = vec![self.field.integer(0); 2 * remainder.len() + 1];
            for (degree, factor) in remainder.iter().enumerate() {
                add_multiple(&mut square[degree + usize::from(power.bit(bit))..], factor, &remainder);
            }
            while let Some(shift) = square.len().checked_sub(minimal.len()) {
                let leading = -square.pop().expect("it is as long as a monic polynomial");
                add_multiple(&mut square[shift..], &leading, &minimal);
            }
            remainder = square;
        }
        self.apply(&remainder)
    }

    /// The characteristic polynomial of the shortest linear recurrence of `sequence` (Berlekamp and Massey).
    fn recurrence(&self, sequence: &[Element]) -> Result<Vec<Element>> {
        let one = self.field.integer(1);
        let (mut current, mut earlier) = (vec![one.clone()], vec![one.clone()]);
        let (mut earlier_inverse, mut shift) = (one, 0);
        for index in 0..sequence.len() {
            checkpoint()?;
            shift += 1;
            let (miss, length) = (self.dot(current.iter().zip(sequence[..=index].iter().rev())), current.len() - 1);
            if miss.is_zero() {
                continue;
            }
            let mut mended = current.clone();
            mended.resize(1 + length.max(index + 1 - length), self.field.integer(0));
            add_multiple(&mut mended[shift..], &-(&miss * &earlier_inverse), &earlier);
            if 2 * length <= index {
                (earlier, earlier_inverse, shift) = (current, miss.inv().ok_or_else(unlucky)?, 0);
            }
            current = mended;
        }
        current.reverse();
        Ok(current)
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Element, &'a Element)>) -> Element {
        pairs.fold(self.field.integer(0), |total, (a, b)| total + a * b)
    }
}

fn add_multiple(target: &mut [Element], factor: &Element, terms: &[Element]) {
    target.iter_mut().zip(terms).for_each(|(target, term)| *target += factor * term);
}

/// Something that is not zero was zero modulo the prime.
pub fn unlucky() -> Error {
    Error::Accuracy("the test of equality drew an unlucky prime".into())
}
