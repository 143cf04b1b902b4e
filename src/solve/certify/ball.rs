//! Matrices of numbers in [0, 1], each within a radius of a midpoint (Rump's midpoint-radius arithmetic).
//!
//! Radii are doubles with wide exponents at any precision. They are made of non-negative terms, so one small factor
//! at the end covers their own rounding.

use std::collections::BTreeMap;

use ndarray::{Array2, ArrayView1, Axis, Zip};

use super::entries::rounded;
use crate::error::Result;
use crate::linalg::{Kernel, product};
use crate::number::{Interval, Scalar, Wide, largest, position_of_largest};
use crate::solve::reference::counted::{depth, pairwise_sum, unit};
use crate::solve::reference::elimination::require_room;
use crate::solve::reference::powers::{identity, multiply};
use crate::solve::reference::squares::{FLOOR, Square};

/// It covers 2^22 roundings of doubles, far more than any sum here has terms.
pub const PADDING: Wide = Wide { mantissa: 1.0 + 1.0 / (1u64 << 30) as f64, exponent: 0 };
/// With up to so many groups of rows, even a group of one is worth a product of its own.
const FEW_GROUPS: usize = 64;

#[derive(Clone)]
pub struct Ball<S> {
    pub middle: Array2<S>,
    pub radius: Array2<Wide>,
    bits: usize,
}

impl<S: Kernel> Ball<S> {
    /// Entries that are off by so many `roundings`.
    pub fn new(middle: Array2<S>, roundings: f64, bits: usize) -> Self {
        Self::finished(middle.map(|_| Wide::ZERO), middle, roundings, bits)
    }

    pub fn identity(states: usize, bits: usize) -> Self {
        Self::new(identity(states), 0.0, bits)
    }

    /// One row, or along `Axis(1)` one column.
    pub fn vector(values: &[Interval], axis: Axis, bits: usize) -> Self {
        let middle: ndarray::Array1<S> = values.iter().map(|value| rounded(value, bits).0).collect();
        let radius = Zip::from(&middle)
            .and(values)
            .map_collect(|middle, value| (value - super::entries::point(middle)).abs().upper().to_wide());
        Self::finished(radius.insert_axis(axis), middle.insert_axis(axis), 0.0, bits)
    }

    /// The entries, row after row, each widened by `slack`.
    pub fn intervals(&self, slack: Wide) -> Vec<Interval> {
        let entry = |(middle, radius): (&S, &Wide)| {
            Interval::around(&middle.clone().into_real(), &((radius + slack) * PADDING).into())
                .max(&0.into())
                .min(&1.into())
        };
        self.middle.iter().zip(&self.radius).map(entry).collect()
    }

    /// XA − X̃Ã = X̃(A − Ã) + (X − X̃)A. Under a stochastic A, the sum of the radii in a row of X does not grow.
    pub fn times(&self, other: &Self) -> Self {
        let inherited = multiply(self.radius.view(), other.upper().view());
        self.times_with(other, inherited)
    }

    /// The same, given a bound on |(X − X̃)A|.
    fn times_with(&self, other: &Self, inherited: Array2<Wide>) -> Self {
        let radius = multiply(self.sizes().view(), other.radius.view()) + inherited;
        Self::finished(
            radius,
            multiply(self.middle.view(), other.middle.view()),
            self.middle.ncols() as f64 + 2.0,
            self.bits,
        )
    }

    /// Adds the `roundings` of the midpoints, and keeps every number that is not zero above the [`FLOOR`].
    fn finished(mut radius: Array2<Wide>, mut middle: Array2<S>, roundings: f64, bits: usize) -> Self {
        let (rounding, widest) = (unit(bits) * Wide::from_f64(1.001 * roundings), Wide::count(2));
        Zip::from(&mut middle).and(&mut radius).for_each(|middle, radius| {
            let size: Wide = middle.convert();
            *radius = (*radius + size * rounding) * PADDING;
            if size < FLOOR && !size.is_zero() {
                (*middle, *radius) = (S::zero(), (*radius + size) * PADDING);
            }
            if *radius > widest {
                *radius = widest;
            } else if *radius < FLOOR && !radius.is_zero() {
                *radius = FLOOR;
            }
        });
        Self { middle, radius, bits }
    }

    fn sizes(&self) -> Array2<Wide> {
        self.middle.map(S::convert)
    }

    fn upper(&self) -> Array2<Wide> {
        self.sizes() + &self.radius
    }
}

/// A power of a stochastic matrix. Its midpoints sum to 1 in each row, to within [`Power::defect`].
pub struct Power<S> {
    pub ball: Ball<S>,
    /// Whether its rows are all the same, and hold every row of every higher power.
    pub is_final: bool,
}

impl<S: Kernel> Power<S> {
    /// `ball` holds a stochastic matrix. So the errors in a row cancel, and that of the largest entry is at most the
    /// sum of the others. This keeps a chance of staying of 1 − 1e-400 from spoiling the chance of leaving.
    pub fn new(Ball { mut middle, mut radius, bits }: Ball<S>) -> Self {
        for (mut middle, mut radius) in middle.rows_mut().into_iter().zip(radius.rows_mut()) {
            let total = pairwise_sum(&middle.to_vec());
            let moved = (total.clone() - S::one()).abs().convert::<Wide>() + unit(bits) * Wide::from_f64(1.001);
            middle.map_inplace(|chance| *chance = chance.clone() / &total);
            radius.zip_mut_with(&middle, |radius, chance| {
                *radius = (*radius + chance.convert::<Wide>() * moved) * PADDING
            });
            let heaviest = position_of_largest(&middle.to_vec());
            let own = std::mem::replace(&mut radius[heaviest], Wide::ZERO);
            radius[heaviest] = lesser(own, (row_sum(radius.view()) + Self::defect(middle.len(), bits)) * PADDING);
        }
        Self { ball: Ball { middle, radius, bits }, is_final: false }
    }

    fn defect(states: usize, bits: usize) -> Wide {
        unit(bits) * Wide::from_f64(depth(states) + 2.0)
    }

    /// A bound on |(A − Ã)A| that does not double with each squaring. As the errors in row i cancel, row i of that
    /// product is Σ_k (A − Ã)_ik (A_k − A_r) for any state r. Take r in the well that i falls into: the states k of
    /// that well have almost the same row as r, and so their errors drop out. Errors then grow only in the few
    /// octaves in which wells merge.
    fn inherited(&self) -> Array2<Wide> {
        let Ball { radius, bits, .. } = &self.ball;
        let (sizes, upper) = (self.ball.sizes(), self.ball.upper());
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (state, row) in sizes.rows().into_iter().enumerate() {
            // Not the very largest, so that rounding does not part rows in which several masses are equal.
            let heavy = largest(row.iter().copied()) * Wide::from_f64(std::f64::consts::FRAC_1_SQRT_2);
            groups.entry(row.iter().position(|mass| *mass >= heavy).unwrap_or(state)).or_default().push(state);
        }
        let mut inherited = product(radius.view(), upper.view());
        let blur = Zip::from(radius).and(&sizes).map_collect(|radius, size| radius + size.times_power_of_two(-51));
        let defect = Self::defect(sizes.nrows(), *bits);
        for (&centre, members) in groups.iter().filter(|(_, members)| members.len() > 1 || groups.len() <= FEW_GROUPS) {
            let mut apart = Zip::from(&sizes)
                .and(&blur)
                .and_broadcast(sizes.row(centre))
                .and_broadcast(blur.row(centre))
                .map_collect(|size, blur, other, other_blur| (size - other).abs() + blur + other_blur);
            apart.row_mut(centre).fill(Wide::ZERO);
            let centred = multiply(radius.select(Axis(0), members).view(), apart.view());
            for (&state, centred) in members.iter().zip(centred.rows()) {
                Zip::from(inherited.row_mut(state))
                    .and(centred)
                    .and(upper.row(centre))
                    .for_each(|bound, centred, chance| *bound = lesser(*bound, centred + chance * defect));
            }
        }
        inherited
    }

    /// Each row of a higher power is a mean of these rows. Once they cannot be told apart, their hull is all there is to know.
    fn hull(&self) -> Option<Self> {
        let Ball { middle, radius, bits } = &self.ball;
        let mut widest = radius.row(0).to_owned();
        for ((row, column), chance) in middle.indexed_iter() {
            let apart: Wide = (chance.clone() - &middle[(0, column)]).abs().convert();
            if apart > radius[(row, column)] + radius[(0, column)] {
                return None;
            }
            widest[column] = largest([widest[column], (apart + radius[(row, column)]) * PADDING]);
        }
        let middle = Array2::from_shape_fn(middle.dim(), |(_, column)| middle[(0, column)].clone());
        let radius = Array2::from_shape_fn(middle.dim(), |(_, column)| widest[column]);
        Some(Self { ball: Ball { middle, radius, bits: *bits }, is_final: true })
    }

    /// The `laws`, which are rows, after this power.
    pub fn moved(&self, laws: &Ball<S>) -> Ball<S> {
        if !self.is_final {
            return laws.times(&self.ball);
        }
        let rows = vec![0; laws.middle.nrows()];
        Ball {
            middle: self.ball.middle.select(Axis(0), &rows),
            radius: self.ball.radius.select(Axis(0), &rows),
            ..*laws
        }
    }
}

impl<S: Kernel> Square for Power<S> {
    fn squared(&self, octave: usize) -> Result<Self> {
        require_room::<S>(self.ball.middle.nrows(), 4.0 * octave as f64, 2.0 * octave as f64 + 12.0)?;
        let square = Self::new(self.ball.times_with(&self.ball, self.inherited()));
        Ok(square.hull().unwrap_or(square))
    }

    fn is_final(&self) -> bool {
        self.is_final
    }
}

/// It needs [`PADDING`] to be a bound.
pub fn row_sum(radii: ArrayView1<Wide>) -> Wide {
    radii.iter().fold(Wide::ZERO, |total, radius| total + radius)
}

fn lesser(a: Wide, b: Wide) -> Wide {
    if b < a { b } else { a }
}
