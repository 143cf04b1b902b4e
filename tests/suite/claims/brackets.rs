//! The bracket on the log-Sobolev constant, against the closed forms of Diaconis and Saloff-Coste (1996).

use logitchain::dynamics::{RuleSpec, rules};
use logitchain::quantity::LOG_SOBOLEV;
use logitchain::study::{Settings, Study};
use logitchain::{Matrix, MatrixOptions, chain::Reversal, number::Interval};
use ndarray::Array2;

use super::{inline, settings, study};

#[track_caller]
fn assert_brackets(bracket: Interval, exact: f64) {
    let (lower, upper) = (bracket.lower().to_f64(), bracket.upper().to_f64());
    assert!(lower <= exact && exact <= upper && upper <= 3.0 * lower, "{exact} against [{lower}, {upper}]");
}

fn matrix(states: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    Matrix::from_array(Array2::from_shape_fn((states, states), |(a, b)| entry(a, b)), MatrixOptions::default()).unwrap()
}

fn of_study(study: &Study, rule: &'static RuleSpec) -> Interval {
    study.model(rule).unwrap().measure(&LOG_SOBOLEV, &[]).unwrap().interval()
}

fn of_game(json: &str, beta: &str, rule: &'static RuleSpec) -> Interval {
    of_study(&study(inline(json), settings("0.05", Some(beta))), rule)
}

/// The constant of a chain whose rows all equal a law with this least mass.
fn independent(least: f64) -> f64 {
    (1.0 - 2.0 * least) / (1.0 / least - 1.0).ln()
}

#[test]
fn matrices_with_a_known_constant() {
    let complete = |n: usize| matrix(n, |a, b| f64::from(a != b) / (n - 1) as f64);
    let cube = |n: u32| matrix(1 << n, |a, b| [0.5, 0.5 / f64::from(n), 0.0][(a ^ b).count_ones().min(2) as usize]);
    for (chain, exact) in [
        (matrix(2, |_, b| [0.25, 0.75][b]), independent(0.25)),
        (matrix(2, |_, _| 0.5), 0.5),
        (matrix(3, |_, b| [0.2, 0.3, 0.5][b]), independent(0.2)),
        (complete(3), 0.5 / 2f64.ln()),
        (complete(5), 0.75 / 4f64.ln()),
        (cube(2), 0.25),
        (cube(4), 0.125),
        (
            matrix(5, |a, b| f64::from([1, 4].contains(&((a + 5 - b) % 5))) / 2.0),
            (1.0 - (0.4 * std::f64::consts::PI).cos()) / 2.0,
        ),
    ] {
        assert_brackets(chain.chain().log_sobolev(Reversal::Additive).unwrap().bracket, exact);
    }
}

#[test]
fn a_matrix_has_no_closed_form_to_add() {
    let study = Study::new(matrix(3, |_, b| [0.2, 0.3, 0.5][b]), Settings::default()).unwrap();
    assert_brackets(of_study(&study, rules::MATRIX), independent(0.2));
}

/// With one player, log-linear learning draws from μ, so PP* = P.
#[test]
fn one_player_at_any_beta() {
    let game = r#"{"potential": [0, 0.5, 1]}"#;
    assert_brackets(of_game(game, "0", rules::LOG_LINEAR), independent(1.0 / 3.0));
    for beta in [1.0f64, 30.0, 600.0] {
        let least = 1.0 / (1.0 + (beta / 2.0).exp() + beta.exp());
        assert_brackets(of_game(game, &beta.to_string(), rules::LOG_LINEAR), independent(least));
    }
    assert_brackets(of_game(game, "2100", rules::LOG_LINEAR), 1.0 / 2100.0);
}

/// At β = 0 the constant of P is ρ̂, and that of PP* lies between it and twice it. On ten actions the
/// solver's own lower bound is below ρ̂.
#[test]
fn the_comparison_with_uniform_play_raises_the_lower_end() {
    let game = format!("{{\"potential\": {:?}}}", [[0; 10]; 10]);
    let uniform = independent(0.1) / 2.0;
    let [lower, upper] = of_game(&game, "0", rules::LOG_LINEAR).printed_ends();
    assert!(lower.to_f64() >= uniform * (1.0 - 1e-10) && upper.to_f64() <= 2.0 * uniform, "[{lower}, {upper}]");
}
