//! Small chains of the kinds that break other tools, and chains with published answers, all given as files.

use std::assert_matches;

use approx::assert_relative_eq;
use logitchain::{Chain, Matrix, MatrixOptions, Real};
use serde_json::{Value, json};

use crate::support::{real, run_on};

fn stationary(matrix: &str, options: &str) -> Value {
    run_on(&format!("stationary --matrix - --json {options}"), matrix).json()
}

fn chain(matrix: &str) -> Chain {
    Matrix::from_bytes(matrix.as_bytes(), MatrixOptions::default()).unwrap().chain()
}

/// The numbers of a JSON list are the words of `expected`, to a relative `tolerance`.
#[track_caller]
pub fn assert_within(list: &Value, expected: &str, tolerance: f64) {
    let computed: Vec<Real> = list.as_array().unwrap().iter().map(real).collect();
    let expected: Vec<Real> = expected.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_relative_eq!(computed[..], expected[..], max_relative = tolerance);
}

#[track_caller]
pub fn assert_list(list: &Value, expected: &str) {
    assert_within(list, expected, 1e-11);
}

/// The tridiagonal chain with these moves up and down, as a list.
fn birth_and_death(last: usize, up: impl Fn(usize) -> f64, down: impl Fn(usize) -> f64) -> String {
    let row = |k: usize| {
        let (up, down) = (if k < last { up(k) } else { 0.0 }, if k > 0 { down(k) } else { 0.0 });
        format!(
            "{k},{},{up:e}\n{k},{},{down:e}\n{k},{k},{:e}\n",
            last.min(k + 1),
            k.saturating_sub(1),
            (1.0 - up - down).max(0.0)
        )
    };
    (0..=last).map(row).collect()
}

#[test]
fn rare_moves_give_tiny_positive_masses() {
    let law = stationary("0.99999999999999999999,1e-20,0\n1/2,0,1/2\n0,1e-40,1", "");
    assert_list(&law["stationary"], "1e-20 2e-40 1");
    let path = birth_and_death(3, |_| 1e-10, |_| 0.5);
    assert_within(
        &stationary(&path, "")["stationary"],
        "0.9999999998 1.9999999996e-10 3.9999999992e-20 7.9999999984e-30",
        1e-14,
    );
    assert_relative_eq!(chain(&path).gap().unwrap().to_f64(), 1.0 - 0.5000099999, epsilon = 1e-10);
}

#[test]
fn several_closed_classes_give_one_law_each() {
    let result = stationary("1/2,1/2,0\n1/4,3/4,0\n0,0,1", "");
    assert!(result["stationary"].is_null());
    assert_list(&result["classes"][0]["stationary"], "1/3 2/3");
    assert_eq!((&result["classes"][1]["states"], &result["classes"][1]["stationary"]), (&json!(["3"]), &json!([1])));
    let six = stationary("0,1,1\n1,0,1\n2,0,0.5\n2,3,0.5\n3,4,1\n4,5,1\n5,3,1", "");
    assert_eq!([&six["classes"][0]["period"], &six["classes"][1]["period"]], [2, 3]);
    assert_list(&six["classes"][1]["stationary"], "1/3 1/3 1/3");
}

#[test]
fn numerals_that_are_names_are_not_indices() {
    let result = stationary("10,20,30\n1/2,1/2,0\n0,0,1\n0,1,0", "");
    assert_list(&result["stationary"], "0 1/2 1/2");
    assert_eq!((&result["transient"], &result["classes"][0]["states"]), (&json!(["10"]), &json!(["20", "30"])));
    assert_eq!(result["classes"][0]["period"], 2);
}

#[test]
fn a_periodic_class_may_sit_beside_an_absorbing_state() {
    let result = stationary("0,1,1/2\n0,2,1/2\n1,0,1/3\n1,4,2/3\n2,3,1\n3,2,1\n4,4,1", "--start 0");
    let [cycle, end] = [&result["classes"][0], &result["classes"][1]];
    assert_list(&cycle["stationary"], "1/2 1/2");
    assert_list(&json!([cycle["probability"], end["probability"], cycle["period"], end["period"]]), "3/5 2/5 2 1");
    assert_list(&cycle["absorption"], "3/5 1/5");
    assert_list(&result["absorption_time"], "9/5 8/5");
}

#[test]
fn a_rounded_row_is_rescaled_and_the_result_says_so() {
    let result = stationary(".333,.333,.333\n.5,.5,0\n0,.25,.75", "");
    assert_list(&result["stationary"], "3/11 4/11 4/11");
    assert!(result["notes"][0].as_str().unwrap().starts_with("row 1 sums to 0.999, not 1; it was rescaled"));
    for row in ["0.7,0.2,0.1\n", "7/10,1/5,1/10\n"] {
        let result = stationary(&row.repeat(3), "");
        assert_list(&result["stationary"], "7/10 1/5 1/10");
        assert_eq!(result["notes"], json!([]));
    }
}

#[test]
fn a_class_with_a_leak_is_transient() {
    let matrix = "0,1,0,0\n1/2,0,1/2,0\n0,.9,0,.1\n0,0,0,1";
    let result = stationary(matrix, "");
    assert_eq!(result["transient"], json!(["1", "2", "3"]));
    assert_list(&result["absorption_time"], "41 40 37");
    assert_list(&json!(chain(matrix).hitting_times(&[3]).unwrap()), "41 40 37 0");
}

#[test]
fn a_stray_transpose_is_pointed_out() {
    run_on("stationary --matrix -", ".9,.3\n.1,.7")
        .fails(2, &["row 1 sums to 1.2", "columns do sum to 1", "--transpose"]);
    assert_list(&stationary(".9,.3\n.1,.7", "--transpose")["stationary"], "3/4 1/4");
}

#[test]
fn negative_eigenvalues_and_periods_are_no_trouble() {
    let flip = chain(".1,.9\n.9,.1");
    // The absolute gap is 0.2, so that of PP* is 1 − 0.8².
    assert_list(&json!([flip.gap().unwrap(), flip.gap_pp_star().unwrap(), flip.mixing_time().unwrap()]), "1.8 0.36 4");
    let periodic = "0,1,0\n1/4,0,3/4\n0,1,0";
    let result = stationary(periodic, "");
    assert_list(&result["stationary"], "1/8 1/2 3/8");
    assert_eq!(result["classes"][0]["period"], 2);
    assert_matches!(chain(periodic).mixing_time(), Err(logitchain::Error::Undefined(_)));
}

#[test]
fn the_worse_action_keeps_its_probability() {
    let result = run_on("matrix - --beta 50 --json", r#"{"potential": [0, 1]}"#).json();
    assert_within(&result["matrix"][1], "1.928749848e-22 1", 1e-9);
}

/// Kemeny and Snell, Finite Markov Chains (1976), pp. 27 and 90.
#[test]
fn kemeny_and_snell() {
    let walk = chain("0,0,1,0,0\n.5,0,.5,0,0\n0,.5,0,.5,0\n0,0,.5,0,.5\n0,0,1,0,0");
    assert_list(&json!(walk.stationary().unwrap()), ".1 .2 .4 .2 .1");
    assert_list(&json!(walk.hitting_times(&[0]).unwrap()), "0 5.5 9 10.5 10");
    assert_list(&json!(walk.hitting_times(&[2]).unwrap()), "1 1.5 0 1.5 1");
}

#[test]
fn two_states() {
    for (matrix, law) in
        [(".4,.6\n.2,.8", "1/4 3/4"), (".5,.5\n0,1", "0 1"), ("-3,3\n4,-4", "4/7 3/7"), ("0,1\n1,0", "1/2 1/2")]
    {
        assert_list(&stationary(matrix, "")["stationary"], law);
    }
}

#[test]
fn the_kandori_mailath_rob_chain() {
    let law = |players: usize, e: f64| {
        let (n, best) = (players as f64, |k: usize| match (3 * k).cmp(&(players - 1)) {
            std::cmp::Ordering::Less => 0.0,
            std::cmp::Ordering::Equal => 0.5,
            std::cmp::Ordering::Greater => 1.0,
        });
        let up = |k: usize| (n - k as f64) / n * (e / 2.0 + (1.0 - e) * best(k));
        let down = |k: usize| k as f64 / n * (e / 2.0 + (1.0 - e) * (1.0 - best(k - 1)));
        chain(&birth_and_death(players, up, down)).stationary().unwrap()
    };
    let large = law(27, 1e-2);
    assert_list(
        &json!([large[0], large[26], large[27], large.min()]),
        "1.784618917993e-21 0.1185042341341 0.8734200960254 1.709017628893e-35",
    );
    assert_list(&json!(law(3, 1e-14)), "5e-15 7.5e-29 1.5e-14 1");
}

#[test]
fn urns_cycles_and_cubes() {
    let urn = chain(&birth_and_death(6, |k| (6 - k) as f64 / 6.0, |k| k as f64 / 6.0));
    assert_list(&json!(urn.stationary().unwrap()), "1/64 6/64 15/64 20/64 15/64 6/64 1/64");
    assert_list(&json!([urn.gap().unwrap()]), "1/3");
    let cycle = chain(&(0..5).map(|k| format!("{k} {} .5\n{k} {} .5\n", (k + 1) % 5, (k + 4) % 5)).collect::<String>());
    assert_relative_eq!(cycle.gap().unwrap(), (1.0 - (0.4 * std::f64::consts::PI).cos()).into());
    assert_list(&json!(cycle.hitting_times(&[0]).unwrap()), "0 4 6 6 4");
    let cube: String =
        (0..64).map(|edge| format!("{0} {1} 1/8\n{0} {0} 1/8\n", edge / 4, (edge / 4) ^ (1 << (edge % 4)))).collect();
    assert_list(&json!([chain(&cube).gap().unwrap()]), "1/4");
}
