//! How far computed eigenvalues can be from the true ones.
//!
//! For any X, X⁻¹AX = Λ + X⁻¹R with R = AX − XΛ. So by Gershgorin's theorem the eigenvalues lie in discs about Λ, and
//! a group of discs that touches no other holds as many as it has discs. With Y near X⁻¹ and E = I − YX,
//! X⁻¹R = YR + E(I − E)⁻¹YR.

use ndarray::{Array2, ArrayView1};
use petgraph::unionfind::UnionFind;

use crate::linalg::{Complex, Diagonalisation, Kernel, complex_product, product};
use crate::number::{Scalar, Wide, largest, sum};
use crate::solve::reference::counted::unit;

/// It covers the rounding of the radii themselves, which are sums of non-negative terms.
const PADDING: f64 = 1.001;
/// It covers what underflows in doubles, in a matrix whose norm is about 1.
const UNDERFLOW: f64 = 1e-280;

/// For each of the values `found`, a radius within which it has an eigenvalue of its own. The entries of `matrix` may
/// be off by the part `error`. Unless they are to be `proved`, the radii are those of second-order perturbation.
/// `None` if the eigenvectors are too near to dependent for this precision.
pub fn radii<S: Kernel>(
    matrix: &Array2<S>,
    error: Wide,
    found: &Diagonalisation<S>,
    proved: bool,
    bits: usize,
) -> Option<Vec<Wide>> {
    let (Diagonalisation { values, right, left }, size) = (found, matrix.nrows());
    let mut residual = complex_product(&matrix.map(|entry| Complex::real(entry.clone())), right);
    for (place, entry) in residual.indexed_iter_mut() {
        *entry = entry.clone().minus(&right[place].times(&values[place.1]));
    }
    let mut defect = complex_product(left, right);
    defect.diag_mut().map_inplace(|entry| *entry = entry.clone().minus(&Complex::real(S::one())));
    let (a, x, y) =
        (matrix.map(|entry| entry.convert::<Wide>().abs()), right.map(Complex::size), left.map(Complex::size));
    let row_sums = |matrix: &Array2<Complex<S>>| -> Vec<Wide> {
        matrix.rows().into_iter().map(|row| sum(row.iter().map(Complex::size))).collect()
    };
    let along = |row: ArrayView1<Wide>, vector: &[Wide]| sum(row.iter().zip(vector).map(|(a, b)| *a * b));
    let rounding = unit(bits) * Wide::count(if proved { 2 * size + 8 } else { 4 });
    let (lengths, defects) = (row_sums(right), row_sums(&defect));
    let defects: Vec<Wide> = (0..size).map(|k| defects[k] + rounding * along(y.row(k), &lengths)).collect();
    if !defects.iter().all(|defect| *defect < Wide::from_f64(0.49)) {
        return None;
    }
    let apart = |i: usize, j: usize| values[i].clone().minus(&values[j]).size();
    let radii: Vec<Wide> = if proved {
        let (sizes, residuals): (Vec<Wide>, _) = (values.iter().map(Complex::size).collect(), row_sums(&residual));
        let floor = if bits <= 53 { Wide::from_f64(UNDERFLOW) } else { Wide::ZERO };
        let hidden = |k: usize| (rounding + error) * along(a.row(k), &lengths) + rounding * along(x.row(k), &sizes);
        let residuals: Vec<Wide> = (0..size).map(|k| residuals[k] + hidden(k) + floor).collect();
        let first: Vec<Wide> = (0..size).map(|k| along(y.row(k), &residuals)).collect();
        let most = largest(first.iter().copied()).times_power_of_two(1);
        first.iter().zip(&defects).map(|(first, defect)| *first + *defect * most).collect()
    } else {
        let (coupling, stretched) = (complex_product(left, &residual).map(Complex::size), product(a.view(), x.view()));
        let shift = |i: usize, j: usize| {
            let is_far = coupling[(j, i)].times_power_of_two(2) < apart(i, j);
            coupling[(i, j)] * if is_far { coupling[(j, i)].times_power_of_two(2) / apart(i, j) } else { Wide::one() }
        };
        let condition = |k: usize| along(y.row(k), &stretched.column(k).to_vec());
        let radius =
            |k: usize| sum((0..size).map(|j| shift(k, j))).times_power_of_two(1) + (rounding + error) * condition(k);
        (0..size).map(radius).collect()
    };
    if !radii.iter().all(|radius| *radius < Wide::count(8)) {
        return None;
    }
    // The size of a difference is at most √2 times its modulus.
    let pairs = (0..size).flat_map(|i| (0..i).map(move |j| (i, j)));
    let mut groups = UnionFind::<usize>::new(size);
    for (i, j) in pairs.filter(|&(i, j)| apart(i, j) <= Wide::from_f64(1.5) * (radii[i] + radii[j])) {
        groups.union(i, j);
    }
    let groups = groups.into_labeling();
    let reach = |i: usize| largest((0..size).filter(|&j| groups[j] == groups[i]).map(|j| apart(i, j) + radii[j]));
    Some((0..size).map(|i| reach(i) * Wide::from_f64(PADDING)).collect())
}
