//! The games of `docs/claims.md`, against numbers that were computed apart, in 60 digits or closed form.

use logitchain::claims::Finding;
use logitchain::claims::Verdict::{self, Holds, Violated};
use logitchain::dynamics::RuleSpec;
use logitchain::dynamics::rules::{BINARY, FIXED_SHARE, LOG_LINEAR, MODIFIED, XI};
use logitchain::game::family::funnel;
use logitchain::number::parse_exact;
use logitchain::study::{Settings, Study};
use logitchain::{AnyGame, Matrix, MatrixOptions, Precision, chain::Reversal};
use ndarray::Array2;

use super::{assert_digits, finding, settings, study};

fn fixture(name: &str, settings: Settings) -> Study {
    study(AnyGame::read(format!("fixtures/counterexamples/{name}.json")).unwrap(), settings)
}

#[track_caller]
fn expect(study: &Study, id: &str, rule: &'static RuleSpec, verdict: Verdict) -> Finding {
    let found = finding(study, id, rule);
    assert_eq!(found.verdict, verdict, "{found:?}");
    found
}

#[track_caller]
fn assert_beta(found: &Finding, expected: &str) {
    assert_digits(&Precision::Double.real(found.beta.as_ref().unwrap()), expected);
}

#[test]
fn lemma_4_fails_at_its_threshold_and_the_repair_holds() {
    for (name, epsilon, numbers) in [
        ("lemma-4-2x2", "0.22", ["0.7593367485", "0.2547305249", "5.75302897", "0.0793069369"]),
        ("lemma-4-4x4", "0.25", ["1.240619713", "0.327021291", "10.8322008", "0.102352312"]),
    ] {
        let game = fixture(name, settings(epsilon, None));
        let printed = expect(&game, "lemma-4", LOG_LINEAR, Violated);
        let corrected = expect(&game, "lemma-4-corrected", BINARY, Holds);
        assert_beta(&printed, numbers[0]);
        assert_digits(&printed.measured, numbers[1]);
        assert_beta(&corrected, numbers[2]);
        assert_digits(&corrected.measured, numbers[3]);
    }
}

#[test]
fn eq_6_does_not_give_half_of_epsilon() {
    let game = fixture("theorem-3-half-step", settings("0.24", None));
    let step = expect(&game, "theorem-3-stationary", LOG_LINEAR, Violated);
    assert_beta(&step, "0.3623759328");
    assert_digits(&step.measured, "0.1436299741");
    expect(&game, "theorem-3-stationary-corrected", LOG_LINEAR, Holds);
    expect(&game, "theorem-3", LOG_LINEAR, Holds);
}

#[test]
fn theorems_3_and_7_promise_a_negative_time_at_tiny_beta() {
    let game = fixture("theorem-3-small-beta", settings("0.2499", None));
    let three = expect(&game, "theorem-3", LOG_LINEAR, Violated);
    assert_beta(&three, "4.267463325e-4");
    assert_digits(&three.bound, "-775.294");
    assert_digits(&three.details["regret_at_time"], "1");
    assert_digits(&expect(&game, "theorem-7", BINARY, Violated).bound, "-6202.35");
    assert_digits(&expect(&game, "theorem-3-corrected", LOG_LINEAR, Holds).bound, "4264.98");
}

#[test]
fn lemma_2_has_a_negative_bound_on_two_states() {
    let game = fixture("flat-2", settings("0.9", None));
    let printed = expect(&game, "lemma-2", LOG_LINEAR, Violated);
    assert_digits(&printed.measured, "0");
    assert_digits(&printed.bound, "-0.3116");
    expect(&game, "lemma-2-corrected", LOG_LINEAR, Holds);
}

#[test]
fn the_printed_matrices_and_variance_are_off() {
    let game = fixture("flat-4x4", settings("0.05", Some("0")));
    for (id, rule, row_sum) in [
        ("eq-4", LOG_LINEAR, "0.875000"),
        ("eq-18", LOG_LINEAR, "0.875000"),
        ("eq-30", FIXED_SHARE, "0.875000"),
        ("eq-24", BINARY, "0.437500"),
    ] {
        assert_digits(&expect(&game, id, rule, Violated).measured, row_sum);
    }
    let variance = expect(&game, "variance", LOG_LINEAR, Violated);
    assert!(variance.measured.unwrap().to_f64() >= 0.4551);
    assert_digits(&variance.bound, "0.375000");
    assert_digits(&expect(&game, "rho-gap", LOG_LINEAR, Holds).bound, "0.750000");
    assert_digits(&expect(&game, "lemma-13", LOG_LINEAR, Holds).measured, "0.22755981");
}

#[test]
fn the_needle_breaks_the_upper_hypothesis_and_the_printed_omega() {
    let holding = expect(&fixture("needle-4x4", settings("0.05", Some("2"))), "hyp-7", LOG_LINEAR, Violated);
    assert_digits(&holding.measured, "0.7112");
    let omega = expect(&fixture("needle-4x4", settings("0.5", None)), "theorem-9-omega", LOG_LINEAR, Violated);
    assert_beta(&omega, "0.69314718056");
    assert_digits(&omega.details["time"], "7135.83");
    assert_digits(&omega.measured, "0.882352941176");
}

#[test]
fn corollary_11_holds_for_the_spectral_norm_only() {
    let game = fixture("cor-11-frobenius", settings("0.05", Some("10")).with(&XI, parse_exact("0.1").unwrap()));
    let frobenius = expect(&game, "cor-11-frobenius", FIXED_SHARE, Violated);
    assert_digits(&frobenius.measured, "0.4898089953");
    assert_digits(&frobenius.bound, "0.4618802154");
    assert_digits(&expect(&game, "cor-11-norm", FIXED_SHARE, Holds).measured, "0.17317");
}

#[test]
fn eq_23_and_its_corollaries_fail_on_counts() {
    let game = fixture("eq-23-symmetric", settings("0.6", None));
    for id in ["eq-23", "cor-6", "cor-15"] {
        let printed = expect(&game, id, MODIFIED, Violated);
        assert_beta(&printed, "0.1756008594");
        assert_digits(&printed.measured, "0.6118566761");
    }
    for id in ["modified-law", "eq-23-corrected", "cor-15-corrected"] {
        expect(&game, id, MODIFIED, Holds);
    }
}

/// `numbers` are μ_min, p, an upper bound on ρ from the birth-death chain, and the claimed lower bound.
fn assert_funnel_breaks(id: &str, players: usize, radius: usize, beta: &str, numbers: [&str; 4]) {
    let game = study(AnyGame::Symmetric(funnel(players, 4, radius).unwrap()), settings("0.05", Some(beta)));
    let printed = expect(&game, id, LOG_LINEAR, Violated);
    assert_digits(&printed.details["mu_min"], numbers[0]);
    assert_digits(&printed.details["p_min"], numbers[1]);
    assert!(printed.measured.unwrap().to_f64() <= numbers[2].parse::<f64>().unwrap() * (1.0 + 1e-5));
    assert_digits(&printed.bound, numbers[3]);
    expect(&game, &format!("{id}-corrected"), LOG_LINEAR, Holds);
}

#[test]
fn the_funnel_of_12_breaks_eq_21() {
    assert_funnel_breaks("eq-21", 12, 3, "16", ["3.65896e-8", "4.75902e-3", "6.99657e-5", "9.61111e-5"]);
}

#[test]
fn the_funnel_of_40_breaks_lemma_5() {
    assert_funnel_breaks("lemma-5", 40, 8, "55", ["4.80812e-25", "1.03010e-3", "1.43652e-13", "1.56768e-13"]);
}

/// The chain of `docs/claims.md` that meets all of Eq 7, on the number d of players outside the first pair of
/// actions. Functions of d bound ρ(P) from above, and ρ(PP*) ≤ 2ρ(P).
#[test]
fn the_upper_half_of_eq_7_does_not_save_lemma_5() {
    let weight = |d: usize| (55.0 * 9usize.saturating_sub(d) as f64 / 9.0).exp();
    let step = |from: usize, to: usize| match to {
        _ if to == from + 1 => (80 - from) as f64 / 80.0 * weight(to) / (weight(from) + weight(to)),
        _ if to + 1 == from => from as f64 / 80.0 * weight(to) / (weight(from) + weight(to)),
        _ => 0.0,
    };
    let stay = |d: usize| 1.0 - (0..=80).map(|to| step(d, to)).sum::<f64>();
    let entries = Array2::from_shape_fn((81, 81), |(from, to)| if from == to { stay(from) } else { step(from, to) });
    let chain = Matrix::from_array(entries, MatrixOptions::default()).unwrap().chain();
    let (p, mu_min) = (0.5 / (1.0 + weight(8)), chain.stationary().unwrap()[80].to_f64() / 2f64.powi(80));
    let claimed = (0.8 * std::f64::consts::PI).powi(2) * 4f64.powi(78) * mu_min * p.powi(3) / 6400.0;
    assert_digits(&logitchain::Real::from(claimed), "4.74943e-14");
    assert_digits(&chain.gap().unwrap(), "3.788e-14");
    assert!(2.0 * chain.log_sobolev(Reversal::Additive).unwrap().bracket.upper().to_f64() < claimed);
}

/// The brackets of the two constants overlap here, and 455 states are too many for a tie.
#[test]
fn eq_20_is_decided_move_by_move_on_counts() {
    let game = study(AnyGame::Symmetric(funnel(12, 4, 3).unwrap()), settings("0.05", None));
    for id in ["eq-20", "eq-20-corrected"] {
        assert_eq!(expect(&game, id, FIXED_SHARE, Holds).quantity.as_deref(), Some("ρ(PP*)/ρ(P)"));
    }
}
