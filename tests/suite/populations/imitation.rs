//! The Fermi and Moran processes.

use logitchain::number::Scalar;

use super::*;
use crate::support::real;

#[test]
fn a_constant_advantage_fixes_with_morans_probability() {
    // The mutant earns 1 more in every state, so ρ = (1 − e^{−βk})/(1 − e^{−βN}), and the other way round for −β.
    for (size, beta, count) in [(2, "1", 1), (31, "1e-12", 1), (31, "2100", 3), (400, "0.3", 1), (400, "50", 399)] {
        for (rule, way) in ["fermi", "moran"].into_iter().cycle().zip(WAYS) {
            let line = format!("fixation --rule {rule} --beta {beta} --count {count} {way}");
            let found = result(&population(size, "[[1, 1], [0, 0]]"), &line);
            for (invasion, sign) in [(0, -1), (1, 1)] {
                let lacks = |agents: usize| fine(1) - (fine(beta) * fine(sign) * fine(agents)).exp();
                let (truth, accuracy) = (json!((lacks(count) / lacks(size)).to_string()), &found["accuracy"]);
                assert_accurate(&found["invasions"][invasion]["probability"], &truth, &accuracy["probability"], way);
            }
        }
    }
}

#[test]
fn neutral_times_have_their_closed_forms() {
    // Moran's takes N(N − 1) steps to fix and N·H_{N−1} to end. Fermi's moves N/2(N − 1) times as often.
    let size = 20;
    let harmonic = (1..size).fold(fine(0), |total, k| total + fine(1) / fine(k));
    for (rule, unit) in [("moran --selection 0", size), ("moran --beta 0", size), ("fermi --beta 0", 2 * (size - 1))] {
        for way in WAYS {
            let found = result(&population(size, "[[4, 0], [3, 2]]"), &format!("fixation --rule {rule} {way}"));
            let dying = (&harmonic * fine(size) - fine(size - 1)) / fine(size - 1);
            let times =
                [("mean_time", harmonic.clone()), ("fixation_time", fine(size - 1)), ("extinction_time", dying)];
            for (field, time) in times {
                let truth = json!((time * fine(unit)).to_string());
                assert_accurate(&found["invasions"][0][field], &truth, &found["accuracy"][field], way);
            }
        }
    }
}

#[test]
fn fixation_agrees_with_passage_on_the_whole_simplex() {
    for rule in ["fermi --beta 3", "moran --beta 300", "moran --selection 0.3"] {
        let found = result(CYCLE, &format!("fixation --rule {rule} --mutant 3 --resident 1 --count 2"));
        let (invasion, ways) =
            (&found["invasions"][0], result(CYCLE, &format!("passage --rule {rule} --target 3 --avoid 1")));
        let state = ways["states"].as_array().unwrap().iter().position(|state| *state == json!([2, 0, 2])).unwrap();
        for field in ["probability", "mean_time"] {
            assert_near(&invasion[field], &ways[field][state], 1e-12, rule);
        }
        let [chance, fixing, dying] =
            ["probability", "fixation_time", "extinction_time"].map(|field| real(&invasion[field]));
        let mean = &chance * fixing + (fine(1) - &chance) * dying;
        assert_near(&invasion["mean_time"], &json!(mean.to_string()), 1e-12, rule);
    }
}

#[test]
fn rare_mutations_leave_the_ratio_of_the_fixation_probabilities() {
    for (rule, way) in ["fermi --beta 20", "moran --beta 40", "moran --selection 1/2", "fermi"].into_iter().zip(WAYS) {
        let fixes = result(STAG_HUNT, &format!("fixation --digits 40 --rule {rule}"));
        let truth = law_of([0, 1].map(|pair| real(&fixes["invasions"][pair]["probability"])).into());
        let found = result(STAG_HUNT, &format!("stationary --mutation 1e-300 --rule {rule} {way}"));
        let ends = json!([found["stationary"][0], found["stationary"][8]]);
        assert_accurate(&ends, &truth, &found["accuracy"]["stationary"], way);
    }
}

#[test]
fn without_mutation_the_uniform_populations_absorb() {
    for way in WAYS {
        let found = result(STAG_HUNT, &format!("stationary --rule moran --beta 0 --start 2,6 {way}"));
        let classes = &found["classes"];
        assert_eq!([&classes[0]["states"], &classes[1]["states"]], [&json!([[8, 0]]), &json!([[0, 8]])]);
        assert_near(&json!([classes[0]["probability"], classes[1]["probability"]]), &json!([0.25, 0.75]), 1e-13, way);
    }
}

#[test]
fn mutation_alone_is_ehrenfests_urn() {
    let found = result(STAG_HUNT, "stationary --rule fermi --mutation 1");
    assert_eq!(found["classes"][0]["period"], 2);
    assert_near(&found["stationary"], &law_of([1, 8, 28, 56, 70, 56, 28, 8, 1].map(fine).into()), 1e-13, "");
}

#[test]
fn the_formula_for_two_actions_keeps_its_digits_in_a_large_population() {
    // At β = 0 the law of Moran's process is beta-binomial, with θ = Nu/(1 − 2u). This u makes θ = 1, and the law uniform.
    let found = result(&population(3000, "[[4, 0], [3, 2]]"), "stationary --rule moran --beta 0 --mutation 1/3002");
    assert_accurate(&found["stationary"], &law_of(vec![fine(1); 3001]), &found["accuracy"]["stationary"], "");
}
