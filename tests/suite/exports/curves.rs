//! Several curves in one result are the curves that each would be alone.

use serde_json::{Value, json};

use super::{PLANTED, WELLS};
use crate::support::{Scratch, run};

fn points(line: &str) -> Vec<Value> {
    run(&format!("curve {line} --json")).json()["curve"].as_array().unwrap().clone()
}

#[test]
fn each_combination_is_its_own_curve_with_its_labels() {
    let mut expected = Vec::new();
    for (game, start, beta) in
        [PLANTED, WELLS].map(|g| ["uniform", "1,2"].map(|s| [2, 7].map(|b| (g, s, b)))).concat().concat()
    {
        for mut point in points(&format!("{game} --start {start} --beta {beta} --points 5")) {
            assert!(point.get("beta").is_none());
            (point["game"], point["start"], point["beta"]) = (json!(game), json!(start), json!(beta));
            expected.push(point);
        }
    }
    assert_eq!(points(&format!("{PLANTED} {WELLS} --start uniform --start 1,2 --beta 2,7 --points 5")), expected);
}

#[test]
fn one_player_jumps_to_the_gibbs_law_at_each_beta() {
    let game = Scratch::new();
    let path = game.file("one.json", r#"{"potential": [0, 1]}"#);
    let found = points(&format!("{path} --beta 0..3 --times 1"));
    assert_eq!(found.len(), 4);
    for point in found {
        let truth = 1.0 / (1.0 + (-point["beta"].as_f64().unwrap()).exp());
        assert!((point["expected_potential"].as_f64().unwrap() - truth).abs() < 1e-13, "{point}");
    }
}

#[test]
fn a_rule_is_not_repeated_for_a_parameter_that_it_lacks() {
    let done = run(&format!("curve {PLANTED} --rule log-linear,fixed-share --beta 3 --xi 0.1,0.2 --times 1 --csv"));
    let starts: Vec<String> =
        done.stdout.lines().map(|line| line.split(',').take(4).collect::<Vec<_>>().join(",")).collect();
    assert_eq!(starts, ["beta,xi,rule,t", "3,,log-linear,1", "3,0.1,fixed-share,1", "3,0.2,fixed-share,1"]);
    assert_eq!(done.stderr, "");
}

#[test]
fn an_array_has_an_axis_over_the_curves() {
    let scratch = Scratch::new();
    let path = scratch.path("curves.npy");
    assert_eq!(run(&format!("curve {PLANTED} --beta 1,2,3 --times 0,5 -o {}", path.display())).code, 0);
    let array: ndarray::Array3<f64> = ndarray_npy::read_npy(&path).unwrap();
    assert_eq!(array.shape(), [3, 2, 5]);
    assert_eq!(json!(array[[2, 1, 1]]), points(&format!("{PLANTED} --beta 3 --times 0,5"))[1]["expected_potential"]);
}

#[test]
fn what_several_curves_cannot_do_is_refused() {
    let curve = |rest: &str| run(&format!("curve {PLANTED} {rest}"));
    curve("--beta 1..2000").fails(3, &["2000 curves", "1000"]);
    curve("--beta 1..100 --points 100000").fails(3, &["times in all"]);
    curve("--beta 1,-1").fails(2, &["--beta"]);
    curve("--start 1,1 --start 1,1").fails(2, &["twice"]);
    curve("fixtures/planted-10x10.json --laws").fails(2, &["--laws", "different states"]);
    curve("fixtures/planted-10x10.json --start 9,9").fails(2, &[PLANTED, "--start"]);
    curve("--rule fixed-share --xi 0.1,0.2 --observe xi=potential").fails(2, &["--observe", "`xi`"]);
    let scratch = Scratch::new();
    curve(&format!("--beta 1,2 --expect {}", scratch.file("mine.csv", "t,tv\n1,0.5\n")))
        .fails(2, &["--expect", "one game"]);
}
