//! Alpha-rank for one population and for several.

use logitchain::number::Scalar;

use super::*;
use crate::support::{Scratch, run};

#[test]
fn a_potential_game_has_the_gibbs_law_at_any_intensity() {
    let potential = ["4", "0", "1", "-1", "2", "4"];
    let game = r#"{"potential": [[4, 0, 1], [-1, 2, 4]]}"#;
    for (alpha, size) in [("0", 50), ("1e-200", 50), ("1e-9", 7), ("0.22", 50), ("100", 50), ("2100", 2)] {
        let truth = law_of(potential.map(|value| (fine(alpha) * fine(size - 1) * fine(value)).exp()).into());
        // The dense method eliminates, and so tests the moves.
        for way in WAYS {
            let found = result(game, &format!("stationary --rule alpha-rank --beta {alpha} --population {size} {way}"));
            assert_accurate(&found["stationary"], &truth, &found["accuracy"]["stationary"], way);
        }
    }
}

#[test]
fn weak_selection_keeps_its_digits() {
    // ρ(x) = 1/Σ_{k<m} e^{−kαx}, so the two actions differ from the 26th digit on.
    let fixes = |gain: &str| fine(1) / (0..50).fold(fine(0), |total, k| total + (fine(-k) * fine(gain)).exp());
    for (alpha, way, part) in [("1e-27", "--digits 40", 1e-39), ("1e-9", "", 1e-15), ("0.01", "", 1e-15)] {
        let line = format!("matrix --rule alpha-rank --beta {alpha} {way}");
        let [up, down] = [fixes(alpha), fixes(&format!("-{alpha}"))];
        let truth = [[fine(1) - &up, up], [down.clone(), fine(1) - down]].map(|row| row.map(|entry| entry.to_string()));
        assert_near(&result(&population(2, "[[0, 0], [1, 0]]"), &line)["matrix"], &json!(truth), part, alpha);
    }
}

#[test]
fn without_local_selection_it_is_fermi_with_rare_mutations() {
    let game = population(6, "[[4, 0, 2], [3, 2, 0], [1, 3, 1]]");
    let rank = result(&game, "stationary --rule alpha-rank --no-local-selection --population 6 --beta 3");
    for line in ["stationary --mutation 1e-300", "landscape"] {
        let fermi = result(&game, &format!("{line} --rule fermi --beta 3"));
        let law = &fermi[if line == "landscape" { "limit" } else { "stationary" }];
        assert_near(&json!([law[0], law[21], law[27]]), &rank["stationary"], 1e-12, line);
    }
}

#[test]
fn the_table_is_the_ranking() {
    let found = run("stationary fixtures/populations/sexes.json --rule alpha-rank --json").json();
    let ranks: Vec<_> =
        found["ranking"].as_array().unwrap().iter().map(|one| json!([one["rank"], one["state"]])).collect();
    let (opera, football) = ("opera", "football");
    let truth = json!([[1, [opera, opera]], [1, [football, football]], [3, [opera, football]], [4, [football, opera]]]);
    assert_eq!((json!(ranks), &found["beta"], &found["population"]), (truth, &json!(100), &json!(50)));

    let line = "fixtures/populations/biased-rps.json --rule alpha-rank --beta 0.1";
    let table = run(&format!("stationary {line} --csv")).stdout;
    let starts: Vec<_> = table.lines().map(|row| row.split(',').take(2).collect::<Vec<_>>().join(",")).collect();
    assert_eq!(starts, ["rank,state", "1,paper", "2,rock", "3,scissors"]);
    let scratch = Scratch::new();
    let (saved, bare) = (scratch.file("ranking.csv", table), scratch.file("bare.json", "[0, 1, 0]"));
    assert_eq!(run(&format!("stationary {line} --expect {saved}")).code, 0);
    let at_first =
        |start: &str| run(&format!("curve {line} --times 0 --laws --json --start {start}")).json()["curve"][0].take();
    assert_eq!(at_first(&saved)["tv"], 0);
    assert_eq!([at_first(&bare)["law"].take(), at_first("paper")["law"].take()], [json!([0, 1, 0]), json!([0, 1, 0])]);
}

#[test]
fn one_population_may_have_more_actions_than_its_count_vectors_allow() {
    let rows: Vec<Vec<i32>> =
        (0..40).map(|own| (0..40).map(|other| i32::from((own + 1) % 40 == other)).collect()).collect();
    let game = population(50, &json!(rows).to_string());
    assert_near(&result(&game, "stationary --rule alpha-rank")["stationary"], &json!(vec![0.025; 40]), 1e-12, "");
    on(&game, "stationary --rule fermi").fails(3, &["count vectors"]);
}
