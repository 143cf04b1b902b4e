//! What has no meaning, is no probability law or is too large is refused, with the reason.

use super::{FREE, on};

fn refused(options: &str, words: &[&str]) {
    on(FREE, &format!("stationary --beta 1 {options}")).fails(2, words);
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    refused("--update-probability 0.5", &["--update-probability needs --schedule independent"]);
    refused("--schedule independent --update-probability 0", &["--update-probability", "above 0"]);
    refused("--schedule everybody --player-weights 1,1,1", &["--player-weights", "at once"]);
    refused("--player-weights 1,2", &["--player-weights", "3 players, not 2"]);
    refused("--player-weights 1,0,2", &["--player-weights", "positive"]);
    refused("--beta-factors 1", &["--beta-factors", "3 players, not 1"]);
    refused("--beta-factors=1,-1,1", &["--beta-factors", "negative"]);
    refused("--schedule sometimes", &["round-robin"]);
    refused("--rule modified --schedule everybody", &["modified", "--schedule"]);
    refused("--trial uniform", &["--rule binary"]);
    refused("--rule better-response --inertia 2", &["--inertia", "between 0 and 1"]);
    refused("--rule custom", &["--choose or --accept"]);
    refused("--choose 1 --accept 1", &["give one"]);
    on(FREE, "sweep --update-probability 0.1,0.2").fails(2, &["--schedule independent"]);
    on(FREE, "stationary --beta 1e6 --beta-factors 1,1,10").fails(3, &["limit"]);
    crate::support::run("stationary --matrix fixtures/files/weather.csv --schedule everybody").fails(2, &["a matrix"]);
}

#[test]
fn a_row_that_is_no_law_is_refused_at_its_profile() {
    refused("--choose 'u - 1'", &["player 1 at the profile 1,1,2", "`u - 1` is -1", "negative"]);
    refused("--choose 'u > 1'", &["player 1 at the profile 1,2,1", "0 for every action"]);
    refused("--choose 1/u", &["player 1 at the profile 1,1,2", "division by `u`"]);
    refused("--choose 'log(u)^2'", &["at the profile 1,1,2", "undefined"]);
    refused("--accept 'exp(beta*(u - u_now))'", &["player 1 at the profile 1,1,2", "above 1"]);
    refused("--accept 'u_now - u'", &["player 1 at the profile 1,1,1", "above 1"]);
    refused("--choose 'exp(beta*utility)'", &["--choose", "utility"]);
    refused("--choose 'exp(beta*u'", &["--choose"]);
    on(r#"{"potential": [[1, 0], [0, 1]]}"#, "stationary --accept 2").fails(2, &["player 1 at the profile 1,1"]);
    on(FREE, "simulate --choose 'u - 1'").fails(2, &["at the profile 1,1,2"]);
    on(FREE, "stationary --choose 'exp(exp(exp(exp(u))))'").fails(3, &["too large"]);
}

#[test]
fn a_step_with_too_many_moves_is_refused_before_it_is_built() {
    let edges: Vec<[usize; 2]> = (1..=16).flat_map(|one| (1..one).map(move |other| [other, one])).skip(1).collect();
    let game =
        serde_json::json!({"graphical": {"players": 16, "edges": edges, "matrix": [[2, 0], [0, 1]]}}).to_string();
    on(&game, "stationary --beta 1 --schedule independent").fails(3, &["limit"]);
    on(&game, "curve --beta 1 --schedule everybody --times 1").fails(3, &["limit"]);
    on(&game, "matrix --beta 1 --schedule round-robin").fails(3, &["limit"]);
}

#[test]
fn a_beta_that_no_rule_reads_gets_a_note() {
    let result = on(FREE, "stationary --json --rule best-response --mutation 0.1 --beta 3 --beta-factors 1,2,3").json();
    let notes = result["notes"].to_string();
    assert!(notes.contains("--beta has no effect") && notes.contains("--beta-factors has no effect"), "{notes}");
}
