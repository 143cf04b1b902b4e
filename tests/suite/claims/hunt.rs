//! `hunt` on a user's formulas. Each game that it finds is held against a closed form, or against `check`.

use serde_json::{Value, json};

use crate::support::{Run, Scratch, run_words};

fn run(line: &str) -> Run {
    run_words(shlex::split(line).unwrap(), "")
}

fn hunt(options: &str) -> Value {
    run(&format!("hunt {options} --json")).json()
}

fn refuted(options: &str) -> Value {
    let found = hunt(options);
    assert_eq!((&found["verdict"], &found["certified"]), (&json!("violated"), &json!(true)), "{options}\n{found}");
    found
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn flat(table: &Value) -> Vec<f64> {
    table.as_array().map_or_else(|| vec![number(table)], |rows| rows.iter().flat_map(flat).collect())
}

/// The regret under the law ∝ e^{βΦ}.
fn gibbs_regret(found: &Value) -> f64 {
    let (potential, beta) = (flat(&found["game"]["potential"]), number(&found["beta"]));
    let top = potential.iter().copied().fold(f64::MIN, f64::max);
    let moment = |power| potential.iter().map(|phi| (top - phi).powi(power) * (beta * (phi - top)).exp()).sum::<f64>();
    moment(1) / moment(0)
}

/// β·regret is at most W((states − 1)/e), so 17 profiles are needed, and 18 is the least that two players can have.
#[test]
fn half_the_gibbs_bound_falls_to_a_small_needle() {
    for seed in 0..3 {
        let found = refuted(&format!("--bound 'regret <= log(states)/(2*beta)' --seed {seed}"));
        let potential = flat(&found["game"]["potential"]);
        assert!(gibbs_regret(&found) > (potential.len() as f64).ln() / (2.0 * number(&found["beta"])), "{found}");
        assert_eq!(potential.len(), 18, "{found}");
        assert_eq!(potential.iter().filter(|&&value| value != 0.0).count(), 1, "{found}");
    }
}

#[test]
fn its_command_repeats_the_verdict_and_threads_change_nothing() {
    let scratch = Scratch::new();
    let options = format!(
        "--let 'depth=exp(-beta*largest_barrier)' --bound 'depth/(k*states) <= gap' --for k=1..3 --given 'beta > 1' -o '{}'",
        scratch.path("a game.json").display()
    );
    let found = refuted(&options);
    assert_eq!(hunt(&format!("{options} --threads 1")), found);
    let again = run(&format!("{} --json", found["command"].as_str().unwrap().strip_prefix("logitchain ").unwrap()));
    let finding = &serde_json::from_str::<Value>(&again.stdout).unwrap()["claims"][0];
    assert_eq!((again.code, &finding["measured"], &finding["where"]), (1, &found["measured"], &json!({"k": 1})));
}

/// Both sides are level almost everywhere, and they differ only for β·range between 7.77 and 7.78.
#[test]
fn it_finds_a_slope_between_whole_numbers() {
    let found = refuted("--bound 'ceil(abs(beta*range - 7.775)*200) > 1' --players 2 --actions 2");
    let potential = flat(&found["game"]["potential"]);
    let range = potential.iter().copied().fold(f64::MIN, f64::max) - potential.iter().copied().fold(f64::MAX, f64::min);
    assert!((number(&found["beta"]) * range - 7.775).abs() <= 0.005 + 1e-12, "{found}");
    refuted("--bound 't_mix(1/4) <= ceil(4/gap)' --given reversible --players 2 --actions 2..5");
}

#[test]
fn it_climbs_towards_a_narrow_hypothesis() {
    let found = refuted("--bound 'beta < 1' --given '0.3141 < regret < 0.3142' --players 2 --actions 2");
    assert!((0.3141..0.3142).contains(&gibbs_regret(&found)) && number(&found["beta"]) >= 1.0, "{found}");
    run("hunt --bound 'gap > 0' --given 'beta < 0' --budget 200").fails(2, &["hypotheses of bound-1"]);
    run("hunt --bound 'xi < 1' --budget 200").fails(2, &["log-linear has no `xi`"]);
}

#[test]
fn it_keeps_to_its_ranges_and_varies_the_options_of_a_rule() {
    let found = refuted("--bound 'regret <= 2/beta' --rule fixed-share --beta 3..4 --players 3 --actions 2..3");
    assert!((3.0..=4.0).contains(&number(&found["beta"])), "{found}");
    assert_eq!(found["game"]["actions"], json!([2, 2, 2]));
    let found = refuted("--bound 'xi < 0.4 or xi > 0.41' --rule fixed-share --beta 1/3");
    assert_eq!(found["arguments"].as_array().unwrap()[2..7], ["--rule", "fixed-share", "--beta", "1/3", "--xi"]);
    assert!(found["arguments"][7].as_str().unwrap().starts_with("0.40"), "{found}");
    assert_eq!(hunt("--bound 'xi < 0.4' --rule fixed-share --xi 0..0.3 --budget 200")["verdict"], "holds");
    // Only payoffs past 1 break this one.
    assert!(gibbs_regret(&refuted("--bound 'regret <= 30'")) > 30.0);
}

#[test]
fn it_keeps_to_a_family() {
    let found = refuted("--bound 'gap >= 0.01' --family ising");
    assert_eq!(found["game"]["potential"], json!([[1, -1], [-1, 1]]));
    assert!(refuted("--bound 'gap >= 0.01' --family congestion")["game"]["congestion"].is_object());
    assert!(refuted("--bound reversible")["game"]["utilities"].is_array());
}

/// The most that β·regret can be is Lambert's W((states − 1)/e).
#[test]
fn a_true_bound_gets_its_least_slack_at_each_size() {
    let found = hunt("--bound 'regret <= log(states)/beta' --players 2 --actions 2..4 --budget 7000");
    assert_eq!((&found["verdict"], &found["tried"]), (&json!("holds"), &json!(7000)));
    let sizes = found["sizes"].as_array().unwrap();
    assert_eq!(sizes.len(), 3);
    for size in sizes {
        let states = number(&size["actions"]).powi(2);
        let w = (0..200).fold(1.0, |w: f64, _| (w + ((states - 1.0) / std::f64::consts::E) * (-w).exp()) / 2.0);
        let excess = number(&size["least_slack"]) / (states.ln() / w);
        assert!((1.0 - 1e-9..1.02).contains(&excess), "{found}");
    }
    assert!(number(&found["growth"]["actions"]) < 0.0, "{found}");
}

#[test]
fn of_several_bounds_it_reports_the_false_one() {
    let found = refuted("--bound 'gap <= 1' --bound 'gap <= 1 and mu_min >= 0.01' --budget 300");
    assert_eq!(found["id"], "bound-2");
    assert_eq!([&found["claims"][0]["verdict"], &found["claims"][1]["verdict"]], ["holds", "violated"]);
}

#[test]
fn bad_options_are_refused() {
    run("hunt").fails(2, &["--bound", "--claim"]);
    let refused =
        |options: &str, code, words: &[&str]| run(&format!("hunt --bound 'gap > 0' {options}")).fails(code, words);
    refused("--beta 5..1", 2, &["--beta", "empty"]);
    refused("--beta -1..1", 2, &["--beta", "negative"]);
    refused("--xi 0.1", 2, &["--xi", "--rule fixed-share"]);
    refused("--players 2.5", 2, &["whole"]);
    refused("--players 2..1e9", 3, &["states"]);
    refused("--family ising --actions 3", 2, &["family"]);
    refused("--family neddle", 2, &["needle"]);
}
