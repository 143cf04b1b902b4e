//! The search space of Davidson's method (1975) for the largest θ with Sw = θQw, where neither map is symmetric.

use ndarray::{Array1, Array2, Axis, s};

use super::basis::{add_combination, combination, length, overlaps, recombine, rescale};

/// A power of 2^this tells apart eigenvalues that differ by more than rounding.
const SQUARINGS: usize = 50;
/// A vector that lies in the space by more than this part of its squared length is made orthogonal to it.
const MOST_INSIDE: f64 = 0.8;

/// Vectors w, with their images.
#[derive(Default)]
pub struct SearchSpace {
    inputs: Vec<Vec<f64>>,
    q: Vec<Vec<f64>>,
    s: Vec<Vec<f64>>,
    /// The weights of an orthonormal basis of the Qw, which is never formed. Coordinates are in that basis.
    weights: Array2<f64>,
    /// The product of each Qw with each Qw, and with each Sw.
    gram: Array2<f64>,
    products: Array2<f64>,
    /// The coordinates of the last two estimates.
    latest: [Array1<f64>; 2],
}

/// An estimate of the eigenpair.
pub struct Estimate {
    pub value: f64,
    /// Sw/θ.
    pub mode: Vec<f64>,
    /// Sw/θ − Qw.
    pub residual: Vec<f64>,
}

impl SearchSpace {
    pub fn size(&self) -> usize {
        self.inputs.len()
    }

    /// Adds `input`, whose images are `q` and `s`, unless it brings nothing new.
    pub fn extend(&mut self, mut input: Vec<f64>, [mut q, mut s]: [Vec<f64>; 2]) -> bool {
        let (size, mut passes) = (self.size(), 0);
        let known = loop {
            let factor = length(&q).recip();
            [&mut input, &mut q, &mut s].into_iter().for_each(|vector| rescale(vector, factor));
            let known = Array1::from(overlaps(&self.q, &q));
            let coordinates = self.weights.t().dot(&known);
            let inside = coordinates.dot(&coordinates);
            if inside < MOST_INSIDE {
                break known;
            }
            if passes == 2 || inside.is_nan() {
                return false;
            }
            let weights = self.weights.dot(&coordinates).to_vec();
            for (vector, basis) in [(&mut input, &self.inputs), (&mut q, &self.q), (&mut s, &self.s)] {
                add_combination(vector, -1.0, basis, &weights);
            }
            passes += 1;
        };
        for matrix in [&mut self.weights, &mut self.gram, &mut self.products] {
            let entry = |place| matrix.get(place).copied().unwrap_or(f64::from(place == (size, size)));
            *matrix = Array2::from_shape_fn((size + 1, size + 1), entry);
        }
        self.gram.slice_mut(s![size, ..size]).assign(&known);
        self.gram.slice_mut(s![..size, size]).assign(&known);
        let earlier = self.weights.slice(s![.., ..size]);
        let orthogonal = |new: Array1<f64>, _| &new - earlier.dot(&earlier.t().dot(&self.gram.dot(&new)));
        let new = (0..2).fold(self.weights.column(size).to_owned(), orthogonal);
        self.weights.column_mut(size).assign(&(&new / new.dot(&self.gram.dot(&new)).sqrt()));
        self.products.slice_mut(s![size, ..size]).assign(&Array1::from(overlaps(&self.s, &q)));
        self.q.push(q);
        self.products.column_mut(size).assign(&Array1::from(overlaps(&self.q, &s)));
        self.s.push(s);
        self.inputs.push(input);
        true
    }

    pub fn estimate(&mut self) -> Estimate {
        let projected = self.projected();
        let coordinates = dominant(&projected);
        let (value, weights) = (coordinates.dot(&projected.dot(&coordinates)), self.weights.dot(&coordinates));
        self.latest = [coordinates, std::mem::take(&mut self.latest[0])];
        let mode = combination(&self.s, &(&weights / value).to_vec());
        let mut residual = mode.clone();
        add_combination(&mut residual, -1.0, &self.q, &weights.to_vec());
        Estimate { value, mode, residual }
    }

    /// The w of the last estimate.
    pub fn into_best(self) -> Vec<f64> {
        combination(&self.inputs, &self.weights.dot(&self.latest[0]).to_vec())
    }

    /// Keeps the `count` leading Schur vectors, and the estimate before the last (Stathopoulos and Saad 1998).
    pub fn shrink(&mut self, count: usize) {
        let (size, projected) = (self.size(), self.projected());
        let (mut kept, mut outside) = (Array2::zeros((size, 0)), Array2::<f64>::eye(size));
        let previous = Array1::from_shape_fn(size, |index| self.latest[1].get(index).copied().unwrap_or(0.0));
        for index in 0..=count {
            let next = if index < count { dominant(&outside.dot(&projected).dot(&outside)) } else { previous.clone() };
            let next = (0..2).fold(next, |next, _| unit(outside.dot(&next)));
            if next.iter().all(|entry| entry.is_finite()) {
                let column = next.view().insert_axis(Axis(1));
                outside -= &column.dot(&column.t());
                kept.push_column(next.view()).expect("it has a coordinate for each vector");
            }
        }
        let weights = self.weights.dot(&kept);
        [&mut self.inputs, &mut self.q, &mut self.s].into_iter().for_each(|basis| recombine(basis, weights.view()));
        self.latest[0] = kept.t().dot(&self.latest[0]);
        self.products = kept.t().dot(&projected).dot(&kept);
        (self.weights, self.gram) = (Array2::eye(kept.ncols()), weights.t().dot(&self.gram).dot(&weights));
    }

    fn projected(&self) -> Array2<f64> {
        self.weights.t().dot(&self.products).dot(&self.weights)
    }
}

fn unit(vector: Array1<f64>) -> Array1<f64> {
    let length = vector.dot(&vector).sqrt();
    vector / length
}

/// A unit vector in the span of the eigenvectors of largest modulus, by squaring.
fn dominant(matrix: &Array2<f64>) -> Array1<f64> {
    let normalised = |matrix: Array2<f64>| &matrix / matrix.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    let mut power = normalised(matrix.clone());
    for _ in 0..SQUARINGS {
        let square = normalised(power.dot(&power));
        let has_settled = square.iter().zip(&power).all(|(new, old)| (new - old).abs() < 1e-15);
        power = square;
        if has_settled {
            break;
        }
    }
    let longest = power.columns().into_iter().max_by(|one, other| one.dot(one).total_cmp(&other.dot(other)));
    unit(longest.expect("the matrix is not empty").to_owned())
}
