//! Every shortcut and arithmetic against the plain computation. `LOGITCHAIN_SEEDS=FIRST..LAST` runs other seeds.

use std::ops::Range;

use logitchain::game::{Shape, family};
use logitchain::{Binary, Goal, Method, Precision, Rule};
use rayon::prelude::*;

use super::answers::misses;
use super::cases::{Case, case, degenerate_case, matrix_case};

/// Fails if any of the `seeds` has `misses`. Each is shown at once, for a long run.
pub fn survey_seeds(seeds: Range<u64>, misses: impl Fn(u64) -> Vec<String> + Send + Sync) {
    let asked = std::env::var("LOGITCHAIN_SEEDS").ok();
    let asked = asked
        .as_ref()
        .and_then(|range| range.split_once(".."))
        .map(|(first, last)| first.parse().unwrap()..last.parse().unwrap());
    let shown = asked.unwrap_or(seeds).into_par_iter().flat_map_iter(misses).inspect(|miss| eprintln!("{miss}"));
    assert_eq!(shown.count(), 0, "misses");
}

fn survey(seeds: Range<u64>, precision: Precision, case: impl Fn(u64) -> Case + Send + Sync) {
    survey_seeds(seeds, |seed| {
        let case = case(seed);
        let truth = case.chain.with_goal(Goal { precision, method: Method::Dense, ..Goal::default() });
        misses(&case.chain, &truth, &case.questions).iter().map(|miss| format!("{}: {miss}", case.name)).collect()
    });
}

#[test]
fn small_games_agree_with_arbitrary_precision() {
    let shapes: [&[usize]; 8] = [&[1], &[4], &[2, 2], &[1, 3], &[3, 3], &[2, 2, 2], &[3, 4], &[2, 5]];
    survey(0..60, Precision::Digits(16), |seed| case(seed, &shapes, &[0, 1, 5, 30, 90, 200, 320, 640, 720, 2100]));
}

/// On either side of the sizes at which a matrix is ordered and at which wells bound the other starts.
#[test]
fn middling_games_agree_with_the_full_matrix() {
    let shapes: [&[usize]; 6] = [&[10, 10], &[4, 4, 4], &[3, 3, 3, 7], &[14, 14], &[2; 8], &[3, 3, 3, 10]];
    survey(0..12, Precision::Double, |seed| case(seed, &shapes, &[0, 5, 20, 60, 90, 300]));
}

/// Past the size at which sweeps, Lanczos on P, sparse steps and resolvents take over.
#[test]
fn large_games_agree_with_the_full_matrix() {
    let shapes: [&[usize]; 4] = [&[2; 9], &[3, 3, 3, 4, 4], &[21, 20], &[2, 2, 2, 2, 3, 3, 3]];
    survey(0..10, Precision::Double, |seed| case(seed, &shapes, &[0, 2, 5, 12, 30, 60]));
}

/// A player who tries one of many actions falls into a well slowly, so most starts are bounded through the modes.
#[test]
fn slow_two_player_games_agree_with_the_full_matrix() {
    for seed in 0..3 {
        let game = family::planted(Shape::new(vec![21, 20]).unwrap(), 0.1, seed).unwrap();
        let chain = Binary::new(50).unwrap().chain(&game).unwrap();
        let dense = chain.with_goal(Goal { method: Method::Dense, ..Goal::default() });
        assert_eq!(chain.mixing_time().unwrap(), dense.mixing_time().unwrap(), "seed {seed}");
    }
}

#[test]
fn small_matrices_agree_with_arbitrary_precision() {
    survey(0..20, Precision::Digits(16), |seed| matrix_case(seed, &[2, 3, 6, 11], &[0, 3, 12, 40, 150, 290]));
}

#[test]
fn small_degenerate_matrices_agree_with_arbitrary_precision() {
    survey(0..30, Precision::Digits(16), |seed| degenerate_case(seed, &[1, 2, 3, 4, 6], &[0, 0, 0, 20, 200]));
}

#[test]
fn large_degenerate_matrices_agree_with_the_full_matrix() {
    survey(0..2, Precision::Double, |seed| degenerate_case(seed, &[200, 410], &[0, 0, 0, 0, 3, 9]));
}

#[test]
fn large_matrices_agree_with_the_full_matrix() {
    survey(0..4, Precision::Double, |seed| matrix_case(seed, &[190, 200, 260, 401, 440], &[0, 0, 2, 6, 12]));
}
