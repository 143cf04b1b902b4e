//! `--bound`, `--given`, `--for` and `--let` on `check`, `analyze` and `sweep`.

use serde_json::{Value, json};

use super::{COIN, GAME, assert_near, column, findings, findings_on, run, run_on};
use crate::support::{Scratch, real};

#[test]
fn bounds_are_numbered_and_checked_for_log_linear_learning_alone() {
    let found = findings_on("- --beta 2 --bound 'regret <= log(states)/beta' --bound 'mu_min >= 1/4'", COIN);
    let verdicts = column(&found, &["id", "rule", "verdict", "where"]);
    assert_eq!(verdicts, ["bound-1 log-linear holds null", "bound-2 log-linear violated null"]);
    let least = 1.0 / (1.0 + 2f64.exp());
    [(&found[0]["measured"], least), (&found[0]["bound"], 2f64.ln() / 2.0), (&found[1]["slack"], 4.0 * least)]
        .into_iter()
        .for_each(|(value, expected)| assert_near(value, expected));
    assert_eq!(found[1]["certified"], true);
}

#[test]
fn a_bound_has_a_record_for_each_rule_and_may_stand_beside_a_claim() {
    let found = findings("--beta 1 --bound 'gap <= 1' --rule binary,metropolis");
    assert_eq!(column(&found, &["id", "rule"]), ["bound-1 binary", "bound-1 metropolis"]);
    let found = findings("--beta 1 --bound 'gap <= 1' --claim eq-5");
    assert_eq!(column(&found, &["id"]), [["eq-5"; 4], ["bound-1"; 4]].concat());
    let found = findings_on("--matrix fixtures/files/weather.csv --bound 'gap <= 2' --bound 'players <= 2'", "");
    assert_eq!(column(&found, &["rule", "verdict"]), ["matrix holds", "matrix not-applicable"]);
    run(&format!("check {GAME} --bound 'gap <= xi' --xi 0.5")).fails(2, &["--xi needs --rule fixed-share"]);
}

#[test]
fn a_chain_of_comparisons_reports_its_tightest_link() {
    let found = findings("--bound '1 <= players <= 3 <= states'");
    assert_eq!(column(&found, &["verdict", "measured", "bound"]), ["holds 2 3"]);
}

#[test]
fn a_hypothesis_that_fails_makes_any_claim_inapplicable() {
    let found =
        findings("--beta 1 --bound 'gap > 2' --given reversible --given 'beta > 1' --claim eq-5 --rule log-linear");
    assert_eq!(column(&found, &["verdict"]), ["not-applicable"; 2]);
    assert!(found[1]["reason"].as_str().unwrap().contains("beta > 1"));
    let found = findings("--beta 1 --bound 'gap > 2' --given reversible --rule log-linear,fixed-share");
    assert_eq!(column(&found, &["verdict"]), ["violated", "not-applicable"]);
    run(&format!("check {GAME} --given reversible")).fails(2, &["--given", "--bound"]);
}

#[test]
fn the_record_is_that_of_the_worst_values() {
    let found = findings(
        "--bound 't*(10 - t) <= 26' --bound 't*(10 - t) + s <= 20' --bound '1 < 2' --for t=0..10 --for s=0.5,0",
    );
    assert_eq!(
        column(&found, &["verdict", "measured", "certified"]),
        ["holds 25 true", "violated 25.5 true", "holds 1 true"]
    );
    let places: Vec<&Value> = found.iter().map(|finding| &finding["where"]).collect();
    assert_eq!(places, [&json!({"t": 5}), &json!({"t": 5, "s": 0.5}), &Value::Null]);
    // Sides below zero have no ratio.
    assert_eq!(findings("--bound '-t <= -1' --for t=3,2,4")[0]["where"]["t"], 2.0);
}

#[test]
fn values_at_which_a_bound_does_not_apply_are_passed_over_and_counted() {
    let found = findings("--let 'inverse=1/t' --bound 'inverse <= 1/2' --given 't != 1' --for t=0..4");
    assert_eq!((&found[0]["verdict"], &found[0]["where"]["t"]), (&json!("holds"), &json!(2)));
    assert!(found[0]["reason"].as_str().unwrap().contains("at 2 of 5 values, first at t = 0: division by `t`"));
    assert_eq!(findings("--bound 't <= 1' --given 't > 9' --for t=0..4")[0]["verdict"], "not-applicable");
}

#[test]
fn epsilon_may_vary_but_no_parameter_of_the_chain() {
    let found = findings("--beta 1 --bound 't_mix(epsilon) <= 1e3' --for epsilon=0.25,1e-4,0.1");
    let time = run(&format!("analyze {GAME} --beta 1 --rule log-linear --let 'x=t_mix(1e-4)' --only x --json")).json();
    assert_eq!((&found[0]["where"]["epsilon"], &found[0]["measured"]), (&json!(1e-4), &time["rules"][0]["x"]));
    let check = |options: &str| run(&format!("check {GAME} {options}"));
    check("--bound 'gap <= 1' --for beta=1..3").fails(2, &["--for", "`beta` is a parameter", "sweep"]);
    check("--bound 'gap <= 1' --let beta=3").fails(2, &["--let", "`beta` is a parameter"]);
    check("--bound 'convergence_time <= 1' --for epsilon=0.1,0.2").fails(2, &["convergence_time", "sweep"]);
}

#[test]
fn an_argument_need_not_be_a_fraction() {
    let found =
        findings("--beta 4 --bound 't_mix(0.184) <= t_mix(1/(2*e)) <= t_mix(0.183)' --bound 'd(pi) <= 1' --certify");
    assert_eq!(column(&found, &["verdict"]), ["holds", "not-applicable"]);
    // With the rates 3 and 4, d(t) = (4/7)·e^{−7t}.
    let found = findings_on("--matrix - --bound 'd(log(2)) <= 1'", "-3 3\n4 -4");
    assert_near(&found[0]["measured"], 4.0 / 7.0 / 128.0);
}

#[test]
fn options_are_called_idle_only_if_no_formula_reads_them() {
    let notes = |options: &str| run(&format!("check {GAME} --beta 1 {options} --json")).json()["notes"].to_string();
    assert_eq!(notes("--let 'f(x)=-x' --let 'h=f (hitting_time)' --bound '(h) <= 0' --start 1,1 --target 2,2"), "[]");
    let idle = notes("--bound 'gap >= 0' --start 1,1 --for t=1..3 --let g=gap --epsilon 0.1");
    assert!(["--start", "--for", "--let", "--epsilon"].iter().all(|option| idle.contains(option)), "{idle}");
}

#[test]
fn only_what_a_formula_names_is_computed() {
    let game = run("generate random --players 2 --actions 200").stdout;
    let found = findings_on("- --beta 1 --let 'unused=log_sobolev' --bound 'range <= 1 or mixing_time <= 1'", &game);
    assert_eq!(found[0]["verdict"], "holds");
    let log = run_on("analyze - --beta 1 --let 'n=states' --let 'slow=mixing_time' --only n -v", &game);
    assert!(log.stdout.contains("40000") && !log.stderr.contains("slow"), "{}", log.stderr);
}

#[test]
fn named_values_are_fields_of_analyze() {
    let options =
        "analyze - --beta 2 --rule log-linear --json --let 'f(x)=1/x' --let 'n=f(mu_min)' --let 'flat=range == 0'";
    let all = &run_on(options, COIN).json()["rules"][0];
    assert_near(&all["n"], 1.0 + 2f64.exp());
    assert!(all["flat"] == false && all["gap"].is_number() && all["claims"].is_array() && all.get("f").is_none());
    assert!(all["accuracy"]["n"]["error"].as_f64().unwrap() < 1e-12);
    let picked = &run_on(&format!("{options} --only n,gap"), COIN).json()["rules"][0];
    assert!(picked["n"] == all["n"] && picked.get("flat").is_none() && picked.get("mu_min").is_none());
    run_on(&format!("{options} --only m"), COIN).fails(2, &["--only", "no field `m`", "n, flat"]);
    run_on("analyze - --let claims=1", COIN).fails(2, &["--let", "`claims`"]);
}

#[test]
fn a_value_that_cancels_keeps_its_digits() {
    let values = |options: &str| run_on(&format!("analyze - --rule log-linear --json {options}"), COIN).json();
    let found =
        values("--beta 2100 --let 'x=1 - mu_max' --let 'zero=1 - mu_max - mu_min' --let 'y=1/zero' --only x,zero,y");
    let record = &found["rules"][0];
    assert_eq!(format!("{:.10}", real(&record["x"])), "9.584909202e-913");
    assert!(record["zero"] == 0.0 && record["y"].is_null(), "{found}");
    let found = values("--beta 1 --let 'x=1/mu_min - 1' --only x --digits 30");
    assert_eq!(found["rules"][0]["x"], "2.71828182845904523536028747135");
}

#[test]
fn a_value_that_reads_a_bracket_is_one() {
    let options = format!("{GAME} --beta 1 --rule log-linear --let 'x=2*log_sobolev' --only x,log_sobolev --json");
    let (record, row) =
        (&run(&format!("analyze {options}")).json()["rules"][0], &run(&format!("sweep {options}")).json()["rows"][0]);
    for end in ["lower", "upper"] {
        assert_near(&record["x"][end], 2.0 * record["log_sobolev"][end].as_f64().unwrap());
        assert_eq!(row[format!("x_{end}")], record["x"][end]);
    }
}

#[test]
fn a_sweep_has_columns_for_values_and_bounds() {
    let options = "sweep - --beta 0,2 --only n --let 'n=1/mu_min' --bound 'k*beta/beta <= n' --for k=1,9,3 --json";
    let result = run_on(options, COIN).json();
    let rows = result["rows"].as_array().unwrap();
    let verdicts = column(rows, &["rule", "bound_1_verdict", "bound_1_where"]);
    assert_eq!(verdicts, ["log-linear not-applicable k = 1", "log-linear violated k = 9"]);
    assert!(rows[0]["bound_1_reason"].as_str().unwrap().contains("division by `beta`"));
    assert_near(&rows[1]["n"], 1.0 + 2f64.exp());
    assert_near(&rows[1]["bound_1_bound"], 1.0 + 2f64.exp());
    run_on("sweep - --let status=1", COIN).fails(2, &["column `status`"]);
}

#[test]
fn a_sweep_resumes_only_under_the_same_formulas() {
    let id = |options: &str| {
        run(&format!("sweep {GAME} --beta 1 --rule binary --only mu_min {options} --json")).json()["rows"][0]["id"]
            .to_string()
    };
    let changes = [
        "",
        "--bound 'gap < 1'",
        "--bound 'gap < 2'",
        "--bound 'gap < 1' --given reversible",
        "--let x=1",
        "--let x=2",
    ];
    let lists = ["--bound 'gap < t' --for t=1,2", "--bound 'gap < t' --for t=1,3", "--bounds fixtures/my-bounds.toml"];
    let ids: std::collections::BTreeSet<String> = changes.into_iter().chain(lists).map(id).collect();
    assert_eq!(ids.len(), changes.len() + lists.len());

    let scratch = Scratch::new();
    let sweep = |betas: &str, value: &str| {
        let options = format!("--only x --let x={value} --bound 'x <= t' --for t=1,2 --beta {betas}");
        run(&format!("sweep {GAME} {options} -v -o '{}'", scratch.path("rows.csv").display()))
    };
    assert_eq!(sweep("1", "gap").code, 0);
    let resumed = sweep("1,2", "gap");
    assert!(
        resumed.code == 0 && resumed.stderr.contains("beta 2") && !resumed.stderr.contains("beta 1"),
        "{}",
        resumed.stderr
    );
    let saved = std::fs::read_to_string(scratch.path("rows.csv")).unwrap();
    assert_eq!(sweep("1,2", "mu_min").code, 2);
    assert_eq!(std::fs::read_to_string(scratch.path("rows.csv")).unwrap(), saved);
}
