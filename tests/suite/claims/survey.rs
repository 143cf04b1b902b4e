//! Seeded games over all rules and β from 0 to 2,100: nothing that is proved may be violated.

use std::collections::BTreeMap;

use logitchain::claims::{Finding, Status, Verdict};
use logitchain::dynamics::rules;
use logitchain::game::{Counts, Shape, SymmetricGame, family};
use logitchain::number::parse_exact;
use logitchain::param::SEED;
use logitchain::study::{Study, check};
use logitchain::{AnyGame, Exact, Game};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{settings, study};

const SHAPES: [&[usize]; 12] =
    [&[2], &[5], &[2, 2], &[3, 3], &[2, 3], &[4, 4], &[4, 4], &[4, 4], &[5, 5], &[6, 6], &[2, 2, 2], &[4, 4, 4]];
/// With none, each claim is checked at its own threshold.
const BETAS: [&str; 14] = ["", "", "", "", "0", "0.1", "1", "2", "5", "10", "30", "90", "500", "2100"];

fn draw(seed: u64) -> Study {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let shape = Shape::new(SHAPES.choose(&mut random).unwrap().to_vec()).unwrap();
    let kind = random.random_range(0..6);
    let mut levels = |count, steps: i32| {
        (0..count).map(|_| Exact::from(random.random_range(0..=steps)) / Exact::from(steps)).collect()
    };
    let game = match kind {
        0 => family::planted(shape, "0.1", seed).unwrap().into(),
        1 => Game::from_potential(shape.clone(), levels(shape.profiles(), 4)).unwrap().into(),
        2 => {
            let counts = Counts::new(shape.players(), shape.counts()[0]).unwrap();
            AnyGame::Symmetric(SymmetricGame::new(counts.clone(), levels(counts.states(), 1000)).unwrap())
        }
        _ => family::random(shape, seed).unwrap().into(),
    };
    let mut pick = |options: &[&'static str]| *options.choose(&mut random).unwrap();
    let (epsilon, beta) = (pick(&["0.01", "0.05", "0.1", "0.3", "0.7"]), pick(&BETAS));
    let xi = parse_exact(pick(&["1e-6", "0.01", "0.1", "0.9"])).unwrap();
    study(game, settings(epsilon, Some(beta).filter(|beta| !beta.is_empty())).with(&rules::XI, xi).with(&SEED, seed))
}

fn findings(seed: u64) -> Vec<(u64, Finding)> {
    let rules = [&rules::MAIN[..], &[rules::METROPOLIS, rules::MODIFIED]].concat();
    let result = check(&draw(seed), &[], &rules).unwrap_or_else(|error| panic!("game {seed}: {error}"));
    result
        .claims
        .into_iter()
        .filter(|finding| finding.verdict != Verdict::NotApplicable)
        .map(|finding| (seed, finding))
        .collect()
}

fn widths(entries: &[&(u64, Finding)]) -> String {
    let width = |found: &Finding| Some(found.details.get("measured_upper")? / found.details.get("measured_lower")?);
    let mut widths: Vec<f64> = entries.iter().filter_map(|(_, found)| Some(width(found)?.to_f64())).collect();
    widths.sort_by(f64::total_cmp);
    let quantile = |share: f64| widths[((widths.len() - 1) as f64 * share) as usize];
    format!("median {:.2}, 99% below {:.2}, at most {:.2}", quantile(0.5), quantile(0.99), quantile(1.0))
}

/// Prints each claim's counts and least slack.
fn survey(games: u64) {
    let all: Vec<(u64, Finding)> = (0..games).into_par_iter().flat_map_iter(findings).collect();
    let mut by_claim: BTreeMap<&str, Vec<&(u64, Finding)>> = BTreeMap::new();
    all.iter().for_each(|entry| by_claim.entry(&entry.1.id).or_default().push(entry));
    for (id, entries) in &by_claim {
        let with = |verdict| entries.iter().filter(move |(_, finding)| finding.verdict == verdict);
        let decided = with(Verdict::Holds).chain(with(Verdict::Violated));
        let least =
            decided.filter_map(|(_, finding)| Some(finding.slack.as_ref()?.to_f64())).fold(f64::INFINITY, f64::min);
        let [holds, violated, undecided] =
            [Verdict::Holds, Verdict::Violated, Verdict::Undecided].map(|v| with(v).count());
        let example = with(Verdict::Undecided).next().map(|(seed, f)| format!("{seed} {}: {:?}", f.rule, f.reason));
        println!("{id:31} {holds:6} {violated:4} {undecided:4}  {least:10.4e}  {}", example.unwrap_or_default());
    }
    println!("width of the bracket on ρ: {}", widths(&by_claim["lemma-5-corrected"]));
    let broken =
        |(_, finding): &&(u64, Finding)| finding.verdict == Verdict::Violated && finding.status != Status::False;
    let broken: Vec<_> = all.iter().filter(broken).take(5).collect();
    assert!(broken.is_empty(), "{broken:#?}");
    let undecided = all.iter().filter(|(_, finding)| finding.verdict == Verdict::Undecided).count();
    println!("{undecided} of {} verdicts are undecided", all.len());
    assert!(100 * undecided <= all.len());
}

#[test]
fn a_few_games_break_nothing_that_is_proved() {
    survey(24);
}

#[test]
#[ignore = "takes minutes"]
fn two_thousand_games_break_nothing_that_is_proved() {
    survey(2000);
}
