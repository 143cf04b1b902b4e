//! Each form of a result holds all of it.

use approx::assert_relative_eq;
use logitchain::Real;
use serde_json::{Value, json};

use crate::support::{Scratch, real, run, run_on};

const LADDER: &str = "--matrix fixtures/outputs/ladder.tra";
const LIGHTS: &str = "fixtures/lecture/traffic-lights.json";

/// The fields that repeat the question, and those that only restate others.
const QUESTION: [&str; 19] = [
    "format",
    "game",
    "second",
    "epsilon",
    "digits",
    "beta",
    "xi",
    "noise_bound",
    "alpha",
    "seed",
    "runs",
    "steps",
    "rounds",
    "games",
    "times",
    "delta",
    "players",
    "coalition",
    "accuracy",
];

fn column(sheet: &str, name: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let place = reader.headers().unwrap().iter().position(|head| head == name).unwrap_or_else(|| panic!("no {name}"));
    reader.records().map(|row| row.unwrap()[place].into()).collect()
}

fn assert_fractions(cells: &[String], expected: &[Option<(f64, f64)>]) {
    assert_eq!(cells.len(), expected.len());
    for (cell, expected) in cells.iter().zip(expected) {
        match expected {
            Some((above, below)) => {
                assert_relative_eq!(cell.parse::<f64>().unwrap(), above / below, max_relative = 1e-13)
            }
            None => assert_eq!(cell, ""),
        }
    }
}

#[test]
fn the_csv_of_a_reducible_chain_has_its_absorption() {
    let sheet = run(&format!("stationary {LADDER} --csv")).stdout;
    let won = [None, Some((27., 65.)), Some((9., 13.)), Some((57., 65.)), None];
    assert_fractions(&column(&sheet, "absorption_2"), &won);
    let times = [None, Some((43., 13.)), Some((50., 13.)), Some((33., 13.)), None];
    assert_fractions(&column(&sheet, "absorption_time"), &times);
    assert_fractions(&column(&sheet, "class_probability"), &[Some((131., 325.)), None, None, None, Some((194., 325.))]);
    assert_eq!(run_on(&format!("stationary {LADDER} --expect -"), &sheet).code, 0);
    let periodic = run_on("stationary --matrix - --csv", "0,1\n1,0").stdout;
    assert_eq!(column(&periodic, "period"), ["2", "2"]);
}

/// The path and the value of each number of a result that is neither 0 nor a part of the question.
fn numbers(value: &Value, path: String, found: &mut Vec<(String, f64)>) {
    match value {
        Value::Number(number) => found.extend(number.as_f64().filter(|x| *x != 0.0).map(|x| (path, x))),
        Value::Array(items) => items.iter().for_each(|item| numbers(item, path.clone(), found)),
        Value::Object(fields) => {
            for (name, field) in fields {
                let is_result = name == "players" && field.is_array() || name == "times" && path == ".passages";
                if is_result || !QUESTION.contains(&name.as_str()) {
                    numbers(field, format!("{path}.{name}"), found);
                }
            }
        }
        _ => {}
    }
}

#[test]
fn every_number_of_the_json_is_in_the_csv_or_in_a_table_that_a_note_names() {
    let commands = [
        format!("stationary {LADDER}"),
        "stationary fixtures/files/stag-hunt.csv --beta 1".into(),
        "curve fixtures/files/stag-hunt.csv --beta 1 --times 0,3 --laws --simulate 5".into(),
        "curve --matrix fixtures/hard/machine.csv --target failed --times 0,3".into(),
        "passage --matrix fixtures/hard/folding.csv --target F --avoid U".into(),
        "passage --matrix fixtures/hard/cycle.csv --pairs".into(),
        "spectrum --matrix fixtures/hard/rotor.csv".into(),
        "landscape fixtures/files/stag-hunt.csv".into(),
        "analyze fixtures/files/stag-hunt.csv --rule log-linear".into(),
        "check fixtures/files/stag-hunt.csv --rule log-linear --claim theorem-3,lemma-2,lemma-5".into(),
        "compare fixtures/files/stag-hunt.csv fixtures/chicken.json --beta 1".into(),
        "sweep fixtures/files/stag-hunt.csv --rule log-linear --beta 1,2".into(),
        format!("equilibria {LIGHTS}"),
        format!("equilibria {LIGHTS} --only strong"),
        "equilibria fixtures/files/stag-hunt.csv --test fixtures/files/stag-hunt-law.txt".into(),
        "learn fixtures/planted-4x4.json --method best-response".into(),
        format!("learn {LIGHTS} --method mwu --rounds 30"),
        "learn --method mwu --costs fixtures/files/commute-costs.csv".into(),
        "simulate fixtures/files/stag-hunt.csv --beta 1 --runs 7 --steps 9".into(),
        "simulate fixtures/files/stag-hunt.csv --beta 1 --runs 7 --steps 9 --paths 2".into(),
    ];
    let mut missing = Vec::new();
    for command in commands {
        let sheet = run(&format!("{command} --csv"));
        let named = sheet.stderr.lines().find_map(|line| line.split_once("--table shows it: "));
        let tables = named.into_iter().flat_map(|(_, names)| names.split(", "));
        let tables = tables.map(|name| run(&format!("{command} --csv --table {name}")).stdout);
        let all = tables.fold(sheet.stdout.clone(), |all, table| all + &table);
        let cells: Vec<f64> = all.split([',', '\n', ' ']).filter_map(|cell| cell.parse().ok()).collect();
        let mut wanted = Vec::new();
        numbers(&run(&format!("{command} --json")).json(), String::new(), &mut wanted);
        assert!(wanted.len() > 1, "{command}");
        wanted.retain(|(_, number)| !cells.iter().any(|cell| (cell / number - 1.0).abs() < 1e-15));
        missing.extend(wanted.into_iter().map(|(path, number)| format!("{command}: {path} = {number}")));
    }
    assert!(missing.is_empty(), "{missing:#?}");
}

#[test]
fn any_field_is_a_table() {
    let prices = run(&format!("equilibria {LIGHTS} --only pure,mixed --table prices --csv")).stdout;
    assert!(prices.starts_with("concept,best_welfare,worst_welfare,anarchy,stability\npure,"), "{prices}");
    let all = run("stationary fixtures/files/stag-hunt.csv --beta 500 --table all --csv").stdout;
    let (fields, values) = (column(&all, "field"), column(&all, "value"));
    let rare = &values[fields.iter().position(|field| field == "stationary.2").unwrap()];
    assert_relative_eq!(rare.parse::<Real>().unwrap(), "5.0759588975e-435".parse().unwrap(), max_relative = 1e-10);
    let second = run(&format!("stationary {LADDER} --table classes.2.period")).stdout;
    assert_eq!(second.split_whitespace().take(4).collect::<Vec<_>>(), ["field", "value", "classes.2.period", "1"]);
    run(&format!("stationary {LADDER} --table class")).fails(2, &["--table", "`class`", "classes"]);
    run(&format!("stationary {LADDER} --table classes.3")).fails(2, &["from 1 to 2"]);
}

#[test]
fn each_mixed_equilibrium_has_its_payoffs() {
    // The battle of the sexes pays 2·1/(2 + 1) to each player in its mixed equilibrium.
    let (battle, command) = (r#"{"utilities": [[[2, 0], [0, 1]], [[1, 0], [0, 2]]]}"#, "equilibria - --only mixed");
    let result = run_on(&format!("{command} --json"), battle).json();
    assert_eq!(result["mixed"][2], json!([["2/3", "1/3"], ["1/3", "2/3"]]));
    let payoffs: Vec<f64> =
        (0..6).map(|at| real(&result["mixed_payoffs"][at / 2][at % 2]).to_string().parse().unwrap()).collect();
    assert_relative_eq!(payoffs[..], [2.0, 1.0, 1.0, 2.0, 2.0 / 3.0, 2.0 / 3.0][..]);
    assert!(run_on(command, battle).stdout.contains("0.666667, 0.666667"));
    assert_eq!(column(&run_on(&format!("{command} --csv"), battle).stdout, "payoff_2")[..4], ["1", "1", "2", "2"]);
    // Costs are negative utilities, as in the welfare.
    let costs = run_on(&format!("{command} --json"), &battle.replace("utilities", "costs")).json();
    assert_relative_eq!(real(&costs["mixed_payoffs"][2][0]), Real::from(-2.0 / 3.0));
}

#[test]
fn a_sweep_computes_the_rows_of_another_version_again() {
    let scratch = Scratch::new();
    let command = "sweep fixtures/files/stag-hunt.csv --rule log-linear --beta 0,1";
    let fresh = run(&format!("{command} --only gap,mu_min")).stdout;
    let own = format!(",{},", env!("CARGO_PKG_VERSION"));
    let wrong = |sheet: &str| sheet.replace(",0.25,", ",0.75,");
    let unversioned = |sheet: &str| wrong(sheet).replace(",version,", ",").replace(&own, ",");
    let narrower = run(&format!("{command} --only gap")).stdout;
    assert_ne!(wrong(&fresh), fresh);
    for old in [wrong(&fresh).replace(&own, ",0.1.9,"), unversioned(&fresh), unversioned(&narrower)] {
        let path = scratch.file("rows.csv", &old);
        assert_eq!(run(&format!("{command} --only gap,mu_min --merge {path}")).stdout, fresh);
        assert_eq!(run(&format!("{command} --only gap,mu_min -o {path}")).code, 0);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), fresh);
    }
    // This version's rows are kept, also after a kill has left them below the old ones.
    let path = scratch.file("rows.csv", unversioned(&narrower) + &wrong(&fresh) + "r12");
    assert_eq!(run(&format!("{command} --only gap,mu_min -o {path}")).code, 0);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), wrong(&fresh));
    // Old rows that would not be computed again, in full, are not given up.
    for (old, options) in [(unversioned(&fresh), "--only gap"), (unversioned(&fresh), "--only gap,mu_min --start 1,1")]
    {
        let path = scratch.file("rows.csv", &old);
        run(&format!("{command} {options} -o {path}")).fails(2, &["of this sweep"]);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), old);
    }
}

#[test]
fn the_text_of_a_sweep_has_every_row_and_verdict() {
    let scratch = Scratch::new();
    let path = scratch.path("rows.txt").display().to_string();
    let options = "--rule log-linear --beta 1..101 --only mu_min --claim lemma-2";
    assert_eq!(run(&format!("sweep fixtures/files/stag-hunt.csv {options} -o {path}")).code, 0);
    let text = std::fs::read_to_string(path).unwrap();
    assert_eq!(text.matches(" ok ").count(), 101, "{text}");
    assert!(text.contains("lemma_2_verdict") && text.contains("epsilon = 0.05"), "{text}");
}

#[test]
fn players_with_one_regret_curve_share_its_label() {
    let scratch = Scratch::new();
    let path = scratch.path("regret.svg");
    for (game, label) in [("chicken", "every player"), ("planted-4x4", "player 2")] {
        let command = format!("learn fixtures/{game}.json --method mwu --rounds 30 --plot {}", path.display());
        assert_eq!(run(&command).code, 0);
        assert!(std::fs::read_to_string(&path).unwrap().contains(label), "{game}");
    }
}
