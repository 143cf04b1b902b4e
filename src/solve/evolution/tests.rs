//! Each way of moving a law, against a closed form and its own error.

use dashu_int::UBig;
use ndarray::Array2;

use super::powers::Powers;
use super::resolvent::Resolvents;
use super::resolvent_series::{FULL_ACCURACY, ResolventSeries};
use super::wells::Wells;
use crate::linalg::{Side, Sparse, block_of};
use crate::markov::{Facts, Source};
use crate::number::{Scalar, Wide};
use crate::solve::problem::Problem;

/// Two states, left with the chances 3r and r. From the first, the second has the mass ¾(1 − (1 − 4r)^t).
fn two_states(r: f64) -> (Array2<f64>, impl Fn(f64) -> f64) {
    (ndarray::array![[1.0 - 3.0 * r, 3.0 * r], [r, 1.0 - r]], move |t: f64| -0.75 * (t * (-4.0 * r).ln_1p()).exp_m1())
}

#[test]
fn squaring_keeps_a_move_that_the_diagonal_cannot_hold() {
    let ((matrix, truth), powers) = (two_states(1e-30), Powers::<f64>::new(2, 53));
    let steps = UBig::from(10u8).pow(29);
    let (law, products) = powers.advance(Side::Row, block_of(vec![1.0, 0.0]), &steps, &|| Ok(matrix.clone())).unwrap();
    let error = (powers.rounding(97) + products as f64 * powers.product_rounding()) * f64::EPSILON / 2.0;
    assert!((law[(1, 0)] - truth(1e29)).abs() <= error && error < 1e-13);
}

#[test]
fn a_series_serves_every_time_of_its_window() {
    let (matrix, truth) = two_states(1e-12);
    let problem = Problem::new(std::sync::Arc::new(Saddle), Facts { states: 2, moves: 4, ..Facts::default() });
    let series = ResolventSeries::new(Resolvents::new(&problem, Some(Sparse::from_dense(matrix))), false, true);
    let window = series.index(Wide::from_f64(1e11)).unwrap();
    let expansion =
        series.expand(window, (Side::Row, &block_of(vec![1.0, 0.0])), Wide::ZERO, FULL_ACCURACY).unwrap().unwrap();
    for time in [4e10, 1e11, 1e12] {
        let (law, rounding) = series.sum(&expansion, Wide::from_f64(time));
        assert!((law[1] - truth(time)).abs() <= rounding.size(53) && rounding.size::<f64>(53) < 1e-12);
    }
}

/// Two wells, joined through a state that is left at once for either.
struct Saddle;

impl Source for Saddle {
    fn facts(&self) -> Facts {
        Facts { states: 3, moves: 6, ..Facts::default() }
    }

    fn moves<S: Scalar>(&self, _: usize) -> crate::Result<Sparse<S>> {
        let chances = ndarray::array![[1.0, 1e-40, 0.0], [0.25, 0.0, 0.75], [0.0, 1e-50, 1.0]];
        Ok(Sparse::from_dense(chances.mapv(S::from_f64)))
    }
}

#[test]
fn wells_are_joined_at_the_rates_of_crossing_the_saddle() {
    let problem = Problem::new(std::sync::Arc::new(Saddle), Saddle.facts());
    let wells = Wells::<f64>::new(&problem, &Saddle.moves(53).unwrap()).unwrap();
    let (rates, error) = (wells.rates.to_dense(), wells.rounding.size::<f64>(53));
    assert!((rates[(0, 1)] / 0.75e-40 - 1.0).abs() <= error && (rates[(1, 0)] / 0.25e-50 - 1.0).abs() <= error);
}
