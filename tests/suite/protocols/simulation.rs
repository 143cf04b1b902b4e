//! Sample paths of each protocol pass the test of fit to its exact law.

use logitchain::Real;
use logitchain::study::Fit;
use rayon::prelude::*;

use super::{CONSTRAINED, FREE, SCHEDULES, on};
use crate::support::real;

const RULES: [&str; 9] = [
    "--rule log-linear --beta 1 --beta-factors 1,0,2",
    "--rule binary --beta 1",
    "--rule metropolis --beta 1 --trial uniform",
    "--rule fixed-share --beta 2 --xi 0.2",
    "--rule noisy --beta 1 --noise-bound 0.5",
    "--rule best-response --mutation 0.2",
    "--rule better-response --inertia 0.3",
    "--choose '1 + u + stay'",
    "--accept 'normal_cdf(u - u_now)'",
];

fn law(game: &str, options: &str) -> Vec<Real> {
    let curve = on(game, &format!("curve --json --laws --times 2 --start 2,1,1 {options}")).json();
    curve["curve"][0]["law"].as_array().unwrap().iter().map(real).collect()
}

fn counts(game: &str, options: &str) -> Vec<u64> {
    let sample = on(game, &format!("simulate --json --steps 2 --runs 20000 --start 2,1,1 {options}")).json();
    sample["counts"].as_array().unwrap().iter().map(|count| count.as_u64().unwrap()).collect()
}

#[test]
fn the_runs_fit_their_own_schedule_and_not_the_next() {
    RULES.par_iter().enumerate().for_each(|(number, rule)| {
        let game = [FREE, CONSTRAINED, CONSTRAINED][number % 3];
        let laws = SCHEDULES.map(|schedule| law(game, &format!("{rule} {schedule}")));
        for (place, schedule) in SCHEDULES.iter().enumerate() {
            let counts = counts(game, &format!("{rule} {schedule}"));
            let rejects = |law: &[Real]| Fit::test(law, &counts, 1e-3).unwrap().rejects();
            assert!(!rejects(&laws[place]) && rejects(&laws[(place + 1) % 5]), "{rule} {schedule}");
        }
    });
}
