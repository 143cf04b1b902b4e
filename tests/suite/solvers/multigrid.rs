//! The multigrid against elimination and against closed forms, with the true error held against the reported one.
//!
//! `LOGITCHAIN_SEEDS=0..1000 LOGITCHAIN_STATES=16384` runs a thousand games of up to that size against elimination.
//! `LOGITCHAIN_STATES=1048576` raises the size of the closed forms.

use logitchain::chain::question::{FirstHit, Gap, HittingTime, HittingTimes, Question, Stationary};
use logitchain::chain::{Answer, Reversal, Solver};
use logitchain::game::Shape;
use logitchain::number::Scalar;
use logitchain::{
    Binary, Chain, Error, Exact, FixedShare, Game, Goal, LogLinear, Method, Metropolis, Precision, Real, Rule, Start,
};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::closed_forms::chain;
use super::shortcuts::survey_seeds;

const ONE: i64 = 1 << 30;

fn most_states() -> usize {
    std::env::var("LOGITCHAIN_STATES").map_or(1024, |states| states.parse().unwrap())
}

fn by(method: Method, chain: &Chain) -> Chain {
    chain.with_goal(Goal { method, ..Goal::default() })
}

/// The game whose potential is `values` over [`ONE`].
fn game(counts: &[usize], values: &[i64]) -> Game {
    let potential = values.iter().map(|&value| Exact::from(value) / Exact::from(ONE)).collect();
    Game::from_potential(Shape::new(counts.to_vec()).unwrap(), potential).unwrap()
}

/// The numbers of an answer, in order.
trait Numbers {
    fn numbers(&self) -> Vec<Real>;
}

impl Numbers for Real {
    fn numbers(&self) -> Vec<Real> {
        vec![self.clone()]
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn numbers(&self) -> Vec<Real> {
        self.iter().flat_map(T::numbers).collect()
    }
}

impl<T: Numbers> Numbers for Option<T> {
    fn numbers(&self) -> Vec<Real> {
        self.iter().flat_map(T::numbers).collect()
    }
}

impl Numbers for logitchain::Law {
    fn numbers(&self) -> Vec<Real> {
        self.to_vec()
    }
}

/// What is wrong with `found`, where the `truth` has a relative error of its own.
fn miss<T: Numbers>(found: &Answer<T>, truth: &[Real], own_error: f64) -> Option<String> {
    let (numbers, reported) = (found.value.numbers(), found.error.absolute(&Real::one()).to_f64());
    let allowed = Real::from(reported + own_error);
    if numbers.len() != truth.len() || reported > 1e-11 {
        return Some(format!("{} numbers for {}, with an error of {reported:e}", numbers.len(), truth.len()));
    }
    let mut pairs = numbers.iter().zip(truth).enumerate();
    let (index, (number, truth)) = pairs.find(|(_, (number, truth))| {
        (*number - *truth).abs().partial_cmp(&(&allowed * *truth)).is_none_or(|order| order.is_gt())
    })?;
    Some(format!("entry {index} is {number} ± {reported:e}, not {truth}"))
}

/// The same against elimination. The multigrid may refuse only where it `may_refuse`.
fn against_elimination<Q: Question<Value: Numbers> + Copy>(
    chain: &Chain,
    question: Q,
    may_refuse: bool,
) -> Option<String> {
    let name = std::any::type_name::<Q>();
    let found = match by(Method::Multigrid, chain).solve(question) {
        Err(Error::Accuracy(_)) if may_refuse => {
            eprintln!("refused: {name}");
            return None;
        }
        Err(error) => return Some(format!("{name}: {error}")),
        Ok(found) => found,
    };
    assert!(found.trace.solvers.contains(Solver::Multigrid), "{name} by {:?}", found.trace.solvers);
    let truth = by(Method::Elimination, chain).solve(question).unwrap();
    miss(&found, &truth.value.numbers(), truth.error.absolute(&Real::one()).to_f64())
        .map(|miss| format!("{name}: {miss}"))
}

/// A path of up to 63 best responses that never comes next to itself, on a floor of zeros.
fn staircase(shape: &Shape, random: &mut ChaCha8Rng) -> Vec<i64> {
    let neighbours = |profile: usize| {
        let deviations =
            (0..shape.players()).flat_map(|player| (0..shape.counts()[player]).map(move |to| (player, to)));
        let deviate = move |(player, to): (usize, usize)| {
            let mut actions = shape.actions(profile);
            actions[player] = to;
            shape.profile(&actions)
        };
        deviations.map(deviate).filter(move |&other| other != profile)
    };
    let (mut values, mut at) = (vec![0; shape.profiles()], 0);
    for step in 1..64 {
        values[at] = step * ONE / 64;
        let is_free =
            |&next: &usize| values[next] == 0 && neighbours(next).all(|other| other == at || values[other] == 0);
        let Some(&next) = neighbours(at).filter(is_free).collect::<Vec<_>>().choose(random) else { break };
        at = next;
    }
    values
}

const KINDS: [&str; 7] = ["random", "ties", "plateau", "staircase", "graph", "near ties", "equal wells"];

fn potential(kind: &str, shape: &Shape, random: &mut ChaCha8Rng) -> Vec<i64> {
    let (profiles, players) = (0..shape.profiles(), shape.players());
    match kind {
        "random" => profiles.map(|_| random.random_range(0..ONE)).collect(),
        "ties" => profiles.map(|_| random.random_range(0..5) * ONE / 4).collect(),
        "plateau" => {
            profiles.map(|_| if random.random_bool(0.01) { random.random_range(1..4) * ONE / 3 } else { 0 }).collect()
        }
        "staircase" => staircase(shape, random),
        "near ties" => profiles.map(|_| random.random_range(0..3) * ONE / 2 + random.random_range(0..3)).collect(),
        // Wells of one depth at different heights, whose eigenvalues cluster.
        "equal wells" => {
            let height = |profile: usize| shape.action(profile, 0) as i64 * ONE / 32;
            profiles.map(|profile| height(profile) + if random.random_bool(0.02) { ONE / 2 } else { 0 }).collect()
        }
        _ => {
            let pairs: Vec<_> =
                (0..players + players / 2).map(|i| (i % players, random.random_range(0..players))).collect();
            let agreement = |actions: Vec<usize>| {
                pairs
                    .iter()
                    .filter(|(i, j)| actions[*i] == actions[*j])
                    .map(|(i, _)| 8 + actions[*i] as i64)
                    .sum::<i64>()
            };
            profiles.map(|profile| agreement(shape.actions(profile)) * ONE / 256).collect()
        }
    }
}

#[test]
fn games_agree_with_elimination() {
    let shapes: [&[usize]; 13] = [
        &[2; 10],
        &[4; 5],
        &[2, 2, 4, 8, 8],
        &[2, 2, 2, 2, 4, 4, 4],
        &[6; 4],
        &[2; 11],
        &[3; 7],
        &[5; 5],
        &[2; 12],
        &[4; 6],
        &[9; 4],
        &[2; 13],
        &[2; 14],
    ];
    let sizes = shapes.map(|counts| counts.iter().product::<usize>());
    let shapes: Vec<_> = shapes.into_iter().zip(sizes).filter(|(_, size)| *size <= most_states()).collect();
    survey_seeds(0..7, |seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        // Elimination takes most of the time, so the large sizes are rare.
        let (counts, states) = *shapes.choose_weighted(random, |(_, size)| (*size as f64).powf(-1.7)).unwrap();
        let (kind, beta) =
            (KINDS[seed as usize % KINDS.len()], *[1, 10, 30, 100, 300, 2000, 9000].choose(random).unwrap());
        let values = potential(kind, &Shape::new(counts.to_vec()).unwrap(), random);
        let game = game(counts, &values);
        let chain = match random.random_range(0..4) {
            0 => Binary::new(beta).unwrap().chain(&game),
            1 => Metropolis::new(beta).unwrap().chain(&game),
            _ => LogLinear::new(beta).unwrap().chain(&game),
        };
        let (chain, top) = (chain.unwrap(), *values.iter().max().unwrap());
        let other = random.random_range(0..states);
        let best: Vec<usize> = (0..states).filter(|&state| values[state] == top && state != other).collect();
        let targets = if best.is_empty() || random.random_bool(0.25) { vec![other] } else { best.clone() };
        let groups = [if best.is_empty() { vec![(other + 1) % states] } else { best }, vec![other]];
        let drifts = kind == "staircase";
        let misses = [
            against_elimination(&chain, Gap(Reversal::Additive), drifts),
            against_elimination(&chain, HittingTime { start: &Start::Uniform, targets: &targets }, false),
            against_elimination(&chain, HittingTimes { targets: &targets }, false),
            against_elimination(&chain, FirstHit { groups: &groups }, drifts),
        ];
        misses
            .into_iter()
            .flatten()
            .map(|miss| format!("seed {seed}, {kind} {counts:?} at β = {beta}: {miss}"))
            .collect()
    });
}

#[test]
fn irreversible_rules_agree_with_elimination() {
    let shapes: [&[usize]; 4] = [&[2; 9], &[2, 4, 4, 4, 4], &[2; 12], &[4; 6]];
    let shapes: Vec<_> =
        shapes.into_iter().filter(|counts| counts.iter().product::<usize>() <= most_states()).collect();
    survey_seeds(0..5, |seed| {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let (counts, kind) = (*shapes.choose(random).unwrap(), KINDS[seed as usize % KINDS.len()]);
        let (beta, xi) =
            (*[5, 30, 300, 2000].choose(random).unwrap(), *["0.01", "1e-8", "1e-40"].choose(random).unwrap());
        let values = potential(kind, &Shape::new(counts.to_vec()).unwrap(), random);
        let chain = FixedShare::new(beta, xi).unwrap().chain(&game(counts, &values)).unwrap();
        let targets = &[(0..values.len()).max_by_key(|&state| values[state]).unwrap()];
        let misses = [
            against_elimination(&chain, Stationary, false),
            against_elimination(&chain, HittingTime { start: &Start::Uniform, targets }, false),
            against_elimination(&chain, Gap(Reversal::Additive), kind == "staircase"),
        ];
        let place = format!("seed {seed}, {kind} {counts:?} at β = {beta} and ξ = {xi}");
        misses.into_iter().flatten().map(|miss| format!("{place}: {miss}")).collect()
    });
}

#[test]
fn the_gap_of_pp_star_follows_from_the_gap_where_negative_eigenvalues_are_far() {
    let values = potential("random", &Shape::new(vec![3; 5]).unwrap(), &mut ChaCha8Rng::seed_from_u64(2));
    let chain = Metropolis::new(40).unwrap().chain(&game(&[3; 5], &values)).unwrap();
    let found = by(Method::Multigrid, &chain).solve(Gap(Reversal::Multiplicative)).unwrap();
    assert_eq!(miss(&found, &[by(Method::Dense, &chain).gap_pp_star().unwrap()], 1e-12), None);
}

/// Half of the players revise in each of two independent games, so the gap is half the lesser of theirs.
#[test]
fn a_sum_of_games_has_the_gap_of_its_slower_part() {
    let (players, random) = (most_states().ilog2() as usize / 2, &mut ChaCha8Rng::seed_from_u64(3));
    let counts = vec![2; players];
    let parts = [(); 2].map(|()| potential("random", &Shape::new(counts.clone()).unwrap(), random));
    let whole: Vec<i64> = parts[0].iter().flat_map(|first| parts[1].iter().map(move |second| first + second)).collect();
    let whole = game(&vec![2; 2 * players], &whole);
    for beta in [30, 2000] {
        let rule = LogLinear::new(beta).unwrap();
        let [one, other] = parts
            .each_ref()
            .map(|part| by(Method::Elimination, &rule.chain(&game(&counts, part)).unwrap()).gap().unwrap());
        let truth = if one < other { one } else { other } / Real::count(2);
        let found = by(Method::Multigrid, &rule.chain(&whole).unwrap()).solve(Gap(Reversal::Additive)).unwrap();
        assert_eq!(miss(&found, &[truth], 5e-13), None, "β = {beta}");
    }
}

/// The number of players who take action 2 is a birth–death chain, whose times and chances are sums.
#[test]
fn curie_weiss_has_the_times_and_chances_of_its_birth_death_chain() {
    let players = most_states().ilog2() as usize;
    let height = |count: usize| ((2 * count as i64 - players as i64).pow(2) + count as i64) * (ONE / 512);
    let values: Vec<i64> = (0..1usize << players).map(|profile| height(profile.count_ones() as usize)).collect();
    let (game, digits) = (game(&vec![2; players], &values), Precision::Digits(30));
    for beta in [20, 500, 9000] {
        let weight = |count: usize| digits.real(&(Exact::from(beta * height(count)) / Exact::from(ONE))).exp();
        let ways =
            |count: usize| digits.count((0..count).fold(1, |ways, taken| ways * (players - taken) / (taken + 1)));
        let mass = |count: usize| ways(count) * weight(count);
        let resistance = |count: usize| {
            let up = digits.count(players - count) / digits.count(players) * weight(count + 1);
            (weight(count) + weight(count + 1)) / (mass(count) * up)
        };
        let total = |counts: std::ops::Range<usize>, term: &dyn Fn(usize) -> Real| {
            counts.fold(Real::zero(), |sum, k| sum + term(k))
        };
        let by_count = |value: &dyn Fn(usize) -> Real| -> Vec<Real> {
            let values: Vec<Real> = (0..=players).map(|count| Precision::Double.round(value(count))).collect();
            (0..1usize << players).map(|profile| values[profile.count_ones() as usize].clone()).collect()
        };
        let times = by_count(&|from| total(from..players, &|count| total(0..count + 1, &mass) * resistance(count)));
        let mut chances = by_count(&|from| total(0..from, &resistance) / total(0..players, &resistance));
        chances.extend(by_count(&|from| total(from..players, &resistance) / total(0..players, &resistance)));
        let (chain, top) =
            (by(Method::Multigrid, &LogLinear::new(beta as u64).unwrap().chain(&game).unwrap()), values.len() - 1);
        assert_eq!(miss(&chain.solve(HittingTimes { targets: &[top] }).unwrap(), &times, 4e-16), None, "β = {beta}");
        let found = chain.solve(FirstHit { groups: &[vec![top], vec![0]] }).unwrap();
        assert_eq!(miss(&found, &chances, 4e-16), None, "β = {beta}");
    }
}

/// A walk on a random graph with weights over `decades`, as rates; the first `absorbing` states are never left.
fn weighted_graph(states: usize, decades: f64, absorbing: usize, drift: f64) -> (Chain, Vec<f64>) {
    let random = &mut ChaCha8Rng::seed_from_u64(4);
    let masses: Vec<f64> = (0..states).map(|_| 10f64.powf(-decades * random.random::<f64>())).collect();
    let mut rates = Vec::new();
    for state in 0..states {
        for other in [(state + 1) % states, random.random_range(0..states), random.random_range(0..states)] {
            let flow = masses[state].min(masses[other]) * random.random_range(0.5..1.0);
            rates.extend([(state, other, flow / masses[state] * drift), (other, state, flow / masses[other])]);
        }
    }
    (chain(states, true, rates.into_iter().filter(|(from, to, _)| from != to && *from >= absorbing)), masses)
}

#[test]
fn a_large_reversible_matrix_has_its_law_from_detailed_balance() {
    let (chain, masses) = weighted_graph(5000, 40.0, 0, 1.0);
    let (found, total) = (chain.solve(Stationary).unwrap(), masses.iter().sum::<f64>());
    assert!(found.trace.solvers.contains(Solver::Balance));
    assert_eq!(miss(&found, &masses.iter().map(|mass| Real::from(mass / total)).collect::<Vec<_>>(), 1e-14), None);
    let drifting = weighted_graph(5000, 0.0, 0, 1.0 + 1e-12).0;
    assert!(!drifting.solve(Stationary).unwrap().trace.solvers.contains(Solver::Balance));
}

#[test]
fn matrices_agree_with_elimination() {
    let (drifting, _) = weighted_graph(600, 30.0, 0, 7.0);
    assert_eq!(against_elimination(&drifting, Stationary, false), None);
    assert_eq!(against_elimination(&drifting, HittingTime { start: &Start::Uniform, targets: &[7] }, false), None);
    let ((whole, _), (absorbed, _)) = (weighted_graph(1200, 30.0, 0, 1.0), weighted_graph(1200, 30.0, 3, 1.0));
    assert_eq!(against_elimination(&whole, Gap(Reversal::Additive), false), None);
    assert_eq!(against_elimination(&whole, HittingTimes { targets: &[7] }, false), None);
    assert_eq!(against_elimination(&absorbed, HittingTimes { targets: &[0, 1, 2] }, false), None);
    assert_eq!(against_elimination(&absorbed, FirstHit { groups: &[vec![0], vec![1, 2]] }, false), None);
}
