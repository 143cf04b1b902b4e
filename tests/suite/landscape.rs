//! `landscape` against closed forms, and against the exact chain at large β.

use approx::assert_relative_eq;
use logitchain::number::{IntoExact, Scalar};
use logitchain::{Exact, Game, LogLinear, Objective, Precision, Rule, Start};
use serde_json::{Value, json};

use crate::support::{real, run, run_on};

fn landscape(game: &str, options: &str) -> Value {
    run_on(&format!("landscape - --json {options}"), game).json()
}

fn number(value: &Value) -> f64 {
    real(value).to_f64()
}

#[test]
fn stable_profiles_are_those_that_keep_their_mass_under_each_rule() {
    let files = ["no-potential-3x3x2", "utilities-3x4", "counterexamples/flat-4x4"];
    for file in files.map(|name| format!("fixtures/{name}.json")) {
        for rule in ["log-linear", "binary", "metropolis", "fixed-share", "noisy --noise-bound 0.3"] {
            let law = run(&format!("stationary {file} --json --beta 1e5 --rule {rule}")).json();
            let masses = law["stationary"].as_array().unwrap().iter().zip(law["states"].as_array().unwrap());
            let kept: Vec<&Value> = masses.filter(|(mass, _)| number(mass) > 1e-12).map(|(_, state)| state).collect();
            let found = run(&format!("landscape {file} --json --beta 1 --rule {rule}")).json();
            assert_eq!(found["stochastically_stable"], json!(kept), "{rule} on {file}");
        }
    }
}

#[test]
fn a_game_without_a_potential_needs_no_beta_and_has_no_wells() {
    let found = landscape(r#"{"utilities": [[[1, 0], [0, 1]], [[0, 1], [1, 0]]]}"#, "");
    assert_eq!(found["stochastically_stable"].as_array().unwrap().len(), 4);
    assert!(["beta", "wells", "largest_barrier", "least_beta"].iter().all(|field| found[field].is_null()));
    assert!(found["notes"][0].as_str().unwrap().contains("no potential"));
}

#[test]
fn passages_of_a_coordination_game_have_their_closed_form() {
    let game = r#"{"actions": [["a", "b"], ["a", "b"]], "potential": [[1, 0], [0, 0.5]]}"#;
    for beta in [2, 3000] {
        let found = landscape(game, &format!("--beta {beta}"));
        let escape = json!([["b", "b"], ["a", "b"], ["a", "a"]]);
        assert_eq!((&found["wells"][1]["barrier"], &found["wells"][1]["escape_path"]), (&json!(0.5), &escape));
        assert_eq!((&found["wells"][0]["profile"], &found["wells"][0]["barrier"]), (&json!(["a", "a"]), &Value::Null));

        let count = |count| Precision::Digits(40).count(count);
        let leave = [count(beta), count(beta / 2)].map(|depth| count(1) / (count(1) + depth.exp()));
        let enter = leave.clone().map(|leave| (count(1) - leave) / count(2));
        let either = &enter[0] + &enter[1];
        for (from, to) in [(0, 1), (1, 0)] {
            let time = (&either / &leave[from] + count(1)) / &enter[to];
            assert_relative_eq!((real(&found["passages"]["times"][from][to]) / time).to_f64(), 1.0, epsilon = 1e-11);
            let first = 0.25 + 0.5 * (&enter[to] / &either).to_f64();
            assert_relative_eq!(number(&found["passages"]["first_well"][to]), first, epsilon = 1e-12);
            assert_eq!(found["passages"]["next_well"][from][to], 1);
        }
    }
}

#[test]
fn wells_that_are_not_listed_still_compete_to_be_first() {
    let passages = |count| landscape(r#"{"potential": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}"#, count)["passages"].clone();
    for found in [passages("--passages 2"), passages("--passages 3")] {
        assert_relative_eq!(number(&found["next_well"][0][1]), 0.5, epsilon = 1e-12);
        assert_relative_eq!(number(&found["first_well"][1]), 1.0 / 3.0, epsilon = 1e-12);
    }
}

#[test]
fn the_least_beta_and_the_largest_share_have_their_closed_forms() {
    // With two actions the regret is ξ/2 + (1 − ξ)/(1 + e^{β·gap}).
    let found = landscape(r#"{"potential": [1e9, 1000000010]}"#, "--beta 0.5 --rule fixed-share --xi 0.02");
    assert_relative_eq!(number(&found["least_beta"]), (0.98f64 / 0.04 - 1.0).ln() / 10.0, max_relative = 1e-11);
    let worse = 1.0 / (1.0 + 5f64.exp());
    assert_relative_eq!(number(&found["largest_xi"]), (0.05 - worse) / (0.5 - worse), max_relative = 1e-11);
    let fine = landscape(r#"{"potential": [0, 1]}"#, "--digits 40");
    assert_eq!(fine["least_beta"], Precision::Digits(40).count(19).ln().to_string());

    assert_eq!(landscape(r#"{"potential": [0.9, 1]}"#, "")["least_beta"], 0);
    assert_eq!(landscape(r#"{"potential": [[3, 3], [3, 3]]}"#, "")["fastest_beta"], 0);
    let never = landscape(r#"{"potential": [0, 1]}"#, "--rule fixed-share --xi 0.2 --beta 1");
    assert!(["least_beta", "fastest_beta", "largest_xi"].iter().all(|field| never[field].is_null()));
}

#[test]
fn no_beta_of_a_fine_grid_beats_the_fastest() {
    for name in ["wells-4x4", "planted-4x4", "planted-2x3x5", "overshoot-2x2"] {
        let file = format!("fixtures/{name}.json");
        let (found, game) = (run(&format!("landscape {file} --json")).json(), Game::read(&file).unwrap());
        let potential = game.potential().unwrap();
        let (objective, allowed) = (Objective::new(potential.values().clone()), potential.scale() / Exact::from(20));
        let time = |beta: f64| {
            let chain = LogLinear::new(beta.into_exact().unwrap()).unwrap().chain(&game).unwrap();
            chain.convergence_time(&Start::Uniform, &objective, &allowed).map_or(f64::INFINITY, |time| time.to_f64())
        };
        let (least, fastest) = (number(&found["least_beta"]), number(&found["fastest_time"]));
        assert_eq!(time(number(&found["fastest_beta"])), fastest);
        assert_eq!(time(number(&found["paper_beta"])), number(&found["paper_time"]));
        let best = (1..150).map(|step| time(least * (f64::from(step) + 0.3) / 60.0)).fold(f64::INFINITY, f64::min);
        assert!(fastest <= best * (1.0 + 1e-5), "{name}: {fastest} against {best}");
    }
}

#[test]
fn a_thousand_profiles_get_every_part_and_a_larger_game_says_what_was_left_out() {
    let of = |size: &str| landscape(&run(&format!("generate random {size}")).stdout, "");
    let (two, many) = (of("--actions 32"), of("--players 13 --actions 2"));
    assert!(["passages", "fastest_beta", "paper_time", "largest_xi"].iter().all(|field| !two[field].is_null()));
    assert!(many["fastest_beta"].is_null() && many["notes"].to_string().contains("--full"));
    assert!(many["wells"].as_array().unwrap().len() > 500 && number(&many["least_beta"]) > 0.0);
}

/// The regret of fixed-share is ξ/2 + (1 − ξ)/(1 + e^{β/2}), which is above ξ/2 at every β.
#[test]
fn a_regret_that_only_tends_to_epsilon_has_no_least_beta() {
    let game = r#"{"potential": [[1, 0.5], [0.5, 0]]}"#;
    assert!(landscape(game, "--rule fixed-share --xi 0.1")["least_beta"].is_null());
    let found = number(&landscape(game, "--rule fixed-share --xi 0.05")["least_beta"]);
    assert_relative_eq!(found, 2.0 * 37f64.ln(), max_relative = 1e-10);
}

#[test]
fn any_share_will_do_where_the_uniform_regret_is_exactly_epsilon() {
    let result = landscape(r#"{"potential": [1, 0, 0.9, 0.8, 0.2]}"#, "--beta 0 --epsilon 21/50");
    assert_eq!([number(&result["largest_xi"]), number(&result["least_beta"])], [1.0, 0.0]);
}
