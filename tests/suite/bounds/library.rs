//! The library of known bounds: on seeded games and matrices, none may be violated.

use std::collections::BTreeMap;

use logitchain::claims::{Finding, Verdict};
use logitchain::dynamics::rules;
use logitchain::game::{Sense, Shape, family};
use logitchain::number::parse_exact;
use logitchain::param::{BETA, EPSILON, SEED};
use logitchain::study::{BoundOptions, Bounds, BoundsFile, Settings, Study};
use logitchain::{Exact, Game};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::{GAME, column, findings, findings_on, run};
use crate::support::Scratch;

const SHAPES: [&[usize]; 7] = [&[2, 2], &[2, 3], &[3, 3], &[3, 4], &[2, 2, 2], &[3, 2, 2], &[4, 4]];
const BETAS: [&str; 12] = ["0", "0.1", "0.3", "0.5", "1", "2", "3", "5", "10", "30", "200", "2100"];

fn table(random: &mut ChaCha8Rng, shape: &Shape, steps: i32) -> Vec<Exact> {
    (0..shape.profiles()).map(|_| Exact::from(random.random_range(0..=steps)) / Exact::from(steps)).collect()
}

fn ising(random: &mut ChaCha8Rng) -> Game {
    let players = random.random_range(2..=4);
    let pairs = (0..players).flat_map(|one| (0..one).map(move |other| (one, other)));
    let edges: Vec<(usize, usize)> = pairs.filter(|_| random.random_bool(0.6)).collect();
    let shape = Shape::new(vec![2; players]).unwrap();
    let energy = |spins: Vec<usize>| edges.iter().map(|&(i, j)| if spins[i] == spins[j] { 1 } else { -1 }).sum::<i32>();
    Game::from_potential(shape.clone(), (0..shape.profiles()).map(|at| energy(shape.actions(at)).into()).collect())
        .unwrap()
}

fn game(random: &mut ChaCha8Rng, seed: u64) -> Game {
    let shape = Shape::new(SHAPES.choose(random).unwrap().to_vec()).unwrap();
    // A bonus of 1 on the first action makes it dominant.
    let mut utilities = |bonus: i32| {
        let of = |player| {
            let raise =
                |(at, value): (usize, Exact)| value + Exact::from(bonus * i32::from(shape.action(at, player) == 0));
            table(random, &shape, 1000).into_iter().enumerate().map(raise).collect()
        };
        Game::from_payoffs(shape.clone(), Sense::Utilities, (0..shape.players()).map(of).collect()).unwrap()
    };
    match seed % 6 {
        0 => utilities(0),
        1 => utilities(1),
        2 => ising(random),
        3 => Game::from_potential(shape.clone(), table(random, &shape, 2)).unwrap(),
        _ => family::random(shape, seed).unwrap(),
    }
}

/// Half of the games are played by log-linear learning, which most of the bounds are about.
fn check(bounds: &Bounds, seed: u64) -> Vec<Finding> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let game = game(&mut random, seed);
    let mut pick = |options: &[&str]| parse_exact(options.choose(&mut random).unwrap()).unwrap();
    let settings = Settings::default().with(&BETA, pick(&BETAS)).with(&EPSILON, pick(&["0.25", "0.1", "0.01"]));
    let others = [rules::BINARY, rules::METROPOLIS, rules::FIXED_SHARE, rules::NOISY];
    let rule = if (seed / 6).is_multiple_of(2) { rules::LOG_LINEAR } else { others.choose(&mut random).unwrap() };
    let result = bounds.check(&Study::new(game, settings.with(&SEED, seed)).unwrap(), &[rule]);
    result.unwrap_or_else(|error| panic!("game {seed}: {error}")).claims
}

/// Prints each bound's counts and least slack. `LOGITCHAIN_SEEDS=0..2000` is the full survey.
#[test]
fn no_seeded_game_violates_a_known_bound() {
    let seeds = std::env::var("LOGITCHAIN_SEEDS").unwrap_or_else(|_| "0..18".into());
    let [first, last] = <[&str; 2]>::from(seeds.split_once("..").unwrap()).map(|seed| seed.parse::<u64>().unwrap());
    let bounds = Bounds::new(BoundOptions { files: vec![BoundsFile::library()], ..BoundOptions::default() }).unwrap();
    let of_game = |seed| check(&bounds, seed).into_iter().map(move |finding| (seed, finding));
    let mut all: Vec<(u64, Finding)> = (first..last).into_par_iter().flat_map_iter(of_game).collect();
    all.retain(|(_, finding)| finding.verdict != Verdict::NotApplicable);
    let mut by_bound: BTreeMap<&str, Vec<&(u64, Finding)>> = BTreeMap::new();
    all.iter().for_each(|entry| by_bound.entry(&entry.1.id).or_default().push(entry));
    println!("{:18} {:>5} {:>8} {:>9}  least slack", "bound", "holds", "violated", "undecided");
    for (id, entries) in &by_bound {
        let with = |verdict| entries.iter().filter(move |(_, finding)| finding.verdict == verdict);
        let [holds, violated, undecided] =
            [Verdict::Holds, Verdict::Violated, Verdict::Undecided].map(|v| with(v).count());
        let slacks = with(Verdict::Holds).filter_map(|(_, finding)| Some(finding.slack.as_ref()?.to_f64()));
        println!("{id:18} {holds:5} {violated:8} {undecided:9}  {:.4}", slacks.fold(f64::INFINITY, f64::min));
        for (seed, Finding { rule, beta, reason, .. }) in with(Verdict::Undecided).take(4) {
            println!("    game {seed}, {rule}, β = {}: {reason:?}", beta.as_ref().unwrap());
        }
    }
    let violated: Vec<_> = all.iter().filter(|(_, finding)| finding.verdict == Verdict::Violated).take(5).collect();
    assert!(violated.is_empty(), "{violated:#?}");
    // The bounds on coverage games have a survey of their own.
    let surveyed = bounds.claims().into_iter().filter(|claim| !claim.uses("is_coverage")).count();
    assert_eq!(by_bound.len(), surveyed, "some bound applied to no game");

    let undecided: Vec<&Finding> =
        all.iter().map(|(_, found)| found).filter(|found| found.verdict == Verdict::Undecided).collect();
    let is_bracket = |finding: &Finding| finding.details.keys().any(|detail| detail.ends_with("_lower"));
    let is_equality = |finding: &Finding| finding.reason.as_ref().unwrap().contains("no test of equality applies");
    let brackets = undecided.iter().filter(|finding| is_bracket(finding)).count();
    let ties = undecided.iter().filter(|finding| !is_bracket(finding) && is_equality(finding)).count();
    println!(
        "{} of {} verdicts are undecided: {brackets} by a bracket, {ties} by sides that agree to over 1,000 digits",
        undecided.len(),
        all.len()
    );
    assert!(100 * (undecided.len() - brackets - ties) <= all.len());
}

#[test]
fn a_printed_copy_gives_the_same_verdicts_and_an_id_picks_one() {
    let scratch = Scratch::new();
    let copy = scratch.file("copy.toml", run("bounds").stdout);
    let fields = ["id", "rule", "verdict", "measured", "bound", "where"];
    let [own, copied] = ["library", &copy].map(|file| findings(&format!("--beta 2 --bounds '{file}'")));
    assert_eq!(column(&own, &fields), column(&copied, &fields));
    assert_eq!(column(&[own[0].clone(), copied[0].clone()], &["status"]), ["known", "conjecture"]);
    let named = findings("--beta 2 --claim fill,depth --for t=7");
    let expected = [r#"fill log-linear {"t":7}"#, "depth log-linear null", "depth metropolis null"];
    assert_eq!(column(&named, &["id", "rule", "where"]), expected);
    assert_eq!(
        run(&format!("sweep {GAME} --beta 1 --only claims --claim cheeger --json")).json()["rows"][0]["cheeger_verdict"],
        "holds"
    );
}

#[test]
fn the_hypotheses_keep_out_the_chains_that_would_break_a_bound() {
    for matrix in [
        "0 1\n1 0",
        "1 0\n0 1",
        "1",
        "0.5 0.5\n0 1",
        "-3 3\n4 -4",
        "0.001 0.999\n0.998 0.002",
        "0.1 0.9 0\n0 0.2 0.8\n0.7 0 0.3",
    ] {
        let found = findings_on("--matrix - --bounds library", matrix);
        assert!(found.iter().all(|finding| finding["verdict"] != "violated"), "{matrix}: {found:#?}");
    }
}
