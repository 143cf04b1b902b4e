//! Wrong simulators are caught, and right ones fail as often as the significance says.

use logitchain::study::{Comparison, PathFit, Test, Tolerance};
use logitchain::testing::Reference;
use logitchain::{Matrix, MatrixOptions};
use rayon::prelude::*;

use super::simulator::{BUGS, Bug, Random, Simulator};

fn fit(comparison: &Comparison) -> &PathFit {
    let Test::Paths(fit) = &comparison.test else { panic!("{comparison}") };
    fit
}

fn at(significance: f64, reference: Reference) -> Reference {
    reference.with_tolerance(Tolerance { significance, ..Tolerance::default() })
}

#[test]
fn ten_planted_bugs_are_caught_in_100_000_steps_and_explained() {
    let simulator = Simulator::new(2, 4, 4.0);
    let reference = simulator.reference();
    BUGS.into_par_iter().for_each(|bug| {
        let comparison = reference.compare_paths(&[simulator.path(100_000, bug, 1)]).unwrap();
        println!("{bug:?}: {}", comparison.to_string().split("\n\n").next().unwrap());
        assert!(!comparison.matches, "{bug:?}: {comparison}");
        let explanation = match bug {
            Bug::Beta => "likely moves are made too often",
            Bug::Trembles => "likely moves are made too seldom",
            Bug::BiasedPlayer => "player 1 changes her action too often",
            Bug::Simultaneous => "2 players change their actions",
            Bug::InTurn => "one player changes her action twice running too seldom",
            Bug::Lazy => "the state stays the same too often",
            Bug::NeverStays => "the state stays the same too seldom",
            Bug::WrongPayoff => "2,2",
            _ => "Worst fit",
        };
        assert!(comparison.to_string().contains(explanation), "{bug:?}: {comparison}");
    });
    reference.assert_path(&simulator.path(100_000, Bug::None, 1));
}

#[test]
fn evidence_is_pooled_over_states_that_are_visited_a_few_times_each() {
    let simulator = Simulator::new(6, 4, 4.0);
    let comparison = simulator.reference().compare_paths(&[simulator.path(30_000, Bug::Beta, 1)]).unwrap();
    assert!(!comparison.matches && fit(&comparison).visited_states > 2000, "{comparison}");
}

/// Players, actions, β, runs and steps.
type Case = (usize, usize, f64, u64, usize);

/// Well visited; mostly visited once; sticky, with rare moves; and many runs of a few steps.
const CASES: [Case; 4] = [(2, 2, 2.0, 1, 150), (4, 3, 2.0, 1, 40), (2, 3, 14.0, 1, 150), (2, 3, 6.0, 20, 3)];

fn false_alarms((players, actions, beta, runs, steps): Case, significance: f64, trials: u64) -> f64 {
    let simulator = Simulator::new(players, actions, beta);
    let reference = at(significance, simulator.reference());
    let fails = |trial: &u64| {
        let paths: Vec<_> = (0..runs).map(|run| simulator.path(steps, Bug::None, trial * runs + run)).collect();
        !reference.compare_paths(&paths).unwrap().matches
    };
    (0..trials).into_par_iter().filter(fails).count() as f64
}

fn assert_binomial(count: f64, trials: u64, chance: f64) {
    let mean = trials as f64 * chance;
    assert!(
        (count - mean).abs() <= 3.5 * (mean * (1.0 - chance)).sqrt(),
        "{count} false alarms, for {mean} on average"
    );
}

#[test]
fn false_alarms_come_at_the_significance() {
    let counts = CASES.map(|case| false_alarms(case, 0.2, 250));
    println!("false alarms of 250: {counts:?}");
    counts.iter().for_each(|&count| assert_binomial(count, 250, 0.2));
    assert_binomial(counts.iter().sum(), 1000, 0.2);
}

/// The figures of docs/comparisons.md.
#[test]
#[ignore = "a measurement, which takes a minute when it is optimised"]
fn measure() {
    for (players, actions) in [(2, 4), (2, 10), (6, 4)] {
        let simulator = Simulator::new(players, actions, 4.0);
        let reference = simulator.reference();
        for bug in BUGS {
            let fails = |seed: &u64| !reference.compare_paths(&[simulator.path(100_000, bug, *seed)]).unwrap().matches;
            println!("{players} players, {actions} actions, {bug:?}: caught {} of 10", (0..10).filter(fails).count());
        }
    }
    for (case, (significance, trials)) in
        CASES.into_iter().flat_map(|case| [(case, (0.05, 2000)), (case, (0.001, 10_000))])
    {
        let count = false_alarms(case, significance, trials);
        println!("{case:?} at {significance}: {count} false alarms of {trials}");
        assert_binomial(count, trials, significance);
    }
}

fn two_states(rare: f64) -> Reference {
    let rows = ndarray::array![[0.5, 0.5, rare], [0.3, 0.7, 0.0], [1.0, 0.0, 0.0]];
    Matrix::from_array(rows, MatrixOptions::default()).unwrap().chain().into()
}

#[test]
fn one_move_that_is_impossible_or_far_too_rare_fails() {
    let (mut random, mut path) = (Random(3), vec![0]);
    (0..2000).for_each(|step| path.push(random.pick(&[[0.5, 0.5], [0.3, 0.7]][path[step]])));
    two_states(1e-30).assert_path(&path);
    path.extend([0, 2, 0]);

    let rare = two_states(1e-30).compare_paths(&[&path]).unwrap();
    assert!(!rare.matches && fit(&rare).impossible.is_none() && rare.worst[0].entry == "0 → 2", "{rare}");
    let never = two_states(0.0).compare_paths(&[&[0, 1][..], &path]).unwrap();
    let first = fit(&never).impossible.as_ref().unwrap();
    assert_eq!((never.matches, first.steps, first.run, first.step, &*first.to), (false, 1, 2, 2002, "2"));
}

#[test]
#[should_panic(expected = "step 2 goes from 1,2 to 2,1")]
fn an_assertion_explains_its_failure() {
    Simulator::new(2, 2, 1.0).reference().assert_path(&[[0, 0], [0, 1], [1, 0]]);
}

#[test]
fn paths_that_cannot_be_tested_are_refused() {
    let reference = Simulator::new(2, 2, 1.0).reference();
    let refusal = |path: &[Vec<usize>]| reference.compare_paths(&[path]).unwrap_err().to_string();
    assert!(refusal(&[vec![0, 0]]).contains("no step"));
    assert!(refusal(&[vec![0, 0], vec![0, 2]]).contains("count from 0"));
    assert!(refusal(&[vec![0], vec![4]]).contains("0 to 3"));
    assert!(at(0.0, reference).compare_paths(&[[0, 0]]).is_err());
}
