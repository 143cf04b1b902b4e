//! `--observe` and `mean`, against the laws that they are means of.

use logitchain::Precision;
use logitchain::number::Scalar;
use serde_json::{Value, json};

use super::{PATH, analyzed, assert_near, game, number, run_on};
use crate::support::real;

/// One player with two actions. Each step draws from (1, e^β)/(1 + e^β).
const COIN: &str = r#"{"potential": [0, 1]}"#;

fn mean(formula: &str, options: &str, input: &str) -> Value {
    analyzed(&format!("--rule log-linear {options} --let 'x={formula}' --only x"), input)
}

#[test]
fn each_column_is_the_mean_under_the_law_beside_it() {
    let tables = game(&PATH).tabulate().unwrap();
    let double = |value| Precision::Double.real(value).to_f64();
    let truths: [(&str, &dyn Fn(usize) -> f64); 5] = [
        ("welfare", &|at| (0..3).map(|player| double(&tables.utilities(player)[at])).sum()),
        ("a=utility(2)*action(3)", &|at| double(&tables.utilities(1)[at]) * (1 + at % 2) as f64),
        ("b=count(\"hare\")/players", &|at| f64::from(at.count_ones()) / 3.0),
        ("c=potential >= 6 and not action(1) == \"stag\"", &|at| f64::from(at >= 6)),
        ("d=exp(-utility(action(1)))", &|at| (-double(&tables.utilities(at / 4)[at])).exp()),
    ];
    let observe: String = truths.iter().map(|(text, _)| format!(" --observe '{text}'")).collect();
    for options in ["", "--rule binary --schedule everybody", "--certify", "--method dense"] {
        let line = format!("curve - --beta 0.7 --start all=stag --times 0,3,1e9 --laws --json {options}{observe}");
        let result = run_on(&line, PATH).json();
        for (point, (text, truth)) in
            result["curve"].as_array().unwrap().iter().flat_map(|point| truths.map(|one| (point, one)))
        {
            let name = text.split('=').next().unwrap();
            assert_near(&point[name], (0..8).map(|at| number(&point["law"][at]) * truth(at)).sum());
            assert!(number(&result["accuracy"][name]["error"]) < 1e-10, "{result}");
            assert_eq!(result["accuracy"][name]["basis"] == "proved", options == "--certify", "{options}");
        }
    }
}

/// The utilities are not symmetric though Φ is, so the welfare differs within an orbit.
#[test]
fn lumping_changes_no_mean() {
    let uneven = json!({"utilities": [[[2, 5], [0, 6]], [[2, 0], [0, 1]]]}).to_string();
    let compact = super::run("generate coordination --players 4 --actions 2 --form compact").stdout;
    for (input, starts) in [(uneven, ["uniform", "1,2"]), (compact, ["uniform", "1,2,2,2"])] {
        for (start, function) in
            starts.into_iter().flat_map(|start| ["welfare", "action(1)", "count(2)^2"].map(|f| (start, f)))
        {
            let formula = format!("mean({function}) + 10*mean({function}, 2)");
            let [auto, dense] = ["auto", "dense"]
                .map(|method| mean(&formula, &format!("--beta 1 --start {start} --method {method}"), &input));
            assert_near(&auto["x"], number(&dense["x"]));
            let [auto, dense] = ["auto", "dense"].map(|method| {
                run_on(
                    &format!(
                        "curve - --beta 1 --start {start} --method {method} --times 2 --observe 'x={function}' --json"
                    ),
                    &input,
                )
                .json()
            });
            assert_near(&auto["curve"][0]["x"], number(&dense["curve"][0]["x"]));
        }
    }
}

/// Agents with a dominant action choose it independently, so its count is binomial.
#[test]
fn a_population_is_observed_on_its_counts() {
    let input = r#"{"population": {"size": 60, "matrix": [[1, 1], [0, 0]]}}"#;
    let p = 1.0 / (1.0 + (-0.5f64).exp());
    assert_near(&mean("mean(welfare)", "--beta 0.5", input)["x"], 60.0 * p);
    assert_near(&mean("mean((count(1) - mean(count(1)))^2)", "--beta 0.5", input)["x"], 60.0 * p * (1.0 - p));
    assert_near(
        &mean("mean(count(1), 30)", "--beta 0.5 --start 0,60", input)["x"],
        60.0 * p * (1.0 - (59f64 / 60.0).powi(30)),
    );
    run_on("curve - --beta 1 --observe 'x=action(1)'", input).fails(2, &["does not say who does what"]);
}

#[test]
fn a_mean_keeps_its_digits_however_small_it_is() {
    let tail = Precision::Digits(60).real(&(-2100).into()).exp();
    for formula in ["mean(action(1) == 1)", "1 - mean(potential)", "mean(action(1) == 1, 1)"] {
        let found = mean(formula, "--beta 2100 --certify", COIN);
        assert!(((real(&found["x"]) - &tail) / &tail).abs().to_f64() < 1e-9, "{formula}: {found}");
        assert_eq!(found["accuracy"]["x"]["basis"], "proved");
    }
    // By symmetry the magnetisation is exactly 0, which no number of digits shows.
    let ising = r#"{"graphical": {"edges": [[1, 2], [2, 3]], "matrix": [[1, -1], [-1, 1]]}}"#;
    assert_eq!(mean("mean(count(1) - count(2))", "--beta 1", ising)["x"], 0.0);
    let tie = run_on("check - --beta 1 --bound 'mean(welfare) == 2*expected_potential' --json", ising).json();
    assert_eq!(tie["claims"][0]["verdict"], "holds");
}

#[test]
fn a_mean_sees_variables_and_parameters() {
    let options =
        "--beta 1 --for k=0..3 --let 'p(n)=mean(count(1) == n)' --bound 'p(k) <= mean(count(1) >= k, 1e6) + 1e-9'";
    assert_eq!(run_on(&format!("check - {options} --json"), PATH).json()["claims"][0]["verdict"], "holds");
    let all = analyzed(
        "--rule binary --beta 1 --let 'p(n)=mean(count(1) == n)' --let 'x=p(0)+p(1)+p(2)+p(3)' --only x",
        PATH,
    );
    assert_near(&all["x"], 1.0);
}

#[test]
fn runs_scatter_around_the_exact_means() {
    let options = "- --beta 1 --start all=hare --observe 'stags=count(1)' --observe welfare";
    let exact = run_on(&format!("curve {options} --times 0,4,8 --json"), PATH).json();
    let drawn = run_on(&format!("simulate {options} --steps 8 --every 4 --runs 4000 --json"), PATH).json();
    for (name, index) in ["stags", "welfare"].into_iter().flat_map(|name| (0..3).map(move |index| (name, index))) {
        let (row, error) = (&drawn["curve"][index], format!("{name}_standard_error"));
        assert!(
            (number(&row[name]) - number(&exact["curve"][index][name])).abs() <= 4.0 * number(&row[error]) + 1e-12,
            "{row}"
        );
    }
    let paths = run_on(&format!("simulate {options} --steps 1 --paths 1 --csv"), PATH).stdout;
    assert!(paths.contains("potential,stags,welfare") && paths.contains("hare,hare,hare,7.5,0,6"), "{paths}");
}

#[test]
fn a_bad_observable_is_refused() {
    for (observe, cause) in [
        ("count(1)>=2", "not of the form NAME=FORMULA"),
        ("tv=welfare", "a column `tv` already"),
        ("x=wellfare", "did you mean `welfare`"),
        ("x=count(3)", "from 1 to 2, not 3"),
        ("x=utility(1/2)", "from 1 to 3, not 0.5"),
        ("x=count(\"deer\")", "no action is named `deer`"),
        ("x=log(count(1))", "at hare,hare,hare"),
        ("a b=1", "is not a name"),
    ] {
        run_on(&format!("curve - --beta 1 --observe '{observe}'"), PATH).fails(2, &[cause]);
    }
    run_on("check - --bound 'welfare > 0'", PATH).fails(2, &["needs mean(…) around it"]);
    run_on("curve --matrix - --observe welfare", "0.5 0.5\n0.5 0.5").fails(2, &["a chain on profiles"]);
}
