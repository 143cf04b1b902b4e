//! β as a formula in the time.

use logitchain::number::Scalar;

use super::*;
use crate::support::real;

const WELLS: &str = r#"{"potential": [[4, 0, 1], [-1, 2, 3]]}"#;

#[test]
fn one_player_follows_the_recursion_of_two_states() {
    // Under Metropolis with β = log(t + 2), she leaves the better action with the chance 1/2(t + 2), and the worse with 1/2.
    let times = [0, 1, 7, 300];
    let steps = (0..300).scan(fine(1), |worse, t| {
        *worse = (&*worse + (fine(1) - &*worse) / fine(t + 2)) / fine(2);
        Some(worse.clone())
    });
    let worse: Vec<Real> = std::iter::once(fine(1)).chain(steps).collect();
    for way in WAYS {
        let line = format!(
            "curve --rule metropolis --anneal 'log(t+2)' --times 300,0,7,1 --start 1 --laws --observe 'x=count(1)' {way}"
        );
        let found = result(r#"{"potential": [0, 1]}"#, &line);
        assert!(found["beta"].is_null() && found["anneal"] == "log(t+2)");
        for (place, t) in [3, 0, 2, 1].map(|index| times[index]).into_iter().enumerate() {
            let (point, better) = (&found["curve"][place], fine(1) - &worse[t]);
            let values =
                [("expected_potential", &better), ("optimal_mass", &better), ("x", &worse[t]), ("law", &better)];
            for (field, truth) in values {
                let (value, accuracy) =
                    (if field == "law" { &point[field][1] } else { &point[field] }, &found["accuracy"][field]);
                assert!((real(value) - truth).abs() <= real(&accuracy["error"]), "{field} at {t} {way}");
                assert!(
                    real(&accuracy["error"]).to_f64() < if way.contains("digits") { 1e-28 } else { 1e-11 },
                    "{way}"
                );
                assert!(accuracy["basis"] == "proved" || !way.contains("certify"));
            }
            assert!(point["tv"].is_null() && point["relative_entropy"].is_null());
        }
    }
}

#[test]
fn a_constant_beta_gives_the_usual_curve_and_the_usual_runs() {
    let cases = [
        (WELLS, "--target 1,1 --start 2,3 --schedule round-robin --beta-factors 1,2"),
        (WELLS, "--target 2,2 --rule noisy --noise-bound 0.1 --schedule everybody"),
        (WELLS, "--target 2,1 --choose '2 + beta + u'"),
        (WELLS, "--target 2,1 --rule alpha-rank --population 3"),
        (STAG_HUNT, "--target stag --rule fermi --mutation 0.01"),
        (r#"{"potential": [[2, 0], [0, 1]]}"#, "--target 2,2 --rule binary"),
    ];
    for (game, options) in cases {
        let [annealed, plain] =
            ["anneal", "beta"].map(|beta| result(game, &format!("curve --{beta} 3/2 --times 0,40 --laws {options}")));
        for field in ["law", "reached", "expected_potential"] {
            assert_near(&annealed["curve"][1][field], &plain["curve"][1][field], 1e-11, options);
        }
        let options = options.splitn(3, ' ').last().unwrap();
        let [annealed, plain] = ["anneal", "beta"]
            .map(|beta| result(game, &format!("simulate --{beta} 3/2 --steps 30 --runs 50 --paths 3 {options}")));
        ["counts", "visits", "paths"].iter().for_each(|field| assert_eq!(annealed[field], plain[field], "{options}"));
    }
}

#[test]
fn a_long_run_in_a_slow_chain_stays_within_its_stated_error() {
    // Most of the mass changes its state in each step, but hardly any its well. The truth comes from squaring.
    let game = r#"{"potential": [[9, 9, 0, 0], [9, 8.5, 0, 0], [0, 0, 8, 8], [0, 0, 8, 7.7]]}"#;
    let found = result(game, "curve --anneal 1.7 --times 30000 --laws --start 3,3");
    let truth = result(game, "curve --beta 1.7 --times 30000 --laws --start 3,3 --digits 30");
    let pairs = found["curve"][0]["law"].as_array().unwrap().iter().zip(truth["curve"][0]["law"].as_array().unwrap());
    let miss = pairs.fold(fine(0), |total, (found, truth)| total + (real(found) - real(truth)).abs());
    let accuracy = &found["accuracy"]["law"];
    assert!(miss <= real(&accuracy["error"]) && real(&accuracy["error"]).to_f64() < 1e-12, "{miss} {accuracy}");
    assert_eq!(accuracy["method"], "sparse steps in 53 bits");
}

#[test]
fn the_times_run_to_a_thousand_by_default() {
    let found = result(WELLS, "curve --anneal 't/100' --points 4 --simulate 10");
    let last = found["curve"].as_array().unwrap().last().unwrap();
    assert_eq!([&found["curve"][0]["t"], &last["t"], &last["simulated"]["t"]], [&json!(0), &json!(1000), &json!(1000)]);
}
