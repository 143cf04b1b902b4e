//! `passage`, `spectrum`, `curve --target`, and the quantities that rest on them.

use std::f64::consts::{PI, TAU};

use logitchain::chain::question;
use logitchain::game::{Shape, family};
use logitchain::number::Scalar;
use logitchain::{Chain, FixedShare, Goal, LogLinear, Matrix, MatrixOptions, Method, Metropolis, Real, Rule};
use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::support::{Scratch, real, run, run_on};

const WAYS: [&str; 4] = ["", "--method dense", "--certify", "--digits 25"];
const GAME: &str = r#"{"potential": [[0.3, 0.9, 0.1], [0.7, 0.2, 0.55], [0, 0.45, 1]]}"#;
const NO_POTENTIAL: &str = r#"{"utilities": [[[1, 0, 0.5], [0, 1, 0.2]], [[0, 1, 0.3], [1, 0, 0.6]]]}"#;

/// The `values` are the `truths`, where `-` is none, within the `part` of each.
#[track_caller]
fn assert_near<'a>(values: impl IntoIterator<Item = &'a Value>, truths: &str, part: f64) {
    let values: Vec<&Value> = values.into_iter().collect();
    assert_eq!(values.len(), truths.split_whitespace().count(), "{values:?}");
    for (value, truth) in values.iter().zip(truths.split_whitespace()) {
        let is_near = |truth: Real| (real(value) - &truth).abs() <= truth.abs() * Real::from(part);
        assert!(if truth == "-" { value.is_null() } else { is_near(real(&truth.into())) }, "{truth} in {values:?}");
    }
}

/// The list `field` is the exact `truths`, within the error that the `result` states, which keeps the promise.
#[track_caller]
fn assert_field(result: &Value, field: &str, truths: &str) {
    let accuracy = &result["accuracy"][field];
    let error = real(&accuracy["error"]).to_f64();
    assert!(error <= if result["digits"].is_null() { 1e-11 } else { 1e-23 }, "{field}: {accuracy}");
    assert_eq!(accuracy["basis"] == "proved", result["certify"] == true, "{field}: {accuracy}");
    let rows = result[field].as_array().unwrap().iter();
    assert_near(rows.flat_map(|row| row.as_array().map_or(std::slice::from_ref(row), Vec::as_slice)), truths, error);
}

fn column<'a>(rows: &'a Value, field: &'a str) -> impl Iterator<Item = &'a Value> {
    rows.as_array().unwrap().iter().map(move |row| &row[field])
}

fn hard(command: &str, file: &str, options: &str) -> Value {
    run(&format!("{command} --matrix fixtures/hard/{file}.csv {options} --json")).json()
}

#[test]
fn the_chance_of_having_failed() {
    for way in WAYS {
        let result = hard("curve", "machine", &format!("--start ok --target failed --times 1,2,5,10 {way}"));
        assert_near(column(&result["curve"], "reached"), "0.05 0.12 0.32910875 0.581354849625", 1e-11);
        assert_eq!(result["accuracy"]["reached"]["basis"] == "proved", way == "--certify");
    }
}

#[test]
fn committors_both_ways() {
    for way in WAYS {
        let result = hard("passage", "folding", &format!("--target F --avoid U {way}"));
        assert_field(&result, "probability", "0 29/71 77/142 20/71 1");
        assert_field(&result, "backward_committor", "1 255/284 255/284 459/923 0");
    }
}

#[test]
fn all_passage_and_return_times() {
    for way in WAYS {
        let result = hard("passage", "cycle", &format!("--pairs {way}"));
        assert_field(&result, "passage_times", "46/13 60/19 40/7 80/13 46/19 30/7 90/13 50/19 23/7");
    }
}

#[test]
fn visits_before_absorption() {
    for way in WAYS {
        let result = hard("passage", "ward", &format!("--start ward --target home {way}"));
        assert_field(&result, "visits", "25/7 25/21 10/7 0");
        assert_field(&result, "probability", "1 1 1 1");
    }
}

#[test]
fn complex_eigenvalues() {
    for way in WAYS {
        let all = &hard("spectrum", "rotor", way)["eigenvalues"];
        assert_near(column(all, "real"), "1 0.9767483959 -0.3483741979 -0.3483741979", 1e-9);
        assert_near(column(all, "imaginary"), "0 0 0.6090839812 -0.6090839812", 1e-9);
        assert_near(column(all, "timescale"), "- 42.50582484 2.822587358 2.822587358", 1e-9);
    }
}

#[test]
fn what_may_never_happen_has_no_mean() {
    for way in WAYS {
        let result = hard("passage", "ward", &format!("--start ward --target icu {way}"));
        assert_field(&result, "probability", "5/19 1 1/19 0");
        assert_field(&result, "mean_time", "- 0 - -");
        assert_field(&result, "visits", "50/19 0 20/19 -");
        let pairs = hard("passage", "ward", &format!("--pairs {way}"));
        assert_field(&pairs, "passage_times", "- - - 130/21 10/3 - - 200/21 - - - 110/21 - - - 1");
    }
    let result = hard("passage", "ward", "--target home --avoid icu");
    assert!(result["backward_committor"].is_null() && result["notes"].to_string().contains("reaches every other"));
}

#[test]
fn in_continuous_time() {
    let scratch = Scratch::new();
    let file = scratch.file("rates.csv", "-2,2,0\n0,-2,2\n2,0,-2\n");
    for way in WAYS {
        let result = |command: &str| run(&format!("{command} --matrix {file} --rates {way} --json")).json();
        assert_field(&result("passage --pairs"), "passage_times", "3/2 1/2 1 1 3/2 1/2 1/2 1 3/2");
        assert_field(&result("passage --start 1 --target 3"), "visits", "1/2 1/2 0");
        let all = &result("spectrum")["eigenvalues"];
        assert_near(column(all, "real"), "0 -3 -3", 1e-11);
        assert_near(column(all, "imaginary"), "0 1.7320508075688772 -1.7320508075688772", 1e-11);
        // 1 − 3/e².
        let curve = &result("curve --start 1 --target 3 --times 1")["curve"];
        assert_near(column(curve, "reached"), "0.5939941502901619", 1e-11);
    }
}

#[test]
fn bad_requests_are_refused() {
    let folding = "--matrix fixtures/hard/folding.csv";
    run(&format!("passage {folding}")).fails(2, &["--target"]);
    run(&format!("passage {folding} --target F --avoid F")).fails(2, &["--avoid", "also a target"]);
    run(&format!("passage {folding} --target F --avoid G")).fails(2, &["--avoid"]);
    run(&format!("passage {folding} --pairs --target F")).fails(2, &["--pairs"]);
    run(&format!("spectrum {folding} --count 0")).fails(2, &["--count"]);
    run("spectrum fixtures/planted-10x10.json --target 1,1").fails(2, &["takes no --target"]);
}

/// d(`times[0]`), sep(`times[1]`), `max_hit`, `kemeny`, `abs_gap` and `bottleneck`, and then `lambda_min`.
#[track_caller]
fn assert_quantities(game: &str, options: &str, times: [&str; 2], truths: &str, lambda_min: f64) {
    let line = format!(
        "analyze - {options} --let far=d({}) --let apart=sep({}) --json \
         --only far,apart,max_hit,kemeny,abs_gap,bottleneck,lambda_min",
        times[0], times[1]
    );
    let result = run_on(&line, game).json();
    let (rule, truths): (_, Vec<&str>) = (&result["rules"][0], truths.split(' ').collect());
    let absolute =
        [("far", truths[0].parse().unwrap()), ("apart", truths[1].parse().unwrap()), ("lambda_min", lambda_min)];
    for (field, truth) in absolute {
        assert!((real(&rule[field]).to_f64() - truth).abs() < 1e-11, "{options}: {field} of {rule}");
    }
    let [lower, upper] = ["lower", "upper"].map(|end| &rule["bottleneck"][end]);
    let relative = [&rule["max_hit"], &rule["kemeny"], &rule["abs_gap"], lower, upper];
    assert_near(relative, &format!("{} {}", truths[2..].join(" "), truths[5]), 1e-11);
    let mut accuracies = rule["accuracy"].as_object().unwrap().values();
    assert!(!options.contains("--certify") || accuracies.all(|accuracy| accuracy["basis"] == "proved"), "{rule}");
}

/// The truths are NumPy's, from the definitions.
#[test]
fn quantities_of_mild_games() {
    let cases = [
        (
            GAME,
            "log-linear",
            "0.39874555256853 0.15479722885115 69.033553017761 16.563966893125 0.16844963210128 0.15090512627758",
            0.0,
        ),
        (
            GAME,
            "binary",
            "0.60573473680595 0.5707205381396 116.03845493397 37.91979189901 0.0685035226002 0.067730648145199",
            0.37159771781666,
        ),
        (
            GAME,
            "metropolis",
            "0.56068375783821 0.49080485980033 96.76129036552 30.323133325322 0.082828630316829 0.091247129606844",
            0.20433265618237,
        ),
        (
            GAME,
            "fixed-share --xi 0.1",
            "0.35574170711962 0.10061361858102 47.187315847118 15.293719530559 0.20160466889116 0.1722989569959",
            -7.0124265638233e-5,
        ),
        (
            NO_POTENTIAL,
            "log-linear",
            "0.20269959399769 0.011469155737761 20.51254406277 6.3389551372121 0.34613355017938 0.25242441808935",
            -0.037808183775785,
        ),
    ];
    for (game, rule, truths, lambda_min) in cases {
        for way in WAYS {
            assert_quantities(game, &format!("--beta 3 --rule {rule} {way}"), ["3", "12"], truths, lambda_min);
        }
    }
}

/// The truths are from mpmath and Arb, in 3,200 digits.
#[test]
fn quantities_past_the_range_of_doubles() {
    let cases = [
        (
            "log-linear",
            "1e412",
            "5.744954734386835e-5 5.744954734386835e-5 1.043306701073309e912 1.024107130288157e411 9.764603432832519e-412 1.952920686566504e-411",
            0.0,
        ),
        (
            "metropolis",
            "1e412",
            "0.038585920962725 0.038585920962725 1.564960051609964e912 3.072321390864472e411 3.254867810944173e-412 6.509735621888346e-412",
            1.0 / 3.0,
        ),
        (
            "fixed-share --xi 1e-300",
            "1e301",
            "0.004491964666056978 0.006737946999085467 2.1e301 2.0e300 5.0e-301 5.0e-301",
            -4.6279760138198e-115,
        ),
    ];
    for (rule, t, truths, lambda_min) in cases {
        // The other two proofs of sep take long, as they need more bits.
        for way in &WAYS[..if rule == "metropolis" { 3 } else { 2 }] {
            assert_quantities(GAME, &format!("--beta 2100 --rule {rule} {way}"), [t, t], truths, lambda_min);
        }
    }
}

#[test]
fn eigenvalues_on_three_time_scales() {
    for way in WAYS {
        let result = run_on(&format!("spectrum - --beta 2100 --rule metropolis --count 5 {way} --json"), GAME).json();
        let truths = "0 3.254867810944173e-412 1.312371995369876e-138 1/3 1/3";
        assert_near(column(&result["eigenvalues"], "abs_gap"), truths, 1e-11);
    }
}

#[test]
fn an_eigenvalue_of_zero_is_no_violation() {
    for options in ["--beta 2100", "--beta 1 --method dense", "--beta 1 --certify", "--beta 1 --rule binary"] {
        let result = run_on(&format!("check - --bound 0<=lambda_min {options} --json"), GAME).json();
        assert_eq!(result["claims"][0]["verdict"], "holds", "{options}");
    }
}

#[test]
fn eigenvalues_on_and_near_the_unit_circle() {
    let scratch = Scratch::new();
    let cases = [
        // Nearly periodic: −1 + 2e, and the cube roots of unity less 3e/2.
        ("1e-400,1\n1,1e-400\n", "1 -1", "0 2e-400"),
        ("1e-40,1,0\n0,1e-40,1\n1,0,1e-40\n", "1 -0.5 -0.5", "0 1.5e-40 1.5e-40"),
        ("0,1,0\n0,0,1\n1,0,0\n", "1 -0.5 -0.5", "0 0 0"),
        ("0,1,0\n0.5,0,0.5\n0,1,0\n", "1 -1 0", "0 0 1"),
        ("1,0,0\n0.25,0.5,0.25\n0,0,1\n", "1 1 0.5", "0 0 0.5"),
        // A Jordan block, in a chain whose states all reach each other.
        ("0.75,0.25,0\n0.25,0.5,0.25\n0.25,0,0.75\n", "1 0.5 0.5", "0 0.5 0.5"),
        ("1\n", "1", "0"),
    ];
    for (matrix, reals, gaps) in cases {
        for way in WAYS {
            let result = run(&format!("spectrum --matrix {} {way} --json", scratch.file("p.csv", matrix))).json();
            assert_near(column(&result["eigenvalues"], "real"), reals, 1e-11);
            assert_near(column(&result["eigenvalues"], "abs_gap"), gaps, 1e-11);
        }
    }
}

fn ring(states: usize, forth: f64, back: f64) -> Chain {
    let moves = (0..states).flat_map(|at| {
        [(at, (at + 1) % states, forth), (at, (at + states - 1) % states, back), (at, at, 1.0 - forth - back)]
    });
    Matrix::from_triplets(states, moves.filter(|entry| entry.2 > 0.0), MatrixOptions::default()).unwrap().chain()
}

#[track_caller]
fn assert_close(value: &Real, truth: f64) {
    assert!((value.to_f64() - truth).abs() <= 1e-11 * truth, "{value} is not {truth}");
}

#[test]
fn rings_have_closed_forms() {
    let (size, walk) = (151.0, ring(151, 0.5, 0.5));
    // The modulus cos(kπ/n) occurs twice, and its eigenvalue is negative for odd k.
    for (rank, eigenvalue) in walk.eigenvalues(7).unwrap().iter().enumerate() {
        let k = rank.div_ceil(2);
        assert_close(&eigenvalue.abs_gap, 2.0 * (k as f64 * PI / size / 2.0).sin().powi(2));
        assert_eq!(eigenvalue.real < Real::zero(), k % 2 == 1);
    }
    for (from, row) in walk.passage_times().unwrap().iter().enumerate() {
        for (to, time) in row.iter().enumerate() {
            assert_close(time.as_ref().unwrap(), (from.abs_diff(to) * (151 - from.abs_diff(to))) as f64);
        }
    }
    assert_close(&walk.solve(question::Kemeny).unwrap().value, (size * size - 1.0) / 6.0);
    assert_close(&-walk.solve(question::LeastEigenvalue).unwrap().value, (PI / size).cos());
    let bracket = walk.solve(question::Bottleneck).unwrap().map(|(ratio, _)| ratio).interval();
    assert!(bracket.contains(&(1.0 / 75.0).into()) && bracket.lower().to_f64() > 1.0 / 200.0, "{bracket}");
    assert_close(&ring(17, 0.25, 0.25).solve(question::Bottleneck).unwrap().value.0, 1.0 / 16.0);
    let turning = &ring(24, 0.5, 0.0).eigenvalues(2).unwrap()[1];
    assert_close(&turning.abs_gap, 2.0 * (PI / 48.0).sin().powi(2));
    assert_close(&turning.imaginary, (TAU / 24.0).sin() / 2.0);
}

#[track_caller]
fn assert_agrees_with_proof(chain: &Chain, count: usize, case: &str) {
    let proving = chain.with_goal(Goal { certify: true, method: Method::Dense, ..Goal::default() });
    let [found, proved] = [chain, &proving].map(|chain| chain.solve(question::Eigenvalues { count }).unwrap());
    for (own, truth) in found.value.iter().zip(&proved.value) {
        let allowed = found.error.absolute(&own.abs_gap) + proved.error.absolute(&truth.abs_gap);
        assert!((&own.abs_gap - &truth.abs_gap).abs() <= allowed, "{case}: {own:?} is not {truth:?}");
    }
    let [found, proved] = [chain, &proving].map(|chain| chain.solve(question::PassageTimes).unwrap());
    for (own, truth) in found.value.iter().flatten().flatten().zip(proved.value.iter().flatten().flatten()) {
        assert!((own - truth).abs() <= found.error.absolute(own) + proved.error.absolute(truth), "{case}");
    }
}

#[test]
fn stated_errors_hold_against_proofs() {
    let mut random = ChaCha8Rng::seed_from_u64(14);
    for seed in 0..24 {
        let (states, is_symmetric) = (random.random_range(2..8), seed % 2 == 0);
        let mut weights = Array2::from_shape_fn((states, states), |_| 10f64.powf(-random.random_range(0.0..30.0)));
        if is_symmetric {
            weights = &weights + &weights.t();
        }
        let chances = &weights / &weights.sum_axis(ndarray::Axis(1)).insert_axis(ndarray::Axis(1));
        let chain = Matrix::from_array(chances, MatrixOptions::default()).unwrap().chain();
        assert_agrees_with_proof(&chain, 4, &format!("matrix {seed}"));
    }
    for (seed, beta) in [0, 1, 10, 60, 200].into_iter().enumerate() {
        let game = family::planted(Shape::new(vec![2, 3, 2]).unwrap(), 0.1, seed as u64).unwrap();
        assert_agrees_with_proof(&LogLinear::new(beta).unwrap().chain(&game).unwrap(), 6, &format!("logit {beta}"));
        assert_agrees_with_proof(
            &Metropolis::new(beta).unwrap().chain(&game).unwrap(),
            12,
            &format!("Metropolis {beta}"),
        );
    }
}

/// At β = 0 each of N players adds 1/N to the gap, in A − 1 ways.
#[test]
fn eigenvalues_keep_their_multiplicities_on_a_larger_chain() {
    let game = family::planted(Shape::new(vec![2; 8]).unwrap(), 0.1, 1).unwrap();
    for (rank, eigenvalue) in
        LogLinear::new(0).unwrap().chain(&game).unwrap().eigenvalues(10).unwrap().iter().enumerate()
    {
        assert_close(&eigenvalue.abs_gap, rank.div_ceil(8) as f64 / 8.0);
    }
    let cold = LogLinear::new(300).unwrap().chain(&game).unwrap();
    let ratio = &cold.eigenvalues(10).unwrap()[1].abs_gap / cold.gap().unwrap();
    assert_close(&ratio, 1.0);
}

#[test]
fn a_chain_that_is_not_reversible_stays_in_doubles() {
    let game = logitchain::Game::read("fixtures/wells-3x3x3.json").unwrap();
    let chain = FixedShare::new(100, "1e-25").unwrap().chain(&game).unwrap();
    assert_eq!(chain.solve(question::Eigenvalues { count: 3 }).unwrap().trace.bits, 53);
    assert_agrees_with_proof(&chain, 3, "fixed-share");
}

/// Past 192 states the first halving is sparse. One elimination for each target shares none of its steps.
#[test]
fn all_pairs_of_a_sparse_chain_are_its_hitting_times() {
    for (actions, beta) in [(vec![2; 8], 5), (vec![3, 3, 3, 3, 3], 40), (vec![2, 5, 3, 3, 3], 2100)] {
        let game = family::random(Shape::new(actions).unwrap(), 3).unwrap();
        let chain = FixedShare::new(beta, "1e-400").unwrap().chain(&game).unwrap();
        let pairs = chain.passage_times().unwrap();
        for target in [0, 101, chain.states() - 1] {
            let times = chain.solve(question::HittingTimes { targets: &[target] }).unwrap().value;
            for (row, time) in pairs.iter().zip(times) {
                approx::assert_relative_eq!(row[target].clone().unwrap(), time.unwrap(), max_relative = 1e-12);
            }
        }
    }
}
