//! A claim is held only against the protocols that it is about.

use rayon::prelude::*;
use serde_json::Value;

use super::{CONSTRAINED, FREE, analyzed, assert_near, on};
use crate::support::{real, run_words};

const SQUARE: &str = r#"{"potential": [[1, 0, 0.2, 0], [0, 0.5, 0, 0.1], [0.3, 0, 0.7, 0], [0, 0.2, 0, 0.9]]"#;

fn departures() -> Vec<(String, &'static str)> {
    let options = [
        "--schedule everybody",
        "--schedule round-robin",
        "--schedule independent",
        "--player-weights 1,99",
        "--beta-factors 1,3",
    ];
    let constrained = format!(r#"{SQUARE}, "moves": [[[1, 2], [2, 3], [3, 4]]]}}"#);
    options.map(|options| (format!("{SQUARE}}}"), options)).into_iter().chain([(constrained, "")]).collect()
}

fn findings(game: &str, options: &str) -> Vec<Value> {
    let run = on(game, &format!("check --json --beta 6 {options}"));
    assert!(run.code <= 1, "{options}: {}", run.stderr);
    serde_json::from_str::<Value>(&run.stdout).unwrap()["claims"].as_array().unwrap().clone()
}

#[test]
fn of_the_papers_claims_only_those_about_any_chain_survive_another_protocol() {
    let of_any_chain = [
        "lemma-2",
        "lemma-8",
        "eq-13",
        "eq-14",
        "rho-gap",
        "eq-20-corrected",
        "mixing-relaxation",
        "mixing-bottleneck",
    ];
    departures().par_iter().for_each(|(game, options)| {
        for finding in findings(game, &format!("--rule log-linear,binary {options}")) {
            let (id, verdict) = (finding["id"].as_str().unwrap(), &finding["verdict"]);
            match of_any_chain.iter().any(|known| id.starts_with(known)) {
                true => assert!(verdict != "violated", "{options}: {finding}"),
                false => assert!(verdict == "not-applicable", "{options}: {finding}"),
            }
            let says_why = finding["reason"].as_str().is_some_and(|reason| reason.contains("uniformly drawn reviser"));
            assert!(says_why || id != "eq-5" || finding["rule"] != "log-linear", "{options}: {finding}");
        }
    });
}

#[test]
fn no_bound_of_the_library_is_violated_and_those_on_logit_do_not_apply() {
    departures().par_iter().for_each(|(game, options)| {
        for finding in findings(game, &format!("--bounds library --rule log-linear {options}")) {
            let id = finding["id"].as_str().unwrap();
            let is_of_logit =
                id.starts_with("logit-") || ["weak-interaction", "dominant", "depth", "cutwidth"].contains(&id);
            assert!(finding["verdict"] != "violated", "{options}: {finding}");
            assert!(!is_of_logit || finding["verdict"] == "not-applicable", "{options}: {finding}");
        }
    });
}

#[test]
fn equal_weights_and_factors_of_one_break_no_hypothesis() {
    let found =
        findings(&format!("{SQUARE}}}"), "--claim eq-5 --rule log-linear --player-weights 3,3 --beta-factors 1,1");
    assert_eq!(found[0]["verdict"], "holds");
}

#[test]
fn the_reference_is_log_linear_learning_under_the_same_schedule() {
    let options = "--beta 2 --schedule everybody --beta-factors 1,2,3 --only stationary_distance_l2,matrix_distance_l2";
    let record = analyzed(FREE, &format!("--rule fixed-share --xi 0 {options}"));
    assert!(record["stationary_distance_l2"] == 0.0 && record["matrix_distance_l2"] == 0.0, "{record}");
    // Under constraints binary learning keeps the Gibbs law, and log-linear learning does not.
    let record = analyzed(CONSTRAINED, "--rule binary --beta 1 --only gibbs,stationary_distance_l2");
    assert!(record["gibbs"] == true && real(&record["stationary_distance_l2"]).to_f64() > 1e-3, "{record}");
    assert_eq!(analyzed(CONSTRAINED, "--rule log-linear --beta 0 --only gibbs")["gibbs"], false);
    let population =
        r#"{"population": {"size": 3, "matrix": [[1, 0, 0], [0, 2, 0], [0, 0, 1]]}, "moves": [[[1, 2], [2, 3]]]}"#;
    for (options, is_gibbs) in
        [("binary --beta 1", true), ("binary --beta 1 --trial uniform", false), ("log-linear --beta 0", false)]
    {
        assert_eq!(analyzed(population, &format!("--only gibbs --rule {options}"))["gibbs"], is_gibbs, "{options}");
    }
}

#[test]
fn no_shortcut_changes_an_answer() {
    let symmetric = r#"{"potential": [[[3, 0], [0, 1]], [[0, 1], [1, 2]]]}"#;
    let idle = r#"{"potential": [[[3], [0]], [[0], [1]]]}"#;
    let fields = ["expected_potential", "gap", "gap_pp_star", "mixing_time", "hitting_time", "mu_min", "p_min"];
    super::SCHEDULES.par_iter().chain(&["--beta-factors 1,2,3"]).for_each(|schedule| {
        for game in [symmetric, idle, CONSTRAINED] {
            let options =
                format!("--rule log-linear --beta 1.5 {schedule} --only lambda_min,log_sobolev,{}", fields.join(","));
            let [auto, dense] = ["auto", "dense"].map(|method| analyzed(game, &format!("{options} --method {method}")));
            fields.iter().for_each(|field| {
                assert_near(&auto[field], &dense[field], 1e-10, &format!("{field} {schedule} {game}"))
            });
            let bracket = &auto["log_sobolev"];
            assert!(real(&bracket["lower"]) <= real(&bracket["upper"]), "{schedule} {game}");
        }
    });
    // The third player has one action, so P has the eigenvalue of her weight.
    assert_near(
        &analyzed(idle, "--rule log-linear --beta 1 --player-weights 1,2,4 --only lambda_min")["lambda_min"],
        &"4/7".into(),
        1e-11,
        "λ",
    );
}

#[test]
fn the_least_beta_is_that_of_the_protocol() {
    let game = r#"{"potential": [[1, 0.5], [0.25, 0]]}"#;
    let least = |options: &str| on(game, &format!("landscape --json {options}")).json()["least_beta"].take();
    let plain = real(&least("")).to_f64();
    assert_near(&least("--schedule round-robin"), &plain.into(), 1e-9, "round-robin");
    assert_near(&least("--beta-factors 2,2"), &(plain / 2.0).into(), 1e-9, "twice the β");
    assert!(least("--rule best-response --mutation 0.1").is_null());
}

#[test]
fn rows_of_a_sweep_under_different_protocols_have_different_ids() {
    let options = [
        "",
        "--schedule everybody",
        "--schedule independent --update-probability 0.1,0.2",
        "--player-weights 1,2,3",
        "--choose u+1",
        "--choose u+2",
    ];
    let rows = |options: &&str| {
        let rule = if options.contains("choose") { "custom" } else { "log-linear" };
        let table = on(FREE, &format!("sweep --csv --beta 1 --only gap --rule {rule} {options}")).stdout;
        table.lines().skip(1).map(|row| row.split(',').next().unwrap().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(options.iter().flat_map(rows).collect::<std::collections::HashSet<_>>().len(), 7);
}

#[test]
fn a_hunt_refutes_the_gibbs_bound_for_joint_moves() {
    let line =
        "hunt --json --bound 'regret <= players*log(states)/beta' --schedule independent --update-probability 1/2";
    let run = run_words(shlex::split(line).unwrap(), "");
    let found: Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{}", run.stderr));
    assert_eq!(found["verdict"], "violated", "{found}");
    let arguments = found["arguments"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
    assert_eq!(run_words(["check", "-"].into_iter().chain(arguments), &found["game"].to_string()).code, 1);
}
