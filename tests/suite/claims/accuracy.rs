//! The `accuracy` of results, and `--certify`, against closed forms.

use logitchain::number::parse_exact;
use logitchain::{Exact, Real};
use serde_json::Value;

use crate::support::{Scratch, run, run_on};

/// Its law is (3/7, 4/7) and its second eigenvalue 3/10.
const TWO_STATES: &str = "0.6,0.4\n0.3,0.7";

fn exact(value: &Value) -> Exact {
    parse_exact(&value.as_str().map_or_else(|| value.to_string(), String::from)).unwrap()
}

/// Asserts that the printed `value` is within its `accuracy` of the `truth`, and that this is small.
#[track_caller]
fn assert_within(value: &Value, accuracy: &Value, truth: &str, basis: &str, options: &str) {
    let (value, error, truth) = (exact(value), exact(&accuracy["error"]), parse_exact(truth).unwrap());
    let allowed = if accuracy["relative"].as_bool().unwrap() { &error * &value } else { error.clone() };
    assert!(&value - &allowed <= truth && truth <= &value + &allowed, "{value} against {truth}: {accuracy}");
    let most = parse_exact(if options == "--digits 3" { "0.05" } else { "1e-8" }).unwrap();
    assert!(error <= most && accuracy["method"].as_str().unwrap().contains("bits"), "{accuracy}");
    assert_eq!(accuracy["basis"], basis);
}

#[test]
fn each_field_is_within_its_error() {
    let scratch = Scratch::new();
    let (matrix, other) = (scratch.file("p.csv", TWO_STATES), scratch.file("q.csv", "0.5,0.5\n0.4,0.6"));
    for (options, basis) in
        [("", "estimated"), ("--digits 3", "estimated"), ("--certify", "proved"), ("--certify --digits 40", "proved")]
    {
        let result = |command: &str| run(&format!("{command} --matrix {matrix} {options} --json")).json();
        let rule = &result("analyze --target 2")["rules"][0];
        for (field, truth) in
            [("mu_min", "3/7"), ("gap", "0.7"), ("gap_pp_star", "0.91"), ("hitting_time", "5/4"), ("mixing_time", "1")]
        {
            assert_within(&rule[field], &rule["accuracy"][field], truth, basis, options);
        }
        let law = result("stationary");
        assert_within(&law["stationary"][1], &law["accuracy"]["stationary"], "4/7", basis, options);
        let curve = result("curve --start 1 --times 2 --laws");
        assert_within(&curve["curve"][0]["tv"], &curve["accuracy"]["tv"], "36/700", basis, options);
        assert_within(&curve["curve"][0]["law"][0], &curve["accuracy"]["law"], "0.48", basis, options);
        let pair = result(&format!("compare --matrix {other}"));
        assert_within(&pair["matrix_distance_l2"], &pair["accuracy"]["matrix_distance_l2"], "0.2", basis, options);
    }
}

#[test]
fn certified_verdicts_are_those_of_the_estimates() {
    let line = "check fixtures/planted-4x4.json --beta 12 --rule log-linear,fixed-share --json";
    let [plain, proved] = ["", "--certify"].map(|more| run(&format!("{line} {more}")).json()["claims"].take());
    for (plain, proved) in plain.as_array().unwrap().iter().zip(proved.as_array().unwrap()) {
        assert_eq!(plain["verdict"], proved["verdict"], "{proved}");
        assert_eq!(proved["certified"], proved["verdict"] == "holds", "{proved}");
    }
}

#[test]
fn only_what_is_named_is_reported() {
    let line = "analyze fixtures/planted-4x4.json --beta 0 --rule binary --only states,reversible,mu_max --json";
    let rule = run(line).json()["rules"][0].take();
    assert_eq!((&rule["states"], &rule["reversible"], &rule["gap"]), (&16.into(), &true.into(), &Value::Null));
    assert_eq!(crate::support::real(&rule["mu_max"]), Real::from(0.0625));
    assert_eq!(rule["accuracy"]["states"]["error"], 0);
}

/// The regret is 1/9 + 8/9·2^−t, so exactly ε after three steps. An identity shows that, no interval can, and
/// the game is too large for fractions.
#[test]
fn a_time_that_is_proved_only_within_bounds_is_null() {
    let game = serde_json::json!({"potential": (0..9).map(|row| [row.min(1); 9]).collect::<Vec<_>>()}).to_string();
    let line = "analyze - --beta 0 --rule log-linear --epsilon 2/9 --start 1,1 --only convergence_time --json";
    assert_eq!(run_on(line, &game).json()["rules"][0]["convergence_time"], 3);
    let proved = run_on(&format!("{line} --certify"), &game).json();
    let (rule, bounds) = (&proved["rules"][0], serde_json::json!({"lower": 3, "upper": 4}));
    assert_eq!((&rule["convergence_time"], &rule["convergence_time_bounds"]), (&Value::Null, &bounds));
    assert!(proved["notes"][0].as_str().unwrap().contains("only its bounds"), "{proved}");
}
