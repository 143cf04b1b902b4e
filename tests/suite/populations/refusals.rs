//! What has no meaning, or is past a limit.

use super::*;

const TABLE: &str = r#"{"potential": [[4, 0], [-6, 2]]}"#;
const ON_A_PATH: &str =
    r#"{"population": {"size": 3, "matrix": [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}, "moves": [[[1, 2], [2, 3]]]}"#;

#[test]
fn a_combination_without_meaning_is_refused_with_the_reason() {
    let cases = [
        (STAG_HUNT, "stationary --schedule round-robin", "revise in turn"),
        (STAG_HUNT, "stationary --player-weights 1,2,1,1,1,1,1,1", "all alike"),
        (STAG_HUNT, "stationary --beta-factors 1,2,1,1,1,1,1,1", "has a factor"),
        (STAG_HUNT, "stationary --rule noisy", "payoffs of her own"),
        (STAG_HUNT, "stationary --rule fermi --schedule everybody", "takes no --schedule"),
        (STAG_HUNT, "stationary --rule moran --selection 1", "stag against hare is 0"),
        (STAG_HUNT, "stationary --rule alpha-rank --population 1", "at least two"),
        (STAG_HUNT, "stationary --choose 'u - 1'", "at the counts"),
        (STAG_HUNT, "curve --start fox", "may also be written stag"),
        (STAG_HUNT, "passage --target 8,0 --avoid 4,5", "--avoid"),
        (STAG_HUNT, "fixation --rule log-linear", "--rule fermi"),
        (STAG_HUNT, "fixation --mutation 0.1", "for good"),
        (STAG_HUNT, "fixation --count 8", "from 1 to 7"),
        (STAG_HUNT, "fixation --mutant hare --resident 2", "different actions"),
        (STAG_HUNT, "fixation --resident fox", "--resident"),
        (ON_A_PATH, "stationary --rule moran", "cannot be constrained"),
        (ON_A_PATH, "stationary --rule alpha-rank", "cannot be constrained"),
        (TABLE, "stationary --rule fermi", "needs a population game"),
        (TABLE, "fixation", "needs a population game"),
        (TABLE, "stationary --rule alpha-rank --no-local-selection", "for one population"),
        (TABLE, "curve --anneal t --beta 1", "takes no --beta"),
        (TABLE, "curve --anneal t --rule best-response", "has no β"),
        (STAG_HUNT, "simulate --anneal t --rule modified", "continuous time"),
        (TABLE, "curve --anneal '3 - t'", "at t = 4"),
        (TABLE, "simulate --anneal '1/(t - 2)^2'", "at t = 2"),
        (TABLE, "curve --anneal 'log(t)'", "at t = 0"),
        (TABLE, "curve --anneal 'beta*t'", "beta"),
        (TABLE, "curve --anneal t --observe 'x=beta*potential'", "`beta` cannot be used"),
        (TABLE, "curve --anneal t --times 0.5", "whole number"),
    ];
    cases.iter().for_each(|(game, line, reason)| on(game, line).fails(2, &[reason]));
}

#[test]
fn what_is_past_a_limit_is_refused_at_once() {
    let large = population(10_000_000, "[[4, 0], [3, 2]]");
    let cases = [
        (TABLE, "curve --anneal 1 --times 1e400", "the limit is 10000000"),
        (TABLE, "simulate --anneal 1 --steps 1e8", "the limit is 10000000"),
        (TABLE, "curve --anneal 1 --times 9e6 --digits 30", "in this arithmetic"),
        (TABLE, "curve --anneal '10^t'", "at t = 7"),
        (TABLE, "stationary --rule alpha-rank --population 1e12", "mα times"),
        (
            STAG_HUNT,
            "stationary --rule alpha-rank --beta 1 --population 1e7 --no-local-selection",
            "fixation probabilities",
        ),
        (&large, "fixation", "fixation probabilities"),
        (&large, "stationary --rule fermi", "the limit is 10000"),
        (&population(9000, "[[4, 0], [3, 2]]"), "stationary --beta 1 --schedule everybody", "at once"),
        (TABLE, "curve --anneal 'log(t+2)' --choose '7 + beta + u' --certify", "irrational"),
    ];
    cases.iter().for_each(|(game, line, reason)| on(game, line).fails(3, &[reason]));
}
