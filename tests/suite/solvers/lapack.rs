//! Mild chains, where LAPACK is right, against its solve, eigenvalues and singular values.

use approx::assert_relative_eq;
use logitchain::game::{Shape, family};
use logitchain::{Chain, FixedShare, LogLinear, Rule, Start};
use ndarray::{Array1, Array2, s};
use ndarray_linalg::{EigVals, Norm, SVD, Solve};

/// LAPACK's own error on these chains is above the promise.
const LAPACK_ERROR: f64 = 1e-9;

fn law(matrix: &Array2<f64>) -> Array1<f64> {
    let (mut system, mut right) = (Array2::<f64>::eye(matrix.nrows()) - matrix.t(), Array1::zeros(matrix.nrows()));
    system.row_mut(0).fill(1.0);
    right[0] = 1.0;
    system.solve(&right).unwrap()
}

fn singular_values(matrix: &Array2<f64>) -> Array1<f64> {
    matrix.svd(false, false).unwrap().1
}

#[test]
fn mild_chains_agree_with_lapack() {
    // OpenBLAS's threaded LU overflows the 2 MiB stack of a test's thread.
    std::thread::Builder::new().stack_size(64 << 20).spawn(compare).unwrap().join().unwrap();
}

fn compare() {
    for (seed, actions) in (0..).zip([vec![4, 4], vec![10, 10], vec![3; 5], vec![2; 9]]) {
        let game = family::planted(Shape::new(actions).unwrap(), 0.1, seed).unwrap();
        let [plain, shared]: [Chain; 2] =
            [LogLinear::new(4).unwrap().chain(&game), FixedShare::new(4, 0.1).unwrap().chain(&game)]
                .map(Result::unwrap);
        let [reversible, matrix] = [&plain, &shared].map(|chain| chain.transition_matrix().unwrap());
        let (mu, states) = (law(&matrix), matrix.nrows());
        let agree = |found: logitchain::Result<logitchain::Real>, truth: f64| {
            assert_relative_eq!(found.unwrap().to_f64(), truth, max_relative = LAPACK_ERROR);
        };
        shared.stationary().unwrap().iter().zip(&mu).for_each(|(mass, truth)| agree(Ok(mass.clone()), *truth));

        let mut spectrum = reversible.eigvals().unwrap().mapv(|value| value.re).to_vec();
        spectrum.sort_by(f64::total_cmp);
        agree(plain.gap(), 1.0 - spectrum[states - 2]);
        let scaled = Array2::from_shape_fn(matrix.dim(), |(a, b)| (mu[a] / mu[b]).sqrt() * matrix[(a, b)]);
        agree(shared.gap_pp_star(), 1.0 - singular_values(&scaled)[1].powi(2));
        agree(shared.matrix_distance(&plain), singular_values(&(&matrix - &reversible))[0]);
        agree(shared.stationary_distance(&plain), (&mu - law(&reversible)).norm_l2());
        let times =
            (Array2::<f64>::eye(states - 1) - matrix.slice(s![1.., 1..])).solve(&Array1::ones(states - 1)).unwrap();
        agree(shared.hitting_time(&Start::Uniform, &[0]), times.sum() / states as f64);
    }
}
