//! `hunt` on coverage games, on the other classes, and under simultaneous revision.

use logitchain::{Exact, equilibrium};
use serde_json::{Value, json};

use super::{game, number, run, run_on};

fn refuted(options: &str) -> Value {
    let found = run(&format!("hunt {options} --json")).json();
    assert_eq!((&found["verdict"], &found["certified"]), (&json!("violated"), &json!(true)), "{options}\n{found}");
    found
}

/// The worst pure equilibrium's part of the best welfare.
fn efficiency(found: &Value) -> Exact {
    let tables = game(&found["game"]).tabulate().unwrap();
    let worst = equilibrium::pure(&tables).into_iter().map(|profile| &tables.welfare()[profile]).min();
    worst.unwrap() / tables.welfare().iter().max().unwrap()
}

#[test]
fn a_bound_on_anarchy_past_one_half_falls_to_two_players() {
    for options in ["--given is_concave", "--given is_concave --family coverage --utility identical --seed 1"] {
        let found = refuted(&format!("--bound '0.55*max_welfare <= worst_nash_welfare' {options}"));
        let form = &found["game"]["coverage"];
        assert!((Exact::from(10)..Exact::from(11)).contains(&(efficiency(&found) * Exact::from(20))), "{found}");
        assert!(
            form["players"].as_array().unwrap().len() == 2 && form["resources"].as_object().unwrap().len() <= 3,
            "{found}"
        );
        assert!(form["utility"] == "identical" || !options.contains("identical"), "{found}");
    }
}

#[test]
fn anarchy_needs_concavity_and_stands_with_it() {
    let found = refuted("--bound 'max_welfare/2 <= worst_nash_welfare' --given is_coverage");
    assert!(efficiency(&found) * Exact::from(2) < Exact::ONE, "{found}");
    assert!(!game(&found["game"]).tabulate().unwrap().coverage().unwrap().is_concave());
    for claim in ["anarchy", "logit-anarchy"] {
        assert_eq!(run(&format!("hunt --claim {claim} --budget 300 --json")).json()["verdict"], "holds");
    }
}

#[test]
fn each_class_can_be_hunted() {
    for (family, options) in
        [("graphical", ""), ("polymatrix", ""), ("population", "--stage 4,0,3,2"), ("coverage", "--graph grid:2x2")]
    {
        let found = refuted(&format!("--bound 'regret <= 0.1/beta' --family {family} {options} --budget 100"));
        assert!(found["game"][family].is_object(), "{found}");
    }
}

#[test]
fn imitation_is_hunted_on_populations() {
    let found = refuted("--bound 'regret <= 0.1/beta' --rule fermi --mutation 0.1 --players 12 --budget 100");
    assert_eq!(found["game"]["population"]["size"], 12, "{found}");
}

/// With simultaneous moves the regret need not vanish as β grows.
#[test]
fn joint_moves_break_the_gibbs_bound_with_a_factor_to_spare() {
    let found = refuted("--bound 'regret <= players*log(states)/beta' --schedule independent --update-probability 1/2");
    let line = format!("stationary - --schedule independent --beta {} --method dense --json", found["beta"]);
    let law = run_on(&line, &found["game"].to_string()).json()["stationary"].take();
    let tables = game(&found["game"]).tabulate().unwrap();
    let (shape, potential) = (tables.shape(), tables.potential().unwrap());
    let below = |at: usize| (potential.max() - &potential.values()[at]).to_f64().value();
    let regret: f64 = (0..shape.profiles()).map(|at| number(&law[at]) * below(at)).sum();
    assert!(regret > shape.players() as f64 * (shape.profiles() as f64).ln() / number(&found["beta"]), "{found}");
}
