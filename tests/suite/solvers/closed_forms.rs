//! The general solvers against formulas, on chains large enough for every method to be tried.

use approx::assert_relative_eq;
use logitchain::chain::{Facts, Source, Sparse};
use logitchain::game::{Shape, family};
use logitchain::number::Scalar;
use logitchain::{Chain, Exact, LogLinear, Matrix, MatrixOptions, Precision, Real, Rule, Start};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

pub fn chain(states: usize, rates: bool, moves: impl IntoIterator<Item = (usize, usize, f64)>) -> Chain {
    Matrix::from_triplets(states, moves, MatrixOptions { rates, ..MatrixOptions::default() }).unwrap().chain()
}

fn one_way_cycle(states: usize, chance: f64) -> Chain {
    chain(states, false, (0..states).flat_map(|at| [(at, (at + 1) % states, chance), (at, at, 1.0 - chance)]))
}

/// The law of a binomial count modulo `states`, from its ratios around the mode.
fn wrapped_binomial(trials: u64, chance: f64, states: usize) -> Vec<f64> {
    let (mode, odds) = ((trials as f64 * chance) as u64, chance / (1.0 - chance));
    let ratio = |count: u64| (trials - count) as f64 / (count + 1) as f64 * odds;
    let (mut law, mut above, mut below) = (vec![0.0; states], 1.0, 1.0);
    for count in (mode..=trials).take(20_000) {
        law[count as usize % states] += above;
        above *= ratio(count);
    }
    for count in (0..mode).rev().take(20_000) {
        below /= ratio(count);
        law[count as usize % states] += below;
    }
    let total: f64 = law.iter().sum();
    law.into_iter().map(|mass| mass / total).collect()
}

/// A chain that is told nothing about itself, with its states renumbered.
struct Shuffled(Chain, Vec<usize>);

impl Source for Shuffled {
    fn facts(&self) -> Facts {
        Facts { states: self.1.len(), moves: self.0.facts().moves, ..Default::default() }
    }

    fn moves<S: Scalar>(&self, _bits: usize) -> logitchain::Result<Sparse<S>> {
        let (moves, order) = (self.0.moves()?, &self.1);
        let mut place = vec![0; order.len()];
        order.iter().enumerate().for_each(|(index, &state)| place[state] = index);
        Ok(Sparse::from_rows(order.len(), order.len(), moves.stored(), |row, entries| {
            entries.extend(moves.row(order[row]).map(|(next, chance)| (place[next], chance.convert())));
        }))
    }
}

#[test]
fn elimination_finds_the_gibbs_law_in_any_order_of_the_states() {
    for (seed, actions) in (0..).zip([vec![10, 10], vec![2, 3, 5], vec![2; 9], vec![8, 8, 7]]) {
        let game = family::planted(Shape::new(actions).unwrap(), 0.1, seed).unwrap();
        for beta in [0, 5, 90, 2100] {
            let weight = |value: &Exact| Precision::Digits(30).real(&(value * Exact::from(beta))).exp();
            let weights: Vec<Real> = game.utilities(0).iter().map(weight).collect();
            let total = weights.iter().fold(Real::zero(), |total, weight| total + weight);
            let mut order: Vec<usize> = (0..weights.len()).collect();
            order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed + beta));
            let shuffled = Shuffled(LogLinear::new(beta).unwrap().chain(&game).unwrap(), order.clone());
            for (mass, state) in Chain::new(shuffled).stationary().unwrap().iter().zip(order) {
                assert_relative_eq!(*mass, &weights[state] / &total, max_relative = 1e-11);
            }
        }
    }
}

#[test]
fn a_long_one_way_cycle_carries_a_binomial_law_around() {
    for (states, chance) in [(450, 0.5), (450, 0.96875), (601, 2f64.powi(-20))] {
        let cycle = one_way_cycle(states, chance);
        for moves in [3.0, 700.0, 5e3, 6e4, 1e6] {
            let steps = (moves / chance) as u64;
            let law = cycle.law_at(&Start::State(0), &steps.into()).unwrap();
            let truth = wrapped_binomial(steps, chance, states);
            let error: f64 = law.iter().zip(truth).map(|(mass, truth)| (mass.to_f64() - truth).abs()).sum();
            assert!(error <= 1e-11, "{states} states, chance {chance}, {steps} steps: off by {error:e}");
        }
        let gap = 2.0 * chance * (std::f64::consts::PI / states as f64).sin().powi(2);
        assert_relative_eq!(cycle.gap().unwrap(), gap.into(), max_relative = 1e-11);
        assert_relative_eq!(cycle.gap_pp_star().unwrap(), (2.0 * (1.0 - chance) * gap).into(), max_relative = 1e-11);
        let lap = cycle.hitting_time(&Start::State(1), &[0]).unwrap();
        assert_relative_eq!(lap, ((states - 1) as f64 / chance).into(), max_relative = 1e-11);
    }
}

#[test]
fn a_one_way_cycle_mixes_when_its_binomial_law_is_flat() {
    let states = 420;
    let distance = |steps: u64| {
        wrapped_binomial(steps, 0.5, states).iter().map(|mass| (mass - 1.0 / states as f64).abs() / 2.0).sum::<f64>()
    };
    let steps = one_way_cycle(states, 0.5).mixing_time().unwrap().to_f64() as u64;
    assert!(distance(steps) <= 0.25 && distance(steps - 1) > 0.25, "{steps}");
}

#[test]
fn a_periodic_chain_keeps_its_phase_for_ever() {
    let (states, late) = (90, Exact::from(10).pow(400));
    let walk = chain(states, false, (0..states).flat_map(|at| [1, states - 1].map(|by| (at, (at + by) % states, 0.5))));
    for (parity, time) in [(0, late.clone()), (1, late + Exact::ONE)] {
        let law = walk.law_at(&Start::State(0), &time).unwrap();
        let truth = |state: usize| if state % 2 == parity { 2.0 / states as f64 } else { 0.0 };
        assert!((0..states).map(|state| (law[state].to_f64() - truth(state)).abs()).sum::<f64>() <= 1e-11);
    }
}

/// Each of many units switches on at rate `on` and off at rate `off`, so their count is binomial at all times.
#[test]
fn independent_units_in_continuous_time_stay_binomial() {
    let (units, on, off) = (500, 0.5, 2.0);
    let rates = (0..units).flat_map(|k| [(k, k + 1, on * (units - k) as f64), (k + 1, k, off * (k + 1) as f64)]);
    let counts = chain(units + 1, true, rates);
    assert_relative_eq!(counts.gap().unwrap(), (on + off).into(), max_relative = 1e-11);
    let all_on = (Precision::Digits(30).real(&(Exact::ONE / Exact::from(5))).ln() * Real::count(units)).exp();
    assert_relative_eq!(counts.stationary().unwrap()[units], all_on, max_relative = 1e-11);
    for eighths in [1, 9, 40, 8000] {
        let law = counts.law_at(&Start::State(0), &(Exact::from(eighths) / Exact::from(8))).unwrap();
        let chance = on / (on + off) * -(-(on + off) * f64::from(eighths) / 8.0).exp_m1();
        let truth = wrapped_binomial(units as u64, chance, units + 1);
        assert!(law.iter().zip(truth).map(|(mass, truth)| (mass.to_f64() - truth).abs()).sum::<f64>() <= 1e-11);
    }
}

/// All else drains into state 4, which feeds two wells alike. The second is left 1e10 times less often.
#[test]
fn wells_that_are_fed_alike_are_not_filled_alike() {
    let mut moves = vec![(0, 8, 1e-30), (8, 0, 1e-30), (1, 9, 1e-30), (9, 1, 1e-30), (0, 511, 1e-60), (1, 511, 1e-70)];
    moves.extend([(4, 0, 0.5), (4, 1, 0.5)]);
    let is_well = |state: usize| [0, 1, 8, 9].contains(&state);
    for state in (0..512).filter(|&state| !is_well(state) && state != 4) {
        let below = (0..9).map(|bit| state & !(1 << bit)).filter(|&next| next != state);
        moves.extend(below.map(|next| (state, if is_well(next) { 4 } else { next }, 0.1)));
    }
    let law = chain(512, true, moves).stationary().unwrap();
    assert_relative_eq!((&law[0] / &law[1]).to_f64(), 1e-10, max_relative = 1e-11);
}

#[test]
fn a_transient_state_empties_in_arbitrary_precision() {
    let goal = logitchain::Goal { precision: Precision::Digits(20), ..Default::default() };
    let time = chain(3, true, [(0, 1, 1e-20), (2, 0, 1.0)]).with_goal(goal).mixing_time().unwrap();
    assert_relative_eq!(time.to_f64(), 4f64.ln() * 1e20, max_relative = 1e-14);
}

/// State 0 leaks into cycles of 3 and of 7 states, which it has long entered at a geometric time.
#[test]
fn odd_periods_are_followed_to_any_time() {
    let cycle = |first: usize, length: usize| (0..length).map(move |at| (first + at, first + (at + 1) % length, 1.0));
    let chain = chain(11, false, cycle(1, 3).chain(cycle(4, 7)).chain([(0, 0, 0.5), (0, 1, 0.25), (0, 4, 0.25)]));
    for exponent in [30, 400, 100_001] {
        let law = chain.law_at(&Start::State(0), &Exact::from(10).pow(exponent)).unwrap();
        for (first, length) in [(1, 3), (4, 7)] {
            let phase = (0..exponent).fold(1, |phase, _| phase * 10 % length);
            for entered in 1..=length {
                let chance = 0.5 * 0.5f64.powi(entered as i32) / (1.0 - 0.5f64.powi(length as i32));
                let mass = law[first + (phase + length - entered) % length].to_f64();
                assert_relative_eq!(mass, chance, epsilon = 1e-12);
            }
        }
    }
}

/// On a path that is climbed at rate 2^−9 and descended at rate 1, the top also falls to state 0 or to state 1. The
/// laws differ at the bottom by about the top's mass, and far less than that in proportion everywhere else.
#[test]
fn laws_that_differ_only_by_their_least_mass_are_told_apart() {
    let with_fall = |to: usize| {
        let steps = (0..29).flat_map(|at| [(at, at + 1, 2f64.powi(-9)), (at + 1, at, 1.0)]);
        chain(30, true, steps.chain([(29, to, 1.0)]))
    };
    let (one, other) = (with_fall(0), with_fall(1));
    let goal = logitchain::Goal { precision: Precision::Digits(120), ..Default::default() };
    let [first, second] = [&one, &other].map(|chain| chain.with_goal(goal).stationary().unwrap());
    let squares = first.iter().zip(second.iter()).map(|(a, b)| (a - b) * (a - b));
    let truth = squares.reduce(|total, square| total + square).unwrap().sqrt();
    assert!((-80.0..-75.0).contains(&truth.log10()));
    assert_relative_eq!((one.stationary_distance(&other).unwrap() / truth).to_f64(), 1.0, max_relative = 1e-8);
}

/// Each block is a mean of permutations, and so is filled evenly. The first is left twice as fast as the second.
#[test]
fn sweeps_wait_for_the_slow_flow_between_two_blocks() {
    const BLOCK: usize = 1500;
    for seed in 0..3 {
        let (random, mut moves) = (&mut ChaCha8Rng::seed_from_u64(seed), Vec::new());
        for (own, other, leak) in [(0, BLOCK, 0.004), (BLOCK, 0, 0.002)] {
            for (first, rate) in [(own, 0.25), (own, 0.25), (own, 0.25), (other, leak)] {
                let mut next: Vec<usize> = (first..first + BLOCK).collect();
                next.shuffle(random);
                moves.extend((own..).zip(next).filter(|(from, to)| from != to).map(|(from, to)| (from, to, rate)));
            }
        }
        let law = chain(2 * BLOCK, true, moves).stationary().unwrap();
        assert_relative_eq!(law[0].to_f64() * BLOCK as f64, 1.0 / 3.0, max_relative = 2e-12);
    }
}

/// One player draws her action afresh each step, so ρ is that of the complete graph (Diaconis and Saloff-Coste 1996,
/// Theorem A.1). Nearly all masses are close to ξ/A, which crowds the eigenvalues behind the lower bound.
#[test]
fn a_bracket_is_given_where_eigenvalues_crowd() {
    let game = family::random(Shape::new(vec![5000]).unwrap(), 0).unwrap();
    let chain = logitchain::FixedShare::new(130, 0.01).unwrap().chain(&game).unwrap();
    let least = chain.stationary().unwrap().min().to_f64();
    let rho = (1.0 - 2.0 * least) / (1.0 / least - 1.0).ln();
    let bracket = chain.log_sobolev(logitchain::chain::Reversal::Multiplicative).unwrap().bracket;
    assert_relative_eq!(bracket.lower().to_f64(), rho, max_relative = 1e-9);
    assert_relative_eq!(bracket.upper().to_f64(), rho, max_relative = 1e-7);
}
