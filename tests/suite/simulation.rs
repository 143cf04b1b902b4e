//! Simulation and the exact solvers, which share only the rules' choices, against each other.

use serde_json::Value;

use crate::support::{Scratch, real, run, run_on};

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|value| real(value).to_f64()).collect()
}

#[test]
fn the_mean_of_the_runs_is_within_sampling_error_of_the_exact_curve() {
    let mut scores = Vec::new();
    for game in ["wells-4x4.json --start 4,4", "planted-2x3x5.json", "utilities-3x4.json"] {
        for (seed, rule) in ["log-linear", "binary", "fixed-share --xi 0.2", "noisy", "metropolis"].iter().enumerate() {
            let options = format!("--beta 4 --times 1,3,10,100 --simulate 20000 --seed {seed} --rule {rule}");
            for point in run(&format!("curve fixtures/{game} --json {options}")).json()["curve"].as_array().unwrap() {
                let miss = real(&point["simulated"]["mean"]) - real(&point["expected_potential"]);
                scores.push((miss / real(&point["simulated"]["standard_error"])).to_f64());
            }
        }
    }
    let spread = (scores.iter().map(|score| score * score).sum::<f64>() / scores.len() as f64).sqrt();
    assert!(scores.len() == 60 && scores.iter().all(|score| score.abs() < 4.0), "{scores:?}");
    assert!((0.6..1.4).contains(&spread), "{spread}");
}

#[test]
fn counts_pass_the_test_of_their_own_law_and_fail_that_of_another() {
    let (scratch, game) = (Scratch::new(), "fixtures/no-potential-3x3x2.json --rule binary");
    for name in ["counts.csv", "counts.json"] {
        let file = scratch.path(name).display().to_string();
        assert_eq!(run(&format!("simulate {game} --beta 1 --runs 2e4 --steps 300 -o {file}")).code, 0);
        assert_eq!(run(&format!("stationary {game} --beta 1 --expect {file}")).code, 0);
        assert_eq!(run(&format!("stationary {game} --beta 1.5 --expect {file}")).code, 1);
    }
}

#[test]
fn a_run_depends_only_on_its_seed_and_its_number() {
    let simulate =
        |options| run(&format!("simulate fixtures/planted-6x6.json --beta 3 --json --paths 3 {options}")).json();
    let (one_thread, many) = (simulate("--threads 1 --runs 3"), simulate("--runs 50"));
    assert_eq!(simulate("--runs 3"), one_thread);
    assert_eq!(many["paths"], one_thread["paths"]);
    assert_ne!(many["paths"][0], many["paths"][1]);
    assert_ne!(simulate("--runs 3 --seed 1")["paths"], one_thread["paths"]);
    assert_eq!([&many["counts"], &many["visits"]].map(|list| numbers(list).iter().sum::<f64>()), [50.0, 50_000.0]);
}

#[test]
fn a_path_moves_one_player_at_a_time() {
    let line = "simulate fixtures/planted-2x3x5.json --beta 1 --runs 1 --paths 1 --steps 200 --every 1 --start 2,3,5";
    let path = run(&format!("{line} --json")).json()["paths"][0].as_array().unwrap().clone();
    assert_eq!((path.len(), &path[0]), (201, &serde_json::json!(["2", "3", "5"])));
    let movers = |step: &[Value]| (0..3).filter(|&player| step[0][player] != step[1][player]).count();
    assert_eq!(path.windows(2).map(movers).max(), Some(1));
    assert!(run(&format!("{line} --csv")).stdout.starts_with("run,t,player_1,player_2,player_3,potential\n1,0,2,3,5,"));
}

#[test]
fn a_matrix_is_simulated_in_steps_and_a_generator_in_continuous_time() {
    let ends = |matrix| {
        numbers(&run_on("simulate --matrix - --start 1 --steps 1 --runs 1e5 --json", matrix).json()["counts"])[1] / 1e5
    };
    assert_eq!(ends("0,1\n1,0\n"), 1.0);
    assert!((ends("0.7,0.3\n0.5,0.5\n") - 0.3).abs() < 0.006);
    assert!((ends("-0.5,0.5\n1.5,-1.5\n") - 0.25 * (1.0 - (-2f64).exp())).abs() < 0.006);
}

#[test]
fn a_run_in_continuous_time_may_have_any_length() {
    let simulate = |options| run_on(&format!("simulate --matrix - --start 1 --json {options}"), "-5,5\n15,-15\n");
    let result = simulate("--steps 0.05 --every 0.02 --runs 1e5").json();
    assert_eq!(numbers(&result["times"]), [0.0, 0.02, 0.04, 0.05]);
    assert!((numbers(&result["counts"])[1] / 1e5 - 0.25 * (1.0 - (-1f64).exp())).abs() < 0.006);
    assert_eq!(numbers(&simulate("--steps 1/2 --runs 1").json()["times"])[..2], [0.0, 0.005]);
    run_on("simulate --matrix - --rates --steps 1e400", "0,0\n0,0\n").fails(3, &["limit"]);
}

#[test]
fn senseless_and_endless_simulations_are_refused() {
    let simulate = |options| run(&format!("simulate fixtures/wells-4x4.json {options}"));
    simulate("--runs 0").fails(2, &["at least 1"]);
    simulate("--steps 2.5").fails(2, &["whole number"]);
    simulate("--every 0").fails(2, &["--every"]);
    simulate("--steps 1e13").fails(3, &["limit", "help:"]);
    simulate("--steps 1e400").fails(3, &["limit"]);
    simulate("--runs 1e11 --steps 1").fails(3, &["memory"]);
}
